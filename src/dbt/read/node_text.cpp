#include "dbt/read/node_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/duration.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"
#include "dbt/read/config_values.hpp"
#include "dbt/read/node_description.hpp"
#include "io/json_writer.hpp"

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

constexpr std::size_t kShortestTime = std::string_view("2027-01-02 13:27:43").size();

/// A null member counts as absent.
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

Hash hash_values(std::span<const Value> values, Hash seed = 0) {
  for (const Value value : values) seed = hash_value(value, seed);
  return seed;
}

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

void add_type(Recipe& recipe, Value typed) {
  const std::string_view type = typed["data_type"].string();
  if (!type.empty() && !is_one_of(type, recipe.types)) recipe.types.emplace_back(type);
}

void add_checks(Recipe& recipe, Value constraints) {
  for (const Value constraint : constraints.elements()) {
    const auto [type, expression] = constraint.pick("type", "expression");
    if (type.string() == "check" && expression.is_string()) {
      recipe.fragments.emplace_back(expression.string());
    }
  }
}

void read_contract(Recipe& recipe, Value columns, Value constraints) {
  add_checks(recipe, constraints);
  for (const auto [name, column] : columns.members()) {
    add_type(recipe, column);
    add_checks(recipe, column["constraints"]);
  }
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
      read_contract(recipe, columns, constraints);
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

void add_strings(std::vector<std::string>& strings, Value value) {  // NOLINT(misc-no-recursion): as above
  if (value.is_string()) strings.emplace_back(value.string());
  for (const Value item : value.elements()) add_strings(strings, item);
  for (const auto [key, member] : value.members()) add_strings(strings, member);
}

/// dbt puts braces around a generic test's argument that is a call of one of these.
void add_arguments(Recipe& recipe, Value arguments) {
  add_strings(recipe.arguments, arguments);
  for (std::string& argument : recipe.arguments) {
    std::string_view rest = trim(argument);
    const std::string_view name = take_while(rest, is_word_char);
    if (trim(rest).starts_with('(') &&
        is_one_of(name, std::array{"env_var", "ref", "var", "source", "doc"})) {
      argument = fmt::format("{{{{ {} }}}}", argument);
    }
  }
  std::erase_if(recipe.arguments, [](const std::string& argument) { return !argument.contains('{'); });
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
  const auto [unique_key, check_cols, updated_at] = config.pick("unique_key", "check_cols", "updated_at");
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

void read_data_test(NodeText& text, Recipe& recipe, Value node, Value config) {
  const Value arguments = node["test_metadata"]["kwargs"];
  text.content = CodeHash{hash_value(arguments, 0)};
  add_arguments(recipe, arguments);
  const auto [stores, stores_as, fail_calc, warn_if, error_if] =
      config.pick("store_failures", "store_failures_as", "fail_calc", "warn_if", "error_if");
  recipe.stores_failures =
      stores_as.is_set() ? std::optional(stores_as.string() != "ephemeral") : read_boolean(stores);
  for (const Value condition : {fail_calc, warn_if, error_if}) {
    if (!is_one_of(condition.string(), std::array{"", "count(*)", "!= 0"})) {
      recipe.fragments.emplace_back(condition.string());
    }
  }
}

void read_signature(NodeText& text, Recipe& recipe, Value node) {
  const auto signature = node.pick("arguments", "returns");
  text.content = CodeHash{hash_values(signature)};
  for (const Value argument : signature[0].elements()) add_type(recipe, argument);
  add_type(recipe, signature[1]);
}

/// Whether a time or an id in a literal is a run's own is known only once the macros have been read.
std::optional<CodeHash> hash_if_timeless(std::string_view text, const SqlHashing& hashing) {
  bool may_hold_run = false;
  const auto note = [&](std::string_view literal) {
    may_hold_run |= literal == hashing.invocation_id ||
                    (literal.size() >= kShortestTime && std::ranges::count(literal, '-') >= 2);
    return false;
  };
  const CodeHash hash = sql::canonical_hash(text, *hashing.dialect, {.is_run_literal = note});
  return may_hold_run ? std::nullopt : std::optional(hash);
}

void read_particulars(NodeText& text, Recipe& recipe, const Node& described, Value node, Value config) {
  NodeText::Particulars& own = *(text.particulars = std::make_unique<NodeText::Particulars>());
  if (described.type == ResourceType::Seed) {
    const Value checksum = node["checksum"];
    if (checksum["name"].string() == "sha256") text.content = CodeHash{hash_value(checksum, 0)};
    assign_path(own.seed_file, node["original_file_path"]);
    own.seed_root = node["root_path"].string();
  } else if (described.type == ResourceType::Source) {
    own.source_call = fmt::format("source({}, {})", json::quoted(node["source_name"].string()),
                                  json::quoted(node["name"].string()));
    for (const Value keys : {node["meta"], node["source_meta"], config, config["meta"]}) {
      own.has_plugin |= keys["plugin"].is_set();
    }
    own.filter = trim(node["freshness"].or_else(config["freshness"])["filter"].string());
  } else {
    const auto rows = node.pick("given", "expect", "overrides", "checksum");
    text.content = CodeHash{hash_values(rows)};
    for (const Value part : rows) add_arguments(recipe, part);
    for (const auto [kind, values] : rows[2].members()) own.has_overrides |= !values.members().empty();
    const auto parents = node["depends_on"]["nodes"].elements();
    own.tested_model = node["tested_node_unique_id"].or_else(parents.empty() ? Value() : *parents).string();
  }
}

}  // namespace

std::string_view NodeText::alias(const Node& node) const {
  if (own_alias) return *own_alias;
  const std::string_view name = label_of(node.unique_id, node.package());
  return name.substr(0, name.find('.'));
}

bool shapes_rows(std::string_view config_key) {
  return !is_one_of(config_key, kDescriptive) && !is_one_of(config_key, kExtras) &&
         !config_key.starts_with("run_cache_");
}

NodeText read_node_text(const Node& described, Value node, Value config, Sharer<Recipe>& recipes,
                        const std::optional<SqlHashing>& hashing) {
  const auto [relation_name, database, schema, alias, identifier, compiled_code, compiled_sql, raw_code,
              raw_sql] = node.pick("relation_name", "database", "schema", "alias", "identifier",
                                   "compiled_code", "compiled_sql", "raw_code", "raw_sql");
  NodeText text;
  Recipe recipe;
  recipe.jinja = raw_code.or_else(raw_sql).string();
  recipe.is_empty =
      described.type != ResourceType::Seed && raw_code.is_string() && trim(recipe.jinja).empty();
  if (const std::string_view sql = compiled_code.or_else(compiled_sql).string(); !sql.empty()) {
    if (hashing && !described.is_python) text.compiled_hash = hash_if_timeless(sql, *hashing);
    if (!text.compiled_hash) text.compiled = Shared(std::string(sql));
  }
  text.relation_name = relation_name.string();
  recipe.schema = {std::string(database.string()), std::string(schema.string())};
  if (const std::string_view name = identifier.or_else(alias).string(); name != text.alias(described)) {
    text.own_alias = Shared(std::string(name));
  }
  hash_config(text, recipe, node, config);

  switch (described.type) {
    case ResourceType::DataTest: read_data_test(text, recipe, node, config); break;
    case ResourceType::Function: read_signature(text, recipe, node); break;
    case ResourceType::Operation:
      recipe.hook_time =
          described.unique_id.contains("-on-run-end-") || node["tags"].raw().contains("on-run-end")
              ? gate::HookTime::End
              : gate::HookTime::Start;
      break;
    case ResourceType::Seed:
    case ResourceType::Source:
    case ResourceType::UnitTest: read_particulars(text, recipe, described, node, config); break;
    default: break;
  }
  if (described.type != ResourceType::Operation) read_settings(recipe, described, node, config);

  Hash likeness = hash_of(recipe.jinja, recipe.config);
  for (const std::string& argument : recipe.arguments) likeness = hash_text(argument, likeness);
  text.recipe = recipes.share(std::move(recipe), likeness);
  return text;
}

}  // namespace ods::dbt
