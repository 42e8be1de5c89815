#pragma once

#include <cstddef>

#include "dbt/code/jinja_lexer.hpp"

namespace ods::dbt {

// What Jinja does with an instant, such as `run_started_at`. It is the tokens from `first` to before `end`.

/// Whether only its date is kept, perhaps after a shift by whole days.
[[nodiscard]] bool is_cut_to_date(const JinjaTokens& tokens, std::size_t first, std::size_t end);

/// Whether it goes into the text whole, at most formatted or moved to another time zone.
[[nodiscard]] bool is_printed_whole(const JinjaTokens& tokens, std::size_t first, std::size_t end);

}  // namespace ods::dbt
