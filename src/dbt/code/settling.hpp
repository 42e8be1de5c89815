#pragma once

#include "dbt/code/templates.hpp"
#include "sql/reading.hpp"

namespace ods::dbt {

/// What a node's SQL and its template show of how it builds on its own rows.
struct OwnRows {
  sql::SelfUse use;
  bool is_changed_by_hooks = false;
  bool is_copied_first = false;  ///< Before it is built, so the copy is a build behind.
  // This build made its table afresh, and the next takes another branch.
  bool runs_other_logic_next = false;
  bool runs_other_hooks_next = false;
};

/// Whether each run adds what its SQL selects, without replacing any row.
[[nodiscard]] bool appends(const Node& node, const NodeText& text);

/// A null key matches no row, so each run adds such a row again. The probe gives a row if there is one.
[[nodiscard]] std::optional<gate::Probe> probe_for_null_keys(const Node& node, const NodeText& text,
                                                             const OwnRows& rows);

/// Whether running a node again on the same inputs may change its rows again.
[[nodiscard]] bool may_repeat(const Node& node, const NodeText& text, const OwnRows& rows);

}  // namespace ods::dbt
