#include "analysis/settings_yaml.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/text.hpp"
#include "core/unicode.hpp"
#include "io/json_writer.hpp"

namespace ods {
namespace {

std::string scalar(std::string_view text) {
  const bool is_plain =
      !text.empty() && is_letter(text.front()) && std::ranges::all_of(text, is_word_char) &&
      !is_one_of(to_lower(text), std::array{"yes", "no", "on", "off", "true", "false", "null", "y", "n"});
  return is_plain ? std::string(text) : json::quoted(text);
}

/// dbt may replace a whole `state` block, so this repeats what the node has.
std::string state_block(const FreshnessPolicy& policy, std::string_view key, std::string_view value) {
  std::map<std::string, std::string> block;
  if (!is_default(policy.tolerance_origin)) {
    block["lag_tolerance"] = json::quoted(format_duration(policy.lag_tolerance));
  }
  if (!is_default(policy.quorum_origin)) block["require_fresh_data_from"] = to_string(policy.quorum);
  const auto keep = [&](const auto& setting) {
    if (setting.setting.starts_with("state.")) block[setting.setting.substr(6)] = setting.value;
  };
  std::ranges::for_each(policy.applied, keep);
  std::ranges::for_each(policy.unapplied, keep);
  block[std::string(key)] = value == "false" ? std::string(value) : json::quoted(value);
  std::vector<std::string> items;
  items.reserve(block.size());
  for (const auto& [name, text] : block) items.push_back(fmt::format("{}: {}", name, text));
  return fmt::format("{{{}}}", fmt::join(items, ", "));
}

std::vector<std::string> config_path(const Node& node) {
  std::vector<std::string> path{node.type == ResourceType::Snapshot ? "snapshots" : "models"};
  for (const std::string_view part : split(node.identity->fqn, '.')) path.push_back(scalar(part));
  return path;
}

std::string as_block(const Node& node, const std::string& state, bool keeps_default) {
  std::string yaml;
  std::string indent;
  for (const std::string& part : config_path(node)) {
    yaml += fmt::format("{}{}:\n", indent, part);
    if (keeps_default && indent.empty()) yaml += "  +state: {lag_tolerance: 0}\n";
    indent += "  ";
  }
  return yaml + fmt::format("{}+state: {}\n", indent, state);
}

}  // namespace

bool can_be_set_alone(const Project& project, NodeIndex node) {
  if (project.uses_dbt_state() && !is_in_package(project, project.nodes[node])) return true;
  const std::string folder = project.nodes[node].identity->fqn + '.';
  return std::ranges::none_of(project.nodes, [&](const Node& other) {
    return other.has_policy() && other.identity->fqn.starts_with(folder);
  });
}

std::string yaml_to_set(const Project& project, NodeIndex node, std::string_view key,
                        std::string_view value) {
  const Node& changed = project.nodes[node];
  const Identity& identity = *changed.identity;
  const std::string state = state_block(changed.policy, key, value);
  if (!project.uses_dbt_state()) {
    return "# dbt_project.yml. The first state block would make every default 45m, so these keep it at 0.\n" +
           as_block(changed, state, true) +
           (std::ranges::contains(project.nodes, ResourceType::Snapshot, &Node::type)
                ? "snapshots:\n  +state: {lag_tolerance: 0}\n"
                : "");
  }
  if (is_in_package(project, changed)) return "# dbt_project.yml\n" + as_block(changed, state, false);
  const std::string config =
      identity.version.empty()
          ? fmt::format("    config:\n      state: {}\n", state)
          : fmt::format("    versions:\n      - v: {}\n        config:\n          state: {}\n",
                        printable(identity.version), state);
  return fmt::format(
      "# {}. A state block in the model's own config() would win.\nmodels:\n  - name: {}\n{}",
      identity.properties_file.empty() ? "A YAML file beside the model" : printable(identity.properties_file),
      scalar(identity.name), config);
}

std::string project_yaml_to_set(const Project& project, NodeIndex node, std::string_view key,
                                std::string_view value) {
  const std::vector<std::string> path = config_path(project.nodes[node]);
  return fmt::format("{}: {{+state: {}{}", fmt::join(path, ": {"),
                     state_block(project.nodes[node].policy, key, value), std::string(path.size(), '}'));
}

}  // namespace ods
