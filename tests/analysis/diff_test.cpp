#include "ods/diff.hpp"

#include <doctest/doctest.h>

#include "support/projects.hpp"

namespace ods::test {
namespace {

using namespace std::chrono_literals;

FreshnessPolicy policy(Duration tolerance, Quorum quorum, bool allows_reuse = true) {
  FreshnessPolicy made;
  made.lag_tolerance = tolerance;
  made.quorum = quorum;
  made.unknown.resize(allows_reuse ? 0 : 1);
  return made;
}

TEST_CASE("a change is loosened, tightened or some of each") {
  const FreshnessPolicy base = policy(2h, Quorum::Any);
  CHECK(compare_policies(base, policy(3h, Quorum::Any)) == ChangeKind::Loosened);
  CHECK(compare_policies(base, policy(2h, Quorum::All)) == ChangeKind::Loosened);
  CHECK(compare_policies(policy(2h, Quorum::Any, false), base) == ChangeKind::Loosened);
  CHECK(compare_policies(base, policy(1h, Quorum::Any, false)) == ChangeKind::Tightened);
  CHECK(compare_policies(base, policy(1h, Quorum::All)) == ChangeKind::Mixed);

  FreshnessPolicy from_elsewhere = base;
  from_elsewhere.tolerance_origin = PolicyOrigin::BuildAfter;
  CHECK_FALSE(compare_policies(base, from_elsewhere));
}

TEST_CASE("a diff has added nodes, changed sources, and exposures below the selection") {
  ProjectMaker before;
  const NodeIndex table = before.table({before.source()}, 1h);
  before.add(ResourceType::Exposure, "", {table});
  ProjectMaker after = before;
  after.project.nodes[0].loaded_at = {LoadedAt::Kind::Field, "x"};
  after.project.nodes[table].policy.lag_tolerance = 3h;
  after.table({});

  const Diff whole = diff_projects(before.project, NodeSet(3, true), after.project, NodeSet(4, true));
  REQUIRE(whole.policies.size() == 2);
  CHECK(whole.policies[1].kind == ChangeKind::Added);
  CHECK(whole.sources.size() == 1);

  const Diff narrowed = diff_projects(before.project, {false, true, false}, after.project, NodeSet(4));
  CHECK(narrowed.policies.size() == 1);
  CHECK(narrowed.sources.empty());
  REQUIRE(narrowed.exposures.size() == 1);
  CHECK(narrowed.exposures[0].lag_after == 3h);
}

}  // namespace
}  // namespace ods::test
