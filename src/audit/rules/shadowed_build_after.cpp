#include "audit/rules.hpp"

namespace ods::audit {
namespace {

bool disagree(const StatedValue& winner, const StatedValue& loser) {
  const bool are_rivals =
      (winner.origin == PolicyOrigin::StateLagTolerance && loser.origin == PolicyOrigin::BuildAfter) ||
      (winner.origin == PolicyOrigin::StateRequireFreshDataFrom &&
       loser.origin == PolicyOrigin::BuildAfterUpdatesOn);
  return are_rivals && !loser.filled_in && winner.is_readable() && loser.is_readable() &&
         winner.value != loser.value;
}

Problems find_shadowed_build_after(const Subject& subject) {
  Problems problems;
  for (NodeIndex index = 0; index < subject.project.nodes.size(); ++index) {
    const auto stated = subject.project.nodes[index].stated_values();
    for (const StatedValue& winner : stated) {
      for (const StatedValue& loser : stated) {
        if (!disagree(winner, loser)) continue;
        problems.push_back({index,
                            fmt::format("{} ({}) overrides {} ({})", to_string(winner.origin),
                                        to_string(winner), to_string(loser.origin), to_string(loser)),
                            fmt::format("Remove {}, or make the two agree.", to_string(loser.origin))});
      }
    }
  }
  return problems;
}

}  // namespace

const Rule kShadowedBuildAfter{"shadowed-build-after", Severity::Warning,
                               "`state` and `freshness.build_after` disagree.", R"(
Where both give a tolerance or a quorum, `state` wins, and an edit to
`build_after` does nothing. An `updates_on: any` that dbt filled in by itself
is not a disagreement.

Keep the value in one place.
)",
                               find_shadowed_build_after};

}  // namespace ods::audit
