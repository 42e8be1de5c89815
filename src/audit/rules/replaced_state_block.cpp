#include <algorithm>
#include <map>

#include "audit/rules.hpp"

namespace ods::audit {
namespace {

using Block = std::vector<ConfigEntry>;

/// The `state` blocks of one folder's models.
struct Folder {
  std::vector<NodeIndex> models;
  std::map<Block, std::size_t> block_counts;
  bool has_model_without_block = false;
};

bool has_key(const Block& block, std::string_view key) {
  return std::ranges::find(block, key, &ConfigEntry::key) != block.end();
}

std::map<std::pair<std::string_view, std::string_view>, Folder> group_by_folder(const Project& project) {
  std::map<std::pair<std::string_view, std::string_view>, Folder> folders;
  for (NodeIndex index = 0; index < project.nodes.size(); ++index) {
    const Node& node = project.nodes[index];
    if (node.type != ResourceType::Model) continue;
    Folder& folder = folders[{node.package(), folder_of(node)}];
    folder.has_model_without_block |= !node.written || node.written->state_block.empty();
    if (folder.has_model_without_block) continue;
    folder.models.push_back(index);
    ++folder.block_counts[node.written->state_block];
  }
  return folders;
}

/// What the folder probably sets: its commonest block, and any value that most of its models agree on.
Block shared_entries(const Folder& folder) {
  std::map<ConfigEntry, std::size_t> entry_counts;
  std::map<std::string_view, std::size_t> key_counts;
  for (const auto& [block, count] : folder.block_counts) {
    for (const ConfigEntry& entry : block) {
      entry_counts[entry] += count;
      key_counts[entry.key] += count;
    }
  }
  const auto commonest = std::ranges::max_element(folder.block_counts, {}, [](const auto& counted) {
    return std::pair(counted.second, counted.first.size());
  });
  Block shared = commonest->second >= 2 || folder.models.size() == 2 ? commonest->first : Block();
  for (const auto& [entry, count] : entry_counts) {
    const bool is_usual = count >= 2 && 2 * count > key_counts.at(entry.key) &&
                          2 * key_counts.at(entry.key) >= folder.models.size();
    if (is_usual && !has_key(shared, entry.key)) shared.push_back(entry);
  }
  return shared;
}

/// Losing `any` or `false` changes nothing: those are the defaults.
bool is_default_value(const ConfigEntry& entry) { return entry.value == "\"any\"" || entry.value == "false"; }

Problems check(const Subject& subject) {
  Problems problems;
  if (subject.project.artifact.shows_merged_blocks) return problems;
  for (const auto& [place, folder] : group_by_folder(subject.project)) {
    // A folder's block would have reached every model that has none of its own.
    if (folder.has_model_without_block) continue;
    for (const ConfigEntry& entry : shared_entries(folder)) {
      if (is_default_value(entry)) continue;
      for (const NodeIndex model : folder.models) {
        if (has_key(subject.project.nodes[model].written->state_block, entry.key)) continue;
        problems.push_back(
            {model,
             fmt::format(
                 "its own state block lacks {}, which other models in {} set to {}; dbt probably replaced "
                 "the folder's block with it",
                 entry.key, place.second, entry.value),
             fmt::format("Repeat {} in the model's own block.", entry.key)});
      }
    }
  }
  return problems;
}

}  // namespace

const Rule kReplacedStateBlock{"replaced-state-block",
                               Severity::Warning,
                               "A model's own `state` block probably dropped a key that its folder sets.",
                               R"(
Plain dbt 1.x, and v2 before 2.0.0-preview.220, replace the whole `state` block with the most specific one. A
model that sets only `lag_tolerance` then loses its folder's `require_fresh_data_from` and falls back to the
default. The dbt-state plugin and later v2 releases merge the blocks key by key.

No artifact holds the folder's block, so this is a suspicion drawn from what the folder's other models share,
and it changes no policy. The rule is quiet where the artifact shows that blocks were merged.

Repeat the key in the model's block. If the default is what you want, write it out.
)",
                               check,
                               true};

}  // namespace ods::audit
