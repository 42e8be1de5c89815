#pragma once

#include <span>
#include <string>

#include "dbt/code/footprint_builder.hpp"

// Where a stamp or a random value tells one row from another, each run adds rows. These note that in a
// footprint, with the columns that it passes on.

namespace ods::dbt {

void judge_stamps(FootprintBuilder& builder, const Node& node, const NodeText& text,
                  std::span<const std::string> input_stamps);
void judge_draws(FootprintBuilder& builder, const Node& node, const Recipe& recipe, const gate::Draws& above);

}  // namespace ods::dbt
