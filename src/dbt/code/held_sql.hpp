#pragma once

#include <string_view>

#include "dbt/code/effects.hpp"
#include "dbt/code/jinja_lexer.hpp"

namespace ods::dbt {

/// What the SQL in a template's text and strings would do, going by its words.
[[nodiscard]] Effects effects_of_held_sql(std::string_view jinja, const JinjaTokens& tokens);

}  // namespace ods::dbt
