#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ods::select {

inline constexpr std::string_view kWildcards = "*?[]";

/// `*`, `?` and `[...]`, where `*` crosses dots and a backslash is an ordinary character.
class Glob {
 public:
  explicit Glob(std::string_view pattern);
  [[nodiscard]] bool matches(std::string_view text) const;

 private:
  std::string pattern_;
  std::size_t literal_start_;  ///< The length before the first wildcard.
};

/// Matches a file, or any folder above it. `*` stops at `/`, and `**` is any number of folders.
class PathGlob {
 public:
  explicit PathGlob(std::string_view pattern);
  [[nodiscard]] bool covers(std::string_view file) const;

 private:
  struct Part {
    Glob glob;
    bool is_any_folders;
  };
  std::vector<Part> parts_;
};

}  // namespace ods::select
