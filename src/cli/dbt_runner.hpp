#pragma once

#include <span>
#include <string>

#include "io/process.hpp"

namespace ods::cli {

struct DbtResult {
  int status = 0;
  std::string output;  ///< When captured.
};

/// From now on SIGINT, SIGTERM and SIGHUP do not end this process. They reach a running dbt as SIGINT, the
/// only one after which it still writes its results.
void catch_interrupts();

/// The signal that was caught, or 0.
[[nodiscard]] int interrupting_signal();

[[nodiscard]] DbtResult run_dbt(std::span<const std::string> command, io::Process::Output output);

}  // namespace ods::cli
