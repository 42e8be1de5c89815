#include "ods/lag.hpp"

#include <algorithm>
#include <tuple>

#include "core/graph.hpp"

namespace ods {
namespace {

/// The worst path so far. With a schedule, a path with any table waits one run more than a path with none.
struct Path {
  bool has_table = false;
  Duration waited{0};
};

bool starts_path(const Node& node, bool has_data_parent) {
  return node.type == ResourceType::Source ||
         (node.has_policy() && (!has_data_parent || node.has_unknown_parent));
}

}  // namespace

std::vector<Lag> worst_lags(const Project& project, std::optional<Duration> run_every) {
  const std::vector<NodeIndex> order = parents_first(project);
  const NodeSet has_several_holders = has_several_data_holders(project, order);
  std::vector<Lag> lags(project.nodes.size());
  std::vector<Path> paths(project.nodes.size());
  const auto badness = [&](NodeIndex node) {
    return std::tuple(!lags[node].worst, paths[node].waited, paths[node].has_table);
  };

  for (const NodeIndex index : order) {
    const Node& node = project.nodes[index];
    Lag& lag = lags[index];
    bool has_data_parent = false;
    for (const NodeIndex parent : node.parents) {
      has_data_parent |= project.nodes[parent].type != ResourceType::Function || lags[parent].path_length > 0;
      if (lags[parent].path_length > 0 && (!lag.via || badness(parent) > badness(*lag.via))) lag.via = parent;
    }
    const bool waits_for_all =
        can_lag(node) && node.policy.quorum == Quorum::All && has_several_holders[index];
    if (!lag.via && !waits_for_all && !starts_path(node, has_data_parent)) continue;

    Path& path = paths[index];
    lag.start = index;
    lag.path_length = 1;
    if (lag.via) {
      const Lag& before = lags[*lag.via];
      path = paths[*lag.via];
      lag.start = before.start;
      lag.path_length += before.path_length;
      lag.unbounded_by = before.unbounded_by;
    }
    if (waits_for_all && !lag.unbounded_by) lag.unbounded_by = index;

    path.has_table |= node.is_table();
    const Duration tolerance = can_lag(node) ? node.policy.lag_tolerance : Duration::zero();
    path.waited += run_every ? tolerance / *run_every * *run_every : tolerance;
    const Duration first_run = run_every && path.has_table ? *run_every : Duration::zero();
    lag.worst = lag.unbounded_by ? std::nullopt : std::optional(first_run + path.waited);
  }
  return lags;
}

std::vector<NodeIndex> lag_path(std::span<const Lag> lags, NodeIndex node, std::size_t most) {
  std::vector<NodeIndex> path(std::min(most, lags[node].path_length));
  for (auto hop = path.rbegin(); hop != path.rend(); ++hop) {
    *hop = node;
    node = lags[node].via.value_or(node);
  }
  return path;
}

}  // namespace ods
