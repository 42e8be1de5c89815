#pragma once

#include <optional>
#include <set>
#include <vector>

#include "gate/catalog.hpp"

namespace ods::gate {

/// What a node touched last time, and what it is likely to now.
[[nodiscard]] std::vector<const Footprint*> footprints_of(NodeIndex node, const Facts& facts,
                                                          const Environment& recorded);

/// A node whose rows reach another without a `ref`: as a source, or by a name in SQL.
struct Supplier {
  NodeIndex node;
  bool is_direct;  ///< No hook, view or function lies between, to rename its columns or compute with them.
};

class Suppliers {
 public:
  Suppliers(const Facts& facts, const Catalog& catalog) : facts_(facts), catalog_(catalog) {}

  /// A node supplies those that read what its hooks write.
  void note_writes(NodeIndex node, const Footprint& footprint);

  /// `footprint` is null for a node that has none, such as a source.
  [[nodiscard]] std::vector<Supplier> of(NodeIndex node, const Footprint* footprint) const;

 private:
  const Facts& facts_;
  const Catalog& catalog_;
  ByName<std::set<NodeIndex>> writers_;
};

/// For each node, one below it. Empty if there is none for any.
using NodesBelow = std::vector<std::optional<NodeIndex>>;

/// Where the stamps and random values that a node makes or carries matter to a node below it.
class VolatileUses {
 public:
  VolatileUses(const Facts& facts, const Environment& recorded);

  /// Whether something below computes with a stamp, which makes it an input like any other.
  [[nodiscard]] bool are_stamps_read(NodeIndex node) const { return at(stamp_readers_, node).has_value(); }

  /// The nearest node below that may match this one's random values with earlier ones.
  [[nodiscard]] std::optional<NodeIndex> keyed_by(NodeIndex node) const { return at(keyed_by_, node); }

 private:
  static std::optional<NodeIndex> at(const NodesBelow& users, NodeIndex node) {
    return users.empty() ? std::nullopt : users[node];
  }

  NodesBelow stamp_readers_;
  NodesBelow keyed_by_;
};

}  // namespace ods::gate
