#include "select/glob.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <clocale>

#include "core/text.hpp"
#include "core/unicode.hpp"

namespace ods::select {
namespace {

bool run_fnmatch(const std::string& pattern, const std::string& text) {
  const auto match = [&] { return ::fnmatch(pattern.c_str(), text.c_str(), FNM_NOESCAPE) == 0; };
  if (std::ranges::all_of(text, is_printable_ascii)) return match();
  // `?` and brackets stand for a character, not a byte.
  static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t previous = ::uselocale(utf8);
  const bool matched = match();
  ::uselocale(previous);
  return matched;
}

}  // namespace

Glob::Glob(std::string_view pattern) : pattern_(pattern), literal_start_(pattern.find_first_of(kWildcards)) {
  // To dbt only `!` negates a set.
  for (auto at = pattern_.find("[^"); at != std::string::npos; at = pattern_.find("[^", at + 1)) {
    pattern_.replace(at + 1, 1, "[.^.]");
  }
}

bool Glob::matches(std::string_view text) const {
  if (literal_start_ == std::string::npos) return text == pattern_;
  return text.starts_with(std::string_view(pattern_).substr(0, literal_start_)) &&
         run_fnmatch(pattern_, std::string(text));
}

PathGlob::PathGlob(std::string_view pattern) {
  std::string portable(pattern);
  std::ranges::replace(portable, '\\', '/');
  for (const std::string_view part : split(portable, '/')) {
    if (!part.empty() && part != ".") parts_.push_back({Glob(part), part == "**"});
  }
}

bool PathGlob::covers(std::string_view file) const {
  // On a mismatch, the last `**` takes one more folder and matching starts again after it.
  std::size_t part = 0;
  std::size_t retry_part = 0;
  std::string_view retry_file;
  const auto take_name = [](std::string_view& path) {
    const std::string_view name = take_while(path, [](char c) { return c != '/'; });
    if (!path.empty()) path.remove_prefix(1);
    return name;
  };
  while (!file.empty()) {
    if (part == parts_.size()) return true;
    if (parts_[part].is_any_folders) {
      retry_part = ++part;
      retry_file = file;
    } else if (parts_[part].glob.matches(take_name(file))) {
      if (++part == parts_.size()) return true;
    } else if (retry_part == 0) {
      return false;
    } else {
      take_name(retry_file);
      file = retry_file;
      part = retry_part;
    }
  }
  return false;
}

}  // namespace ods::select
