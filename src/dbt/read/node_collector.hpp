#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "dbt/read/node_text.hpp"
#include "dbt/read/policy_mapping.hpp"
#include "io/json_value.hpp"
#include "ods/read.hpp"

namespace ods::dbt {

/// Nodes in the order in which they were read. Their links to the rest of the project are still open.
struct NodeRecords {
  struct Edge {
    std::size_t child;  ///< A position in `nodes`.
    Hash parent_id;
  };

  std::vector<Node> nodes;
  std::vector<NodeText> texts;  ///< One for each node, or none.
  std::vector<Edge> edges;
  std::vector<std::shared_ptr<WrittenSettings>> written;  ///< What the nodes' `written` point to.
};

/// The nodes of one package that configure dbt State.
struct StateUse {
  std::size_t nodes = 0;
  bool example_has_policy = false;
  std::string example;

  /// Keeps the same example in whatever order nodes arrive: a model or snapshot if any, then the least id.
  void add(std::size_t count, bool has_policy, std::string_view unique_id);
};

/// Whether a test may be kept for more than a faulty setting.
[[nodiscard]] inline bool looks_at_tests(const Needs& needs) {
  return needs.tests || !needs.tests_matching.empty() || !needs.details_of.empty();
}

/// What became of a node. `Kept` is as a record, or as a count toward the defaults.
enum class Collected : std::uint8_t { Disabled, Dropped, Kept };

/// Turns the nodes of any artifact format into records, keeping only what is needed.
class NodeCollector {
 public:
  explicit NodeCollector(const Needs& needs, Texts texts = Texts::Dropped) : needs_(needs), texts_(texts) {}

  /// `node` has a manifest's keys.
  Collected add(std::string_view unique_id, ResourceType type, json::Value node, json::Value config);
  void clear();

  NodeRecords records;
  std::map<std::string, StateUse, std::less<>> state_use;  ///< By package.
  bool saw_merged_block = false;
  std::optional<SqlHashing> hashing;  ///< While it is empty, compiled SQL is kept.

 private:
  /// Returns whether the node configures dbt State.
  bool read_settings(Node& read, std::string_view unique_id, json::Value node, const ConfigFields& config);
  [[nodiscard]] bool is_wanted(std::string_view unique_id, Node& read, json::Value node, json::Value config);
  [[nodiscard]] bool is_wanted_test(std::string_view unique_id, Node& read, json::Value node,
                                    json::Value config);
  /// Returns whether the node shows that dbt merged `state` blocks.
  bool keep_written(Node& read, json::Value node, const ConfigFields& config,
                    std::vector<StatedValue> stated);
  void describe(Node& read, json::Value node, const ConfigFields& config);

  const Needs& needs_;
  Texts texts_;
  Sharer<Recipe> recipes_;
  Identity test_identity_;  ///< Reused, as most tests are looked at and dropped.
};

}  // namespace ods::dbt
