#pragma once

#include <map>
#include <optional>
#include <vector>

#include "gate/inputs.hpp"

namespace ods::gate {

using Decisions = std::vector<Shared<Decision>>;

/// Reasons to build that come from outside the rules.
using Demands = std::map<NodeIndex, Decision>;

struct PlanOptions {
  NodeSet selected;
  /// Decides for the other nodes too, as if they would be built. If not, they are taken as they are.
  bool decides_unselected = true;
  Demands demands{};
  NodeSet urgent{};  ///< No tolerance or quorum holds these back, or anything above them. Empty for none.
};

struct Plan {
  explicit Plan(std::size_t nodes = 0)
      : decisions(nodes), keeps_rows(nodes), never_held(nodes), on_weak_evidence(nodes) {}

  Decisions decisions;       ///< One for each node; empty for those that were not decided for.
  NodeSet keeps_rows;        ///< Built, but to the same rows, so that their readers need not be.
  NodeSet never_held;        ///< No tolerance or quorum applies to these.
  NodeSet on_weak_evidence;  ///< These are built daily, as not every change would be seen.
  std::map<NodeIndex, std::optional<DataHash>> sources;  ///< The version of each; empty if it is not known.
  Decisions hooks;  ///< The same for project hooks, which dbt runs whenever it builds anything.
};

/// Decides from its arguments alone.
[[nodiscard]] Plan make_plan(const Facts& facts, const Environment& recorded, const PlanOptions& options);

/// The selected nodes that a plan builds, from its decisions in either form.
template <class Held>
[[nodiscard]] std::vector<NodeIndex> due_nodes(const std::vector<Held>& decisions, const NodeSet& selected) {
  std::vector<NodeIndex> due;
  for (NodeIndex index = 0; index < decisions.size(); ++index) {
    if (selected[index] && decisions[index] && decisions[index]->builds()) due.push_back(index);
  }
  return due;
}

/// As the library's users get them.
[[nodiscard]] std::vector<std::optional<Decision>> unshared(const Decisions& decisions);

}  // namespace ods::gate
