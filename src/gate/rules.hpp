#pragma once

#include "gate/changed_ingredients.hpp"
#include "gate/planner.hpp"

namespace ods::gate {

/// What a plan turned out to imply for nodes that it had already decided for.
struct KnockOn {
  Changing changing;
  Demands demands;
  Names read_logs;  ///< The tables that hooks add to and that something reads.
};

/// Takes each node through the rules once, parents first.
class Rules {
 public:
  Rules(const Facts& facts, const Environment& recorded, const PlanOptions& options, const KnockOn& knock_on);

  [[nodiscard]] Plan apply(std::span<const NodeIndex> order);

  /// Whether any decision rests on this relation as a source, or as a name in SQL.
  [[nodiscard]] bool has_read(std::string_view relation) { return inputs_.outside().was_read(relation); }

 private:
  /// A decision, and how much of the last build it leaves as it was.
  struct Outcome {
    enum class Keeps : std::uint8_t { Nothing, Logic, Rows };

    Decision decision;
    Keeps keeps = Keeps::Nothing;
  };

  void visit(NodeIndex node);
  void pass_on(NodeIndex node, const Outcome& outcome);
  Outcome decide(NodeIndex node);
  Outcome compare(NodeIndex node, const NodeState& state, std::optional<Decision> demand);
  std::optional<Decision> must_run(NodeIndex node, const Build& last, const Input& all);
  std::optional<Decision> needs_upkeep(NodeIndex node, const Build& last, const Input& all);
  std::optional<Decision> look_for_new_data(NodeIndex node, const Build& last,
                                            std::span<const NamedInput> inputs, const Input& all);
  Decision hold_back(NodeIndex node, const Build& last, Decision decision);
  [[nodiscard]] Shared<Decision> share(Decision decision);
  [[nodiscard]] bool is_decided(NodeIndex node) const;
  [[nodiscard]] bool is_built(NodeIndex node) const;

  const Facts& facts_;
  const Environment& recorded_;
  const PlanOptions& options_;
  const KnockOn& knock_on_;
  Inputs inputs_;
  ChangedIngredients changed_;
  Sharer<Decision> decisions_;
  Children children_;
  NodeSet never_held_;
  std::string today_;
  Plan plan_;
};

}  // namespace ods::gate
