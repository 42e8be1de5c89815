#pragma once

#include "gate/state.hpp"
#include "io/json_value.hpp"
#include "io/json_writer.hpp"

namespace ods::store {

/// Throws `Error`, naming the field, if it is malformed.
[[nodiscard]] gate::NodeState read_node(json::Value stored, gate::BuildSharer& sharer);
void write_node(json::Writer& out, const gate::NodeState& node);

}  // namespace ods::store
