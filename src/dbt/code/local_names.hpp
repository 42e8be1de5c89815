#pragma once

#include <map>
#include <set>
#include <string_view>

#include "dbt/code/jinja_lexer.hpp"

namespace ods::dbt {

/// The names that a template binds.
struct LocalNames {
  /// Those of the macro that is the whole text. Only they are sure to hide a name of the context.
  std::set<std::string_view> parameters;
  std::size_t body_start = 0;  ///< The token from which they do.
  std::set<std::string_view> all;
  /// The tokens of the value that each is first given. They still see the context: `set a = a | sort`.
  std::map<std::string_view, std::pair<std::size_t, std::size_t>> first_values;

  /// Whether the name at this token is likely to be the template's own.
  [[nodiscard]] bool hide(std::string_view name, std::size_t at) const;
};

[[nodiscard]] LocalNames find_local_names(const JinjaTokens& tokens);

}  // namespace ods::dbt
