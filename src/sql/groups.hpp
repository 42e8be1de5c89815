#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "sql/passes.hpp"

namespace ods::sql {

/// Whether an incremental model aggregates, and the bound from which it reloads may fall inside a group. Its
/// next run then replaces that group with a part of it. `is_bound` tells the tokens that compute the bound.
/// `is_off_key` says that a `>` compares it with something other than what it was taken from. Only the
/// queries in `cut` are judged.
[[nodiscard]] bool may_cut_group(const Text& text, const std::vector<bool>& cut, bool is_off_key,
                                 const std::function<bool(std::size_t)>& is_bound);

}  // namespace ods::sql
