#pragma once

#include <string>

#include "gate/inputs.hpp"
#include "ods/pipeline.hpp"

namespace ods::gate {

enum class Outcome : std::uint8_t { Succeeded, Warned, Failed, Skipped, Untouched, Partial };

struct NodeResult {
  Outcome outcome = Outcome::Failed;
  std::optional<Instant> finished_at{};
  std::chrono::milliseconds took{0};
  std::optional<CodeHash> sql{};  ///< What it ran.
  Footprint footprint{};
  bool looks_itself_up = false;  ///< Its Jinja may act on whether its relation exists, or on its columns.
  KeyFaults key_faults = KeyFaults::None;      ///< Those with which its next run would change its rows again.
  std::vector<std::string> bounded_columns{};  ///< Those by which it skips every row that it has loaded.
  std::vector<std::string> needed_columns{};   ///< Without one of these in its table, its next run may fail.
  std::vector<std::string> reads_back{};       ///< The tables that it reads and that its hooks write to.
  std::vector<std::string> clears{};           ///< Those that its hooks empty, or rid of its own rows.
  std::vector<std::string> renews{};           ///< Those into which they put a stamp or a random value.

  [[nodiscard]] bool succeeded() const { return outcome == Outcome::Succeeded || outcome == Outcome::Warned; }
};

/// What one dbt invocation did.
struct Run {
  std::string id;
  Instant started_at;
  Instant finished_at;
  bool is_full_refresh = false;
  bool is_partial = false;   ///< It read less than its whole input, as with `--empty`.
  bool is_backfill = false;  ///< Its microbatch models ran on a range of times that was given to them.
  bool has_failed = false;   ///< dbt exited with a failure, which its results may not show.
  ByName<NodeResult> results{};
  std::string target{};  ///< Empty if it ran on the default one.
};

/// Whether the run built anything that a plan in progress had handed to dbt.
[[nodiscard]] bool follows_plan(const Environment& environment, const Run& run);

/// Gives the project's hooks a result where dbt gave none, as v2 and dbt before 1.9 do not.
void add_hook_results(Run& run, const Project& project, const Codebase& code);

/// Advances the selected nodes that the run built. `facts` has the evidence from before the run, and `after`
/// a survey from after it, if there is one.
Recorded record_run(Environment& environment, const Facts& facts, const NodeSet& selected, const Run& run,
                    const Evidence& after);

}  // namespace ods::gate
