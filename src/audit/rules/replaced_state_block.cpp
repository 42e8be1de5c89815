#include <algorithm>
#include <map>

#include "audit/rules.hpp"

namespace ods::audit {
namespace {

using Block = std::vector<ConfigEntry>;
using Place = std::pair<std::string_view, std::string_view>;  ///< A package and a folder.

/// The `state` blocks of the models in a folder.
struct Folder {
  std::vector<NodeIndex> models;
  std::map<Block, std::size_t> block_counts;  ///< The empty block counts those that have none.
};

bool has_key(const Block& block, std::string_view key) {
  return std::ranges::contains(block, key, &ConfigEntry::key);
}

bool is_policy_key(std::string_view key) {
  return key == to_string(PolicyOrigin::StateLagTolerance) ||
         key == to_string(PolicyOrigin::StateRequireFreshDataFrom);
}

const Block& block_of(const Node& node) {
  static const Block none;
  return node.written ? node.written->state_block : none;
}

std::string_view parent_of(std::string_view folder) {
  folder.remove_suffix(1);
  return folder.substr(0, folder.rfind('/') + 1);
}

/// What the folder probably sets: its commonest block, and any value that most of its models agree on.
/// Empty if too few models agree.
std::optional<Block> shared_entries(const Folder& folder) {
  // A folder's block would have reached every model that has none of its own.
  if (folder.block_counts.contains({})) return Block();

  std::size_t models = 0;
  std::map<ConfigEntry, std::size_t> entry_counts;
  std::map<std::string_view, std::size_t> key_counts;
  for (const auto& [block, count] : folder.block_counts) {
    models += count;
    for (const ConfigEntry& entry : block) {
      entry_counts[entry] += count;
      key_counts[entry.key] += count;
    }
  }
  const auto& [commonest, uses] = *std::ranges::max_element(folder.block_counts, {}, [](const auto& counted) {
    return std::pair(counted.second, counted.first.size());
  });
  Block shared = uses >= 2 || models == 2 ? commonest : Block();
  // One other model is thin evidence: enough only for the two keys that folders usually set.
  if (uses < 2) std::erase_if(shared, [](const ConfigEntry& entry) { return !is_policy_key(entry.key); });
  for (const auto& [entry, count] : entry_counts) {
    const std::size_t with_key = key_counts.at(entry.key);
    if (count >= 2 && 2 * count > with_key && 2 * with_key >= models && !has_key(shared, entry.key)) {
      shared.push_back(entry);
    }
  }
  return shared.empty() ? std::nullopt : std::optional(shared);
}

class Folders {
 public:
  explicit Folders(const Project& project) {
    for (NodeIndex index = 0; index < project.nodes.size(); ++index) {
      const Node& node = project.nodes[index];
      if (node.type != ResourceType::Model) continue;
      Folder& folder = direct[{node.package(), folder_of(node)}];
      folder.models.push_back(index);
      ++folder.block_counts[block_of(node)];
    }
  }

  /// For a folder whose own models say too little, the nearest folder above it, with all that is in it,
  /// speaks.
  std::pair<std::string_view, Block> shared_near(Place place) {
    std::optional<Block> shared = shared_entries(direct.at(place));
    while (!shared && !place.second.empty()) {
      place.second = parent_of(place.second);
      const auto [known, is_new] = shared_below_.try_emplace(place);
      if (is_new) known->second = shared_entries(everything_below(place));
      shared = known->second;
    }
    return {place.second, shared.value_or(Block())};
  }

  std::map<Place, Folder> direct;

 private:
  [[nodiscard]] Folder everything_below(Place place) const {
    Folder all;
    for (auto inner = direct.lower_bound(place); inner != direct.end(); ++inner) {
      if (inner->first.first != place.first || !inner->first.second.starts_with(place.second)) break;
      for (const auto& [block, count] : inner->second.block_counts) all.block_counts[block] += count;
    }
    return all;
  }

  std::map<Place, std::optional<Block>> shared_below_;
};

/// Losing `any` or `false` changes nothing: those are the defaults.
bool is_default_value(const ConfigEntry& entry) { return entry.value == "\"any\"" || entry.value == "false"; }

Problems find_replaced_state_block(const Subject& subject) {
  Problems problems;
  if (subject.project.artifact.shows_merged_blocks || subject.project.basis.configuring_nodes == 0) {
    return problems;
  }
  Folders folders(subject.project);
  for (const auto& [place, folder] : folders.direct) {
    const auto [shared_in, shared] = folders.shared_near(place);
    for (const ConfigEntry& entry : shared) {
      if (is_default_value(entry)) continue;
      for (const NodeIndex model : folder.models) {
        if (has_key(block_of(subject.project.nodes[model]), entry.key)) continue;
        problems.push_back(
            {model,
             fmt::format(
                 "its own state block lacks {}, which other models in {} set to {}; dbt probably replaced "
                 "the folder's block with it",
                 entry.key, shared_in, entry.value),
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
Plain dbt 1.x, and v2 before 2.0.0-preview.220, replace the whole `state` block
with the most specific one. A model that sets only `lag_tolerance` then loses
its folder's `require_fresh_data_from` and falls back to the default. The
dbt-state plugin and later v2 releases merge the blocks key by key.

No artifact holds the folder's block, so this is a suspicion drawn from what
the folder's other models share, and it changes no policy. The rule is quiet
where the artifact shows that blocks were merged.

Repeat the key in the model's block. If the default is what you want, write it
out.
)",
                               find_replaced_state_block,
                               true};

}  // namespace ods::audit
