#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gate/code.hpp"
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

/// What a reader gets from a relation. An empty hash is unknown, or about to change.
struct Version {
  std::optional<CodeHash> code;
  std::optional<DataHash> data;

  bool operator==(const Version&) const = default;
};

/// Two unknowns are not the same.
template <class Kind>
[[nodiscard]] bool is_same(const std::optional<Kind>& now, const std::optional<Kind>& recorded) {
  return now && now == recorded;
}

struct NamedVersion {
  std::string name;  ///< A node's unique_id, or a relation or function as a footprint names it.
  Version version;

  bool operator==(const NamedVersion&) const = default;
};

/// How a relation looked at one time. A node's seal is how its own looked straight after it was built.
struct Seal {
  bool exists = true;
  CodeHash columns{};
  CodeHash shape{};              ///< Its kind, comments, grants and the like.
  std::optional<DataHash> rows;  ///< Or a view's definition. Empty if the warehouse does not show it.

  bool operator==(const Seal&) const = default;
};

/// What a build leaves to be checked besides its code and inputs. Few tests leave any of it.
struct Traces {
  std::optional<Seal> seal{};
  ByName<std::optional<Seal>> outputs{};   ///< What its hooks write to, as ods's runs left it.
  std::vector<NamedVersion> quorum{};      ///< Under `all`: the inputs as seen through views.
  std::optional<CodeHash> warned_under{};  ///< For a test that warned: the rules for warnings.
  std::string date{};                      ///< The warehouse's, if it reads that.

  bool operator==(const Traces&) const = default;
};

/// A node's last real build.
struct Build {
  std::optional<Key> key;  ///< Empty if a version 1 state file recorded it.
  std::optional<CodeHash> sql;
  CodeHash logic{};  ///< Stands for the last build that changed its code, or followed a change upstream.
  DataHash rows{};   ///< Stands for the last build that may have changed its rows.
  Shared<Footprint> footprint;
  Shared<std::vector<NamedVersion>> inputs;
  Shared<Traces> traces;
  Instant started_at;  ///< When its run did.
  Instant finished_at;
  std::chrono::milliseconds took{0};

  bool operator==(const Build&) const = default;
};

/// Keeps once what the builds of a model's tests have in common.
class BuildSharer {
 public:
  [[nodiscard]] Shared<Setup> share(const Setup& setup) { return setups_.share(setup, setup.likeness()); }

  void fill(Build& build, Footprint footprint, std::vector<NamedVersion> inputs, Traces traces) {
    const Hash likeness = inputs.empty() ? 0 : hash_of(inputs.front().name, inputs.back().name);
    if (footprint != Footprint()) build.footprint = footprints_.share(std::move(footprint), likeness);
    build.inputs = inputs_.share(std::move(inputs), likeness);
    if (traces != Traces()) build.traces = Shared(std::move(traces));
  }

 private:
  Sharer<Setup> setups_;
  Sharer<Footprint> footprints_;
  Sharer<std::vector<NamedVersion>> inputs_;
};

/// What the plan knew of a node that it handed to dbt.
struct Planned {
  std::optional<CodeHash> sql{};  ///< For runs whose manifest will not show it.
  CodeHash text{};
  bool keeps_rows = false;

  bool operator==(const Planned&) const = default;
};

struct NodeState {
  Attempt attempt = Attempt::Pending;
  std::optional<Build> build{};
  Shared<Planned> planned{};

  bool operator==(const NodeState&) const = default;
};

/// The last measurement of a relation, a function or a source.
struct InputState {
  DataHash version{};
  Signals signals{};
  Instant measured_at{};
  Instant changed_at{};              ///< When it was first measured with this version.
  ByName<std::string> columns{};     ///< Their types, unless the project builds it.
  std::string changed_columns{};     ///< How they last changed, in words.
  std::vector<std::string> reads{};  ///< What a view or function names.
  bool needs_rows_read = false;      ///< Nothing cheaper measured it.
  bool is_planned = false;           ///< The run in progress was planned on it.

  bool operator==(const InputState&) const = default;
};

struct IngredientState {
  CodeHash hash{};
  Instant changed_at{};  ///< When it was first seen with this hash.

  bool operator==(const IngredientState&) const = default;
};

/// What is known of one dbt target.
struct Environment {
  std::optional<Hash> warehouse;  ///< Where the target leads, its schema aside.
  std::string schema;             ///< The target's own, if a survey has shown it.
  bool defers = false;            ///< Its last run deferred to another's relations, as a pull request's does.
  std::string last_run;           ///< Its invocation id.
  std::optional<Instant> last_run_at;
  std::optional<Instant> planned_at;    ///< Set while a run is in progress.
  std::string stuck_version;            ///< A table whose metadata stood still while its rows changed.
  std::optional<std::string> database;  ///< With `search_path`, as the last survey found them.
  std::vector<std::string> search_path;
  ByName<InputState> inputs;
  ByName<IngredientState> ingredients;
  ByName<NodeState> nodes;
  Names known_claims;  ///< In a bucket: the claims that these records already allow for.
  std::optional<Instant> claims_listed_at;
  std::string open_claim;  ///< Of a plan, for a `record` on another machine to close.

  bool operator==(const Environment&) const = default;
};

struct State {
  std::string project;
  ByName<Environment> environments;

  bool operator==(const State&) const = default;
};

[[nodiscard]] inline bool seal_shows_writes(const Environment& environment, const Build& build) {
  return build.traces->seal && build.traces->seal->rows && environment.stuck_version.empty();
}

/// The value at `key`, or null.
template <class Map, class Name>
[[nodiscard]] const Map::mapped_type* find_in(const Map& map, const Name& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

/// The node's last build, if it is one that can be compared.
[[nodiscard]] inline const Build* last_build(const Environment& environment, const Node& node) {
  const NodeState* state = find_in(environment.nodes, node.unique_id);
  return state != nullptr && state->build && state->build->key ? &*state->build : nullptr;
}

}  // namespace ods::gate
