#include "history/timeline.hpp"

#include <algorithm>
#include <utility>

namespace ods::history {
namespace {

void add_to(Timeline::Track& track, const NodeEntry& node, std::size_t run) {
  if (node.tests_ms > 0) track.tests_ms.add(node.tests_ms);
  if (node.fate == Fate::NotSelected) return;
  track.selected.add(run);
  track.is_never_held = node.is_never_held;
  if (node.is_on_weak_evidence) track.on_weak_evidence.add(run);
  track.goes_with_parent |= node.trigger == Trigger::WithParent;
  if (node.trigger == Trigger::Own) track.own_data.add(run);
  if (node.fate != Fate::Built) return;
  // What came before its first build here is not known, so that build stands as it was.
  if (node.trigger == Trigger::Forced || !track.has_been_built) track.forced.add(run);
  track.has_been_built = true;
  track.took_ms.add(node.took_ms);
  track.ended_after.add(node.ended_after);
}

}  // namespace

void Timeline::add(const Entry& entry) {
  if (entry.ids != ids_) {
    ids_ = entry.ids;
    node_of_.clear();
    for (const std::string& id : *ids_) node_of_.push_back(project_.find(id));
  }
  const std::size_t run = times_.size();
  all_.add(run);
  threads_ = entry.summary.threads;
  times_.push_back(entry.summary.started_at);
  for (std::size_t at = 0; at < node_of_.size(); ++at) {
    if (node_of_[at]) add_to(tracks_[*node_of_[at]], entry.nodes[at], run);
  }
  for (const std::size_t at : sources_.new_data(entry)) {
    if (node_of_[at]) tracks_[*node_of_[at]].own_data.add(run);
  }
}

Duration Timeline::usual_gap(const RunSet& some) const {
  const RunSet& runs = some.size() < 2 ? all_ : some;
  std::vector<Instant::duration> gaps;
  for (std::size_t run = runs.next(0), later = runs.next(run + 1); later < times_.size();
       later = runs.next(run + 1)) {
    gaps.push_back(times_[later] - times_[std::exchange(run, later)]);
  }
  const auto middle = gaps.begin() + static_cast<std::ptrdiff_t>(gaps.size() / 2);
  std::ranges::nth_element(gaps, middle);
  return std::max(std::chrono::round<std::chrono::minutes>(*middle), std::chrono::minutes{1});
}

}  // namespace ods::history
