#pragma once

#include <optional>
#include <vector>

#include "gate/catalog.hpp"

namespace ods::gate {

/// A node whose rows reach another without a `ref`: as a source, or by a name in SQL.
struct Supplier {
  NodeIndex node;
  bool is_direct;  ///< No view or function of the warehouse's own lies between, to rename or use its columns.
};

/// `footprint` is null for a node that has none, such as a source.
[[nodiscard]] std::vector<Supplier> suppliers_of(const Catalog& catalog, const Facts& facts, NodeIndex node,
                                                 const Footprint* footprint);

/// Where the stamps and random values that a node makes or carries matter to a node below it.
class VolatileUses {
 public:
  VolatileUses(const Facts& facts, const Environment& recorded);

  /// Whether something below computes with a stamp, which makes it an input like any other.
  [[nodiscard]] bool are_stamps_read(NodeIndex node) const { return at(stamp_readers_, node).has_value(); }

  /// The nearest node below that may match this one's random values with earlier ones.
  [[nodiscard]] std::optional<NodeIndex> keyed_by(NodeIndex node) const { return at(keyed_by_, node); }

 private:
  /// For each node, one below it. Empty if there is none for any.
  using Users = std::vector<std::optional<NodeIndex>>;

  static std::optional<NodeIndex> at(const Users& users, NodeIndex node) {
    return users.empty() ? std::nullopt : users[node];
  }

  Users stamp_readers_;
  Users keyed_by_;
};

}  // namespace ods::gate
