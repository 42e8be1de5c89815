#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "io/buffer.hpp"
#include "ods/time.hpp"

namespace ods::io {

/// An open file, pipe or object in a bucket. Every failure is an `Error` that names it.
class File {
 public:
  /// For reading. `-` is standard input.
  [[nodiscard]] static File open(const std::filesystem::path& path);
  [[nodiscard]] static File open(const std::filesystem::path& path, int flags);

  /// For reading `text`, which must outlast it.
  [[nodiscard]] static File of_text(std::string_view text, std::string name);

  /// Takes over `descriptor`.
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept;
  File(const File&) = delete;
  File& operator=(File&&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Appends `count` bytes to `buffer`, and up to `extra` more if they are ready. Returns false if the file
  /// ended first.
  bool read(Buffer& buffer, std::size_t count, std::size_t extra = 0) const;

 private:
  using Source = std::function<std::size_t(std::span<char>)>;
  [[nodiscard]] std::size_t read_some(std::span<char> room) const;

  int descriptor_;
  std::string name_;
  Source source_;  ///< In place of the descriptor.
};

/// Throws an `Error` of the form `cannot ACTION NAME: what errno says`.
[[noreturn]] void throw_system_error(std::string_view action, std::string_view name);

void write_all(int descriptor, std::string_view text, std::string_view name);

/// The whole of a UTF-8 file, without a byte order mark.
[[nodiscard]] Buffer read_text_file(const std::filesystem::path& path, std::size_t most_megabytes);

/// Like `std::filesystem::exists`, with failures as `Error`.
[[nodiscard]] bool exists(const std::filesystem::path& path);

[[nodiscard]] std::optional<Instant> modified_at(const std::filesystem::path& path);

}  // namespace ods::io
