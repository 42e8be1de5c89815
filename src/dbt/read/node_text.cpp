#include "dbt/read/node_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "dbt/read/config_values.hpp"
#include "dbt/read/node_description.hpp"
#include "dbt/read/node_hashes.hpp"
#include "dbt/read/recipe_settings.hpp"
#include "io/json_writer.hpp"

namespace ods::dbt {
namespace {

using json::Value;

constexpr std::size_t kShortestTime = std::string_view("2027-01-02 13:27:43").size();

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
