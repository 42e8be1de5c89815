#include <doctest/doctest.h>

#include "support/pipeline.hpp"

namespace ods::test {
namespace {

using namespace std::chrono_literals;
using Nodes = std::vector<NodeIndex>;

TEST_CASE("new data waits for the tolerance, counted from the end of the last build") {
  Pipeline p;
  const NodeIndex source = p.source();
  const NodeIndex table = p.table({p.ephemeral({p.view({source})})}, 4h);
  CHECK(p.reason(table) == Reason::NeverBuilt);
  p.run();
  const Instant built_at = p.now;
  p.now += 1h;
  CHECK(p.reason(table) == Reason::Unchanged);

  ++p.loads[source];
  CHECK(p.run().empty());
  p.now = built_at + 4h - 1us;
  CHECK(p.reason(table) == Reason::WithinTolerance);
  CHECK(p.plan(p.measure())[table]->due_at == built_at + 4h);
  p.now += 1us;
  CHECK(p.plan(p.measure())[table]->subject == p.project.nodes[source].unique_id);
  CHECK(p.run() == Nodes{table});
}

TEST_CASE("a build dated in the future earns no tolerance") {
  Pipeline p;
  const NodeIndex table = p.table({p.source()}, 4h);
  p.run();
  p.now -= 1h;
  ++p.loads[0];
  CHECK(p.run() == Nodes{table});
  CHECK(p.reason(table) == Reason::Unchanged);
}

TEST_CASE("under all, changes add up across runs") {
  Pipeline p;
  const NodeIndex first = p.source();
  const NodeIndex second = p.source();
  const NodeIndex table = p.table({p.view({first, second})}, 0s, Quorum::All);
  p.run();
  ++p.loads[first];
  CHECK(p.run().empty());
  CHECK(p.reason(table) == Reason::WaitingForQuorum);
  ++p.loads[second];
  CHECK(p.run() == Nodes{table});
  CHECK(p.reason(table) == Reason::Unchanged);
}

TEST_CASE("each kind of change to a node has its reason, and passes every tolerance and quorum below") {
  using Change = void (*)(gate::Code&);
  const std::initializer_list<std::pair<Reason, Change>> changes{
      {Reason::SqlChanged, [](gate::Code& code) { code.sql = CodeHash{2}; }},
      {Reason::RelationChanged, [](gate::Code& code) { code.key.relation = CodeHash{2}; }},
      {Reason::ConfigChanged,
       [](gate::Code& code) { code.key.setup = Shared(gate::Setup{.config = CodeHash{2}}); }},
      {Reason::MacrosChanged,
       [](gate::Code& code) { code.key.setup = Shared(gate::Setup{.macros = CodeHash{2}}); }},
      {Reason::NotCompiled, [](gate::Code& code) { code.sql.reset(); }}};
  for (const auto& change : changes) {
    Pipeline p;
    const NodeIndex view = p.view({p.source()});
    const NodeIndex below = p.table({p.table({view}, 9h), p.seed()}, 9h, Quorum::All);
    p.run();
    change.second(p.code(view));
    CHECK(p.reason(view) == change.first);
    CHECK(p.reason(below) == Reason::UpstreamChanged);
  }
}

TEST_CASE("some nodes build on every run") {
  Pipeline p;
  const NodeIndex source = p.source();
  const Nodes nodes{p.table({source}, 9h), p.table({source}, 9h), p.table({source}, 9h)};
  const NodeIndex child = p.table({nodes[0]}, 9h);
  p.block_reuse(nodes[0]);
  p.project.nodes[nodes[1]].is_python = true;
  p.code(nodes[2]).traits.edit([](gate::Traits& traits) { traits.in_hooks.unknown = "render"; });
  p.run();
  CHECK(p.reason(nodes[0]) == Reason::ReuseNotAllowed);
  CHECK(p.reason(nodes[1]) == Reason::PythonModel);
  CHECK(p.reason(nodes[2]) == Reason::DynamicHook);
  CHECK(p.reason(child) == Reason::WithinTolerance);
}

TEST_CASE("doubtful evidence counts as new data") {
  Pipeline p;
  const NodeIndex table = p.table({p.source()});
  p.run();
  p.now += 2h;
  p.run();
  const auto reason_when = [&](auto change) {
    gate::Evidence evidence = p.measure();
    change(evidence.freshness.begin()->second);
    return p.plan(evidence)[table]->reason;
  };
  CHECK(p.plan({})[table]->reason == Reason::SourceUnmeasured);
  CHECK(reason_when([](auto& measured) { measured.taken_after -= 1h + 1us; }) == Reason::EvidenceTooOld);
  CHECK(reason_when([](auto& measured) { measured.taken_after -= 1min; }) == Reason::EvidenceOutOfOrder);
  CHECK(reason_when([](auto& measured) { measured.taken_after += 1h; }) == Reason::EvidenceInFuture);
  CHECK(reason_when([](auto& measured) { *measured.newest_row += 24h + 1s; }) == Reason::EvidenceInFuture);
  CHECK(reason_when([](auto& measured) { *measured.newest_row += 24h; }) == Reason::Unchanged);
}

TEST_CASE("what cannot be seen counts as new data, through views") {
  Pipeline p;
  const NodeIndex source = p.source();
  const NodeIndex external = p.view({});
  const NodeIndex hard_coded = p.view({source});
  const NodeIndex clock = p.view({source});
  p.project.nodes[external].is_external = true;
  p.footprints[hard_coded].reads = {"raw.x"};
  p.footprints[clock].clock = sql::Clock::Date;
  const Nodes readers{p.table({external}), p.table({hard_coded}), p.table({p.view({})}), p.table({clock}),
                      p.data_test({clock})};
  p.run();
  CHECK_FALSE(p.plan({})[external]);
  CHECK(p.reason(hard_coded) == Reason::Unchanged);
  CHECK(p.reason(readers[0]) == Reason::ExternalParent);
  CHECK(p.reason(readers[1]) == Reason::UndeclaredTable);
  CHECK(p.reason(readers[2]) == Reason::Unchanged);
  CHECK(p.reason(readers[3]) == Reason::ReadsClock);
  CHECK(p.reason(readers[4]) == Reason::ReadsClock);
  p.project.nodes[readers[3]].policy.evaluate_volatile_sql = false;
  CHECK(p.reason(readers[3]) == Reason::Unchanged);
}

TEST_CASE("a view follows its parent's builds, which alone is not new data") {
  Pipeline p;
  const NodeIndex source = p.source();
  const NodeIndex upper = p.view({source});
  const NodeIndex lower = p.view({p.ephemeral({upper})});
  const NodeIndex table = p.table({lower});
  p.run();
  p.run_by_hand({upper});
  CHECK(p.reason(lower) == Reason::ParentRebuilt);
  CHECK(p.run() == Nodes{lower});
  ++p.loads[source];
  CHECK(p.run() == Nodes{table});
}

TEST_CASE("a test has no tolerance, and runs until it passes") {
  Pipeline p;
  const NodeIndex source = p.source();
  const NodeIndex test = p.data_test({p.view({source})});
  p.project.nodes[test].policy.lag_tolerance = 9h;
  p.run();
  ++p.loads[source];
  p.record(p.run_of(p.start(), gate::Outcome::Failed), {});
  CHECK(p.reason(test) == Reason::LastAttemptFailed);
  CHECK(p.run() == Nodes{test});
  CHECK(p.run().empty());
}

TEST_CASE("weak evidence lasts a day, or a tolerance if that is longer, whatever the quorum") {
  Pipeline p;
  const NodeIndex daily = p.table({p.source(), p.source()}, 4h, Quorum::All);
  const NodeIndex weekly = p.table({p.source()}, 168h);
  p.run();
  p.now += 23h;
  CHECK(p.run().empty());
  p.now += 58min;
  CHECK(p.reason(daily) == Reason::WeakEvidence);
  CHECK(p.run() == Nodes{daily});
  p.now += 145h;
  CHECK(p.run() == Nodes{daily, weekly});
}

TEST_CASE(
    "the clock waits for a tolerance but not for a quorum, and for neither if volatile SQL is evaluated") {
  Pipeline p;
  const NodeIndex table = p.table({p.source(), p.source()}, 1h, Quorum::All);
  const NodeIndex stamped = p.table({p.source()}, 1h);
  p.footprints[table].clock = sql::Clock::Instant;
  p.footprints[stamped].has_stamp = true;
  p.run();
  CHECK(p.reason(table) == Reason::WithinTolerance);
  p.now += 1h;
  CHECK(p.run() == Nodes{table});
  p.project.nodes[stamped].policy.evaluate_volatile_sql = true;
  CHECK(p.run() == Nodes{stamped});
  CHECK(p.reason(stamped) == Reason::ReadsClock);
}

TEST_CASE("a stamp counts once something below computes with it") {
  Pipeline p;
  const NodeIndex stamped = p.table({p.source()});
  const NodeIndex test = p.data_test({p.table({stamped})});
  p.footprints[stamped].has_stamp = true;
  p.footprints[test].computes_with_stamp = true;
  p.run();
  CHECK(p.reason(stamped) == Reason::ReadsClock);
}

TEST_CASE("random values are new data for the tables that carry them to a key, within their tolerances") {
  Pipeline p;
  const NodeIndex drawing = p.table({p.source()}, 1h);
  const NodeIndex view = p.view({drawing});
  const NodeIndex unkeyed = p.table({p.source()});
  const NodeIndex keyed = p.table({view, p.table({p.source()})});
  for (const NodeIndex node : {drawing, view, unkeyed}) p.footprints[node].draws.columns = {"key"};
  p.footprints[keyed].keys_on_draws = true;
  p.run();
  CHECK(p.reason(drawing) == Reason::WithinTolerance);
  p.now += 1h;
  CHECK(p.reason(drawing) == Reason::CatchingUp);
  CHECK(p.reason(keyed) == Reason::NewData);
  CHECK(p.reason(unkeyed) == Reason::Unchanged);
  p.project.nodes[drawing].policy.evaluate_volatile_sql = false;
  CHECK(p.run().empty());
}

TEST_CASE("nothing holds back a microbatch model or what feeds it, and each new batch is built") {
  Pipeline p;
  const NodeIndex source = p.source();
  const NodeIndex feeder = p.table({source, p.source()}, 99h, Quorum::All);
  const NodeIndex batched = p.table({feeder}, 99h);
  p.code(batched).traits.edit([](gate::Traits& traits) { traits.batch = gate::BatchSize::Hour; });
  p.run();
  p.now += 59min;
  CHECK(p.run().empty());
  ++p.loads[source];
  CHECK(p.run() == Nodes{feeder, batched});
  p.now += 1min;
  CHECK(p.reason(batched) == Reason::NewBatch);
}

TEST_CASE("a table that expires is built halfway through its life") {
  Pipeline p;
  const NodeIndex table = p.table({p.source()}, 99h);
  p.code(table).traits.edit([](gate::Traits& traits) { traits.lifetime = 6h; });
  p.run();
  p.now += 3h - 1s;
  CHECK(p.run().empty());
  p.now += 1s;
  CHECK(p.reason(table) == Reason::Expiring);
}

TEST_CASE("a build for a description does not ripple, unless its rows are random") {
  for (const bool is_random : {false, true}) {
    Pipeline p;
    const NodeIndex table = p.table({p.source()});
    const NodeIndex below = p.table({table});
    p.footprints[table].is_random = is_random;
    p.run();
    p.code(table).key.setup = Shared(gate::Setup{.extras = CodeHash{2}});
    CHECK(p.run() == (is_random ? Nodes{table, below} : Nodes{table}));
    CHECK(p.run().empty());
  }
}

}  // namespace
}  // namespace ods::test
