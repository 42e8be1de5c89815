#pragma once

#include <string_view>

namespace ods::sql {

/// How one warehouse spells strings, names and comments, and which functions it comes with.
struct Dialect;

/// For an adapter that is not known, one that doubts whatever warehouses disagree on.
[[nodiscard]] const Dialect& dialect_of(std::string_view adapter);

/// Whether a user's function of this name can be chosen in place of one that the warehouse comes with.
[[nodiscard]] bool overloads_builtin(const Dialect& dialect, std::string_view name);

[[nodiscard]] bool has_user_types(const Dialect& dialect);
[[nodiscard]] bool has_chained_calls(const Dialect& dialect);

}  // namespace ods::sql
