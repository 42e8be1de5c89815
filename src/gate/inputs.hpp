#pragma once

#include <optional>
#include <vector>

#include "core/graph.hpp"
#include "gate/lineage.hpp"
#include "gate/outside.hpp"

namespace ods::gate {

/// What each node reads, and what it passes to its own readers. The planner and the recorder both go through
/// this, parents first, so that what one stores is what the other compares.
class Inputs {
 public:
  Inputs(const Facts& facts, const Environment& recorded, const Changing& changing);
  Inputs(const Inputs&) = delete;
  Inputs& operator=(const Inputs&) = delete;

  /// Null if there is no survey.
  [[nodiscard]] Catalog* catalog() { return catalog_ ? &*catalog_ : nullptr; }
  [[nodiscard]] Outside& outside() { return outside_; }
  [[nodiscard]] const VolatileUses& volatile_uses() const { return volatile_uses_; }

  /// Its parents, then what its footprint names. The list lasts until the next is asked for.
  [[nodiscard]] std::span<const NamedInput> of(NodeIndex node, const Footprint& footprint);

  /// The same as seen through views, for a quorum of `all`.
  [[nodiscard]] std::vector<NamedInput> through_views(NodeIndex node, const Footprint& footprint);

  /// How finely the node's own code follows the clock, as far as its policy lets that count.
  [[nodiscard]] sql::Clock clock_of(NodeIndex node, const Footprint& footprint) const;

  /// Whether the warehouse changes the node's rows between dbt's runs.
  [[nodiscard]] bool refreshes_itself(const Node& node) const;

  [[nodiscard]] const Input& passed_by(NodeIndex node) const { return passed_[node]; }

  // Each node but a test passes one of these on.

  /// A source, an ephemeral model, or anything else that the gate does not decide for.
  void pass_ungated(NodeIndex node);

  /// What `build` made, or what a build like it will make. `columns` are its relation's.
  Input& pass_build(NodeIndex node, const Build& build, CodeHash columns);

  /// A node that this run leaves alone, whatever state it is in.
  void pass_as_it_is(NodeIndex node, const NodeState* state);

  /// A node whose code and data are both unknown, or about to change.
  Input& pass_unknown(NodeIndex node);

 private:
  void add_named(std::vector<NamedInput>& inputs, NodeIndex node, const Footprint& footprint);

  const Facts& facts_;
  const Changing& changing_;
  std::optional<Catalog> catalog_;
  Outside outside_;
  AncestorFinder ancestors_;
  VolatileUses volatile_uses_;
  std::vector<Input> passed_;
  std::vector<NamedInput> list_;
  std::vector<Input> mocked_;
  Input unseen_;
};

}  // namespace ods::gate
