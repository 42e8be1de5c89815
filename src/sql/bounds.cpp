#include "sql/bounds.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "sql/spread.hpp"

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

/// Whether a query's list takes this column from that table, as `a.ts`, `a.*`, `ts` or `*`.
class Selections {
 public:
  explicit Selections(const Text& text) {
    const Tokens& tokens = text.tokens;
    for (std::size_t query = 0; query < text.outline.queries.size(); ++query) {
      for (const Span item : text.outline.queries[query].items) {
        const bool is_qualified = tokens[item.first + 1].is(".");
        const Token& column = tokens[item.first + (is_qualified ? 2 : 0)];
        selected_.emplace(query, is_qualified ? tokens[item.first].lower : "",
                          column.is("*") ? "*" : column.lower);
      }
    }
  }

  [[nodiscard]] bool has(std::size_t query, std::string_view table, std::string_view column) const {
    return selected_.contains({query, table, column}) || selected_.contains({query, table, "*"}) ||
           selected_.contains({query, "", column}) || selected_.contains({query, "", "*"});
  }

 private:
  std::set<std::tuple<std::size_t, std::string_view, std::string_view>> selected_;
};

/// Whether each query that bounds `a.ts` selects that, and not only `b.ts`, as does each that joins its rows.
bool selects_bounded_columns(const Text& text, const LowerBounds& bounds, const std::vector<bool>& cut) {
  const Tokens& tokens = text.tokens;
  const Selections selections(text);
  const auto is_selected = [&](std::size_t column) {
    return selections.has(tokens[column].query, tokens[column - 2].lower, tokens[column].lower);
  };
  std::set<std::size_t> joins_other_rows;
  std::set<std::size_t> takes_them = {bounds.queries.begin(), bounds.queries.end()};
  for (const Source& source : text.sources) {
    if (!cut[source.query]) continue;
    const auto is_taken = [&](std::string_view column) {
      return selections.has(source.query, source.alias, column);
    };
    if (source.body == kNone || !cut[text.outline.node_of(source.body)]) {
      joins_other_rows.insert(source.query);
    } else if (std::ranges::any_of(bounds.columns, is_taken)) {
      takes_them.insert(source.query);
    }
  }
  return std::ranges::all_of(bounds.qualified, is_selected) &&
         std::ranges::includes(takes_them, joins_other_rows);
}

/// Whether Jinja names a column of the result, which may then be a bounded one.
bool has_unrendered_column(const Text& text) {
  return std::ranges::any_of(text.outline.queries, [&](const Query& query) {
    return std::ranges::any_of(query.items,
                               [&](Span item) { return text.tokens[item.last].lower.contains(kUnrendered); });
  });
}

/// `left`, `right` or the like for a source that follows such a join. Empty for any other.
std::string_view kind_of_join(const Tokens& tokens, const Source& source) {
  const std::size_t join = source.token - (tokens[source.token - 1].is("lateral") ? 2 : 1);
  if (!tokens[join].is("join")) return "";
  return tokens[join - (tokens[join - 1].is("outer") ? 2 : 1)].lower;
}

}  // namespace

void LowerBounds::add(const Tokens& tokens, std::size_t sign, Span bounded) {
  columns.insert(plain_column(tokens, bounded));
  queries.insert(tokens[sign].query);
  if (!plain_column(tokens, bounded).empty() && bounded.first != bounded.last) {
    qualified.push_back(bounded.last);
  }
  first_sign = std::min(first_sign, sign);
  is_in_join |= tokens[sign].clause == Clause::On;
}

bool stores_bounded_columns(const Text& text, const SelfFlow& flow, const LowerBounds& bounds,
                            const std::vector<bool>& cut) {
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
  return selects_bounded_columns(text, bounds, cut) && !has_unrendered_column(text) &&
         std::ranges::all_of(bounds.columns,
                             [&](std::string_view column) { return stored.contains(column); });
}

bool may_be_ambiguous(const Text& text, const SelfFlow& flow, const LowerBounds& bounds) {
  std::vector<std::size_t> tables(text.outline.queries.size());
  for (const Source& source : text.sources) {
    if (!flow.is_only_self(source)) ++tables[source.query];
  }
  for (const std::size_t column : bounds.qualified) tables[text.tokens[column].query] = 0;
  return std::ranges::any_of(bounds.queries, [&](std::size_t query) { return tables[query] > 1; });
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

std::vector<bool> find_cut(const Text& text, const LowerBounds& bounds) {
  const Edges readers = readers_in(text);
  std::vector<bool> cut(readers.size());
  for (const std::size_t query : bounds.queries) cut[query] = true;
  spread(cut, readers);
  return cut;
}

bool misses_cut_rows(const Text& text, const LowerBounds& bounds, const std::vector<bool>& cut) {
  const Tokens& tokens = text.tokens;
  const Outline& outline = text.outline;
  const auto may_be_missing = [&](const Source& source) {
    const std::string_view kind = kind_of_join(tokens, source);
    if (kind == "right" || kind == "full") return static_cast<bool>(cut[source.query]);
    const bool is_cut = source.body != kNone && cut[outline.node_of(source.body)];
    return (kind == "left" || kind == "anti" || kind == "asof") &&
           (is_cut || (bounds.is_in_join && bounds.queries.contains(source.query)));
  };
  if (std::ranges::any_of(text.sources, may_be_missing)) return true;
  for (std::size_t query = 0; query < outline.queries.size(); ++query) {
    const Body& body = outline.body_of(query);
    const bool only_filters = tokens[body.open].clause == Clause::Filter &&
                              tokens[body.open - 1].is_any({"in", "exists"}) &&
                              !tokens[body.open - 2].is("not");
    if (cut[query] &&
        (outline.queries[query].is_subtracted || (body.place == Place::Expression && !only_filters))) {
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
