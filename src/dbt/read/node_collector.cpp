#include "dbt/read/node_collector.hpp"

#include <algorithm>

#include "core/hash.hpp"
#include "core/naming.hpp"
#include "dbt/read/node_description.hpp"
#include "dbt/read/written_settings.hpp"

namespace ods::dbt {
namespace {

bool can_configure_state(ResourceType type) {
  return type == ResourceType::Model || type == ResourceType::Snapshot || type == ResourceType::Seed ||
         type == ResourceType::DataTest || type == ResourceType::Analysis || type == ResourceType::Operation;
}

}  // namespace

void StateUse::add(std::size_t count, bool has_policy, std::string_view unique_id) {
  if (nodes == 0 || (has_policy == example_has_policy ? unique_id < example : has_policy)) {
    example = unique_id;
    example_has_policy = has_policy;
  }
  nodes += count;
}

Collected NodeCollector::add(std::string_view unique_id, ResourceType type, json::Value node,
                             json::Value config) {
  const ConfigFields fields(config);
  if (fields.enabled.is_false()) return Collected::Disabled;

  Node read;
  read.type = type;
  const bool configures_state = can_configure_state(type) && read_settings(read, unique_id, node, fields);
  if (!is_wanted(unique_id, read, node, config)) {
    return configures_state ? Collected::Kept : Collected::Dropped;
  }

  read.unique_id = unique_id;
  read.materialized = (fields.materialized.is_set() ? fields.materialized : node["materialized"]).string();
  if (type == ResourceType::Snapshot && read.materialized.empty()) read.materialized = "snapshot";
  if (type == ResourceType::Source) {
    read.loaded_at = map_loaded_at(node, config);
    read.has_freshness_thresholds = has_freshness_thresholds(node["freshness"].or_else(fields.freshness));
  }
  describe(read, node, fields);
  records.nodes.push_back(std::move(read));
  return Collected::Kept;
}

void NodeCollector::clear() {
  records.nodes.clear();
  records.texts.clear();
  records.edges.clear();
  records.written.clear();
  state_use.clear();
  saw_merged_block = false;
}

bool NodeCollector::read_settings(Node& read, std::string_view unique_id, json::Value node,
                                  const ConfigFields& config) {
  MappedPolicy mapped = map_policy(config, needs_.written);
  read.policy = std::move(mapped.policy);
  if (mapped.configures_state) {
    const std::string_view package = package_of(unique_id);
    auto use = state_use.find(package);
    if (use == state_use.end()) use = state_use.emplace(package, StateUse{}).first;
    use->second.add(1, read.has_policy(), unique_id);
  }
  // Hooks and analyses inherit the settings of models, and would only repeat their findings.
  const bool is_buildable = read.type != ResourceType::Operation && read.type != ResourceType::Analysis;
  if (needs_.written && is_buildable) {
    saw_merged_block |= keep_written(read, node, config, std::move(mapped.stated));
  }
  return mapped.configures_state;
}

bool NodeCollector::keep_written(Node& read, json::Value node, const ConfigFields& config,
                                 std::vector<StatedValue> stated) {
  const bool may_have_lost_text = read.has_policy() || config.has_settings();
  auto draft = read_written_settings(config, may_have_lost_text ? node["unrendered_config"] : json::Value(),
                                     std::move(stated));
  if (!draft) return false;
  read.written = records.written.emplace_back(std::make_shared<WrittenSettings>(std::move(draft->settings)));
  return draft->block_was_merged;
}

bool NodeCollector::is_wanted(std::string_view unique_id, Node& read, json::Value node, json::Value config) {
  if (read.has_policy() || read.type == ResourceType::Source || read.written) return true;
  return read.is_test() ? needs_.tests || is_wanted_test(unique_id, read, node, config) : needs_.graph;
}

bool NodeCollector::is_wanted_test(std::string_view unique_id, Node& read, json::Value node,
                                   json::Value config) {
  if (!needs_.details_of.empty()) {
    // A test's id is its name, between its package and a hash.
    const auto at = unique_id.find(needs_.details_of);
    if (at != std::string_view::npos && (at == 0 || unique_id[at - 1] == '.')) return true;
  }
  if (needs_.tests_matching.empty()) return false;
  // A row of an Information Schema has no `depends_on`, so it may have any number of parents.
  const json::Value parents = node["depends_on"]["nodes"];
  if (!parents.is_array() || parents.raw().contains(',')) return true;

  read.unique_id = unique_id;
  read_identity(test_identity_, node, config, needs_.config_keys);
  return std::ranges::any_of(needs_.tests_matching,
                             [&](const auto& matches) { return matches(read, test_identity_); });
}

void NodeCollector::describe(Node& read, json::Value node, const ConfigFields& config) {
  if (needs_.graph) {
    const auto [depends_on, language, file, path] =
        node.pick("depends_on", "language", "original_file_path", "path");
    for (const json::Value parent : depends_on["nodes"].elements()) {
      records.edges.push_back({records.nodes.size(), hash_text(parent.string())});
    }
    read.is_python = language.string() == "python";
    read.is_external = read.type == ResourceType::Model && file.is_string() && file.string().empty() &&
                       path.string().empty();
  }
  if (needs_.identity) {
    auto identity = std::make_shared<Identity>();
    read_identity(*identity, node, config.whole, needs_.config_keys);
    if (needs_.descriptions) identity->description = node["description"].string();
    read.identity = std::move(identity);
  }
  if (!needs_.details_of.empty() && goes_by(read.unique_id, *read.identity, needs_.details_of)) {
    read.details = std::make_shared<const Details>(read_details(node, config.whole));
    if (read.has_policy()) keep_written(read, node, config, map_policy(config, true).stated);
  }
  if (texts_ != Texts::Dropped) {
    records.texts.push_back(read_node_text(read, node, config.whole, recipes_, hashing));
  }
}

}  // namespace ods::dbt
