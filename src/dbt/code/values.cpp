#include "dbt/code/values.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/text.hpp"
#include "dbt/code/keys.hpp"
#include "gate/catalog.hpp"
#include "gate/names.hpp"

namespace ods::dbt {
namespace {

/// Raise it when footprints come to name more, so that nodes which were recorded with less are built once.
constexpr Hash kReadingRevision = 5;

Hash hash_fields(const gate::Target& target, bool (*counts)(std::string_view)) {
  Hash hash = 0;
  for (const auto& [name, value] : target.fields) hash += counts(name) ? hash_of(name, value) : 0;
  return hash;
}

/// Every other field may change a result: a role, a search path, a time zone.
bool can_change_results(std::string_view field) {
  constexpr std::array kHarmless{"name",
                                 "target_name",
                                 "profile_name",
                                 "threads",
                                 "user",
                                 "warehouse",
                                 "query_tag",
                                 "priority",
                                 "application_name",
                                 "http_path",
                                 "keepalives_idle",
                                 "reuse_connections"};
  return !is_one_of(field, kHarmless) && !field.contains("timeout") && !field.contains("retr") &&
         !field.starts_with("ssl");
}

/// The relations that the project builds are left out: `ref` and `FoundByName` follow those.
std::optional<Hash> hash_outside_catalog(const Manifest& manifest, const gate::Survey& survey) {
  if (!survey.outside_catalog) return std::nullopt;
  const gate::Names schemas = own_schemas(manifest);
  gate::Names built;
  for (NodeIndex node = 0; node < manifest.texts.size(); ++node) {
    const Node& builder = manifest.project.nodes[node];
    if (gate::is_gated(builder)) built.insert(relation_of(builder, manifest.texts[node], true));
  }
  auto hash = static_cast<Hash>(*survey.outside_catalog);
  for (const auto& [name, relation] : survey.relations) {
    if (schemas.contains(gate::qualifier_of(name)) && !built.contains(name) && !name.contains("__dbt_")) {
      hash += hash_of(name, gate::hash_columns(relation));
    }
  }
  return hash;
}

/// A function that SQL may call without seeming to changes what SQL means when it comes or goes.
Hash hash_session(const gate::Survey& survey, const sql::HiddenCalls& hidden, const sql::Dialect& dialect) {
  Hash hash = survey.settings;
  for (const std::string& name : hidden.by_word) {
    hash += sql::overloads_builtin(dialect, name) ? hash_text(name) : 0;
  }
  for (const std::string& name : hidden.by_anything) hash += hash_text(name);
  return hash;
}

/// What each call of `source` can give, by the name of its part.
gate::ByName<Hash> hash_sources(const Manifest& manifest) {
  gate::ByName<Hash> hashes;
  for (NodeIndex index = 0; index < manifest.texts.size(); ++index) {
    const Node& node = manifest.project.nodes[index];
    if (node.type != ResourceType::Source) continue;
    const Hash hash = hash_of(node.unique_id, manifest.texts[index].relation_name);
    hashes[value_name_of(node)] += hash;
    hashes[std::string(kSource) + '*'] += hash;
  }
  return hashes;
}

/// For each node, the name and columns of what it has built; 0 if nothing.
std::vector<Hash> hash_own_columns(const Manifest& manifest, const gate::Survey& survey) {
  std::vector<Hash> hashes(manifest.texts.size());
  for (NodeIndex node = 0; node < hashes.size(); ++node) {
    const Node& builder = manifest.project.nodes[node];
    if (!gate::is_gated(builder) || builder.is_test()) continue;
    const std::string name = relation_of(builder, manifest.texts[node], false);
    if (const gate::Observation* seen = gate::find_in(survey.relations, name)) {
      hashes[node] = hash_of(name, gate::hash_columns(*seen));
    }
  }
  return hashes;
}

}  // namespace

Values::Values(const Templates& templates, const Context* context)
    : templates_(templates), context_(context), sources_(hash_sources(templates.manifest())) {
  for (const Part& part : templates.reaches().parts()) {
    const auto value = part.is_macro ? part.hash : value_of(part);
    ingredients_.push_back({part.name, CodeHash{value.value_or(0)}});
    Sums sums = sums_.back();
    (part.is_macro ? sums.macros : sums.values) += hash_of(part.name, value.value_or(0));
    sums.lacking += value ? 0 : 1;
    sums_.push_back(sums);
  }
  const Manifest& manifest = templates.manifest();
  Hash graph = manifest.groups;
  Hash all_templates = 0;
  for (const auto& text : manifest.texts) {
    graph += static_cast<Hash>(text.declared);
    all_templates += hash_text(text.recipe->jinja);
  }
  graph_ = add_common("the graph", graph);
  all_templates_ = add_common("a template in the graph", all_templates);
  dbt_ = add_common("dbt or its adapter", templates.reaches().builtin_hash());
  if (context == nullptr) return;
  target_ = add_common("the target, dbt's version or the project's flags",
                       hash_of(hash_fields(*context->survey.target, can_change_results),
                               context->project_settings, manifest.project.artifact.dbt_version));
  const sql::Dialect& dialect = sql::dialect_of(manifest.project.artifact.adapter);
  hidden_calls_ = gate::find_hidden_calls(context->survey, dialect);
  session_ = add_common("the warehouse's settings, or an overload of what it comes with",
                        hash_session(context->survey, hidden_calls_, dialect));
  ods_ = add_common("the way that ods reads code", kReadingRevision);
  if (const auto catalog = hash_outside_catalog(manifest, context->survey)) {
    catalog_ = add_common("the catalog", *catalog);
    found_by_name_.emplace(templates);
    own_columns_ = hash_own_columns(manifest, context->survey);
    all_own_columns_ = std::accumulate(own_columns_.begin(), own_columns_.end(), Hash{0});
  }
}

Values::Common Values::add_common(std::string name, Hash hash) {
  ingredients_.push_back({std::move(name), CodeHash{hash}});
  return {hash, ingredients_.size() - 1};
}

Hash Values::Common::add_to(gate::Ingredients& named) const {
  if (position) named.add(*position);
  return hash;
}

std::optional<Hash> Values::value_of(const Part& part) const {
  if (context_ == nullptr) return 0;
  const gate::Target& target = *context_->survey.target;
  const std::string_view name = part.name;
  if (name.starts_with(kEnvVar)) {
    // dbt refuses to put a secret in SQL.
    if (name.substr(kEnvVar.size()).starts_with("DBT_ENV_SECRET")) return 0;
    const Hash* value = gate::find_in(target.variables, name.substr(kEnvVar.size()));
    return value != nullptr ? std::optional(*value) : std::nullopt;
  }
  if (name.starts_with(kSource)) return sources_.contains(name) ? *gate::find_in(sources_, name) : 0;
  if (name.starts_with(kFlag)) return hash_text(context_->flag(name.substr(kFlag.size())));
  if (!name.starts_with(kTarget)) return part.hash;
  if (name.ends_with('*')) return hash_fields(target, [](std::string_view /*field*/) { return true; });
  const Hash* field = gate::find_in(target.fields, name.substr(kTarget.size()));
  return field != nullptr ? *field : 0;
}

Values::Hashes Values::of_parts(const Reach& reach) const {
  Hashes all;
  for (const Closure* closure : reach.closures) {
    for (const auto [begin, end] : closure->parts.ranges()) {
      all.macros += sums_[end].macros - sums_[begin].macros;
      all.values += sums_[end].values - sums_[begin].values;
      all.lacks_value |= sums_[end].lacking != sums_[begin].lacking;
    }
  }
  return all;
}

Values::Hashes Values::of_effects(const Effects& effects, NodeIndex node, gate::Ingredients& named) {
  Hashes hashes;
  const NodeText& text = templates_.text(node);
  if (effects.has(Effect::ReadsNode)) hashes.macros += static_cast<Hash>(text.declared);
  if (effects.has(Effect::ReadsTemplate)) hashes.macros += hash_text(text.recipe->jinja);
  if (effects.has(Effect::ReadsGraph)) hashes.macros += graph_.add_to(named);
  if (effects.has(Effect::ReadsGraph) && effects.has(Effect::ReadsTemplate)) {
    hashes.macros += all_templates_.add_to(named);
  }
  if (context_ != nullptr && effects.reads_outside_catalog()) {
    if (catalog_.position) {
      hashes.values += catalog_.add_to(named);
      hashes.values += of_found_by_name(node);
    }
    hashes.lacks_value = !catalog_.position;
  }
  return hashes;
}

Hash Values::of_found_by_name(NodeIndex node) {
  // Its own relation and its parents' have rules of their own.
  const std::vector<NodeIndex>& parents = templates_.manifest().project.nodes[node].parents;
  const auto found = found_by_name_->by(node);
  if (!found) {
    Hash others = all_own_columns_ - own_columns_[node];
    for (const NodeIndex parent : parents) others -= own_columns_[parent];
    return others;
  }
  Hash hash = 0;
  for (const NodeIndex builder : *found) {
    if (builder != node && !std::ranges::binary_search(parents, builder)) hash += own_columns_[builder];
  }
  return hash;
}

Hash Values::of_target(gate::Ingredients& named) const {
  return target_.add_to(named) + session_.add_to(named) + ods_.add_to(named);
}

Hash Values::of_dbt(gate::Ingredients& named) const { return dbt_.add_to(named); }

}  // namespace ods::dbt
