#pragma once

#include "dbt/code/templates.hpp"
#include "sql/reading.hpp"

namespace ods::dbt {

/// Tells the literals that hold the id or start time of the invocation that wrote `run`, if `effects` print
/// either. Null if they do not. It refers to `run`.
[[nodiscard]] std::function<bool(std::string_view)> run_literals(const Effects& effects, const Artifact& run);

/// Stands for a node's SQL as `compiled` has it, less comments and stamps. That may be another manifest of
/// the same project, from a later invocation.
[[nodiscard]] std::optional<CodeHash> hash_compiled(const Templates& templates, NodeIndex node,
                                                    const gate::Traits& traits, const Manifest& compiled);

/// The node's compiled SQL in that manifest, or null. A unit test's is its model's.
[[nodiscard]] const std::string* find_compiled(const Templates& templates, NodeIndex node,
                                               const Manifest& compiled);

}  // namespace ods::dbt
