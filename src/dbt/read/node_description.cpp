#include "dbt/read/node_description.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace ods::dbt {
namespace {

using json::Value;

// Where the Information Schema keeps the keys that a manifest has at the top of the config.
constexpr std::string_view kAdapterKeys = "__warehouse_specific_config__";

std::vector<std::string> texts_of(Value value) {
  std::vector<std::string> texts;
  for (const Value item : value.elements()) texts.emplace_back(item.text());
  if (value.is_set() && !value.is_array() && !value.is_object()) texts.emplace_back(value.text());
  return texts;
}

Value find_config_value(Value config, std::string_view dotted_key) {
  const auto keys = split(dotted_key, '.');
  const auto [general, adapter_keys] = config.pick(keys.front(), kAdapterKeys);
  Value value = general.or_else(adapter_keys[keys.front()]);
  for (const std::string_view key : std::span(keys).subspan(1)) value = value[key];
  return value;
}

void add_config_entries(std::vector<ConfigEntry>& entries, Value config) {
  constexpr std::array<std::string_view, 7> kShownApart{"tags",      "meta",      "pre-hook",  "pre_hook",
                                                        "post-hook", "post_hook", kAdapterKeys};
  for (const auto [key, value] : config.members()) {
    if (!value.is_set() || is_one_of(key, kShownApart)) continue;
    if (std::string text = value.to_json(); text != "{}" && text != "[]") {
      entries.push_back({std::string(key), std::move(text)});
    }
  }
}

}  // namespace

void assign_path(std::string& portable, Value path) {
  std::string_view text = path.string();
  if (const auto package_end = text.find("://"); package_end != std::string_view::npos) {
    text.remove_prefix(package_end + 3);
  }
  portable = text;
  if (text.contains('\\')) std::ranges::replace(portable, '\\', '/');
}

std::vector<std::string> read_hooks(Value hooks) {
  std::vector<std::string> statements;
  const auto add = [&](Value hook) { statements.emplace_back(hook["sql"].or_else(hook).text()); };
  for (const Value hook : hooks.elements()) add(hook);
  if (hooks.is_set() && !hooks.is_array()) add(hooks);
  return statements;
}

void read_identity(Identity& identity, Value node, Value config, std::span<const std::string> config_keys) {
  const auto [name, version, fqn, file, patch_path, tags] =
      node.pick("name", "version", "fqn", "original_file_path", "patch_path", "tags");
  identity.fqn.clear();
  identity.config_values.clear();
  identity.name = name.string();
  identity.version = version.text();
  for (const Value part : fqn.elements()) {
    if (!identity.fqn.empty()) identity.fqn += '.';
    identity.fqn += part.text();
  }
  assign_path(identity.file, file);
  assign_path(identity.properties_file, patch_path);
  if (identity.properties_file == identity.file) identity.properties_file.clear();
  identity.group = config["group"].string();
  identity.tags = texts_of(tags.is_set() ? tags : config["tags"]);
  for (const std::string& key : config_keys) {
    identity.config_values.push_back(texts_of(find_config_value(config, key)));
  }
}

Details read_details(Value node, Value config) {
  Details details;
  details.database = node["database"].string();
  details.schema = node["schema"].string();
  details.alias = node["alias"].or_else(node["identifier"]).string();
  if (const Value meta = node["meta"].or_else(config["meta"]); meta.is_object()) {
    details.meta = meta.to_json();
  }
  details.pre_hooks = read_hooks(config["pre-hook"].or_else(config["pre_hook"]));
  details.post_hooks = read_hooks(config["post-hook"].or_else(config["post_hook"]));
  add_config_entries(details.config, config);
  add_config_entries(details.config, config[kAdapterKeys]);
  std::ranges::sort(details.config);
  return details;
}

}  // namespace ods::dbt
