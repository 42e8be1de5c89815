#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sql/outline.hpp"
#include "sql/reading.hpp"
#include "sql/tokens.hpp"

// The passes that make a `Reading`, in the order in which they run.

namespace ods::sql {

/// Something that a query takes rows from.
struct Source {
  std::size_t token = kNone;
  std::size_t query = kNone;
  std::string name{};        ///< Empty unless it is a table or a view.
  std::size_t body = kNone;  ///< The CTE or subquery that it is.
  std::string_view alias{};  ///< What the query calls it.
};

/// A text whose shape is known.
struct Text {
  const Tokens& tokens;
  const Outline& outline;
  const std::vector<Source>& sources;
  const Setting& setting;
};

inline void note_unseen(Reading& reading, std::string what) {
  if (reading.unseen.empty()) reading.unseen = std::move(what);
}

/// Whether what comes before this token leaves room for a value, and not for an operator.
[[nodiscard]] bool starts_value(const Tokens& tokens, std::size_t index);

/// Marks verbs and their targets, and blanks the statements that touch no rows.
void find_writes(Tokens& tokens, const Setting& setting, Reading& reading);

/// Marks tables and their aliases.
[[nodiscard]] std::vector<Source> find_sources(Tokens& tokens, Outline& outline, Reading& reading);

void find_calls(const Tokens& tokens, const Setting& setting, Reading& reading);
void find_types(const Tokens& tokens, const Setting& setting, Reading& reading);
void find_randomness(const Text& text, Reading& reading);
void find_clock(const Text& text, Reading& reading);
[[nodiscard]] SelfUse find_self_use(const Text& text);

}  // namespace ods::sql
