#pragma once

#include <string_view>

namespace ods::gate {

/// Ends a function's name where it stands among those of relations.
inline constexpr std::string_view kCall = "()";

/// After a table's name, it names the function that stands for all that a write to that table calls.
inline constexpr std::string_view kTriggers = " triggers()";

/// `a.b` for `a.b.c`; empty for a name without dots.
[[nodiscard]] inline std::string_view qualifier_of(std::string_view name) {
  const auto dot = name.rfind('.');
  return dot == std::string_view::npos ? "" : name.substr(0, dot);
}

/// `c` for `a.b.c`.
[[nodiscard]] inline std::string_view last_part_of(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

/// Whether SQL that says `name` means `relation`. It may leave out the database, but not the schema: it could
/// then be any schema's table.
[[nodiscard]] inline bool names_relation(std::string_view name, std::string_view relation) {
  if (name.size() >= relation.size()) return name == relation;
  return !qualifier_of(name).empty() && relation.ends_with(name) &&
         relation[relation.size() - name.size() - 1] == '.';
}

}  // namespace ods::gate
