#pragma once

#include <cstddef>
#include <set>
#include <string_view>
#include <utility>

#include "dbt/code/jinja_lexer.hpp"

namespace ods::dbt {

// What Jinja does with an instant, such as `run_started_at`. It is the tokens from `first` to before `end`.

/// Whether only its date is kept, perhaps after a shift by whole days.
[[nodiscard]] bool is_cut_to_date(const JinjaTokens& tokens, std::size_t first, std::size_t end);

/// Whether it goes into the text whole, at most formatted or moved to another time zone.
[[nodiscard]] bool is_printed_whole(const JinjaTokens& tokens, std::size_t first, std::size_t end);

/// Whether it is all that a `set` gives to one name.
[[nodiscard]] bool is_set_whole(const JinjaTokens& tokens, std::size_t first, std::size_t end);

/// The `first` and `end` of the run's id at `at`, with the `env_var` whose default it is.
[[nodiscard]] std::pair<std::size_t, std::size_t> around_run_id(const JinjaTokens& tokens, std::size_t at);

/// The names to which a `set` gives the run's id. Each use of one is judged as a use of the id.
[[nodiscard]] std::set<std::string_view> names_for_run_id(const JinjaTokens& tokens);

}  // namespace ods::dbt
