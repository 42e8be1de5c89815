#include "io/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <vector>

namespace ods::io {

Process::Process(std::span<const std::string> command, Output output, bool own_session) {
  std::optional<File> write_end;
  if (output == Output::Captured) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("run", command.front());
    output_.emplace(ends[0], "the output of " + command.front());
    write_end.emplace(ends[1], command.front());
    output_->widen_pipe();
  }
  std::vector<char*> arguments;
  for (const std::string& argument : command) arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output != Output::Shared) {
    posix_spawn_file_actions_adddup2(&actions, write_end ? write_end->descriptor() : STDERR_FILENO,
                                     STDOUT_FILENO);
  }
  // A signal that we ignore, as a background job does SIGINT, would stay ignored in the child.
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes,
                           own_session ? POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID : POSIX_SPAWN_SETSIGDEF);

  const int error = ::posix_spawnp(&id_, arguments.front(), &actions, &attributes, arguments.data(), environ);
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

int Process::wait() {
  int status = 0;
  while (::waitpid(id_, &status, 0) < 0) {
    if (errno != EINTR) throw_system_error("wait for", "a child process");
  }
  id_ = 0;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace ods::io
