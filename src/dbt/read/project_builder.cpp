#include "dbt/read/project_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <utility>

#include "core/hash.hpp"
#include "core/sorted.hpp"
#include "dbt/read/dbt_version.hpp"
#include "dbt/read/policy_mapping.hpp"
#include "dbt/read/written_settings.hpp"
#include "io/platform.hpp"
#include "ods/error.hpp"

namespace ods::dbt {
namespace {

/// Room that is never touched costs nothing, and each new page that is touched costs a fault.
template <class Item>
void append(std::vector<Item>& all, std::vector<Item>& more) {
  constexpr std::size_t kGrowth = 4;
  if (all.size() + more.size() > all.capacity()) {
    std::vector<Item> larger;
    larger.reserve(kGrowth * (all.size() + more.size()));
    io::platform::prefer_large_pages(larger.data(), larger.capacity() * sizeof(Item));
    std::ranges::move(all, std::back_inserter(larger));
    all = std::move(larger);
  }
  std::ranges::move(more, std::back_inserter(all));
}

/// Their positions, sorted by id.
std::vector<NodeIndex> order_by_id(std::span<const Node> nodes, const Artifact& artifact) {
  std::vector<std::pair<std::string_view, NodeIndex>> sorted;
  sorted.reserve(nodes.size());
  for (const Node& node : nodes) sorted.emplace_back(node.unique_id, sorted.size());
  const auto by_id = [](const auto& a, const auto& b) { return a.first < b.first; };
  // dbt v2 writes its models in order, and first.
  const auto rest = std::ranges::is_sorted_until(sorted, by_id);
  std::sort(rest, sorted.end(), by_id);
  std::ranges::inplace_merge(sorted, rest, by_id);

  const auto twice = std::ranges::adjacent_find(sorted, {}, &std::pair<std::string_view, NodeIndex>::first);
  if (twice != sorted.end()) {
    throw Error(
        fmt::format("{} lists {} twice. Have dbt write it again", artifact.path.string(), twice->first));
  }
  std::vector<NodeIndex> order;
  order.reserve(sorted.size());
  for (const auto& [id, position] : sorted) order.push_back(position);
  return order;
}

void link_parents(NodeRecords& records, std::span<const NodeIndex> order) {
  std::unordered_map<Hash, NodeIndex> index_of;
  for (NodeIndex index = 0; index < order.size(); ++index) {
    const Node& node = records.nodes[order[index]];
    if (!node.is_test()) index_of.emplace(hash_text(node.unique_id), index);
  }
  for (const auto [child, parent_id] : records.edges) {
    if (const auto parent = index_of.find(parent_id); parent != index_of.end()) {
      records.nodes[child].parents.push_back(parent->second);
    } else {
      records.nodes[child].has_unknown_parent = true;
    }
  }
  for (Node& node : records.nodes) {
    sort_without_repeats(node.parents);
  }
}

/// In place, as a second copy of every node would be the peak of memory.
template <class Item>
void put_in_order(std::vector<Item>& items, std::vector<NodeIndex> order) {
  for (NodeIndex start = 0; start < items.size(); ++start) {
    if (order[start] == start) continue;
    Item displaced = std::move(items[start]);
    NodeIndex hole = start;
    for (; order[hole] != start; hole = std::exchange(order[hole], auto(hole))) {
      items[hole] = std::move(items[order[hole]]);
    }
    items[hole] = std::move(displaced);
    order[hole] = hole;
  }
}

}  // namespace

void ProjectBuilder::add(NodeCollector& collector) {
  NodeRecords& more = collector.records;
  for (NodeRecords::Edge& edge : more.edges) edge.child += records_.nodes.size();
  append(records_.nodes, more.nodes);
  append(records_.texts, more.texts);
  append(records_.edges, more.edges);
  append(records_.written, more.written);
  for (const auto& [package, use] : collector.state_use) {
    state_use_[package].add(use.nodes, use.example_has_policy, use.example);
  }
  saw_merged_block_ |= collector.saw_merged_block;
  collector.clear();
}

Manifest ProjectBuilder::finish(Artifact artifact) && {
  const DbtVersion version(artifact.dbt_version);
  artifact.shows_merged_blocks = saw_merged_block_ || version.always_merges_blocks();

  const std::vector<NodeIndex> order = order_by_id(records_.nodes, artifact);
  if (options_.needs.graph) link_parents(records_, order);
  put_in_order(records_.nodes, order);
  put_in_order(records_.texts, order);
  if (!version.is_v2()) {
    for (const auto& written : records_.written) add_notes_for_dbt_1(*written);
  }

  Manifest manifest;
  Project& project = manifest.project;
  const Needs& needs = options_.needs;
  project.contents = {
      .graph = needs.graph, .tests = needs.tests, .identity = needs.identity, .written = needs.written};
  project.basis = settle_defaults(artifact.project);
  project.artifact = std::move(artifact);
  project.config_keys = options_.needs.config_keys;
  project.nodes = std::move(records_.nodes);
  for (Node& node : project.nodes) apply_defaults(node.policy, project.basis.defaults);
  manifest.texts = std::move(records_.texts);
  return manifest;
}

DefaultsBasis ProjectBuilder::settle_defaults(std::string_view own_package) const {
  StateUse all;
  for (const auto& [package, use] : state_use_) all.add(use.nodes, use.example_has_policy, use.example);
  const auto own = state_use_.find(own_package);

  DefaultsBasis basis;
  basis.defaults = options_.defaults.value_or(all.nodes > 0 ? Defaults::DbtState : Defaults::Conservative);
  basis.overridden = options_.defaults.has_value();
  basis.decided_by = own == state_use_.end() ? all.example : own->second.example;
  basis.configuring_nodes = all.nodes;
  basis.only_packages_configure = all.nodes > 0 && !own_package.empty() && own == state_use_.end();
  return basis;
}

}  // namespace ods::dbt
