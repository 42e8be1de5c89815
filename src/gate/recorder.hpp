#pragma once

#include <map>
#include <span>
#include <string>

#include "gate/evidence.hpp"
#include "gate/state.hpp"

namespace ods::gate {

enum class Outcome : std::uint8_t { Succeeded, Failed, Skipped, Untouched, Partial };

struct NodeResult {
  Outcome outcome = Outcome::Failed;
  std::optional<Instant> finished_at;
  std::chrono::milliseconds took{0};
};

/// What one dbt invocation did.
struct Run {
  std::string id;
  Instant started_at;
  Instant finished_at;
  bool is_full_refresh = false;
  bool is_partial = false;  ///< It read less than its whole input, as with `--empty`.
  std::map<std::string, NodeResult, std::less<>> results;
  std::string target{};  ///< Empty if it ran on the default one.
};

/// The gated nodes of a run, by what became of them.
struct Recorded {
  bool was_known = false;  ///< The run had been recorded before, and nothing changed.
  std::vector<NodeIndex> built;
  std::vector<NodeIndex> failed;
  std::vector<NodeIndex> skipped;
  std::vector<NodeIndex> to_build_again;
};

/// Marks nodes as handed to dbt, so that they are built again unless a run is recorded for them.
void mark_pending(Environment& environment, const Project& project, std::span<const NodeIndex> due);

/// Marks the due nodes pending, and keeps the evidence that they were planned on.
void start_run(Environment& environment, const Project& project, std::span<const NodeIndex> due,
               const Evidence& evidence, Instant now, Duration max_evidence_age);

/// Advances the selected nodes that the run built; `project` is that run's manifest. Throws `Error`, changing
/// nothing, for a run older than the environment.
Recorded record_run(Environment& environment, const Project& project, const NodeSet& selected, const Run& run,
                    const Evidence& evidence, Duration max_evidence_age);

}  // namespace ods::gate
