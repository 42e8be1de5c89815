#include "audit/rules.hpp"
#include "core/graph.hpp"

namespace ods::audit {
namespace {

Problems find_starved_by_quorum(const Subject& subject) {
  const Project& project = subject.project;
  const NodeSet live = gets_new_data(subject);
  std::vector<std::optional<NodeIndex>> still_holder(project.nodes.size());
  Problems problems;
  for (const NodeIndex index : subject.parents_first) {
    const Node& node = project.nodes[index];
    std::optional<NodeIndex>& still = still_holder[index];
    for (const NodeIndex parent : node.parents) {
      if (still) break;
      if (!project.nodes[parent].holds_data()) {
        still = still_holder[parent];
      } else if (!live[parent] &&
                 (project.nodes[parent].type == ResourceType::Seed || can_lag(project.nodes[parent]))) {
        still = parent;
      }
    }
    if (!still || !live[index] || !can_lag(node) || node.policy.quorum != Quorum::All) continue;
    problems.push_back({index,
                        fmt::format("it waits for new data from all of its parents, but {} never gets any, "
                                    "so new data never rebuilds it",
                                    project.label(*still)),
                        "Set state.require_fresh_data_from to any."});
  }
  return problems;
}

}  // namespace

const Rule kStarvedByQuorum{"starved-by-quorum", Severity::Warning,
                            "`all` with a parent that never gets new data.", R"(
With `require_fresh_data_from: all` a table rebuilds only once every parent has
new data. A seed, or a table made only of seeds, never has any, so the table
goes stale until some code changes. Parents are seen through views and
ephemerals.

Use `any`.
)",
                            find_starved_by_quorum};

}  // namespace ods::audit
