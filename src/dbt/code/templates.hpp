#pragma once

#include <vector>

#include "dbt/code/reach.hpp"

namespace ods::dbt {

/// What one node's Jinja can reach.
struct NodeReach {
  Reach rendering;  ///< From its template. Its ephemeral parents add their effects, but not their closures.
  Reach hooks;
  Reach machinery;  ///< From its materialization, and from the macros that dbt calls for any node.

  bool operator==(const NodeReach&) const = default;
};

/// Of the part that a call of `source` for it leads to.
[[nodiscard]] std::string value_name_of(const Node& source);

/// The reach of every node of a manifest.
class Templates {
 public:
  /// The manifest and the vars must outlast this.
  Templates(const Manifest& manifest, NameSettings settings);

  [[nodiscard]] const Manifest& manifest() const { return manifest_; }
  [[nodiscard]] const NodeText& text(NodeIndex node) const { return manifest_.texts[node]; }
  [[nodiscard]] const NodeReach& reach(NodeIndex node) const { return *nodes_[node]; }
  [[nodiscard]] const Reaches& reaches() const { return reaches_; }
  [[nodiscard]] std::span<const NodeIndex> order() const { return order_; }
  [[nodiscard]] std::optional<NodeIndex> tested_model(NodeIndex node) const;

  /// The environment variables that any of them can read.
  [[nodiscard]] gate::Names variables() const;

  /// Whether any of them can ask the catalog about relations of its own choosing.
  [[nodiscard]] bool reads_outside_catalog() const;

 private:
  NodeReach find_reach(NodeIndex node);
  [[nodiscard]] bool names_other_source(const Node& node, const Reach& reach) const;
  Reach hooks_of(const Node& node, const NodeText& text);
  const Reach& machinery_of(const Node& node, const NodeText& text);

  const Manifest& manifest_;
  Reaches reaches_;
  std::vector<NodeIndex> order_;
  std::map<Hash, Reach> machineries_;
  std::vector<Shared<NodeReach>> nodes_;
};

}  // namespace ods::dbt
