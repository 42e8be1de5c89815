#pragma once

#include <cstddef>
#include <string>

#include "sql/tokens.hpp"

namespace ods::sql {

/// Whether the statement that starts here changes no table and reads no rows.
[[nodiscard]] bool is_harmless_statement(const Tokens& tokens, std::size_t head);

/// Whether what starts here is a query, an expression or a step of a procedure: none writes by itself.
[[nodiscard]] bool is_query_or_expression(const Tokens& tokens, std::size_t head);

/// Whether a statement that writes starts here, though no `;` comes before it. That is so after a CTE, in a
/// procedure, on SQL Server, and between the branches of a template.
[[nodiscard]] bool starts_write(const Tokens& tokens, std::size_t index);

/// The word that says what a `create`, `alter` or `drop` acts on, or `kNone`.
[[nodiscard]] std::size_t object_kind(const Tokens& tokens, std::size_t verb);

[[nodiscard]] bool is_routine_kind(const Token& kind);

/// The `;` that ends the definition of a routine, whose body may hold others.
[[nodiscard]] std::size_t end_of_routine(const Tokens& tokens, std::size_t index);

/// The SQL that the routine between these tokens runs, near enough to show what it names. Empty if it is not
/// SQL.
[[nodiscard]] std::string body_of_routine(const Tokens& tokens, std::size_t signature, std::size_t end);

[[nodiscard]] bool moves_search_path(const Tokens& tokens, std::size_t head);

}  // namespace ods::sql
