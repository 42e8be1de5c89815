#include "sql/bounds.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace ods::sql {
namespace {

/// `ts` for `ts` or `a.ts`. Empty for any other expression.
std::string_view plain_column(const Tokens& tokens, Span value) {
  const bool is_plain = tokens[value.last].is_name() && tokens.name_start(value.last) == value.first;
  return is_plain ? tokens[value.last].lower : "";
}

/// The value to which the token gives a name in a select list, if it does.
std::optional<Span> value_named_by(const Text& text, std::size_t index) {
  const Tokens& tokens = text.tokens;
  const Token& token = tokens[index];
  const std::vector<Span>& items = text.outline.queries[token.query].items;
  const bool has_as = tokens[index - 1].is("as");
  const bool is_alias = token.position < items.size() && alias_of(tokens, items[token.position]) == index;
  if (!is_alias && !(has_as && tokens[token.bracket - 1].is_any({"replace", "rename"}))) return std::nullopt;
  return Span{token.item, index - (has_as ? 2 : 1)};
}

std::unordered_set<std::string_view> columns_taken_from_self(const Text& text, const SelfFlow& flow) {
  std::vector<bool> is_on_self(text.outline.queries.size());
  for (const Source& source : text.sources) {
    if (source.body == kNone && flow.reads_only_self(source.query)) is_on_self[source.query] = true;
  }
  std::unordered_set<std::string_view> columns;
  for (std::size_t index = 0; index < text.tokens.size(); ++index) {
    const Token& token = text.tokens[index];
    if (token.is_name() && token.clause == Clause::Select && is_on_self[token.query] &&
        !value_named_by(text, index)) {
      columns.insert(token.lower);
    }
  }
  return columns;
}

}  // namespace

void LowerBounds::add(const Tokens& tokens, std::size_t sign, Span bounded) {
  columns.insert(plain_column(tokens, bounded));
  queries.insert(tokens[sign].query);
  first_sign = std::min(first_sign, sign);
}

bool stores_bounded_columns(const Text& text, const SelfFlow& flow, const LowerBounds& bounds) {
  const std::unordered_set<std::string_view> taken = columns_taken_from_self(text, flow);
  std::unordered_set<std::string_view> stored = taken;
  for (std::size_t index = 0; index < text.tokens.size(); ++index) {
    const Token& token = text.tokens[index];
    if (!token.is_name() || token.clause != Clause::Select || !taken.contains(token.lower)) continue;
    const Body& body = text.outline.body_of(token.query);
    const bool is_upstream = body.place == Place::Cte && text.tokens[body.open].partner < bounds.first_sign;
    const auto value = value_named_by(text, index);
    if (!value || is_upstream || flow.reads_only_self(token.query)) continue;
    const std::string_view column = plain_column(text.tokens, *value);
    if (column.empty() || !bounds.columns.contains(column)) return false;
    stored.insert(column);
  }
  return std::ranges::all_of(bounds.columns,
                             [&](std::string_view column) { return stored.contains(column); });
}

bool has_way_around(const Text& text, const LowerBounds& bounds) {
  for (std::size_t index = 0; index < text.tokens.size(); ++index) {
    const Token& token = text.tokens[index];
    const bool is_condition = token.clause == Clause::Filter || token.clause == Clause::On;
    if (token.is("union") || (token.is("or") && is_condition && bounds.queries.contains(token.query))) {
      return true;
    }
  }
  return false;
}

bool starts_cut_window(const Tokens& tokens, std::size_t index, const LowerBounds& bounds) {
  if (tokens[index].is("distinct")) return tokens[index + 1].is("on");
  if (!tokens[index].is("over") || !tokens[index - 1].is(")")) return false;
  if (!tokens[index - 3].is_any({"row_number", "rank", "dense_rank"}) || !tokens[index + 1].is("(")) {
    return true;
  }
  // A rank is the same without the early rows if it starts anew for each bounded value, or counts down from
  // the latest.
  const std::size_t end = tokens.after(index + 1);
  std::size_t order = index + 2;
  for (; order < end && !tokens[order].is("order"); order = tokens.after(order)) {
    const bool is_whole = tokens[tokens.name_start(order) - 1].is_any({"by", ","}) &&
                          tokens[order + 1].is_any({",", ")", "order"});
    if (is_whole && bounds.columns.contains(tokens[order].lower)) return false;
  }
  const std::size_t direction = tokens.name_at(order + 2).end;
  return order >= end || !tokens[direction].is("desc") ||
         !bounds.columns.contains(tokens[direction - 1].lower);
}

}  // namespace ods::sql
