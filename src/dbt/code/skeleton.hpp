#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ods::dbt {

/// The SQL that can be read from a template without rendering it: all of its branches, one after the other,
/// with `sql::kUnrendered` for each expression but `this`.
struct Skeleton {
  std::string sql;
  std::vector<std::string> strings;  ///< Those in its Jinja that may be statements, joined the same way.
  bool is_exact = true;              ///< Rendering would give just this.
  /// `is_incremental()` does more than add a filter, or may not add it, so only a second build shows its
  /// logic.
  bool has_incremental_logic = false;
};

/// Whether to guess at the SQL of macros that are named like `dbt.current_timestamp()`.
enum class ClockMacros : bool { Unrendered, Guessed };

[[nodiscard]] Skeleton skeleton_of(std::string_view jinja, std::string_view self,
                                   ClockMacros clock_macros = ClockMacros::Unrendered);

}  // namespace ods::dbt
