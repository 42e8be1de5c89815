#pragma once

#include "history/entry.hpp"
#include "history/run_set.hpp"

namespace ods::history {

/// What happened to a project's nodes over some runs of one environment, apart from what tolerances decided.
class Timeline {
 public:
  struct Mean {
    double sum = 0;
    std::size_t count = 0;

    void add(std::uint32_t value) {
      sum += value;
      ++count;
    }
    [[nodiscard]] double value() const { return count == 0 ? 0 : sum / static_cast<double>(count); }
  };

  struct Track {
    RunSet selected;
    RunSet forced;
    RunSet on_weak_evidence;
    RunSet own_data;  ///< For a source, the runs that found new data in it.
    Mean took_ms;
    Mean tests_ms;
    Mean ended_after;
    bool is_never_held = false;
    bool goes_with_parent = false;
    bool has_been_built = false;
  };

  explicit Timeline(const Project& project) : project_(project), tracks_(project.nodes.size()) {}

  /// Oldest first, and at most `RunSet::kMostRuns`.
  void add(const Entry& entry);

  [[nodiscard]] const Project& project() const { return project_; }
  [[nodiscard]] std::span<const Instant> times() const { return times_; }
  [[nodiscard]] const Track& track(NodeIndex node) const { return tracks_[node]; }
  [[nodiscard]] int threads() const { return threads_; }  ///< Of the last run.

  /// The median time between runs, to the minute. There must be two.
  [[nodiscard]] Duration usual_gap() const { return usual_gap(all_); }

  /// The same between some of them, if those are two.
  [[nodiscard]] Duration usual_gap(const RunSet& some) const;

 private:
  const Project& project_;
  std::vector<Instant> times_;
  RunSet all_;
  int threads_ = 1;
  std::vector<Track> tracks_;
  Ids ids_;
  std::vector<std::optional<NodeIndex>> node_of_;  ///< For each of `ids_`.
  SourceWatch sources_;
};

}  // namespace ods::history
