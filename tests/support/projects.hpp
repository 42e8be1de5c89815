#pragma once

#include <fmt/format.h>

#include "gate/code.hpp"

namespace ods::test {

/// Builds a project from neutral types alone. Ids follow the order in which nodes are added.
struct ProjectMaker {
  Project project;
  gate::Codebase codebase;

  ProjectMaker() {
    project.basis.defaults = Defaults::DbtState;
    project.contents = {.graph = true, .tests = true};
  }

  NodeIndex add(ResourceType type, std::string materialized, std::vector<NodeIndex> parents) {
    Node& node = project.nodes.emplace_back();
    node.unique_id = fmt::format("node.p.n{:07}", project.nodes.size() - 1);
    node.type = type;
    node.materialized = std::move(materialized);
    node.parents = std::move(parents);
    gate::Code& its_code = codebase.nodes.emplace_back();
    its_code.sql = CodeHash{1};
    if (!node.is_test() && !node.is_ephemeral()) {
      its_code.traits = Shared(gate::Traits{fmt::format("db.main.n{}", project.nodes.size() - 1)});
    }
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

  gate::Code& code(NodeIndex node) { return codebase.nodes[node]; }
};

}  // namespace ods::test
