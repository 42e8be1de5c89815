#include "pipeline/shadow.hpp"

#include <algorithm>

#include "core/graph.hpp"
#include "core/materialization.hpp"

namespace ods::pipeline {

Shadow::Shadow(Inspection& inspection, const gate::Decisions& decisions, const gate::Environment& recorded)
    : inspection_(inspection), held_(decisions.size()), warned_(decisions.size()) {
  const Analysis& analysis = inspection.analysis();
  for (NodeIndex node = 0; node < decisions.size(); ++node) {
    if (!inspection.selected()[node] || !decisions[node] || decisions[node]->builds()) continue;
    reused_.push_back(node);
    held_[node] = decisions[node]->reason != Reason::Unchanged;
  }
  held_ = with_descendants(Children(analysis.project()), std::move(held_));
  for (const NodeIndex index : reused_) {
    const Node& node = analysis.project().nodes[index];
    const gate::Build& last = *gate::last_build(recorded, node);
    warned_[index] = last.traces->warned_under.has_value();
    const bool has_rows = !node.is_test() && storage_of(node) != Storage::View && last.traces->seal &&
                          last.traces->seal->exists;
    // A view has no rows of its own, and its definition may hold comments and stamps.
    if (storage_of(node) == Storage::View && last.sql && !analysis.code().nodes[index].traits->prints_run) {
      views_sql_[index] = *last.sql;
    }
    if (held_[index] || !has_rows) continue;
    digests_[node.unique_id] = {.sql = analysis.manifest().texts[index].relation_name,
                                .digest_without = last.footprint->stamps};
  }
  before_ = read_tables(Surveyor::When::BeforeBuild);
}

gate::Survey Shadow::read_tables(Surveyor::When when) {
  gate::Survey survey;
  if (digests_.empty()) return survey;
  inspection_.surveyor().complete(survey, inspection_.analysis(), when, [&] {
    gate::SurveyRequest request;
    for (const auto& [name, probe] : digests_) {
      if (!survey.probes.contains(name) && !survey.failures.contains(name)) {
        request.probes.emplace(name, probe);
      }
    }
    return request;
  });
  return survey;
}

/// The nodes that may differ through no fault of the plan: what is random, or read something that moved.
NodeSet Shadow::find_unsteady(const gate::Environment& recorded) const {
  const Project& project = inspection_.analysis().project();
  NodeSet unsteady(project.nodes.size());
  for (NodeIndex node = 0; node < unsteady.size(); ++node) {
    const gate::Build* build = gate::last_build(recorded, project.nodes[node]);
    if (build == nullptr) continue;
    const auto has_moved = [](const gate::NamedVersion& input) { return !input.version.data; };
    unsteady[node] = build->footprint->is_random ||
                     (inspection_.selected()[node] && std::ranges::any_of(*build->inputs, has_moved));
  }
  return with_descendants(Children(project), std::move(unsteady));
}

bool Shadow::ended_otherwise(NodeIndex node, const gate::NodeResult& result) const {
  if (inspection_.analysis().project().nodes[node].is_test()) {
    return result.outcome != (warned_[node] ? gate::Outcome::Warned : gate::Outcome::Succeeded);
  }
  const auto sql = views_sql_.find(node);
  return !result.succeeded() || (sql != views_sql_.end() && result.sql && result.sql != sql->second);
}

ShadowFindings Shadow::compare(const gate::Run& run, const gate::Environment& recorded) {
  const gate::Survey after = read_tables(Surveyor::When::AfterBuild);
  const NodeSet unsteady = find_unsteady(recorded);
  ShadowFindings found;
  for (const NodeIndex index : reused_) {
    const Node& node = inspection_.analysis().project().nodes[index];
    const gate::NodeResult* result = gate::find_in(run.results, node.unique_id);
    const auto took =
        result != nullptr ? result->took / inspection_.target().threads : std::chrono::milliseconds{0};
    if (held_[index]) {
      found.held_back.push_back(index);
      found.held_back_time += took;
      continue;
    }
    const bool has_run =
        result != nullptr && (result->succeeded() || result->outcome == gate::Outcome::Failed);
    const gate::ProbeAnswer* was = gate::find_in(before_.probes, node.unique_id);
    const gate::ProbeAnswer* is = gate::find_in(after.probes, node.unique_id);
    const bool is_compared = was != nullptr && is != nullptr;
    const bool differs = (has_run && ended_otherwise(index, *result)) || (is_compared && was->row != is->row);
    if (differs && !unsteady[index]) {
      found.wrongly_kept.push_back(index);
      continue;
    }
    ++found.reusable;
    found.reusable_time += took;
    if (differs || !has_run || (digests_.contains(node.unique_id) && !(is_compared && result->succeeded()))) {
      found.unchecked.push_back(index);
    } else if (is_compared) {
      found.confirmed.push_back(index);
    }
  }
  return found;
}

}  // namespace ods::pipeline
