#pragma once

#include <optional>
#include <span>

#include "gate/state.hpp"
#include "ods/project.hpp"

namespace ods::gate {

/// What a node's children see of it. The planner and the recorder both work through these, so that what one
/// stores is what the other compares. An empty hash is unknown, or about to change.
struct Standing {
  std::optional<Hash> code;   ///< Its own and everything upstream.
  std::optional<Hash> build;  ///< Which build of it exists.
  std::optional<Hash> data;   ///< Which version of the data it shows.
};

/// Whether the gate decides for this node. Nothing builds a source or an ephemeral model.
[[nodiscard]] bool is_gated(const Node& node);

/// Whether it is rebuilt for its parents' builds rather than for their data.
[[nodiscard]] bool follows_builds(const Node& node);

/// The standings of a node's parents as one.
[[nodiscard]] Standing of_parents(const Project& project, NodeIndex node,
                                  std::span<const Standing> standings);

/// For a node that the gate does not decide for. `source_data` counts only for a source.
[[nodiscard]] Standing of_ungated(const Node& node, const Standing& parents, std::optional<Hash> source_data);

[[nodiscard]] Standing of_built(const Node& node, const Standing& parents, const Build& build);

/// For a node that is about to be built, or whose last attempt left it in doubt.
[[nodiscard]] Standing of_unbuilt(const Node& node, const Standing& parents, std::optional<Hash> code);

[[nodiscard]] std::optional<Hash> hash_code(const Fingerprint& fingerprint, std::optional<Hash> upstream,
                                            Hash refresh);

/// Two unknowns are not the same.
[[nodiscard]] inline bool is_same(std::optional<Hash> now, std::optional<Hash> recorded) {
  return now && now == recorded;
}

}  // namespace ods::gate
