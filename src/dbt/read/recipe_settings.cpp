#include "dbt/read/recipe_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/duration.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"
#include "dbt/read/config_values.hpp"
#include "dbt/read/node_description.hpp"
#include "dbt/read/node_hashes.hpp"

namespace ods::dbt {
namespace {

using json::Value;

void add_checks(Recipe& recipe, Value constraints) {
  for (const Value constraint : constraints.elements()) {
    const auto [type, expression] = constraint.pick("type", "expression");
    if (type.string() == "check" && expression.is_string()) {
      recipe.fragments.emplace_back(expression.string());
    }
  }
}

void read_contract(Recipe& recipe, Value node) {
  const auto [columns, constraints] = node.pick("columns", "constraints");
  add_checks(recipe, constraints);
  for (const auto [name, column] : columns.members()) {
    add_type(recipe, column);
    add_checks(recipe, column["constraints"]);
  }
}

/// Adapters have many keys for the parts of a `merge`, and go on adding to them.
bool is_part_of_merge(std::string_view key) {
  constexpr std::array kWords{"predicates", "condition", "expressions", "clauses", "matched"};
  return std::ranges::any_of(kWords, [&](std::string_view word) { return key.contains(word); });
}

void read_code_in_config(Recipe& recipe, Value config) {
  for (const auto [key, value] : config.members()) {
    if (!value.is_set() || !shapes_rows(key) || key.contains("hook") || key == "sql_header") continue;
    const std::size_t known = recipe.fragments.size();
    const bool is_of_merge = is_part_of_merge(key);
    // These are mostly plain columns.
    const bool may_compute = is_one_of(key, std::array{"unique_key", "check_cols", "dbt_valid_to_current"}) &&
                             (value.raw().find_first_of("(:") != std::string_view::npos ||
                              to_lower(value.raw()).contains("current_"));
    if (is_of_merge || may_compute || key == "updated_at" || key == "partitions") {
      add_strings(recipe.fragments, value);
    }
    recipe.has_own_merge |= is_of_merge && recipe.fragments.size() > known;
    if (value.raw().contains("{{") || value.raw().contains("{%")) add_strings(recipe.late_settings, value);
  }
}

void read_matching(Recipe& recipe, const Node& described, Value config) {
  const auto [unique_key, check_cols, updated_at, meta_columns] =
      config.pick("unique_key", "check_cols", "updated_at", "snapshot_meta_column_names");
  recipe.valid_to = meta_columns["dbt_valid_to"].string();
  add_strings(recipe.unique_key, unique_key);
  std::erase(recipe.unique_key, "");
  const bool compares_all = described.type == ResourceType::Snapshot && recipe.strategy != "timestamp" &&
                            !(recipe.strategy == "check" && check_cols.is_array());
  if (compares_all) {
    recipe.matched_on.reset();
  } else if (!recipe.unique_key.empty()) {
    recipe.matched_on =
        to_lower(fmt::format("{} {} {}", unique_key.text(), check_cols.text(), updated_at.text()));
  }
}

}  // namespace

void read_settings(Recipe& recipe, const Node& described, Value node, Value config) {
  const auto [pre, pre_alias, post, post_alias, header, incremental, snapshot, batch_size, event_time,
              hours] =
      config.pick("pre-hook", "pre_hook", "post-hook", "post_hook", "sql_header", "incremental_strategy",
                  "strategy", "batch_size", "event_time", "hours_to_expiration");
  const auto add_hooks = [&](Value hooks) { recipe.hooks.append_range(read_hooks(hooks)); };
  std::ranges::for_each(std::array{pre, pre_alias, header}, add_hooks);
  recipe.pre_hooks = recipe.hooks.size();
  std::ranges::for_each(std::array{post, post_alias}, add_hooks);
  recipe.strategy = (described.type == ResourceType::Snapshot ? snapshot : incremental).string();
  read_code_in_config(recipe, config);
  read_matching(recipe, described, config);
  if (read_boolean(config["contract"]["enforced"]) == true) read_contract(recipe, node);
  const Value latest_version = described.type == ResourceType::Model ? node["latest_version"] : Value();
  if (event_time.is_set() || latest_version.is_set()) {
    recipe.for_readers = CodeHash{hash_values(std::array{event_time, latest_version})};
  }

  using gate::BatchSize;
  constexpr auto kSizes = std::to_array<Spelling<BatchSize>>({{BatchSize::Hour, "hour"},
                                                              {BatchSize::Day, "day"},
                                                              {BatchSize::Month, "month"},
                                                              {BatchSize::Year, "year"}});
  if (described.materialized == "incremental" && recipe.strategy == "microbatch") {
    recipe.batch = spelled(kSizes, to_lower(batch_size.string())).value_or(BatchSize::Hour);
  }
  if (hours.is_set()) {
    recipe.lifetime = parse_duration(std::string(hours.text()) + "h").value_or(Duration::zero());
  }
}

void add_type(Recipe& recipe, Value typed) {
  const std::string_view type = typed["data_type"].string();
  if (!type.empty() && !is_one_of(type, recipe.types)) recipe.types.emplace_back(type);
}

// NOLINTNEXTLINE(misc-no-recursion): json::kMostDepth bounds it
void add_strings(std::vector<std::string>& strings, Value value) {
  if (value.is_string()) strings.emplace_back(value.string());
  for (const Value item : value.elements()) add_strings(strings, item);
  for (const auto [key, member] : value.members()) add_strings(strings, member);
}

}  // namespace ods::dbt
