#pragma once

#include <filesystem>
#include <functional>

#include "dbt/code/context.hpp"
#include "dbt/code/templates.hpp"

namespace ods::dbt {

/// The content of a seed, as far as its checksum and its file show it; empty if it cannot be known.
using HashSeed = std::function<std::optional<CodeHash>(NodeIndex)>;

/// Each node's key, and what else the gate must know of its code. Without `context`, a key lacks the parts
/// that only a survey gives.
[[nodiscard]] gate::Codebase make_codebase(const Templates& templates, const Context* context,
                                           const HashSeed& hash_seed);

/// The relation or function that a node builds or stands for, as the gate names it.
[[nodiscard]] std::string relation_of(const Node& node, const NodeText& text, bool stores_failures);

/// The schemas that the project builds in.
[[nodiscard]] gate::Names own_schemas(const Manifest& manifest);

}  // namespace ods::dbt
