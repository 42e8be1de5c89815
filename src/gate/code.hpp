#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/range_set.hpp"
#include "core/shared.hpp"
#include "core/sorted.hpp"
#include "gate/survey.hpp"
#include "ods/project.hpp"
#include "sql/reading.hpp"

namespace ods::gate {

/// The part of a key that is about how a node's SQL is run. Generic tests of one kind have the same.
struct Setup {
  CodeHash config{};
  /// What reaches the warehouse but leaves its rows alone: descriptions, grants, indexes.
  CodeHash extras{};
  CodeHash macros{};  ///< Those that its hooks, its materialization and `on-run-start` can reach.
  std::optional<CodeHash> values{};  ///< The target, and what those macros can read from Jinja's context.

  bool operator==(const Setup&) const = default;
  [[nodiscard]] Hash likeness() const { return hash_of(config, extras, macros); }
};

/// What decides a node's result, apart from its inputs. Parts that need a survey are empty without one.
struct Key {
  CodeHash relation{};
  CodeHash text{};                    ///< Its template, or a seed's or unit test's rows.
  std::optional<CodeHash> rendering;  ///< Its template, and all that its compiled SQL can depend on.
  Shared<Setup> setup;

  bool operator==(const Key&) const = default;
};

/// What chance decides in a node's rows, anew whenever it and the nodes above it are built.
struct Draws {
  std::vector<std::string> columns{};  ///< In lower case.
  bool are_computed_with = false;      ///< Any column, or which rows there are, may follow from one.
  bool has_kept = false;               ///< It may also show values of an earlier draw, which a node has kept.

  bool operator==(const Draws&) const = default;
  [[nodiscard]] bool empty() const { return columns.empty() && !are_computed_with; }
  void add(const Draws& more) {
    columns.append_range(more.columns);
    sort_without_repeats(columns);
    are_computed_with |= more.are_computed_with;
    has_kept |= more.has_kept;
  }
};

/// What a node touched when it last ran, besides its parents and its own relation.
struct Footprint {
  std::vector<std::string> reads;
  std::vector<std::string> writes;  ///< A function's name ends in `()`.
  std::vector<std::string> resets;  ///< Those of `writes` in which it may undo another node's writes.
  /// Those that it changed, and may change again: it does not clear them first, or it writes new values.
  std::vector<std::string> adds_to;
  std::vector<std::string> functions;
  std::string unseen;  ///< Something that it reads which cannot be measured.
  bool writes_unseen = false;
  sql::Clock clock = sql::Clock::None;
  bool is_random = false;
  Draws draws{};
  bool keys_on_draws = false;  ///< It may match its parents' draws with values that were drawn earlier.
  bool has_stamp = false;
  bool computes_with_stamp = false;  ///< With one that came from upstream.
  std::vector<std::string> stamps;   ///< The columns that may hold a stamp, its own or from upstream.
  bool follows_data = false;  ///< Its hooks or its template read rows or the clock, even if it is a view.
  bool repeats = false;       ///< Another run on the same inputs may change its rows again.

  bool operator==(const Footprint&) const = default;
};

enum class BatchSize : std::uint8_t { Hour, Day, Month, Year };
enum class HookTime : std::uint8_t { Start, End };

/// How a source's `loaded_at_*` settings measure it.
struct SourceProbes {
  std::optional<Probe> query;
  std::optional<Probe> rows;     ///< Its row count, after the newest value of its field if it has one.
  bool query_may_write = false;  ///< Rendering it can run statements, so it is never asked.
  bool has_field = false;
  std::string column;  ///< The field in lower case, if it is a plain column.
  bool is_filtered = false;
};

/// Positions in `Codebase::ingredients`. What one macro leads to is mostly numbered in a row.
using Ingredients = RangeSet;

/// What a node's template, or its hooks, can read.
struct Uses {
  Ingredients ingredients{};
  std::string unknown{};  ///< Something which no key can cover.

  bool operator==(const Uses&) const = default;
};

/// What kind of thing a node's code is. Generic tests of one kind have the same.
struct Traits {
  std::string relation{};  ///< As `sql::plain_name` gives it; empty if it has none.
  Uses in_template{};
  Uses in_hooks{};
  sql::Clock template_clock = sql::Clock::None;  ///< What Jinja computes from the clock.
  bool prints_run = false;                       ///< Its SQL holds the run's id or start time as a literal.
  bool can_render = false;   ///< Rendering it writes nothing, and gives the SQL that a build would run.
  bool may_reshape = false;  ///< Its columns can change when its key does not.
  /// It searches the graph or the catalog, so it may read a source that it does not declare.
  bool picks_sources = false;
  bool reports_on_run = false;  ///< A project hook that reads which nodes were built.
  /// If it may print the run's start: all else that could put such a time in its SQL. Empty if that is not
  /// known.
  std::optional<Hash> other_times{};
  std::optional<HookTime> hook{};  ///< For a project hook.
  std::optional<BatchSize> batch{};
  std::optional<NodeIndex> tested_model{};  ///< For a unit test.
  std::optional<Duration> lifetime{};       ///< The warehouse drops its table this long after a build.
  std::shared_ptr<const SourceProbes> probes{};
  std::vector<std::string> key_words{};  ///< Those that may name a column by which its rows are replaced.
  std::string valid_to{};                ///< The name that a snapshot gives `dbt_valid_to`, if another.

  bool operator==(const Traits&) const = default;
};

/// What the gate knows of a node before it runs.
struct Code {
  Key key;
  std::optional<CodeHash> sql;  ///< Its compiled SQL, less comments and stamps, if that is at hand.
  Shared<Traits> traits;
};

/// A macro, or a value that templates read, such as `var rate`.
struct Ingredient {
  std::string name;
  CodeHash hash{};
};

struct Codebase {
  std::vector<Code> nodes;  ///< One for each of the project's.
  /// What a node's templates name, if its last footprint may not hold. Only a survey has a use for it.
  std::map<NodeIndex, Shared<Footprint>> foreseen;
  std::vector<Ingredient> ingredients;
  ByName<SchemaName> schemas;  ///< How the project spells those of its nodes and sources.
  std::string usual_database;  ///< Where its nodes are built, which is likely to be the default one.
  /// The relation that a `ref` of a node may lead to, if that node is not selected.
  std::map<NodeIndex, std::string> deferred_to;
  /// The nodes' SQL may have been compiled with other values than their keys hold.
  bool is_sql_decisive = false;
  bool defers = false;                    ///< A `ref` may lead to another environment's relation.
  std::optional<CodeHash> warning_rules;  ///< Empty if dbt's flags are not known.
  sql::HiddenCalls hidden_calls;
  const sql::Dialect* dialect = &sql::dialect_of("");

  /// Reads SQL as this warehouse would run it.
  [[nodiscard]] sql::Reading read(std::string_view text, sql::Setting setting = {}) const {
    setting.hidden_calls = &hidden_calls;
    return sql::read(text, *dialect, setting);
  }
};

/// Whether the gate decides for this node. Nothing builds a source or an ephemeral model.
[[nodiscard]] inline bool is_gated(const Node& node) {
  if (node.is_ephemeral() || node.is_external) return false;
  return node.has_policy() || node.is_test() || node.type == ResourceType::Seed ||
         node.type == ResourceType::Function;
}

}  // namespace ods::gate
