#pragma once

#include <map>

#include "gate/planner.hpp"
#include "gate/recorder.hpp"
#include "support/projects.hpp"

namespace ods::test {

/// Drives the real planner and recorder, standing in for dbt and the clock. A run takes one microsecond.
struct Pipeline : ProjectMaker {
  gate::Environment state;
  Instant now = *parse_instant("2027-01-01T00:00:00Z");
  std::map<NodeIndex, Hash> loads;  ///< How often each source has been loaded.
  int runs = 0;

  [[nodiscard]] gate::Evidence measure() const {
    gate::Evidence evidence;
    for (NodeIndex node = 0; node < project.nodes.size(); ++node) {
      if (project.nodes[node].type != ResourceType::Source) continue;
      evidence.sources[project.nodes[node].unique_id] = {loads.contains(node) ? loads.at(node) : 0, now, now,
                                                         now};
    }
    return evidence;
  }

  [[nodiscard]] gate::Plan plan(const gate::Evidence& evidence) const {
    return gate::make_plan(project, evidence, state, {now});
  }
  [[nodiscard]] gate::Reason reason(NodeIndex node) const { return plan(measure()).at(node)->reason; }
  [[nodiscard]] NodeSet everything() const {
    NodeSet all(project.nodes.size(), true);
    return all;
  }

  gate::Run run_of(const std::vector<NodeIndex>& nodes, gate::Outcome outcome = gate::Outcome::Succeeded) {
    gate::Run run{std::to_string(++runs), now, now + Instant::duration{1}, false, false, {}};
    for (const NodeIndex node : nodes) {
      run.results[project.nodes[node].unique_id] = {outcome, run.finished_at, {}};
    }
    return run;
  }

  void record(const gate::Run& run, const gate::Evidence& evidence) {
    gate::record_run(state, project, everything(), run, evidence, gate::kDefaultEvidenceAge);
    now = std::max(now, run.finished_at);
  }

  /// A dbt run that ods did not plan.
  void run_by_hand(const std::vector<NodeIndex>& nodes) { record(run_of(nodes), measure()); }

  std::vector<NodeIndex> start() {
    std::vector<NodeIndex> due = gate::due_nodes(plan(measure()), everything());
    gate::start_run(state, project, due, measure(), now, gate::kDefaultEvidenceAge);
    return due;
  }

  /// Plans, builds what is due, records, and returns what was built.
  std::vector<NodeIndex> run() {
    std::vector<NodeIndex> due = start();
    record(run_of(due), {});
    return due;
  }
};

}  // namespace ods::test
