#include "audit/rules.hpp"
#include "core/graph.hpp"

namespace ods::audit {
namespace {

/// How long a parent that holds data can keep new data back.
Duration delay_of(const Node& holder) {
  return can_lag(holder) ? holder.policy.lag_tolerance : Duration::zero();
}

Problems find_tighter_than_parent(const Subject& subject) {
  const Project& project = subject.project;
  const NodeSet live = gets_new_data(subject);
  std::vector<std::optional<NodeIndex>> quickest_holder(project.nodes.size());
  Problems problems;
  for (const NodeIndex index : subject.parents_first) {
    const Node& node = project.nodes[index];
    std::optional<NodeIndex>& quickest = quickest_holder[index];
    for (const NodeIndex parent : node.parents) {
      const auto holder = project.nodes[parent].holds_data() ? parent : quickest_holder[parent];
      if (!holder || !live[*holder]) continue;
      if (!quickest || delay_of(project.nodes[*holder]) < delay_of(project.nodes[*quickest])) {
        quickest = holder;
      }
    }
    if (!quickest || !can_lag(node) || is_default(node.policy.tolerance_origin)) continue;
    const Duration upstream = delay_of(project.nodes[*quickest]);
    if (upstream <= node.policy.lag_tolerance) continue;
    problems.push_back(
        {index,
         fmt::format("its tolerance is {}, but every table it reads tolerates {} or more",
                     format_duration(node.policy.lag_tolerance), format_duration(upstream)),
         "Lower the tolerance of the parents that `ods state explain` lists, or raise this one."});
  }
  return problems;
}

}  // namespace

const Rule kTighterThanParent{"tighter-than-parent", Severity::Warning,
                              "A tolerance that looser ones upstream make unreachable.", R"(
A table can be no fresher than what it reads. If it asks for 30 minutes and
every table that it reads tolerates 4 hours, it gets 4 hours at best. The rule
is quiet when any parent is a source, and for a tolerance that is only a
default.

Lower the tolerance upstream, or raise this one so that it says what you get.
)",
                              find_tighter_than_parent};

}  // namespace ods::audit
