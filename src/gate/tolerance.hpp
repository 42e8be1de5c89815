#pragma once

#include "gate/evidence.hpp"

namespace ods::gate {

// The planner and the replay of history both go by these. A build that is dated in the future, by a wrong
// clock, holds nothing back.

/// When a table with new data becomes due; empty if it is already.
[[nodiscard]] inline std::optional<Instant> held_until(Duration tolerance, Instant built_at, Instant now) {
  const bool holds =
      tolerance > Duration::zero() && built_at <= now + kClockSkew && now < built_at + tolerance;
  return holds ? std::optional(built_at + tolerance) : std::nullopt;
}

struct BuildTimes {
  Instant started_at;
  Instant finished_at;
};

/// Whether a node must be built although no change was seen, because a change might not have been.
[[nodiscard]] inline bool is_due_on_weak_evidence(Duration tolerance, BuildTimes last, Instant now) {
  // A daily schedule may start a little less than a day after its last run did.
  constexpr Duration kLongestBlindSpot = std::chrono::days{1} - std::chrono::minutes{5};
  return (now - last.started_at >= kLongestBlindSpot && now - last.finished_at >= tolerance) ||
         last.started_at > now + kClockSkew;
}

}  // namespace ods::gate
