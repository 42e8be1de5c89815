#include "dbt/code/templates.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/graph.hpp"

namespace ods::dbt {
namespace {

std::string_view materialization_of(const Node& node) {
  if (node.type == ResourceType::UnitTest) return "unit";
  return node.materialized.empty() ? to_string(node.type) : node.materialized;
}

Hash likeness_of(const Reach& reach) {
  Hash hash = reach.effects.flags.to_ullong();
  for (const Closure* closure : reach.closures) hash = hash_pair(std::hash<const Closure*>()(closure), hash);
  return hash;
}

}  // namespace

std::string value_name_of(const Node& source) {
  return std::string(kSource).append(label_of(source.unique_id, source.package()));
}

Templates::Templates(const Manifest& manifest, NameSettings settings)
    : manifest_(manifest),
      reaches_(manifest, settings),
      order_(parents_first(manifest.project)),
      nodes_(order_.size()) {
  Sharer<NodeReach> sharer;
  for (const NodeIndex node : order_) {
    NodeReach reach = find_reach(node);
    const Hash likeness =
        hash_of(likeness_of(reach.rendering), likeness_of(reach.hooks), likeness_of(reach.machinery));
    nodes_[node] = sharer.share(std::move(reach), likeness);
  }
  reaches_.list_all_macros();
}

std::optional<NodeIndex> Templates::tested_model(NodeIndex node) const {
  const Project& project = manifest_.project;
  if (project.nodes[node].type != ResourceType::UnitTest) return std::nullopt;
  const auto model = project.find(text(node).particulars->tested_model);
  return model && std::ranges::binary_search(project.nodes[node].parents, *model) ? model : std::nullopt;
}

NodeReach Templates::find_reach(NodeIndex node) {
  const Node& added = manifest_.project.nodes[node];
  const NodeText& own = text(node);
  NodeReach reach;
  if (added.type == ResourceType::Source) {
    if (added.loaded_at.kind == LoadedAt::Kind::Query) {
      reach.rendering = reaches_.of_text(added.loaded_at.value, added.package());
    }
    return reach;
  }
  if (!gate::is_gated(added) && !added.is_ephemeral() && !own.recipe->hook_time) return reach;

  if (!added.is_python) reach.rendering = reaches_.of_text(own.recipe->jinja, added.package());
  for (const std::string& argument : own.recipe->arguments) {
    reach.rendering.add(reaches_.of_text(argument, added.package()));
  }
  const auto tested = tested_model(node);
  for (const NodeIndex parent : added.parents) {
    if (parent == tested || manifest_.project.nodes[parent].is_ephemeral()) {
      reach.rendering.effects.add(nodes_[parent]->rendering.effects);
    }
    const auto& particulars = text(parent).particulars;
    if (particulars && particulars->has_plugin && manifest_.project.artifact.adapter == "duckdb") {
      reach.rendering.effects.add(Effect::RunsStatements);
      reach.rendering.effects.unknown = "a source that a plugin loads";
    }
  }
  if (own.recipe->hook_time) {
    // A project hook cannot be run on its own to see what it does, so all that it could see stands in.
    if (!reach.rendering.effects.unknown.empty()) {
      reach.machinery.closures = reaches_.of_everything().closures;
    }
  } else if (!added.is_ephemeral()) {
    reach.hooks = hooks_of(added, own);
    reach.machinery = machinery_of(added, own);
  }
  for (Reach* part : {&reach.rendering, &reach.hooks}) {
    if (part->effects.has(Effect::LooksUpRelation) && names_other_source(added, *part)) {
      part->effects.add(Effect::NamesRelation);
    }
    if (part->effects.has(Effect::HoldsCatalogQuery) && part->effects.has(Effect::RunsStatements)) {
      part->effects.add(Effect::ReadsCatalog);
    }
  }
  return reach;
}

Reach Templates::hooks_of(const Node& node, const NodeText& text) {
  Reach reach;
  for (const auto* texts : {&text.recipe->hooks, &text.recipe->late_settings}) {
    for (const std::string& jinja : *texts) reach.add(reaches_.of_text(jinja, node.package()));
  }
  return reach;
}

bool Templates::names_other_source(const Node& node, const Reach& reach) const {
  gate::Names declared;
  for (const NodeIndex parent : node.parents) declared.insert(value_name_of(manifest_.project.nodes[parent]));
  for (const Closure* closure : reach.closures) {
    for (const auto [begin, end] : closure->sources.ranges()) {
      for (std::uint32_t part = begin; part < end; ++part) {
        if (!declared.contains(reaches_.parts()[part].name)) return true;
      }
    }
  }
  return false;
}

// dbt calls these by name, or builds their names while it runs, so no macro shows that they are used.
const Reach& Templates::machinery_of(const Node& node, const NodeText& text) {
  const auto [found, is_new] = machineries_.try_emplace(
      hash_of(node.package(), node.type, node.materialized, node.is_python, text.recipe->strategy));
  Reach& reach = found->second;
  if (!is_new) return reach;
  for (const char* macro :
       {"create_schema", "drop_relation", "rename_relation", "truncate_relation", "alter_column_type",
        "get_columns_in_relation", "list_relations_without_caching"}) {
    reach.add(reaches_.of_machinery(macro, Reaches::Found::AsABareName, node.package()));
  }
  const auto add = [&](std::string name) {
    std::ranges::replace(name, '+', '_');
    reach.add(reaches_.of_machinery(name, Reaches::Found::InAnyPackage, node.package()));
  };
  for (const std::string& adapter : reaches_.adapters()) {
    add(fmt::format("materialization_{}_{}", materialization_of(node), adapter));
  }
  if (node.type == ResourceType::Snapshot) {
    add(fmt::format("snapshot_{}_strategy",
                    text.recipe->strategy.substr(text.recipe->strategy.rfind('.') + 1)));
  } else if (node.materialized == "incremental" || !text.recipe->strategy.empty()) {
    add(fmt::format("get_incremental_{}_sql",
                    text.recipe->strategy.empty() ? "default" : text.recipe->strategy));
  } else if (node.type == ResourceType::Function) {
    for (const std::string_view kind : {"scalar", "aggregate"}) {
      add(fmt::format("{}_function_{}", kind, node.is_python ? "python" : "sql"));
    }
  }
  return reach;
}

gate::Names Templates::variables() const {
  gate::Names names;
  for (const Part& part : reaches_.parts()) {
    if (part.name.starts_with(kEnvVar)) names.insert(part.name.substr(kEnvVar.size()));
  }
  return names;
}

bool Templates::reads_outside_catalog() const {
  return std::ranges::any_of(nodes_, [](const Shared<NodeReach>& node) {
    return node->rendering.effects.reads_outside_catalog() || node->hooks.effects.reads_outside_catalog();
  });
}

}  // namespace ods::dbt
