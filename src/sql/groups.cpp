#include "sql/groups.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_set>

#include "core/text.hpp"

namespace ods::sql {
namespace {

enum class Unit : std::uint8_t { Second, Minute, Hour, Day, Week, Month, Quarter, Year };

/// The unit of time that a word or a literal such as `'3 days'` ends in.
std::optional<Unit> unit_of(const Token& token) {
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, Unit>>({{"second", Unit::Second},
                                                                            {"minute", Unit::Minute},
                                                                            {"hour", Unit::Hour},
                                                                            {"day", Unit::Day},
                                                                            {"date", Unit::Day},
                                                                            {"week", Unit::Week},
                                                                            {"month", Unit::Month},
                                                                            {"quarter", Unit::Quarter},
                                                                            {"year", Unit::Year}});
  std::string_view word = token.lower;
  if (token.kind == Kind::String) word.remove_prefix(word.rfind(' ') + 1);
  if (word.ends_with('s')) word.remove_suffix(1);
  const auto* found = std::ranges::find(kUnits, word, &std::pair<std::string_view, Unit>::first);
  return found != kUnits.end() ? std::optional(found->second) : std::nullopt;
}

bool is_aggregate(const Tokens& tokens, std::size_t index) {
  return tokens[index + 1].is("(") &&
         (tokens[index].is_any(
              {"max", "min", "sum", "count", "avg", "any_value", "first", "last", "max_by", "min_by"}) ||
          tokens[index].key.ends_with("_agg") || tokens[index].key.starts_with("arg"));
}

/// What a query that aggregates selects.
struct Groups {
  std::unordered_set<std::string_view> keys;
  std::unordered_set<std::string_view> totals;
  std::optional<Unit> period;  ///< The longest that a key is cut to.

  void add(const Tokens& tokens, Span item) {
    bool is_total = false;
    std::optional<Unit> unit;
    for (std::size_t index = item.first; index <= item.last; ++index) {
      is_total |= is_aggregate(tokens, index);
      unit = std::max(unit, unit_of(tokens[index]));
    }
    (is_total ? totals : keys).insert(tokens[item.last].lower);
    if (!is_total) period = std::max(period, unit);
  }
};

/// `bound` lists the tokens that compute it.
bool may_fall_inside(const Tokens& tokens, const Groups& groups, std::span<const std::size_t> bound) {
  bool starts_at_key = false;
  bool is_moved = false;
  std::optional<Unit> step;
  for (const std::size_t index : bound) {
    const Token& token = tokens[index];
    if (token.is_name() && groups.totals.contains(token.lower)) return true;
    const bool is_key = token.is_name() && groups.keys.contains(token.lower) && tokens[index + 1].is(")");
    starts_at_key |= is_key;
    is_moved |= token.is_any({"-", "+"}) || token.key.ends_with("add") || token.key.ends_with("sub");
    if (const auto unit = unit_of(token); unit && !is_key && !token.is("date")) {
      step = std::min(step.value_or(*unit), *unit);
    }
  }
  // A number without a unit is of days. Weeks and months do not fit into each other.
  const Unit moved_by = step.value_or(Unit::Day);
  const Unit period = groups.period.value_or(Unit::Day);
  return !starts_at_key || (is_moved && (moved_by < period || (period == Unit::Week && moved_by != period)));
}

}  // namespace

bool may_cut_group(const Text& text, const std::vector<bool>& cut, bool is_off_key,
                   const std::function<bool(std::size_t)>& is_bound) {
  const Tokens& tokens = text.tokens;
  std::vector<std::size_t> bound;
  std::vector<bool> aggregates(text.outline.queries.size());
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (is_bound(index)) {
      bound.push_back(index);
    } else if ((token.is("group") && tokens[index + 1].is("by")) ||
               (token.clause == Clause::Select && is_aggregate(tokens, index))) {
      aggregates[token.query] = cut[token.query];
    }
  }
  for (std::size_t query = 0; query < aggregates.size(); ++query) {
    if (!aggregates[query]) continue;
    Groups groups;
    for (const Span item : text.outline.queries[query].items) groups.add(tokens, item);
    if (is_off_key || may_fall_inside(tokens, groups, bound)) return true;
  }
  return false;
}

}  // namespace ods::sql
