#include "audit/rules.hpp"

namespace ods::audit {
namespace {

Problems find_tolerance_over_limit(const Subject& subject) {
  Problems problems;
  for (NodeIndex index = 0; index < subject.project.nodes.size(); ++index) {
    const Node& node = subject.project.nodes[index];
    if (!node.has_policy()) continue;
    const Limit* broken = nullptr;
    Duration tightest = node.policy.lag_tolerance;
    for (const auto& [limit, nodes] : subject.limits) {
      if (!nodes[index] || !limit.max_tolerance || *limit.max_tolerance >= tightest) continue;
      broken = &limit;
      tightest = *limit.max_tolerance;
    }
    if (broken == nullptr) continue;
    problems.push_back(
        {index,
         fmt::format("the tolerance of {} (from {}) is over the limit of {} ({})",
                     format_duration(node.policy.lag_tolerance), to_string(node.policy.tolerance_origin),
                     format_duration(tightest), broken->origin),
         fmt::format("Set state.lag_tolerance to \"{}\" or less.", format_duration(tightest)), false,
         node.policy.lag_tolerance});
  }
  return problems;
}

}  // namespace

const Rule kToleranceOverLimit{"tolerance-over-limit", Severity::Error,
                               "A tolerance above a limit that you set.", R"(
Set a limit with `--max-tolerance 4h`, or with `max_tolerance` in `ods.toml`.
Where several limits cover a node the tightest counts. A tolerance equal to the
limit passes. Defaults are held to the limit too, and so are views, whose
tolerance takes effect as soon as they become tables.

Lower the tolerance, or waive the finding with a reason.
)",
                               find_tolerance_over_limit};

}  // namespace ods::audit
