#pragma once

#include "gate/state.hpp"
#include "io/json_value.hpp"
#include "io/json_writer.hpp"

namespace ods::store {

// Each reader throws `Error`, naming the field, if it is malformed.

[[nodiscard]] gate::InputState read_input(json::Value stored);
[[nodiscard]] gate::IngredientState read_ingredient(json::Value stored);

/// Any member of an environment but its inputs, ingredients and nodes. One that is not known is passed over.
void read_member(gate::Environment& environment, std::string_view key, json::Value stored);

void write_environment(json::Writer& out, const gate::Environment& environment);

}  // namespace ods::store
