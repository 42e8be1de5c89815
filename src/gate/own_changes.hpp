#pragma once

#include <optional>

#include "gate/changed_ingredients.hpp"
#include "gate/inputs.hpp"

namespace ods::gate {

// The reasons to build that concern a node alone.

[[nodiscard]] std::optional<Decision> from_attempt(Attempt attempt);

/// Compares what decides its rows. `sql` is its compiled SQL, if that is at hand.
[[nodiscard]] std::optional<Decision> from_code(const Facts& facts, const ChangedIngredients& changed,
                                                NodeIndex node, std::optional<CodeHash> sql,
                                                const Build& last);

/// Whether it uses something whose value its key cannot hold.
[[nodiscard]] std::optional<Decision> from_unknowns(const Code& code);

/// Compares its relation, and those that its hooks write to, with how its last build left them.
[[nodiscard]] std::optional<Decision> from_warehouse(Inputs& inputs, const Node& node, const Code& code,
                                                     const Build& last);

/// Whether a new batch has begun, or its table is near its end.
[[nodiscard]] std::optional<Decision> from_age(const Code& code, const Build& last, Instant now);

/// Whether its template must be rendered to tell if it changed.
[[nodiscard]] bool needs_rendering(const Node& node, const Code& code, const Build& last);

}  // namespace ods::gate
