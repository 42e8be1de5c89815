#include "io/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "io/address.hpp"
#include "io/bucket.hpp"
#include "io/file_signature.hpp"
#include "io/platform.hpp"
#include "ods/error.hpp"

namespace ods::io {

File File::open(const std::filesystem::path& path) {
  if (is_address(path)) {
    File object(-1, use_address(path).string());
    object.source_ = bucket::open(object.name_);
    return object;
  }
  if (path != "-") return open(path, O_RDONLY | O_CLOEXEC);
  File input(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "standard input");
  if (input.descriptor_ < 0) throw_system_error("read", input.name_);
  return input;
}

File File::open(const std::filesystem::path& path, int flags) {
  File file(::open(path.c_str(), flags, 0666), path.string());
  if (file.descriptor_ < 0) throw_system_error("open", file.name_);
  return file;
}

File File::of_text(std::string_view text, std::string name) {
  File file(-1, std::move(name));
  file.source_ = [text](std::span<char> room) mutable {
    const std::size_t count = text.copy(room.data(), room.size());
    text.remove_prefix(count);
    return count;
  };
  return file;
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)),
      name_(std::move(other.name_)),
      source_(std::move(other.source_)) {}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::size_t File::read_some(std::span<char> room) const {
  if (source_) return source_(room);
  for (;;) {
    const ssize_t got = ::read(descriptor_, room.data(), room.size());
    if (got >= 0) return static_cast<std::size_t>(got);
    if (errno != EINTR) throw_system_error("read", name_);
  }
}

bool File::read(Buffer& buffer, std::size_t count, std::size_t extra) const {
  for (std::span<char> room = buffer.spare(count + extra); room.size() > extra;) {
    const std::size_t got = read_some(room);
    if (got == 0) return false;
    room = room.subspan(got);
    buffer.resize(buffer.size() + got);
  }
  return true;
}

void throw_system_error(std::string_view action, std::string_view name) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(fmt::format("cannot {} {}: {}", action, name, cause));
}

void write_all(int descriptor, std::string_view text, std::string_view name) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) throw_system_error("write", name);
    text.remove_prefix(static_cast<std::size_t>(written));
  }
}

Buffer read_text_file(const std::filesystem::path& path, std::size_t most_megabytes) {
  const File file = File::open(path);
  const std::size_t most_bytes = most_megabytes << 20U;
  Buffer buffer;
  bool more = read_text_start(file, buffer);

  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  const std::size_t step = no_size ? std::size_t{1} << 20U : size + 1;
  while (more && step <= most_bytes + 1 && buffer.size() <= most_bytes) more = file.read(buffer, step);
  if (more || buffer.size() > most_bytes) {
    throw Error(fmt::format("{} is larger than the limit of {} MB", file.name(), most_megabytes));
  }
  return buffer;
}

bool exists(const std::filesystem::path& path) { return modified_at(path).has_value(); }

std::optional<Instant> modified_at(const std::filesystem::path& path) {
  if (is_address(path)) return bucket::modified_at(use_address(path));
  struct stat status{};
  if (::stat(path.c_str(), &status) == 0) {
    const timespec at = platform::modified_at(status);
    return Instant{std::chrono::seconds{at.tv_sec} + std::chrono::microseconds{at.tv_nsec / 1000}};
  }
  if (errno != ENOENT && errno != ENOTDIR) throw_system_error("look at", path.string());
  return std::nullopt;
}

}  // namespace ods::io
