#pragma once

#include <cstddef>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "sql/self_flow.hpp"

namespace ods::sql {

/// The comparisons by which an incremental model keeps to late rows, as in `ts > (select max(ts) from self)`.
struct LowerBounds {
  std::unordered_set<std::string_view> columns;  ///< `ts`. An empty name stands for anything but a column.
  std::unordered_set<std::size_t> queries;
  std::vector<std::size_t> qualified;  ///< The last token of each `a.ts`.
  std::size_t first_sign = kNone;
  bool is_in_join = false;

  void add(const Tokens& tokens, std::size_t sign, Span bounded);
};

/// Whether the model stores each bounded column as it is, in a column that the bounds are taken from. Only
/// then does loading a row move the bound up to that row.
[[nodiscard]] bool stores_bounded_columns(const Text& text, const SelfFlow& flow, const LowerBounds& bounds,
                                          const std::vector<bool>& cut);

/// Whether a query that joins tables has a bound on a column without its table's name.
[[nodiscard]] bool may_be_ambiguous(const Text& text, const SelfFlow& flow, const LowerBounds& bounds);

/// Whether an `or` or a `union` may let rows around the bounds.
[[nodiscard]] bool has_way_around(const Text& text, const LowerBounds& bounds);

/// The queries and bodies, as `Outline::node_of` numbers them, that lack the rows below a bound.
[[nodiscard]] std::vector<bool> find_cut(const Text& text, const LowerBounds& bounds);

/// Whether a row may stay, with other values, or may appear once the rows below the bounds are left out: an
/// outer join or a subquery looks for them.
[[nodiscard]] bool misses_cut_rows(const Text& text, const LowerBounds& bounds, const std::vector<bool>& cut);

/// Whether a window starts here that may give a row another value once the rows below the bounds are left
/// out.
[[nodiscard]] bool starts_cut_window(const Tokens& tokens, std::size_t index, const LowerBounds& bounds);

}  // namespace ods::sql
