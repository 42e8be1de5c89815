#include "cli/dbt_runner.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cerrno>
#include <csignal>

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

io::Process start(const DbtCall& call, io::Process::Output shown) {
  try {
    // In a session of its own, dbt gets each interrupt once, from us, and never a bare SIGTERM.
    return {call.words,
            {.output = call.is_captured ? io::Process::Output::CapturedWithErrors : shown,
             .own_session = true,
             .variables = call.variables}};
  } catch (const Error& error) {
    throw Error(fmt::format("{}. Activate dbt's environment, or give its path with --dbt", error.what()));
  }
}

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);
  if (struct sigaction hangup{}; ::sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
    ::sigaction(SIGHUP, &action, nullptr);  // Unless nohup asked us to carry on.
  }
}

int interrupting_signal() { return caught_signal; }

DbtExit run_dbt(const DbtCall& call, io::Process::Output shown) {
  io::Process dbt = start(call, shown);
  running_dbt = dbt.id();
  if (caught_signal != 0 && !call.cleans_up) on_interrupt(caught_signal);
  std::string output = dbt.read_output();
  const int status = dbt.wait();
  running_dbt = 0;
  return {status, std::move(output)};
}

}  // namespace ods::cli
