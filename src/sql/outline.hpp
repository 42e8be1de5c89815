#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sql/tokens.hpp"

namespace ods::sql {

/// Where the rows of a query go.
enum class Place : std::uint8_t { Statement, Cte, From, Expression };

/// A statement, or a pair of brackets, with the queries that set operators join in it.
struct Body {
  Place place = Place::Statement;
  std::size_t open = kNone;    ///< Its bracket.
  std::size_t parent = kNone;  ///< The query around it.
  std::size_t name = kNone;    ///< The token that names a CTE.
  std::size_t first_query = kNone;
  std::size_t columns = kNone;  ///< The bracket of a list that renames its columns by position.
  bool is_recursive = false;
  bool is_inserted = false;
  bool matches_by_position = false;  ///< It has a set operator without `by name`.
  bool compares_rows = false;        ///< `intersect`, `except`
};

/// One `select`, or the part of a statement that is outside any.
struct Query {
  std::size_t body = 0;
  std::size_t select = kNone;  ///< Its keyword.
  std::vector<Span> items{};
  bool has_from = false;
  bool follows_union = false;
  bool is_subtracted = false;  ///< It follows `except`.
};

struct Outline {
  std::vector<Body> bodies;
  std::vector<Query> queries;
  std::vector<std::size_t> tables;  ///< The tokens at which a table can stand, in order.

  [[nodiscard]] const Body& body_of(std::size_t query) const { return bodies[queries[query].body]; }
  /// In a graph whose nodes are the queries, and then the bodies.
  [[nodiscard]] std::size_t node_of(std::size_t body) const { return queries.size() + body; }
};

/// Follows just enough of SQL's grammar to give each token its query, clause and item.
[[nodiscard]] Outline outline_of(Tokens& tokens);

/// The token that names a select item's column with or without `as`, or `kNone`.
[[nodiscard]] std::size_t alias_of(const Tokens& tokens, Span item);

/// `*` or `t.*`, as a select item or an argument.
[[nodiscard]] bool is_star(const Tokens& tokens, std::size_t index);

}  // namespace ods::sql
