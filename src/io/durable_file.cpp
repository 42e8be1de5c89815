#include "io/durable_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "io/address.hpp"
#include "io/bucket.hpp"

namespace ods::io {
namespace {

namespace fs = std::filesystem;

File create(const fs::path& path, int flags) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  errno = error.value();
  if (error) throw_system_error("create the folder", path.parent_path().string());
  return File::open(path, flags | O_CREAT);
}

bool take_lock(const File& file, int operation) {
  while (::flock(file.descriptor(), operation) != 0) {
    if (errno == EWOULDBLOCK) return false;
    if (errno != EINTR) throw_system_error("lock", file.name());
  }
  return true;
}

}  // namespace

void replace_file(const fs::path& path, std::string_view text) {
  if (is_address(path)) return bucket::write(use_address(path), text);
  replace_file_with(path, [&](const File& draft) { write_all(draft.descriptor(), text, path.string()); });
}

void replace_file_with(const fs::path& path, const std::function<void(const File&)>& write) {
  const fs::path target = real_path(path);
  const fs::path draft = fs::path(target) += ".tmp";
  try {
    const File file = create(draft, O_WRONLY | O_TRUNC | O_CLOEXEC | O_NOFOLLOW);
    if (struct stat old{}; ::stat(target.c_str(), &old) == 0) ::fchmod(file.descriptor(), old.st_mode);
    write(file);
    if (::fsync(file.descriptor()) != 0 || ::rename(draft.c_str(), target.c_str()) != 0) {
      throw_system_error("write", path.string());
    }
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
  // The new name is safe only once its folder is synced. Some network file systems cannot do that.
  const File folder = File::open(target.parent_path(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (::fsync(folder.descriptor()) != 0 && errno != EINVAL) throw_system_error("sync", folder.name());
}

File lock_file(const fs::path& path) {
  File file = create(path, O_RDWR | O_CLOEXEC);
  take_lock(file, LOCK_EX);
  return file;
}

std::optional<File> try_lock_file(const fs::path& path) {
  File file = create(path, O_RDWR);
  if (!take_lock(file, LOCK_EX | LOCK_NB)) return std::nullopt;
  return file;
}

fs::path real_path(const fs::path& path) {
  const fs::path real = fs::weakly_canonical(fs::absolute(path));
  // weakly_canonical stops at a link to a file that is not there yet.
  return fs::is_symlink(real) ? fs::weakly_canonical(real.parent_path() / fs::read_symlink(real)) : real;
}

}  // namespace ods::io
