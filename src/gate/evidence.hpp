#pragma once

#include <optional>
#include <string>

#include "gate/state.hpp"
#include "gate/survey.hpp"
#include "ods/decision.hpp"

namespace ods::gate {

/// How far two machines' clocks may differ before a time in the future is doubted.
inline constexpr Duration kClockSkew = std::chrono::minutes{1};

/// What `dbt source freshness` found for a source.
struct Freshness {
  DataHash data{};  ///< Differs whenever the newest timestamp does.
  std::optional<Instant> newest_row;
  // The warehouse's clock and dbt's may disagree, so the time is a range.
  Instant taken_after;
  Instant taken_before;
};

/// What is known of the warehouse. With a survey, `freshness` is not used.
struct Evidence {
  std::optional<Survey> survey{};
  ByName<Freshness> freshness{};
};

/// The time for which evidence must stand, and how old it may be by then.
struct Moment {
  Instant now;
  Duration max_evidence_age = kLongestDuration;
};

/// What the planner and the recorder both work from.
struct Facts {
  const Project& project;
  const Codebase& code;
  const Evidence& evidence;
  Moment moment;
};

/// A row dated far ahead stays the maximum whatever is loaded after it.
[[nodiscard]] bool hides_later_rows(std::optional<Instant> newest_row, Instant taken_at);

/// Why something measured at `taken_at` cannot stand for the data at `moment`; empty if it can.
[[nodiscard]] std::optional<Reason> doubt_about(Instant taken_at, std::optional<Instant> last_known_at,
                                                const Moment& moment);

/// Stands for where the target leads. Targets that differ only in their schema have the same one.
[[nodiscard]] std::optional<Hash> warehouse_of(const Evidence& evidence);

/// Whether the environment's records are of another warehouse than the one surveyed.
[[nodiscard]] bool is_other_warehouse(const Evidence& evidence, const Environment& environment);

/// Differs when the date does, in the warehouse or in Jinja's UTC. Empty if the warehouse's is not known.
[[nodiscard]] std::string date_of(const Evidence& evidence, Instant now);

}  // namespace ods::gate
