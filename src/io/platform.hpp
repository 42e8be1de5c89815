#pragma once

#include <sys/stat.h>

#include <array>
#include <cstddef>
#include <ctime>
#include <filesystem>
#include <functional>
#include <thread>

// All that differs between Linux and macOS. The rest of ods keeps to POSIX and the standard library.

namespace ods::io::platform {

[[nodiscard]] std::filesystem::path running_program();
[[nodiscard]] char** environment();
[[nodiscard]] timespec modified_at(const struct stat& status);

/// Both ends are closed by `exec`. Returns false, with `errno` set, if it fails.
enum class Channel : bool { Pipe, Sockets };
[[nodiscard]] bool open_channel(Channel channel, std::array<int, 2>& ends);

/// The cores that this process may use.
[[nodiscard]] unsigned usable_cores();

// These only make things faster or smaller, and do nothing where they cannot.

/// Lets a pipe hold more, so that its two ends wait for each other less.
void widen_pipe(int descriptor);

/// Asks for large pages under memory that is about to be filled. Past a few megabytes, faulting in small ones
/// takes longer than the filling.
void prefer_large_pages(void* start, std::size_t bytes);

/// Gives the system back the pages of many small blocks that were just freed.
void return_free_memory();

/// Starts a thread on another core than the caller's. Left alone, Linux may keep both on one core for longer
/// than a whole read takes.
[[nodiscard]] std::jthread start_on_another_core(std::function<void()> work);

}  // namespace ods::io::platform
