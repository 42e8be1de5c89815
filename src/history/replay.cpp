#include "history/replay.hpp"

#include <algorithm>

#include "gate/tolerance.hpp"

namespace ods::history {

Replay::Replay(const Timeline& timeline)
    : timeline_(timeline),
      project_(timeline.project()),
      order_(parents_first(project_)),
      ancestors_(project_),
      outcomes_(order_.size()) {
  std::erase_if(order_, [&](NodeIndex node) { return project_.nodes[node].is_test(); });
  for (const NodeIndex node : order_) outcomes_[node] = play(node, project_.nodes[node].policy.lag_tolerance);
  as_set_ = outcomes_;
}

RunSet Replay::builds_of_table(NodeIndex node, Duration tolerance, const RunSet& new_data) {
  const Timeline::Track& track = timeline_.track(node);
  const std::span<const Instant> times = timeline_.times();
  const bool needs_all = project_.nodes[node].policy.quorum == Quorum::All && !track.is_never_held;
  const std::vector<NodeIndex> quorum = needs_all ? ancestors_.data_holders(node) : std::vector<NodeIndex>();
  const Duration ended_after{static_cast<Duration::rep>(track.ended_after.value())};
  const Duration hold = track.is_never_held ? Duration::zero() : tolerance;

  RunSet builds;
  for (std::size_t run = track.forced.next(0); run < times.size();) {
    builds.add(run);
    const gate::BuildTimes last{times[run], times[run] + ended_after};
    const std::size_t forced = track.forced.next(++run);
    std::size_t due = new_data.next(run);
    for (const NodeIndex parent : quorum) due = std::max(due, outcomes_[parent].new_data.next(run));
    due = std::min(due, track.own_data.next(run));
    while (due < std::min(forced, times.size()) && gate::held_until(hold, last.finished_at, times[due])) {
      ++due;
    }
    const std::size_t next = std::min({forced, track.selected.next(due), times.size()});
    run = track.on_weak_evidence.next(run);
    while (run < next && !gate::is_due_on_weak_evidence(tolerance, last, times[run])) {
      run = track.on_weak_evidence.next(run + 1);
    }
    run = std::min(run, next);
  }
  return builds;
}

Replay::Outcome Replay::play(NodeIndex node, Duration tolerance) {
  const Node& played = project_.nodes[node];
  const Timeline::Track& track = timeline_.track(node);
  if (played.type == ResourceType::Source) return {track.own_data};
  Outcome above;
  for (const NodeIndex parent : played.parents) {
    above.new_data |= outcomes_[parent].new_data;
    above.builds |= outcomes_[parent].builds;
  }
  if (played.holds_data()) {
    const RunSet builds = builds_of_table(node, tolerance, above.new_data);
    return {builds, builds};
  }
  if (!track.goes_with_parent && !played.is_ephemeral()) above.builds = {};
  above.builds |= track.forced;
  return above;
}

Work Replay::work(NodeIndex node, const Outcome& outcome) const {
  const Timeline::Track& track = timeline_.track(node);
  const auto builds = static_cast<double>(track.has_been_built ? outcome.builds.size() : 0);
  return {builds, builds * track.took_ms.value() +
                      static_cast<double>(outcome.new_data.size()) * track.tests_ms.value()};
}

Work Replay::saved_by(NodeIndex node, Duration tolerance) {
  Work saved;
  NodeSet differs(project_.nodes.size());
  for (const NodeIndex at : order_) {
    const Node& below = project_.nodes[at];
    if (at != node &&
        std::ranges::none_of(below.parents, [&](NodeIndex parent) { return differs[parent]; })) {
      continue;
    }
    outcomes_[at] = play(at, at == node ? tolerance : below.policy.lag_tolerance);
    differs[at] = outcomes_[at] != as_set_[at];
    const Work before = work_of(at);
    const Work after = work(at, outcomes_[at]);
    saved.builds += before.builds - after.builds;
    saved.milliseconds += before.milliseconds - after.milliseconds;
  }
  outcomes_ = as_set_;
  return saved;
}

}  // namespace ods::history
