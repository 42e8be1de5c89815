#include "dbt/node_collector.hpp"

#include "core/hash.hpp"
#include "core/naming.hpp"
#include "dbt/node_description.hpp"
#include "dbt/policy_mapping.hpp"
#include "dbt/written_settings.hpp"

namespace ods::dbt {
namespace {

bool can_configure_state(ResourceType type) {
  return type == ResourceType::Model || type == ResourceType::Snapshot || type == ResourceType::Seed ||
         type == ResourceType::DataTest || type == ResourceType::Analysis || type == ResourceType::Operation;
}

bool has_code(const Node& node) {
  return node.has_policy() || node.is_test() || node.type == ResourceType::Seed ||
         node.type == ResourceType::Function || node.type == ResourceType::Source;
}

}  // namespace

void StateUse::add(std::size_t count, bool has_policy, std::string_view unique_id) {
  if (nodes == 0 || (has_policy == example_has_policy ? unique_id < example : has_policy)) {
    example = unique_id;
    example_has_policy = has_policy;
  }
  nodes += count;
}

bool NodeCollector::add(std::string_view unique_id, ResourceType type, json::Value node, json::Value config) {
  const ConfigFields fields(config);
  if (fields.enabled.is_false()) return false;

  NodeRecord record;
  Node& read = record.node;
  read.type = type;
  if (can_configure_state(type)) {
    MappedPolicy mapped = map_policy(fields, needs_.written);
    read.policy = std::move(mapped.policy);
    if (mapped.configures_state) {
      const std::string_view package = package_of(unique_id);
      auto use = state_use.find(package);
      if (use == state_use.end()) use = state_use.emplace(package, StateUse{}).first;
      use->second.add(1, read.has_policy(), unique_id);
    }
    auto draft = needs_.written
                     ? read_written_settings(fields, node["unrendered_config"], std::move(mapped.stated))
                     : std::nullopt;
    if (draft) {
      saw_merged_block |= draft->block_was_merged;
      read.written = record.written = std::make_shared<WrittenSettings>(std::move(draft->settings));
    }
  }
  if (!is_wanted(read) && !may_be_explained(unique_id)) return true;

  read.unique_id = unique_id;
  read.materialized = (fields.materialized.is_set() ? fields.materialized : node["materialized"]).string();
  if (type == ResourceType::Snapshot && read.materialized.empty()) read.materialized = "snapshot";
  if (type == ResourceType::Source) {
    read.loaded_at = map_loaded_at(node, config);
    read.has_freshness_thresholds = has_freshness_thresholds(node["freshness"].or_else(fields.freshness));
  }
  describe(record, node, config);
  records.push_back(std::move(record));
  return true;
}

void NodeCollector::clear() {
  records.clear();
  state_use.clear();
  saw_merged_block = false;
}

bool NodeCollector::is_wanted(const Node& node) const {
  if (node.has_policy() || node.type == ResourceType::Source) return true;
  // Hooks inherit the settings of models, and would only repeat their findings.
  if (node.type == ResourceType::Operation || node.type == ResourceType::Analysis) return needs_.graph;
  return node.written != nullptr || (node.is_test() ? needs_.tests : needs_.graph);
}

bool NodeCollector::may_be_explained(std::string_view unique_id) const {
  // A test's id is its name, between its package and a hash.
  const std::string_view name = needs_.details_of;
  const auto at = name.empty() ? std::string_view::npos : unique_id.rfind(name);
  return at != std::string_view::npos && (at == 0 || unique_id[at - 1] == '.');
}

void NodeCollector::describe(NodeRecord& record, json::Value node, json::Value config) const {
  Node& read = record.node;
  if (needs_.graph) {
    const auto [depends_on, language, file, path] =
        node.pick("depends_on", "language", "original_file_path", "path");
    for (const json::Value parent : depends_on["nodes"].elements())
      record.parent_ids.push_back(hash_text(parent.string()));
    read.is_python = language.string() == "python";
    read.is_external = read.type == ResourceType::Model && file.is_string() && file.string().empty() &&
                       path.string().empty();
  }
  if (needs_.identity) {
    read.identity = std::make_shared<const Identity>(read_identity(node, config, needs_.config_keys));
    if (!needs_.details_of.empty() && goes_by(read.unique_id, *read.identity, needs_.details_of)) {
      read.details = std::make_shared<const Details>(read_details(node, config));
    }
  }
  if (needs_.code && has_code(read)) record.code = std::make_unique<CodeDraft>(read_code(read, node, config));
}

}  // namespace ods::dbt
