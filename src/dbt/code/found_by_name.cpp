#include "dbt/code/found_by_name.hpp"

#include <algorithm>

#include "core/sorted.hpp"
#include "core/text.hpp"
#include "select/glob.hpp"

namespace ods::dbt {

FoundByName::FoundByName(const Templates& templates) : templates_(templates) {
  const Project& project = templates.manifest().project;
  for (NodeIndex node = 0; node < project.nodes.size(); ++node) {
    if (gate::is_gated(project.nodes[node]) && !project.nodes[node].is_test()) {
      by_alias_.emplace(to_lower(templates.text(node).alias(project.nodes[node])), node);
      own_schemas_.insert(to_lower(templates.text(node).recipe->schema.schema));
    }
  }
  for (NodeIndex node = 0; node < project.nodes.size(); ++node) {
    has_source_in_own_schema_ |= project.nodes[node].type == ResourceType::Source &&
                                 own_schemas_.contains(to_lower(templates.text(node).recipe->schema.schema));
  }
}

void FoundByName::add_matches(std::vector<NodeIndex>& found, std::string pattern) const {
  const std::string start = pattern.substr(0, pattern.find('%'));
  std::ranges::replace(pattern, '%', '*');
  const select::Glob glob(pattern);
  for (auto at = by_alias_.lower_bound(start); at != by_alias_.end() && at->first.starts_with(start); ++at) {
    if (glob.matches(at->first)) found.push_back(at->second);
  }
}

void FoundByName::add_text(Lookup& lookup, std::string_view jinja, bool is_of_package, bool runs_queries) {
  const auto [known, is_new] = known_.try_emplace(jinja.data());
  const NameMaking& making = is_new ? known->second = find_name_making(jinja) : known->second;
  const auto is_quoted = [&](const std::string& schema) { return making.words.contains(schema); };
  lookup.reaches_own_schema |= making.asks_for_schema || std::ranges::any_of(own_schemas_, is_quoted);
  // A package's macro is given the names to look up, or reads them from vars.
  if (is_of_package) return;
  const bool may_name_from_rows = runs_queries && making.makes_relation;
  lookup.reaches_own_schema |= may_name_from_rows;
  lookup.computes_names |= making.computes_text || may_name_from_rows;
  lookup.words.insert_range(making.words);
}

void FoundByName::add_part(Lookup& lookup, const Part& part, bool runs_queries) {
  for (const std::string_view jinja : part.jinja) add_text(lookup, jinja, part.is_of_package, runs_queries);
  const auto is_value = [&](const std::string& schema) { return part.texts->contains(schema); };
  lookup.reaches_own_schema |= part.name.starts_with(kEnvVar) ||
                               (part.texts != nullptr && std::ranges::any_of(own_schemas_, is_value));
}

std::optional<std::vector<NodeIndex>> FoundByName::by(NodeIndex node) {
  const NodeReach& reach = templates_.reach(node);
  Effects effects = reach.rendering.effects;
  effects.add(reach.hooks.effects);
  const bool runs_queries = effects.has(Effect::RunsStatements);
  Lookup lookup{.words = {},
                .computes_names = effects.has(Effect::ReadsVariable) || effects.has(Effect::ReadsGraph) ||
                                  effects.has(Effect::ReadsNode) || effects.has(Effect::UsesModules),
                .reaches_own_schema = has_source_in_own_schema_ || effects.has(Effect::ListsTables)};
  add_text(lookup, templates_.text(node).recipe->jinja, false, runs_queries);
  for (const std::string& hook : templates_.text(node).recipe->hooks) {
    add_text(lookup, hook, false, runs_queries);
  }
  gate::Ingredients parts;
  for (const Reach* from : {&reach.rendering, &reach.hooks}) {
    for (const Closure* closure : from->closures) parts.add(closure->parts);
  }
  for (const auto [begin, end] : parts.ranges()) {
    for (std::uint32_t part = begin; part < end; ++part) {
      add_part(lookup, templates_.reaches().parts()[part], runs_queries);
    }
  }

  std::vector<NodeIndex> found;
  if (!lookup.reaches_own_schema) return found;
  const auto is_pattern = [](const std::string& word) { return word.contains("%"); };
  const bool lists_all = effects.has(Effect::ListsTables) && std::ranges::none_of(lookup.words, is_pattern);
  if (lookup.computes_names || lists_all) return std::nullopt;
  // A listing, or a package's macro, may take the word as a prefix.
  for (const std::string& word : lookup.words) add_matches(found, word + '%');
  sort_without_repeats(found);
  return found;
}

}  // namespace ods::dbt
