#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <latch>
#include <memory>
#include <optional>

#include "io/platform.hpp"

namespace ods::io::platform {
namespace {

std::optional<cpu_set_t> allowed_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::optional(cores) : std::nullopt;
}

std::optional<cpu_set_t> other_cores() {
  auto cores = allowed_cores();
  const int current = ::sched_getcpu();
  if (!cores || current < 0) return std::nullopt;
  CPU_CLR(static_cast<std::size_t>(current), &*cores);
  return cores;
}

}  // namespace

std::filesystem::path running_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

char** environment() { return environ; }

timespec modified_at(const struct stat& status) { return status.st_mtim; }

bool open_channel(Channel channel, std::array<int, 2>& ends) {
  return (channel == Channel::Pipe ? ::pipe2(ends.data(), O_CLOEXEC)
                                   : ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())) == 0;
}

void widen_pipe(int descriptor) { ::fcntl(descriptor, F_SETPIPE_SZ, 1 << 20); }

void prefer_large_pages(void* start, std::size_t bytes) {
  constexpr std::size_t kLargePage = std::size_t{2} << 20U;
  if (std::align(kLargePage, kLargePage, start, bytes) != nullptr) {
    ::madvise(start, bytes - bytes % kLargePage, MADV_HUGEPAGE);
  }
}

unsigned usable_cores() {
  const auto cores = allowed_cores();
  return cores ? static_cast<unsigned>(CPU_COUNT(&*cores)) : std::thread::hardware_concurrency();
}

void return_free_memory() {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

std::jthread start_on_another_core(std::function<void()> work) {
  const auto others = other_cores();
  if (!others) return std::jthread(std::move(work));

  // Whichever of the two runs first makes the move. With one core it fails, and changes nothing.
  const auto move = [cores = *others](pthread_t thread) {
    ::pthread_setaffinity_np(thread, sizeof cores, &cores);
  };
  auto moved = std::make_shared<std::latch>(1);
  std::jthread thread([move, moved, work = std::move(work)] {
    move(::pthread_self());
    work();
    moved->wait();  // glibc applies a request for a thread that has ended to the caller.
  });
  move(thread.native_handle());
  moved->count_down();
  return thread;
}

}  // namespace ods::io::platform
