#include "dbt/read/node_hashes.hpp"

#include <array>

#include "core/text.hpp"
#include "dbt/read/config_values.hpp"

namespace ods::dbt {
namespace {

using json::Value;
using namespace std::string_view_literals;

// Every key that is in neither list shapes rows, so that an adapter's own keys do.
constexpr std::array kDescriptive{"tags"sv,  "meta"sv,   "docs"sv,    "state"sv,          "freshness"sv,
                                  "group"sv, "access"sv, "enabled"sv, "static_analysis"sv};
constexpr std::array kExtras{"persist_docs"sv,
                             "grants"sv,
                             "indexes"sv,
                             "labels"sv,
                             "databricks_tags"sv,
                             "query_tag"sv,
                             "hours_to_expiration"sv,
                             "snowflake_warehouse"sv};

template <class... Keys>
Hash hash_columns(Value columns, const Keys&... keys) {
  Hash hash = 0;
  for (const auto [name, column] : columns.members()) {
    hash = hash_values(column.pick(keys...), hash_text(name, hash));
  }
  return hash;
}

/// Adapters apply keys of their own on a column, such as `databricks_tags` and `column_mask`.
Hash hash_adapter_keys(Value columns) {
  constexpr std::array kOfDbt{"name"sv,        "description"sv, "meta"sv,      "data_type"sv,
                              "constraints"sv, "quote"sv,       "tags"sv,      "config"sv,
                              "granularity"sv, "doc_blocks"sv,  "dimension"sv, "entity"sv};
  Hash hash = 0;
  for (const auto [name, column] : columns.members()) {
    for (const Value keys : {column, column["config"]}) {
      for (const auto [key, value] : keys.members()) {
        if (!is_one_of(key, kOfDbt) && value.is_set()) hash += hash_value(value, hash_of(name, key));
      }
    }
  }
  return hash;
}

/// dbt changes these while it runs, or with each parse.
bool is_left_out_of_declared(std::string_view key) {
  constexpr std::array kLeftOut{"created_at"sv,
                                "build_path"sv,
                                "depends_on"sv,
                                "raw_code"sv,
                                "checksum"sv,
                                "root_path"sv,
                                "defer_relation"sv,
                                "relation_name"sv,
                                "batch"sv,
                                "config"sv,
                                "unrendered_config"sv,
                                "config_call_dict"sv,
                                "unrendered_config_call_dict"sv,
                                "name_span"sv,
                                "_event_status"sv,
                                "previous_batch_results"sv,
                                "contract"sv};
  return key.starts_with("compiled") || key.starts_with("extra_ctes") || is_one_of(key, kLeftOut);
}

/// As Jinja judges it, for which the text "false" is true.
bool is_truthy(Value value) { return !value.text().empty() && !value.is_false(); }

}  // namespace

Hash hash_value(Value value, Hash seed) {  // NOLINT(misc-no-recursion): json::kMostDepth bounds it
  if (value.is_object()) {
    Hash members = 0;
    for (const auto [key, member] : value.members()) {
      if (member.is_set()) members += hash_value(member, hash_text(key));
    }
    return hash_pair(members, seed + '{');
  }
  if (value.is_array()) {
    Hash items = seed + '[';
    for (const Value item : value.elements()) items = hash_value(item, items);
    return hash_pair(items, seed);
  }
  return value.is_string() ? hash_text(value.string(), seed + '"') : hash_text(value.raw(), seed);
}

Hash hash_values(std::span<const Value> values, Hash seed) {
  for (const Value value : values) seed = hash_value(value, seed);
  return seed;
}

void hash_config(NodeText& text, Recipe& recipe, Value node, Value config) {
  const auto [columns, constraints, description, latest_version, depends_on] =
      node.pick("columns", "constraints", "description", "latest_version", "depends_on");
  Hash shaping = hash_adapter_keys(columns);
  Hash extras = 0;
  Hash declared = hash_value(depends_on["nodes"], 0);
  for (const auto [key, value] : config.members()) {
    if (!value.is_set()) continue;
    const Hash entry = hash_value(value, hash_text(key));
    declared += entry;
    if (shapes_rows(key)) shaping += entry;
    if (is_one_of(key, kExtras)) extras += entry;
    // These settings send parts of the node's YAML to the warehouse.
    if (key == "contract" && read_boolean(value["enforced"]) == true) {
      shaping += hash_columns(columns, "data_type", "constraints", "quote") + hash_value(constraints, 0);
    } else if (key == "persist_docs") {
      if (is_truthy(value["columns"])) extras += hash_columns(columns, "description", "quote");
      if (is_truthy(value["relation"])) extras += hash_value(description, 0);
    } else if (key == "latest_version_pointer" && !value["enabled"].is_false()) {
      shaping += hash_value(latest_version, 0);
    }
  }
  for (const auto [key, value] : node.members()) {
    if (value.is_set() && !is_left_out_of_declared(key)) declared += hash_of(key, value.raw());
  }
  recipe.config = CodeHash{shaping};
  recipe.extras = CodeHash{extras};
  text.declared = CodeHash{declared};
}

bool shapes_rows(std::string_view config_key) {
  return !is_one_of(config_key, kDescriptive) && !is_one_of(config_key, kExtras) &&
         !config_key.starts_with("run_cache_");
}

}  // namespace ods::dbt
