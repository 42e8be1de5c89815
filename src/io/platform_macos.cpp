#include <crt_externs.h>
#include <fcntl.h>
#include <mach-o/dyld.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdint>
#include <string>

#include "io/platform.hpp"

namespace ods::io::platform {

std::filesystem::path running_program() {
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::string path(size, '\0');
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.c_str());
}

char** environment() { return *_NSGetEnviron(); }

timespec modified_at(const struct stat& status) { return status.st_mtimespec; }

bool open_channel(Channel channel, std::array<int, 2>& ends) {
  const int status =
      channel == Channel::Pipe ? ::pipe(ends.data()) : ::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data());
  return status == 0 && ::fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
         ::fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

unsigned usable_cores() { return std::thread::hardware_concurrency(); }

void widen_pipe(int /*descriptor*/) {}

void prefer_large_pages(void* /*start*/, std::size_t /*bytes*/) {}

void return_free_memory() {}

std::jthread start_on_another_core(std::function<void()> work) { return std::jthread(std::move(work)); }

}  // namespace ods::io::platform
