// The part of `ColumnFlow` that follows columns where they go unnamed, in a star or a whole row.

#include <algorithm>

#include "sql/spread.hpp"
#include "sql/stamps.hpp"

namespace ods::sql {

ColumnFlow::Carriers ColumnFlow::carriers_of(const std::unordered_set<std::string_view>& columns,
                                             Origin origin) const {
  const Outline& outline = text_.outline;
  const auto names_columns = [&](std::size_t node) {
    return node < first_star_.size() && first_star_[node] == kNone && outline.queries[node].select != kNone;
  };
  Edges readers = readers_in(text_);
  for (std::vector<std::size_t>& of_node : readers) std::erase_if(of_node, names_columns);

  Carriers carriers{std::vector<bool>(readers.size()), std::vector<bool>(outline.queries.size())};
  for (std::size_t query = 0; query < outline.queries.size(); ++query) {
    carriers.nodes[query] = std::ranges::any_of(
        outline.queries[query].items, [&](Span item) { return columns.contains(tokens_[item.last].lower); });
  }
  for (const Source& source : text_.sources) {
    if (origin == Origin::Tables && source.body == kNone && !names_columns(source.query)) {
      carriers.nodes[source.query] = true;
    }
  }
  spread(carriers.nodes, readers);

  for (const Source& source : text_.sources) {
    // A table function may be given a query of the text.
    const bool is_table_of_input = origin == Origin::Tables || source.name.empty();
    if (!(source.body == kNone ? is_table_of_input : carriers.nodes[outline.node_of(source.body)])) continue;
    carriers.by_star[source.query] = true;
    carriers.sources.push_back(&source);
  }
  return carriers;
}

bool ColumnFlow::may_reach_result(const Carriers& carriers) const {
  bool has_select = false;
  for (std::size_t query = 0; query < first_star_.size(); ++query) {
    const Body& body = text_.outline.body_of(query);
    if (body.is_inserted) return true;  // Under other names than those of its items.
    if (body.place != Place::Statement) continue;
    if (carriers.nodes[query] || (carriers.by_star[query] && first_star_[query] != kNone)) return true;
    has_select |= text_.outline.queries[query].select != kNone;
  }
  return !has_select;
}

bool ColumnFlow::moves_by_position(std::size_t query) const {
  if (first_star_[query] == kNone) return false;
  const std::size_t index = text_.outline.queries[query].body;
  const Body& body = text_.outline.bodies[index];
  if (body.place == Place::Expression) return !tokens_[body.open - 1].is("exists");
  return body.columns != kNone || body.compares_rows || last_key_[index] > first_star_[query] ||
         insert_columns_[index] != kNone || (body.first_query != query && body.matches_by_position);
}

bool ColumnFlow::uses_unnamed_columns(const Carriers& carriers) const {
  for (std::size_t query = 0; query < first_star_.size(); ++query) {
    if (carriers.by_star[query] && moves_by_position(query)) return true;
  }
  std::unordered_set<std::string_view> rows;
  for (const Source* source : carriers.sources) {
    const bool has_columns = source->body != kNone || !source->name.empty();
    if (has_columns) rows.insert(source->alias);
  }
  for (std::size_t index = 0; index < tokens_.size(); ++index) {
    const Token& token = tokens_[index];
    const Token& before = tokens_[index - 1];
    const Token& next = tokens_[index + 1];
    const bool is_argument = token.bracket != tokens_[text_.outline.queries[token.query].select].bracket;
    const bool is_counted = before.is("(") && tokens_[index - 2].is_any({"count", "count_big"});
    const bool is_row = token.is_name() && token.role == Role::None && rows.contains(token.lower) &&
                        !before.is(".") && !only_names_column(index) && !token.is(kUnrendered);
    const bool renames_table = token.role == Role::Alias && next.is("(") &&
                               tokens_[index - (before.is("as") ? 2 : 1)].role == Role::Table;
    const bool is_numbered = (token.is("#") && next.kind == Kind::Number) || token.key.starts_with('$');
    // `t.*` may name a table of an outer query.
    const bool moves_row =
        before.is(".") && rows.contains(tokens_[index - 2].lower) && moves_by_position(token.query);
    if ((is_star(tokens_, index) && ((is_argument && !is_counted) || moves_row)) || is_row || renames_table ||
        is_numbered || token.is_any({"natural", "pivot", "unpivot"}) ||
        (token.is("columns") && next.is("("))) {
      return true;
    }
  }
  return false;
}

}  // namespace ods::sql
