#include "cli/dbt_runner.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#include "cli/log.hpp"
#include "ods/error.hpp"

namespace ods::cli {
namespace {

std::atomic<int> caught_signal = 0;
std::atomic<pid_t> running_dbt = 0;

void on_interrupt(int signal) {
  const int saved_errno = errno;
  caught_signal = signal;
  // To its whole group, in case the program is a script around dbt.
  if (const pid_t dbt = running_dbt; dbt != 0) ::kill(-dbt, SIGINT);
  errno = saved_errno;
}

io::Process start(std::span<const std::string> command, io::Process::Output output) {
  try {
    // In a session of its own, dbt gets each interrupt once, from us, and never a bare SIGTERM.
    return {command, output, true};
  } catch (const Error& error) {
    throw Error(fmt::format("{}. Activate dbt's environment, or give its path with --dbt", error.what()));
  }
}

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);
  if (struct sigaction hangup{}; ::sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
    ::sigaction(SIGHUP, &action, nullptr);  // Unless nohup asked us to carry on.
  }
}

int interrupting_signal() { return caught_signal; }

DbtResult run_dbt(std::span<const std::string> command, io::Process::Output output) {
  std::string shown;
  for (const std::string& word : command) {
    shown += ' ' + (word.find('\n') == std::string::npos ? word : "...");
  }
  log::detail("running" + shown);

  io::Process dbt = start(command, output);
  running_dbt = dbt.id();
  if (caught_signal != 0) on_interrupt(caught_signal);

  io::Buffer captured;
  while (output == io::Process::Output::Captured && dbt.output().read(captured, std::size_t{1} << 16U)) {
  }
  const int status = dbt.wait();
  running_dbt = 0;
  return {status, std::string(captured.text())};
}

}  // namespace ods::cli
