#include "sql/stamps.hpp"

#include <algorithm>
#include <charconv>

#include "sql/casts.hpp"
#include "sql/keywords.hpp"

namespace ods::sql {
namespace {

bool ends_assignment(const Token& token) {
  return token.kind == Kind::Nothing || token.is_any({",", ";", ")", "where", "from", "when", "returning"});
}

bool is_null_test(const Tokens& tokens, std::size_t index) {
  return tokens[index].is("is") && tokens[index + (tokens[index + 1].is("not") ? 2 : 1)].is("null");
}

bool is_only_argument(const Tokens& tokens, Span value, std::initializer_list<std::string_view> functions) {
  return tokens[value.first - 1].is("(") && tokens[value.last + 1].is(")") &&
         tokens[value.first - 2].is_any(functions);
}

}  // namespace

ColumnFlow::ColumnFlow(const Text& text)
    : text_(text),
      tokens_(text.tokens),
      first_star_(text.outline.queries.size(), kNone),
      last_key_(text.outline.bodies.size(), 0),
      insert_columns_(text.outline.bodies.size(), kNone) {
  std::size_t last_list = kNone;
  for (std::size_t index = 0; index < tokens_.size(); ++index) {
    const Token& token = tokens_[index];
    const Token& before = tokens_[index - 1];
    const std::size_t body = text.outline.queries[token.query].body;
    if (token.is_name() && token.role == Role::None) mentions_[token.lower].push_back(index);
    if (token.is_name() && token.item == index && token.bracket != kNone) {
      lists_[token.bracket].push_back(token.lower);
    }
    if (token.is("insert")) last_list = kNone;
    if (token.is("(") && (before.role == Role::Target || before.is("insert")) &&
        !starts_query(tokens_, index + 1)) {
      last_list = insert_columns_[body] = index;
    }
    if (token.is("(") && token.clause == Clause::Values && before.is_any({"values", ","})) {
      row_columns_[index] = last_list;
    }
    if (token.clause == Clause::Select && is_star(tokens_, index) &&
        token.bracket == tokens_[text.outline.queries[token.query].select].bracket) {
      first_star_[token.query] = std::min(first_star_[token.query], token.position);
    }
    note_position_key(index);
  }
  for (std::size_t query = 0; query < first_star_.size(); ++query) {
    const Query& found = text.outline.queries[query];
    if (found.select == kNone && found.has_from) first_star_[query] = 0;  // DuckDB's bare `from t`.
  }
}

void ColumnFlow::note_position_key(std::size_t index) {
  const Token& token = tokens_[index];
  const bool is_key = token.clause == Clause::Keys || tokens_[token.bracket - 2].is("distinct");
  if (!is_key || !tokens_[index - 1].is_any({"by", ",", "(", "#"})) return;
  std::size_t number = token.is("all") ? kNone : 0;
  if (token.kind == Kind::Number) std::from_chars(token.lower.begin(), token.lower.end(), number);
  std::size_t& last = last_key_[text_.outline.queries[token.query].body];
  last = std::max(last, number);
}

std::string_view ColumnFlow::listed_column(std::size_t bracket, std::size_t position) const {
  const auto list = lists_.find(bracket);
  return list != lists_.end() && position < list->second.size() ? list->second[position] : "";
}

std::optional<std::string_view> ColumnFlow::column_filled_by(Span span, Value value) const {
  const Token& first = tokens_[span.first];
  const Token& before = tokens_[span.first - 1];
  const Token& next = tokens_[span.last + 1];
  if (before.is("default") && (next.kind != Kind::Symbol || ends_assignment(next))) {
    const bool is_altered = tokens_[span.first - 2].is("set");
    return tokens_[is_altered || first.bracket == kNone ? span.first - 3 : first.item].lower;
  }
  if (first.clause == Clause::Set && before.is("=") && ends_assignment(next) &&
      tokens_.name_start(span.first - 2) == first.item &&
      tokens_[first.item - 1].is_any({"set", ",", "update"})) {
    const bool sets_variable = tokens_[first.item - 1].is("set") &&
                               (first.item < 2 || tokens_[first.item - 2].is_any({";", "begin", "then"}));
    return sets_variable ? std::nullopt : std::optional(tokens_[span.first - 2].lower);
  }
  if (const auto row = row_columns_.find(first.bracket); row != row_columns_.end()) {
    const bool is_whole = first.item == span.first && next.is_any({",", ")"});
    if (!is_whole || !text_.outline.body_of(first.query).is_inserted) return std::nullopt;
    return listed_column(row->second, first.position);
  }
  return first.clause == Clause::Select ? column_of_item(span, value) : std::nullopt;
}

std::optional<std::string_view> ColumnFlow::column_of_item(Span span, Value value) const {
  const Token& first = tokens_[span.first];
  const Query& query = text_.outline.queries[first.query];
  const Body& body = text_.outline.bodies[query.body];
  if (first.position >= query.items.size() || query.items[first.position].first != span.first) {
    return std::nullopt;
  }
  const Span item = query.items[first.position];
  const std::size_t alias = alias_of(tokens_, item);
  const std::size_t value_end = alias == kNone ? item.last : alias - (tokens_[alias - 1].is("as") ? 2 : 1);
  const bool is_key = value == Value::Varying && last_key_[query.body] > first.position;
  if (value_end != span.last || is_key || body.place == Place::Expression || body.columns != kNone ||
      body.compares_rows) {
    return std::nullopt;
  }
  const bool follows_star = first_star_[first.query] < first.position;
  if (body.is_inserted && insert_columns_[query.body] != kNone) {
    if (follows_star) return std::nullopt;
    return listed_column(insert_columns_[query.body], first.position);
  }
  if (body.first_query != first.query && body.matches_by_position) {
    return follows_star ? std::nullopt : column_at(body, first.position);
  }
  if (alias != kNone) return tokens_[alias].lower;
  if (value == Value::Varying && tokens_.name_start(item.last) == item.first) return tokens_[item.last].lower;
  return body.is_inserted ? std::optional<std::string_view>("") : std::nullopt;
}

std::optional<std::string_view> ColumnFlow::column_at(const Body& body, std::size_t position) const {
  if (body.first_query == kNone || first_star_[body.first_query] <= position) return std::nullopt;
  const std::vector<Span>& items = text_.outline.queries[body.first_query].items;
  if (position >= items.size()) return std::nullopt;
  const Span item = items[position];
  const bool is_named = alias_of(tokens_, item) != kNone ||
                        (tokens_[item.last].is_name() && tokens_.name_start(item.last) == item.first);
  if (is_named) return tokens_[item.last].lower;
  return body.is_inserted ? std::optional<std::string_view>("") : std::nullopt;
}

/// An alias, the left of an assignment, or an entry in a list of columns.
bool ColumnFlow::only_names_column(std::size_t index) const {
  const Token& token = tokens_[index];
  const Token& owner = tokens_[token.bracket - 1];
  if (tokens_[index + 1].is_any({".", "("}) || tokens_[index - 1].is_any({"as", "column", "add", "::"})) {
    return true;
  }
  if (token.clause == Clause::Set && tokens_[index + 1].is("=") && tokens_.name_start(index) == token.item &&
      tokens_[token.item - 1].is_any({"set", ",", "update"})) {
    return true;
  }
  if (tokens_[index - 1].is("exclude")) return true;
  if (token.item == index && token.clause != Clause::Select &&
      (owner.role == Role::Target || owner.is("insert"))) {
    return true;
  }
  if (owner.is_any({"exclude", "except"}) && tokens_[token.bracket - 2].is("*")) return true;
  const std::vector<Span>& items = text_.outline.queries[token.query].items;
  return token.clause == Clause::Select && token.position < items.size() &&
         alias_of(tokens_, items[token.position]) == index;
}

/// Whether it only matters that the value is there.
bool ColumnFlow::is_unaffected_by_value(Span value) const {
  const Token& before = tokens_[value.first - 1];
  const bool stands_alone = before.kind != Kind::Symbol || before.is_any({"(", ","});
  return (stands_alone && is_null_test(tokens_, value.last + 1)) ||
         is_only_argument(tokens_, value, {"count"});
}

ColumnFlow::Uses ColumnFlow::uses_of(std::span<const std::string> columns, Origin origin) const {
  Uses uses;
  std::unordered_set<std::string_view> seen(columns.begin(), columns.end());
  std::vector<std::string_view> pending(seen.begin(), seen.end());
  while (!pending.empty()) {
    const auto mentions = mentions_.find(pending.back());
    pending.pop_back();
    if (mentions == mentions_.end()) continue;
    for (const std::size_t index : mentions->second) {
      if (only_names_column(index)) continue;
      Converted value = with_conversions(tokens_, {tokens_.name_start(index), index});
      if (is_unaffected_by_value(value.span)) continue;
      if (is_only_argument(tokens_, value.span, {"max", "min"})) {
        value.span = {value.span.first - 2, value.span.last + 1};
      }
      const auto column = value.is_cut ? std::nullopt : column_filled_by(value.span, Value::Varying);
      uses.computes |= !column;
      uses.casts_to_date |= value.is_date;
      if (!column || column->empty() || !seen.insert(*column).second) continue;
      pending.push_back(*column);
      uses.new_names.emplace_back(*column);
    }
  }
  const Carriers carriers = carriers_of(seen, origin);
  uses.may_be_unnamed = uses_unnamed_columns(carriers);
  uses.may_reach_result = uses.may_be_unnamed || may_reach_result(carriers);
  return uses;
}

}  // namespace ods::sql
