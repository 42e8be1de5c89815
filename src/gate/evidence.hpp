#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "gate/reason.hpp"
#include "gate/state.hpp"

namespace ods::gate {

inline constexpr Duration kDefaultEvidenceAge = std::chrono::hours{1};

/// How far two machines' clocks may differ before a time in the future is doubted.
inline constexpr Duration kClockSkew = std::chrono::minutes{1};

struct Measurement {
  Hash data = 0;  ///< Differs whenever what was measured does.
  std::optional<Instant> newest_row;
  // The warehouse's clock and dbt's may disagree, so the time is a range.
  Instant taken_after;
  Instant taken_before;
};

/// What a look at the warehouse found, besides the sources' data.
struct Survey {
  std::string environment;
  Hash warehouse = kUnidentifiedWarehouse;
  Instant taken_at;
  bool is_complete = false;                    ///< If not, nothing is assumed to exist.
  std::set<std::string, std::less<>> missing;  ///< Nodes without a relation.
  bool is_live = false;  ///< Taken by this process, so no record is newer, whatever the clocks say.

  [[nodiscard]] bool is_outdated_by(std::optional<Instant> build) const {
    return !is_live && build > taken_at;
  }
};

struct Evidence {
  std::map<std::string, Measurement, std::less<>> sources;
  std::optional<Survey> survey;
  std::optional<Instant> written_at{};  ///< When dbt wrote it, if dbt did.
};

/// Why a measurement cannot stand for a source's data at `when`; empty if it can. Either pointer may be null.
[[nodiscard]] std::optional<Reason> doubt_about(const Measurement* measured, const SourceState* recorded,
                                                Instant when, Duration max_age);

/// Keeps a measurement as the last known of its source.
void remember(Environment& environment, const std::string& source, const Measurement& measured,
              bool is_planned);

/// Whether the environment's records are of another warehouse than the one surveyed.
[[nodiscard]] bool is_other_warehouse(const Evidence& evidence, const Environment& environment);

}  // namespace ods::gate
