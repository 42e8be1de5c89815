#include "io/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <vector>

#include "io/platform.hpp"

namespace ods::io {

namespace {

std::vector<std::string> environment_with(const std::map<std::string, std::optional<std::string>>& changes) {
  std::vector<std::string> all;
  for (char* const* entry = platform::environment(); *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (!changes.contains(std::string(variable.substr(0, variable.find('='))))) all.emplace_back(variable);
  }
  for (const auto& [name, value] : changes) {
    if (value) all.push_back(name + '=' + *value);
  }
  return all;
}

std::vector<char*> as_c_strings(std::span<const std::string> texts) {
  std::vector<char*> pointers;
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Process::Process(std::span<const std::string> command, const Options& options) {
  const Output output = options.output;
  std::optional<File> write_end;
  if (output != Output::Shared && output != Output::ToStandardError) {
    std::array<int, 2> ends{};
    const auto channel =
        output == Output::Conversation ? platform::Channel::Sockets : platform::Channel::Pipe;
    if (!platform::open_channel(channel, ends)) throw_system_error("run", command.front());
    output_.emplace(ends[0], "the output of " + command.front());
    write_end.emplace(ends[1], command.front());
    platform::widen_pipe(ends[0]);
  }
  const std::vector<char*> arguments = as_c_strings(command);
  const std::vector<std::string> variables = environment_with(options.variables);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output != Output::Shared) {
    posix_spawn_file_actions_adddup2(&actions, write_end ? write_end->descriptor() : STDERR_FILENO,
                                     STDOUT_FILENO);
  }
  if (output == Output::Conversation) posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDIN_FILENO);
  if (output == Output::CapturedWithErrors) {
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  }
  // A signal that we ignore, as a background job does SIGINT, would stay ignored in the child.
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(
      &attributes, options.own_session ? POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID : POSIX_SPAWN_SETSIGDEF);

  const int error = ::posix_spawnp(&id_, arguments.front(), &actions, &attributes, arguments.data(),
                                   as_c_strings(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) throw_system_error("run", command.front());
}

Process::~Process() {
  if (id_ == 0) return;
  ::kill(id_, SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

std::string Process::read_output() const {
  Buffer text;
  while (output_ && output_->read(text, std::size_t{1} << 16U)) {
  }
  return std::string(text.text());
}

int Process::wait() {
  int status = 0;
  while (::waitpid(id_, &status, 0) < 0) {
    if (errno != EINTR) throw_system_error("wait for", "a child process");
  }
  id_ = 0;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace ods::io
