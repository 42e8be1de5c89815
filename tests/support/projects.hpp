#pragma once

#include <fmt/format.h>

#include "ods/project.hpp"

namespace ods::test {

/// Builds a project from neutral types alone. Ids follow the order in which nodes are added.
struct ProjectMaker {
  Project project;

  ProjectMaker() { project.basis.defaults = Defaults::DbtState; }

  NodeIndex add(ResourceType type, std::string materialized, std::vector<NodeIndex> parents) {
    Node& node = project.nodes.emplace_back();
    node.unique_id = fmt::format("node.p.n{:07}", project.nodes.size() - 1);
    node.type = type;
    node.materialized = std::move(materialized);
    node.parents = std::move(parents);
    node.code = std::make_shared<Code>(Code{{1}, 0, false, false, ""});
    return static_cast<NodeIndex>(project.nodes.size() - 1);
  }

  NodeIndex source() { return add(ResourceType::Source, "", {}); }
  NodeIndex seed() { return add(ResourceType::Seed, "seed", {}); }
  NodeIndex view(std::vector<NodeIndex> parents) {
    return add(ResourceType::Model, "view", std::move(parents));
  }
  NodeIndex ephemeral(std::vector<NodeIndex> parents) {
    return add(ResourceType::Model, "ephemeral", std::move(parents));
  }
  NodeIndex data_test(std::vector<NodeIndex> parents) {
    return add(ResourceType::DataTest, "test", std::move(parents));
  }

  NodeIndex table(std::vector<NodeIndex> parents, Duration tolerance = {}, Quorum quorum = Quorum::Any) {
    const NodeIndex index = add(ResourceType::Model, "table", std::move(parents));
    project.nodes[index].policy.lag_tolerance = tolerance;
    project.nodes[index].policy.quorum = quorum;
    return index;
  }

  void block_reuse(NodeIndex node) { project.nodes[node].policy.unknown.emplace_back(); }

  /// A copy of the node's code, to be changed.
  Code& code(NodeIndex node) {
    auto copy = std::make_shared<Code>(*project.nodes[node].code);
    project.nodes[node].code = copy;
    return *copy;
  }
};

}  // namespace ods::test
