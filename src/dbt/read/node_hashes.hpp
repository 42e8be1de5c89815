#pragma once

#include <span>

#include "dbt/read/node_text.hpp"

namespace ods::dbt {

/// The same for any key order or layout. A null member counts as absent.
[[nodiscard]] Hash hash_value(json::Value value, Hash seed);
[[nodiscard]] Hash hash_values(std::span<const json::Value> values, Hash seed = 0);

/// Fills `Recipe::config`, `Recipe::extras` and `NodeText::declared`.
void hash_config(NodeText& text, Recipe& recipe, json::Value node, json::Value config);

/// Whether a config key is in `Recipe::config`.
[[nodiscard]] bool shapes_rows(std::string_view config_key);

}  // namespace ods::dbt
