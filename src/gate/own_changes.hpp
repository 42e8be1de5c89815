#pragma once

#include <optional>

#include "gate/evidence.hpp"

namespace ods::gate {

/// The first reason to build that concerns a node alone: its last attempt, its relation or its code.
/// When there is none, `state` has a build.
[[nodiscard]] std::optional<Reason> own_reason_to_build(const Node& node, const NodeState& state,
                                                        const std::optional<Survey>& survey);

}  // namespace ods::gate
