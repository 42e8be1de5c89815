#include "core/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/text.hpp"
#include "ods/error.hpp"

namespace ods {
namespace {

template <class Neighbours>
NodeSet spread(NodeSet nodes, std::size_t depth, Neighbours neighbours) {
  std::vector<NodeIndex> frontier;
  for (NodeIndex node = 0; node < nodes.size(); ++node) {
    if (nodes[node]) frontier.push_back(node);
  }
  for (std::vector<NodeIndex> next; depth > 0 && !frontier.empty(); --depth, frontier.swap(next)) {
    next.clear();
    for (const NodeIndex node : frontier) {
      for (const NodeIndex neighbour : neighbours(node)) {
        if (!nodes[neighbour]) next.push_back(neighbour);
        nodes[neighbour] = true;
      }
    }
  }
  return nodes;
}

// Every node left unordered has an unordered parent, so climbing from one must come round.
[[noreturn]] void throw_cycle(const Project& project, const std::vector<std::uint32_t>& unordered_parents) {
  const auto is_unordered = [&](NodeIndex node) { return unordered_parents[node] > 0; };
  const auto climb = [&](NodeIndex node) {
    return *std::ranges::find_if(project.nodes[node].parents, is_unordered);
  };

  NodeIndex start = 0;
  while (!is_unordered(start)) ++start;
  for (NodeSet seen(project.nodes.size()); !seen[start]; start = climb(start)) seen[start] = true;

  std::vector<std::string_view> cycle{project.nodes[start].unique_id};
  for (NodeIndex node = climb(start); node != start; node = climb(node)) {
    cycle.emplace_back(project.nodes[node].unique_id);
  }
  throw Error(
      fmt::format("{}: these nodes form a cycle, each depending on the next: {}. Remove one of the refs",
                  project.artifact.path.string(), list_some(cycle, 50)));
}

}  // namespace

Children::Children(const Project& project) : starts_(project.nodes.size() + 1) {
  for (const Node& node : project.nodes) {
    for (const NodeIndex parent : node.parents) ++starts_[parent + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  children_.resize(starts_.back());
  std::vector<std::uint32_t> next = starts_;
  for (NodeIndex child = 0; child < project.nodes.size(); ++child) {
    for (const NodeIndex parent : project.nodes[child].parents) children_[next[parent]++] = child;
  }
}

std::vector<NodeIndex> parents_first(const Project& project) {
  const Children children(project);
  std::vector<std::uint32_t> unordered_parents(project.nodes.size());
  std::vector<NodeIndex> order;
  order.reserve(project.nodes.size());
  for (NodeIndex node = 0; node < project.nodes.size(); ++node) {
    unordered_parents[node] = static_cast<std::uint32_t>(project.nodes[node].parents.size());
    if (unordered_parents[node] == 0) order.push_back(node);
  }
  for (std::size_t done = 0; done < order.size(); ++done) {
    for (const NodeIndex child : children.of(order[done])) {
      if (--unordered_parents[child] == 0) order.push_back(child);
    }
  }
  if (order.size() < project.nodes.size()) throw_cycle(project, unordered_parents);
  return order;
}

std::vector<NodeIndex> children_first(const Project& project) {
  std::vector<NodeIndex> order = parents_first(project);
  std::ranges::reverse(order);
  return order;
}

NodeSet with_ancestors(const Project& project, NodeSet nodes, std::size_t depth) {
  return spread(std::move(nodes), depth,
                [&](NodeIndex node) { return std::span(project.nodes[node].parents); });
}

NodeSet with_descendants(const Children& children, NodeSet nodes, std::size_t depth) {
  return spread(std::move(nodes), depth, [&](NodeIndex node) { return children.of(node); });
}

NodeSet snapshots_and_above(const Project& project) {
  NodeSet snapshots;
  for (const Node& node : project.nodes) snapshots.push_back(node.type == ResourceType::Snapshot);
  return with_ancestors(project, std::move(snapshots));
}

std::vector<NodeIndex> AncestorFinder::data_holders(NodeIndex node) {
  return search(node, [](const Node& ancestor) { return ancestor.holds_data(); }).nearest;
}

std::vector<NodeIndex> AncestorFinder::named_parents(NodeIndex node) {
  return search(node, [](const Node& ancestor) { return !ancestor.is_ephemeral(); }).nearest;
}

std::vector<NodeIndex> AncestorFinder::inlined_parents(NodeIndex node) {
  return search(node, [](const Node& ancestor) { return !ancestor.is_ephemeral(); }).passed;
}

AncestorFinder::Found AncestorFinder::search(NodeIndex node, bool (*stops_at)(const Node&)) {
  ++search_;
  Found found;
  for (std::size_t opened = 0; opened <= found.passed.size(); ++opened) {
    for (const NodeIndex parent : project_.nodes[opened == 0 ? node : found.passed[opened - 1]].parents) {
      if (std::exchange(last_visit_[parent], search_) == search_) continue;
      (stops_at(project_.nodes[parent]) ? found.nearest : found.passed).push_back(parent);
    }
  }
  std::ranges::sort(found.nearest);
  return found;
}

NodeSet has_several_data_holders(const Project& project, std::span<const NodeIndex> order) {
  NodeSet several(project.nodes.size());
  std::vector<std::optional<NodeIndex>> one_holder(project.nodes.size());
  for (const NodeIndex node : order) {
    for (const NodeIndex parent : project.nodes[node].parents) {
      const bool holds = project.nodes[parent].holds_data();
      const auto holder = holds ? parent : one_holder[parent];
      if (!holder) continue;
      if ((!holds && several[parent]) || one_holder[node].value_or(*holder) != *holder) several[node] = true;
      one_holder[node] = holder;
    }
  }
  return several;
}

bool can_lag(const Node& node) { return node.is_table() && !node.is_python && node.policy.allows_reuse(); }

}  // namespace ods
