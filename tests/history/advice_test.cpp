#include "history/advice.hpp"

#include <doctest/doctest.h>

#include <random>

#include "analysis/settings_yaml.hpp"
#include "history/ledger.hpp"
#include "history/replay.hpp"
#include "support/schedule.hpp"

namespace ods::test {
namespace {

using namespace std::chrono_literals;

constexpr int kHoursInMonth = 30 * 24;

void make_project(Pipeline& p, unsigned seed) {
  std::mt19937 random(seed);
  for (int source = 0; source < 4; ++source) p.source();
  for (NodeIndex count = 4; count < 18; ++count) {
    const std::set<NodeIndex> some{static_cast<NodeIndex>(random() % count),
                                   static_cast<NodeIndex>(random() % count)};
    const std::array<Duration, 5> tolerances{0s, 45min, 45min, 2h, 6h};
    if (random() % 4 == 0) {
      p.view({some.begin(), some.end()});
    } else {
      const Quorum quorum = random() % 8 == 0 ? Quorum::All : Quorum::Any;
      p.table({some.begin(), some.end()}, tolerances.at(random() % 5), quorum);
    }
  }
  for (NodeIndex model = 4; model < 18; model += 2) p.data_test({model});
  for (Node& node : p.project.nodes) node.identity = std::make_shared<Identity>();
  p.project.contents.identity = true;
}

/// A month of runs by the real planner and recorder.
struct Month {
  explicit Month(unsigned seed, const Advice* followed = nullptr, int hours = kHoursInMonth) {
    make_project(p, seed);
    if (followed != nullptr) p.project.nodes[followed->node].policy.lag_tolerance = followed->tolerance;
    timeline.emplace(p.project);
    HourlySchedule schedule(p, seed);
    for (int hour = 0; hour < hours; ++hour) timeline->add(schedule.run());
    spent = schedule.spent;
    builds = schedule.builds;
  }

  [[nodiscard]] Savings advised(const audit::Settings& limits = {}) const {
    Savings savings;
    history::advise(savings, *timeline, limits);
    return savings;
  }

  Pipeline p;
  std::optional<history::Timeline> timeline;
  Elapsed spent;
  std::size_t builds;
};

TEST_CASE("over a month of hourly runs, the top advice saves what it predicts") {
  // In the last two, following it brings tables below due for their daily build.
  for (const unsigned seed : {1U, 20U, 26U}) {
    CAPTURE(seed);
    const Month as_set(seed);
    const Advice advice = as_set.advised().advice.at(0);
    const Month followed(seed, &advice);
    const double weeks = kHoursInMonth / 168.0;
    const auto within_5_percent = [&](auto predicted) {
      return doctest::Approx(static_cast<double>(predicted) * weeks).epsilon(0.05);
    };
    CHECK(static_cast<double>((as_set.spent - followed.spent).count()) ==
          within_5_percent(advice.saved_per_week.count()));
    CHECK(static_cast<double>(as_set.builds - followed.builds) == within_5_percent(advice.builds_per_week));
  }
}

TEST_CASE("a replay under the same tolerances builds what the planner built") {
  for (unsigned seed = 10; seed < 30; ++seed) {
    const Month month(seed, nullptr, 72);
    const history::Replay replay(*month.timeline);
    double builds = 0;
    for (NodeIndex node = 0; node < 18; ++node) builds += replay.work_of(node).builds;
    CAPTURE(seed);
    CHECK(builds == static_cast<double>(month.builds));
  }
}

TEST_CASE("a run saves the same whichever other runs are counted with it") {
  history::Entry entry;
  entry.summary.threads = 8;
  entry.summary.took = 10s;
  entry.ids = std::make_shared<const std::vector<std::string>>(1, "model.p.a");
  entry.nodes = {{.fate = Fate::Reused, .took_ms = 80'000}};
  entry.whys.emplace_back();
  history::Ledger alone;
  history::Ledger after_a_build;
  alone.add(std::make_shared<const history::Entry>(entry));
  after_a_build.add(std::make_shared<const history::Entry>(entry));
  entry.nodes[0].fate = Fate::Built;
  after_a_build.add(std::make_shared<const history::Entry>(entry));
  CHECK(std::move(alone).finish().total.avoided == 10s);
  CHECK(std::move(after_a_build).finish().total.avoided == 10s);
}

TEST_CASE("advice is priced by the runs that select the models below, and not by all runs") {
  ProjectMaker p;
  const NodeIndex often = p.table({p.source()}, 0s);
  const NodeIndex daily = p.table({often}, 0s);
  p.project.nodes[p.table({daily})].type = ResourceType::Exposure;
  for (Node& node : p.project.nodes) node.identity = std::make_shared<Identity>();
  p.project.contents.identity = true;
  std::vector<std::string> ids;
  ids.reserve(p.project.nodes.size());
  for (const Node& node : p.project.nodes) ids.push_back(node.unique_id);
  history::Entry entry;
  entry.ids = std::make_shared<const std::vector<std::string>>(ids);
  history::Timeline timeline(p.project);
  for (std::uint32_t hour = 0; hour < 100; ++hour) {
    entry.summary.started_at = Instant{hour * 1h};
    entry.nodes = {{.version = hour + 2},
                   {.fate = Fate::Built, .took_ms = 1000},
                   {.fate = hour % 24 == 0 ? Fate::Built : Fate::NotSelected, .took_ms = 1000},
                   {}};
    timeline.add(entry);
  }
  Savings savings;
  history::advise(savings, timeline, {});
  REQUIRE(savings.advice.at(0).node == often);
  CHECK(savings.advice[0].lags.at(0).before == 24h);
  CHECK(savings.advice[0].lags.at(0).after == 24h + savings.advice[0].tolerance);
}

TEST_CASE("advice for dbt_project.yml names no absent snapshots, and no folder with the model") {
  ProjectMaker p;
  p.project.basis.defaults = Defaults::Conservative;
  for (const char* fqn : {"p.orders", "p.orders.items"}) {
    Identity identity;
    identity.fqn = fqn;
    p.project.nodes[p.table({})].identity = std::make_shared<Identity>(identity);
  }
  CHECK_FALSE(can_be_set_alone(p.project, 0));
  CHECK(can_be_set_alone(p.project, 1));
  CHECK(yaml_to_set(p.project, 1, "lag_tolerance", "4h")
            .ends_with("      items:\n        +state: {lag_tolerance: \"4h\"}\n"));
}

TEST_CASE("advice keeps within the limits, and needs enough history") {
  const Month days(1, nullptr, 72);
  REQUIRE(days.advised().advice.at(0).tolerance > 2h);
  const Savings capped =
      days.advised({.limits = {{.max_tolerance = 2h, .origin = ""}}, .severities = {}, .waivers = {}});
  REQUIRE_FALSE(capped.advice.empty());
  for (const Advice& advice : capped.advice) CHECK(advice.tolerance <= 2h);

  const Savings no_more_lag =
      days.advised({.limits = {{.max_lag = 1s, .origin = ""}}, .severities = {}, .waivers = {}});
  for (const Advice& advice : no_more_lag.advice) CHECK(advice.lags.empty());
  CHECK(no_more_lag.advice.size() < days.advised().advice.size());
  CHECK(Month(1, nullptr, 11).advised().why_no_advice.starts_with("there is too little history"));
}

}  // namespace
}  // namespace ods::test
