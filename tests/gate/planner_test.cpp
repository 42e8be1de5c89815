#include <doctest/doctest.h>

#include "support/pipeline.hpp"

namespace ods::test {
namespace {

using namespace std::chrono_literals;
using gate::Reason;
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
  CHECK(p.plan(p.measure())[table]->cause == source);
  CHECK(p.run() == Nodes{table});
}

TEST_CASE("a build dated in the future earns no tolerance") {
  Pipeline p;
  const NodeIndex table = p.table({}, 4h);
  p.run();
  p.now -= 1h;
  CHECK(p.reason(table) == Reason::NoInputs);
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
  const std::initializer_list<std::pair<Reason, Fingerprint>> changes{{Reason::SqlChanged, {2}},
                                                                      {Reason::RelationChanged, {1, 2}},
                                                                      {Reason::ConfigChanged, {1, 0, 2}},
                                                                      {Reason::MacrosChanged, {1, 0, 0, 2}},
                                                                      {Reason::NotCompiled, {}}};
  for (const auto& change : changes) {
    Pipeline p;
    const NodeIndex view = p.view({p.source()});
    const NodeIndex below = p.table({p.table({view}, 9h), p.seed()}, 9h, Quorum::All);
    p.run();
    p.code(view).fingerprint = change.second;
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
  p.code(nodes[2]).has_dynamic_hook = true;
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
    change(evidence.sources.begin()->second);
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
  p.code(hard_coded).undeclared_input = "raw.x";
  p.code(clock).reads_clock = true;
  const Nodes readers{p.table({external}), p.table({hard_coded}), p.table({p.view({})}), p.table({clock}),
                      p.data_test({clock})};
  p.run();
  CHECK_FALSE(p.plan({})[external]);
  CHECK(p.reason(hard_coded) == Reason::Unchanged);
  CHECK(p.reason(readers[0]) == Reason::ExternalParent);
  CHECK(p.reason(readers[1]) == Reason::UndeclaredTable);
  CHECK(p.reason(readers[2]) == Reason::NoInputs);
  CHECK(p.reason(readers[3]) == Reason::Unchanged);
  CHECK(p.reason(readers[4]) == Reason::ReadsClock);
  p.project.basis.defaults = Defaults::Conservative;
  CHECK(p.reason(readers[3]) == Reason::ReadsClock);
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

TEST_CASE("a survey can show that records no longer hold") {
  Pipeline p;
  const NodeIndex table = p.table({p.source()}, 9h);
  p.state.warehouse = 7;
  p.run();
  const auto reason_with = [&](const gate::Survey& survey) {
    gate::Evidence evidence = p.measure();
    evidence.survey = survey;
    return p.plan(evidence)[table]->reason;
  };
  const std::string& id = p.project.nodes[table].unique_id;
  CHECK(reason_with({"", 7, p.now, true, {}}) == Reason::Unchanged);
  CHECK(reason_with({"", 7, p.now, true, {id}}) == Reason::RelationMissing);
  CHECK(reason_with({"", 7, p.now - 1s, true, {id}}) == Reason::Unchanged);
  CHECK(reason_with({"", 7, p.now, false, {}}) == Reason::WarehouseUnseen);
  CHECK(reason_with({"", 8, p.now, true, {}}) == Reason::WarehouseChanged);
}

}  // namespace
}  // namespace ods::test
