#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ods/project.hpp"

namespace ods {

/// The reverse of `Node::parents`.
class Children {
 public:
  explicit Children(const Project& project);

  [[nodiscard]] std::span<const NodeIndex> of(NodeIndex parent) const {
    return std::span(children_).subspan(starts_[parent], starts_[parent + 1] - starts_[parent]);
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<NodeIndex> children_;
};

/// Every node, each after its parents. Throws `Error`, naming the nodes, if there is a cycle.
[[nodiscard]] std::vector<NodeIndex> parents_first(const Project& project);
[[nodiscard]] std::vector<NodeIndex> children_first(const Project& project);

inline constexpr std::size_t kAnyDepth = SIZE_MAX;

/// `nodes` and what lies within `depth` steps above, or below, them.
[[nodiscard]] NodeSet with_ancestors(const Project& project, NodeSet nodes, std::size_t depth = kAnyDepth);
[[nodiscard]] NodeSet with_descendants(const Children& children, NodeSet nodes,
                                       std::size_t depth = kAnyDepth);

/// A snapshot that waits, or whose parent does, loses the changes in between for good.
[[nodiscard]] NodeSet snapshots_and_above(const Project& project);

/// Finds the nearest ancestors of a kind. One finder serves many searches without clearing its marks.
class AncestorFinder {
 public:
  explicit AncestorFinder(const Project& project) : project_(project), last_visit_(project.nodes.size()) {}

  /// The parents that hold a node's data, seen through views and ephemerals. Ascending.
  [[nodiscard]] std::vector<NodeIndex> data_holders(NodeIndex node);

  /// The parents that a node's compiled SQL may name: those of ephemeral parents are inlined. Ascending.
  [[nodiscard]] std::vector<NodeIndex> named_parents(NodeIndex node);

  /// The ephemeral ancestors whose SQL becomes part of a node's.
  [[nodiscard]] std::vector<NodeIndex> inlined_parents(NodeIndex node);

 private:
  struct Found {
    std::vector<NodeIndex> nearest;
    std::vector<NodeIndex> passed;
  };

  Found search(NodeIndex node, bool (*stops_at)(const Node&));

  const Project& project_;
  std::vector<std::size_t> last_visit_;
  std::size_t search_ = 0;
};

/// For each node, whether two or more distinct parents hold its data. Linear, unlike counting them.
[[nodiscard]] NodeSet has_several_data_holders(const Project& project, std::span<const NodeIndex> order);

/// Whether a table can be left unbuilt while its parents have new data.
[[nodiscard]] bool can_lag(const Node& node);

}  // namespace ods
