#include "dbt/code/jinja_context.hpp"

#include <array>
#include <set>

#include "core/text.hpp"

namespace ods::dbt {
namespace {

std::set<std::string_view> words(std::string_view text) {
  const auto parts = split(text, ' ');
  return {parts.begin(), parts.end()};
}

}  // namespace

bool is_pure_name(std::string_view name) {
  static const auto pure = words(
      "and or not in is if else recursive true false none True False None loop caller varargs kwargs range "
      "dict "
      "namespace cycler joiner return fromjson tojson fromyaml toyaml set set_strict zip zip_strict log "
      "print "
      "diff_of_two_dicts local_md5 project_name dbt_version validation try_or_compiler_error execute "
      "database "
      "schema column env ref function metric api sql_now pre_hooks post_hooks "
      "load_result store_result store_raw_result _sql_results load_agate_table write context_macro_stack "
      "_dbt_generic_test_kwargs doc debug");
  return pure.contains(name);
}

bool is_open_ended(std::string_view name) {
  static const auto open_ended = words(
      "context builtins render adapter_macro submit_python_job thread_id lipsum dbt_metadata_envs "
      "defer_relation selected_resources self");
  return open_ended.contains(name);
}

std::optional<Effect> effect_of_adapter_method(std::string_view method) {
  static const auto pure = words(
      "type quote quote_as_configured quote_seed_column convert_type behavior Column escape_sql_string "
      "parse_index parse_partition_by render_raw_columns_constraints render_raw_model_constraints "
      "standardize_grants_dict valid_incremental_strategies get_incremental_strategy_macro external_root");
  static const auto of_one_relation = words("get_columns_in_relation get_missing_columns");
  static const auto of_any_relation = words(
      "get_relation list_relations list_relations_without_caching list_schemas check_schema_exists "
      "already_exists get_columns_in_table");
  if (pure.contains(method)) return std::nullopt;
  if (of_one_relation.contains(method)) return Effect::LooksUpRelation;
  if (method == "Relation") return Effect::NamesRelation;
  return of_any_relation.contains(method) ? Effect::ReadsCatalog : Effect::RunsStatements;
}

bool is_keyed_attribute(std::string_view attribute) {
  static const auto keyed =
      words("name alias schema database unique_id package_name resource_type language compiled_code");
  return keyed.contains(attribute);
}

bool is_descriptive_attribute(std::string_view attribute) {
  static const auto descriptive =
      words("meta tags description columns group access latest_version fqn original_file_path");
  return descriptive.contains(attribute);
}

std::optional<std::string_view> flag_read_by_macro(std::string_view name) {
  if (name == "should_full_refresh") return "full_refresh";
  return name == "should_store_failures" ? std::optional("store_failures") : std::nullopt;
}

std::optional<Effects> known_effects_of_macro(std::string_view name) {
  Effects effects;
  if (is_one_of(name, std::array{"run_query", "statement"})) {
    effects.add(Effect::RunsStatements);
  } else if (is_one_of(name,
                       std::array{"get_columns_in_relation", "load_relation", "load_cached_relation"})) {
    effects.add(Effect::LooksUpRelation);
  } else if (name == "is_incremental") {
    effects.add(Effect::AsksIfIncremental);
  } else if (name == "should_store_failures") {
    effects.add(Effect::ReadsCommand);
  } else if (name != "should_full_refresh" && name != "noop_statement") {
    return std::nullopt;
  }
  return effects;
}

}  // namespace ods::dbt
