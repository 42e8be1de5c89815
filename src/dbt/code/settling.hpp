#pragma once

#include "dbt/code/templates.hpp"
#include "gate/survey.hpp"
#include "sql/reading.hpp"

namespace ods::dbt {

/// What a node's SQL and its template show of how it builds on its own rows.
struct OwnRows {
  sql::SelfUse use;
  bool is_changed_by_hooks = false;
  bool is_copied_first = false;  ///< Before it is built, so the copy is a build behind.
  /// This build made its table afresh, and the next takes another branch.
  bool runs_other_code_next = false;
  /// A `check` snapshot whose query gives a key twice keeps each row in turn. Its table does not show that.
  bool may_alternate = false;
  bool has_random_key = false;  ///< Chance may decide which rows it offers, or which of its own they match.
};

/// Whether each run adds what its SQL selects, without replacing any row.
[[nodiscard]] bool appends(const Node& node, const NodeText& text);

/// The words that may name a column of the key by which its rows are replaced.
[[nodiscard]] std::vector<std::string> words_of_key(const Node& node, const NodeText& text);

/// The columns that the next build of an incremental model may look for in its table.
[[nodiscard]] std::vector<std::string> columns_needed(const Node& node, const NodeText& text,
                                                      const sql::SelfUse& use);

/// The faults of its key with which its next run may change its rows again.
[[nodiscard]] gate::KeyFaults faults_that_matter(const Node& node, const NodeText& text,
                                                 const sql::SelfUse& use);

/// Whether running a node again on the same inputs may change its rows again.
[[nodiscard]] bool may_repeat(const Node& node, const NodeText& text, const OwnRows& rows);

}  // namespace ods::dbt
