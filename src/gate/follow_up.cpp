#include "gate/follow_up.hpp"

#include <algorithm>

namespace ods::gate {
namespace {

bool is_held(const Shared<Decision>& decision) {
  return decision &&
         (decision->reason == Reason::WithinTolerance || decision->reason == Reason::WaitingForQuorum);
}

/// For each node, one that failed at or below it.
std::vector<std::optional<NodeIndex>> failures_below(const Project& project, const Recorded& recorded) {
  std::vector<std::optional<NodeIndex>> failures(project.nodes.size());
  for (const NodeIndex node : recorded.failed) {
    if (project.nodes[node].type != ResourceType::UnitTest) failures[node] = node;
  }
  for (const NodeIndex node : children_first(project)) {
    for (const NodeIndex parent : project.nodes[node].parents) {
      if (!failures[parent]) failures[parent] = failures[node];
    }
  }
  return failures;
}

}  // namespace

std::optional<PlanOptions> follow_up(const Facts& after, const Decisions& decisions, const NodeSet& selected,
                                     const Recorded& recorded) {
  const Project& project = after.project;
  const std::size_t count = project.nodes.size();
  const auto failures = failures_below(project, recorded);
  const Survey& survey = *after.evidence.survey;
  PlanOptions again{.selected = NodeSet(count), .decides_unselected = false, .urgent = NodeSet(count)};
  for (NodeIndex node = 0; node < count; ++node) {
    if (!selected[node] || !decisions[node] || decisions[node]->builds()) continue;
    if (is_held(decisions[node]) && failures[node]) {
      again.demands.try_emplace(node, Action::Build, Reason::HeldInputFailed,
                                project.nodes[*failures[node]].unique_id);
      again.selected[node] = true;
    }
    const std::string& relation = after.code.nodes[node].traits->relation;
    const bool can_be_dropped =
        project.nodes[node].is_view() || project.nodes[node].materialized == "materialized_view";
    if (can_be_dropped && survey.schemas.contains(relation.substr(0, relation.rfind('.'))) &&
        !survey.relations.contains(relation)) {
      again.selected[node] = true;
    }
  }
  if (!std::ranges::contains(again.selected, true)) return std::nullopt;

  // What failed runs again too, so that it still blocks what it would block, and decides the exit status.
  again.selected = with_descendants(Children(project), std::move(again.selected));
  for (const NodeIndex node : recorded.failed) again.urgent[node] = again.selected[node] = true;
  for (const NodeIndex node : recorded.blocked) again.selected[node] = true;
  for (NodeIndex node = 0; node < count; ++node) {
    again.selected[node] = again.selected[node] && selected[node];
  }
  return again;
}

}  // namespace ods::gate
