#pragma once

#include "dbt/read/node_text.hpp"

namespace ods::dbt {

/// Adds the hooks, SQL and Jinja in a node's config and contract, and how it replaces its rows.
void read_settings(Recipe& recipe, const Node& described, json::Value node, json::Value config);

/// Adds the `data_type` of a column, an argument or a result.
void add_type(Recipe& recipe, json::Value typed);

/// Adds every string in `value`, however deep.
void add_strings(std::vector<std::string>& strings, json::Value value);

}  // namespace ods::dbt
