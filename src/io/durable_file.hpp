#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "io/file.hpp"

namespace ods::io {

// Each of these creates the folders above its path.

/// Replaces a file or object so that a kill, a power cut or a full disk leaves either the old text or the
/// new. Two processes must not replace one file at once.
void replace_file(const std::filesystem::path& path, std::string_view text);

/// The same for a file on a disk, whose text `write` adds to a draft.
void replace_file_with(const std::filesystem::path& path, const std::function<void(const File&)>& write);

/// Waits for an exclusive lock, which lasts as long as the result.
[[nodiscard]] File lock_file(const std::filesystem::path& path);

/// Empty if the lock is held. Child processes inherit this one, so it outlasts us if they do.
[[nodiscard]] std::optional<File> try_lock_file(const std::filesystem::path& path);

/// Where a path leads, through symbolic links, whether or not a file is there yet.
[[nodiscard]] std::filesystem::path real_path(const std::filesystem::path& path);

}  // namespace ods::io
