#pragma once

#include <optional>
#include <vector>

#include "gate/evidence.hpp"
#include "gate/reason.hpp"
#include "gate/state.hpp"

namespace ods::gate {

struct PlanOptions {
  Instant now;
  Duration max_evidence_age = kDefaultEvidenceAge;
  NodeSet forced{};  ///< Empty forces nothing.
};

/// One for each node; empty for those that the gate does not decide for.
using Plan = std::vector<std::optional<Decision>>;

/// Decides for the whole project, from its arguments alone. Needs `Needs::code` and `Needs::tests`.
[[nodiscard]] Plan make_plan(const Project& project, const Evidence& evidence, const Environment& recorded,
                             const PlanOptions& options);

/// The selected nodes that the plan builds.
[[nodiscard]] std::vector<NodeIndex> due_nodes(const Plan& plan, const NodeSet& selected);

/// What the selected nodes that the plan reuses took when they were last built.
[[nodiscard]] std::chrono::milliseconds time_of_reused(const Project& project, const Plan& plan,
                                                       const NodeSet& selected, const Environment& recorded);

}  // namespace ods::gate
