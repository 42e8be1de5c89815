#pragma once

#include <sys/types.h>

#include <optional>
#include <span>
#include <string>

#include "io/file.hpp"

namespace ods::io {

/// A child process, started without a shell. It is killed if it is dropped while still running.
class Process {
 public:
  enum class Output : std::uint8_t { Shared, ToStandardError, Captured };

  /// With `own_session`, signals sent to our process group do not reach the child.
  Process(std::span<const std::string> command, Output output, bool own_session);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }

  /// Its standard output, when captured.
  [[nodiscard]] const File& output() const { return *output_; }

  /// Its exit status, or 128 plus the signal that ended it.
  int wait();

 private:
  pid_t id_ = 0;
  std::optional<File> output_;
};

}  // namespace ods::io
