#include <doctest/doctest.h>

#include <algorithm>
#include <functional>
#include <random>
#include <set>

#include "ods/lag.hpp"
#include "support/pipeline.hpp"

namespace ods::test {
namespace {

using namespace std::chrono_literals;

/// Follows what each node really shows, without looking at the gate's state.
class Simulation : public Pipeline {
 public:
  /// Loads a source just after the run that has ended.
  void load(NodeIndex source) {
    ++loads[source];
    arrivals_[source].push_back(now);
  }

  void build(const std::vector<NodeIndex>& nodes) {
    for (const NodeIndex node : nodes) {
      if (project.nodes[node].is_table()) shown_[node] = shown_by_parents(node);
    }
  }

  /// How long the oldest load that the node does not show has waited.
  [[nodiscard]] Instant::duration lag_of(NodeIndex node) {
    Instant::duration lag{0};
    for (const auto& [source, count] : shown_by(node)) {
      if (count < arrivals_[source].size()) lag = std::max(lag, now - arrivals_[source][count]);
    }
    return lag;
  }

  /// Runs on schedule, calls `between` after each run, and returns the worst lag seen for each node.
  std::vector<Duration> follow(Duration every, int run_count, const std::function<void(int)>& between) {
    std::vector<Duration> worst(project.nodes.size());
    const Instant first = now;
    for (int number = 0; number < run_count; ++number) {
      now = first + number * every;
      for (NodeIndex node = 0; number > 0 && node < worst.size(); ++node) {
        worst[node] = std::max(worst[node], std::chrono::ceil<Duration>(lag_of(node)));
      }
      build(run());
      between(number);
    }
    return worst;
  }

 private:
  using Shown =
      std::map<NodeIndex, std::size_t>;  ///< For each source, how many of its loads show by every path.

  Shown shown_by(NodeIndex node) {  // NOLINT(misc-no-recursion)
    if (project.nodes[node].type == ResourceType::Source) return {{node, arrivals_[node].size()}};
    return project.nodes[node].is_table() ? shown_[node] : shown_by_parents(node);
  }

  Shown shown_by_parents(NodeIndex node) {  // NOLINT(misc-no-recursion)
    Shown least;
    for (const NodeIndex parent : project.nodes[node].parents) {
      for (const auto& [source, count] : shown_by(parent)) {
        least[source] = least.contains(source) ? std::min(least[source], count) : count;
      }
    }
    return least;
  }

  std::map<NodeIndex, std::vector<Instant>> arrivals_;
  std::map<NodeIndex, Shown> shown_;
};

void grow_random_graph(Simulation& simulation, std::mt19937& random) {
  for (int sources = 0; sources < 3; ++sources) simulation.source();
  for (int models = 0; models < 10; ++models) {
    std::set<NodeIndex> chosen;
    for (auto left = 1 + random() % 3; left > 0; --left) {
      chosen.insert(static_cast<NodeIndex>(random() % simulation.project.nodes.size()));
    }
    const std::vector parents(chosen.begin(), chosen.end());
    if (const auto kind = random() % 10; kind < 2) {
      kind == 0 ? simulation.view(parents) : simulation.ephemeral(parents);
    } else {
      const NodeIndex table =
          simulation.table(parents, random() % 16 * 20min, kind == 2 ? Quorum::All : Quorum::Any);
      if (kind == 3) simulation.block_reuse(table);
    }
  }
}

TEST_CASE("the planner never lets data wait longer than lag reports") {
  std::size_t bounds_reached = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    Simulation simulation;
    grow_random_graph(simulation, random);
    const Duration every = (1 + random() % 4) * 30min;
    const auto worst = simulation.follow(every, 60, [&](int /*number*/) {
      // Builds by hand scatter the tables' last-build times.
      if (const auto node = static_cast<NodeIndex>(3 + random() % 10);
          random() % 4 == 0 && simulation.project.nodes[node].is_table()) {
        simulation.build({node});
        simulation.run_by_hand({node});
      }
      simulation.now += random() % 2 * (random() % 29) * 1min;
      for (NodeIndex source = 0; source < 3; ++source) {
        if (random() % (1 + seed % 5) == 0) simulation.load(source);
      }
    });
    const auto lags = worst_lags(simulation.project, every);
    for (NodeIndex node = 0; node < lags.size(); ++node) {
      CAPTURE(seed);
      CAPTURE(node);
      if (lags[node].worst) REQUIRE(worst[node] <= *lags[node].worst);
      if (worst[node] > 0s && worst[node] == lags[node].worst) ++bounds_reached;
    }
  }
  CHECK(bounds_reached > 100);
}

TEST_CASE("three 4h tables run hourly do reach 13h") {
  Simulation simulation;
  const NodeIndex source = simulation.source();
  const NodeIndex first = simulation.table({source}, 4h);
  const NodeIndex second = simulation.table({first}, 4h);
  const NodeIndex third = simulation.table({second}, 4h);
  // Each table is built in the run before its parent gets the data.
  const std::map<int, NodeIndex> built_after_run{{4, second}, {8, third}};
  const auto worst = simulation.follow(1h, 20, [&](int number) {
    if (number == 0) simulation.load(source);
    if (!built_after_run.contains(number)) return;
    simulation.build({built_after_run.at(number)});
    simulation.run_by_hand({built_after_run.at(number)});
  });
  CHECK(worst == std::vector<Duration>{0h, 5h, 9h, 13h});
  CHECK(worst_lags(simulation.project, 1h)[third].worst == worst[third]);
}

}  // namespace
}  // namespace ods::test
