#pragma once

#include <string>

#include "gate/planner.hpp"
#include "io/json_writer.hpp"
#include "report/page.hpp"

namespace ods::report {

[[nodiscard]] std::string_view action_of(const gate::Decision& decision);

/// The reason in words, with what to do about it if anything can be done.
[[nodiscard]] std::string describe(const Project& project, NodeIndex node, const gate::Decision& decision);

void write_decision(json::Writer& out, const Project& project, NodeIndex node,
                    const gate::Decision& decision);

}  // namespace ods::report
