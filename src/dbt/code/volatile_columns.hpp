#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "dbt/code/footprint_builder.hpp"

// Where a stamp or a random value tells one row from another, each run adds rows. These note that in a
// footprint, with the columns that it passes on.

namespace ods::dbt {

/// The stamps and random values in some rows.
struct VolatileColumns {
  std::vector<std::string> stamps{};
  /// Some came through a hook, view or function, which may have computed with them.
  bool has_hidden_stamps = false;
  gate::Draws draws{};

  bool operator==(const VolatileColumns&) const = default;
  void add(const VolatileColumns& more);

  /// What is known of them behind one of those.
  [[nodiscard]] VolatileColumns hidden() const;
};

void judge_stamps(FootprintBuilder& builder, const Node& node, const NodeText& text,
                  const VolatileColumns& above);
void judge_draws(FootprintBuilder& builder, const Node& node, const Recipe& recipe, const gate::Draws& above);

/// Gives a node's footprint, or null, from what its inputs bring. It must last as long as the trace.
using FootprintGiven =
    std::function<const gate::Footprint*(NodeIndex, const VolatileColumns& above, gate::Outside&)>;

/// Follows them down the project. A node is asked again when more turns out to reach it without a `ref`.
void trace_volatile_columns(const gate::Facts& facts, const gate::Environment& recorded,
                            std::span<const NodeIndex> parents_first, const FootprintGiven& footprint_given);

}  // namespace ods::dbt
