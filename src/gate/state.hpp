#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ods/code.hpp"
#include "ods/time.hpp"

namespace ods::gate {

/// How the last attempt to build a node ended.
enum class Attempt : std::uint8_t {
  Built,
  Pending,  ///< Handed to dbt, and not heard of since.
  Failed,
  Skipped,  ///< Handed to dbt, which passed over it after a failure upstream.
  Partial,  ///< Built from less than its whole input, as by `--empty`.
};

/// A node's last real build. A hash that is empty was unknown, and never equals a later one.
struct Build {
  Fingerprint fingerprint;
  std::optional<Hash> upstream;  ///< The code of everything that it was built on.
  std::optional<Hash> inputs;    ///< The data that it read; for a view, the builds of its parents.
  std::vector<std::optional<Hash>> each_input;  ///< For a quorum of `all`: by data holder, in order.
  Hash refresh = 0;                             ///< The run that last refreshed it in full.
  Hash run = 0;
  Instant finished_at;
  std::chrono::milliseconds took{0};

  bool operator==(const Build&) const = default;
};

/// What was handed to dbt, for runs whose manifest will not show it.
struct PlannedCode {
  Hash body = 0;
  Hash file_checksum = 0;

  bool operator==(const PlannedCode&) const = default;
};

struct NodeState {
  Attempt attempt = Attempt::Pending;
  std::optional<Build> build;
  std::optional<PlannedCode> planned;

  bool operator==(const NodeState&) const = default;
};

struct SourceState {
  Hash data = 0;
  Instant measured_at;
  Instant changed_at;       ///< When it was first measured with this data.
  bool is_planned = false;  ///< The run in progress was planned on it.

  bool operator==(const SourceState&) const = default;
};

/// Stands for a warehouse that could not be identified, so that it differs from every real one.
inline constexpr Hash kUnidentifiedWarehouse = 0;

/// What is known of one dbt target.
struct Environment {
  std::optional<Hash> warehouse;
  std::string last_run;  ///< Its invocation id.
  std::optional<Instant> last_run_at;
  std::optional<Instant> planned_at;  ///< Set while a run is in progress.
  std::map<std::string, SourceState, std::less<>> sources;
  std::map<std::string, NodeState, std::less<>> nodes;

  bool operator==(const Environment&) const = default;
};

struct State {
  std::string project;
  std::map<std::string, Environment, std::less<>> environments;

  bool operator==(const State&) const = default;
};

/// The value at `key`, or null.
template <class Map>
[[nodiscard]] const typename Map::mapped_type* find_in(const Map& map, std::string_view key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace ods::gate
