#include "audit/rules.hpp"
#include "ods/lag.hpp"

namespace ods::audit {
namespace {

Problem describe(const Project& project, NodeIndex node, const Lag& lag, const Limit& limit) {
  const std::string over =
      fmt::format("over the limit of {} ({})", format_duration(*limit.max_lag), limit.origin);
  if (lag.unbounded_by) {
    const std::string_view cause = project.label(*lag.unbounded_by);
    return {
        node,
        fmt::format("the worst-case lag is unbounded, as {} waits for all of its parents: {}", cause, over),
        fmt::format("Set state.require_fresh_data_from to any on {}.", cause), false, Duration::max()};
  }
  return {node, fmt::format("the worst-case lag of {} is {}", format_duration(*lag.worst), over),
          "Lower a tolerance on the path that `ods state lag` shows.", false, *lag.worst};
}

Problems find_lag_over_limit(const Subject& subject) {
  Problems problems;
  NodeSet reported(subject.project.nodes.size());
  for (const auto& [limit, nodes] : subject.limits) {
    if (!limit.max_lag) continue;
    const std::vector<Lag> lags = worst_lags(subject.project, limit.run_every);
    for (NodeIndex index = 0; index < lags.size(); ++index) {
      if (!nodes[index] || reported[index] || !has_lag(subject.project.nodes[index]) ||
          !lags[index].exceeds(*limit.max_lag)) {
        continue;
      }
      reported[index] = true;
      problems.push_back(describe(subject.project, index, lags[index], limit));
    }
  }
  return problems;
}

}  // namespace

const Rule kLagOverLimit{"lag-over-limit", Severity::Error, "A worst-case lag above a limit that you set.",
                         R"(
Tolerances add up along a path. This rule holds the lag that `ods state lag`
reports, for models, snapshots and exposures, to `max_lag` in `ods.toml`. Add
`run_every` to count the wait for the next scheduled run. An unbounded lag is
over every limit.

Lower a tolerance on the path, or change the `all` that makes it unbounded to
`any`.
)",
                         find_lag_over_limit};

}  // namespace ods::audit
