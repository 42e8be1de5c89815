#pragma once

#include <functional>
#include <span>

#include "ods/project.hpp"
#include "select/atom.hpp"

namespace ods::select {

using Test = std::function<bool(const Node&, const Identity&)>;

/// What `atom` asks of one node. `own_package` is what `this` stands for; the test keeps no reference.
[[nodiscard]] Test make_test(const Atom& atom, std::string_view own_package,
                             std::span<const std::string> config_keys);

/// The nodes that an atom's method and value match, before its graph operators.
[[nodiscard]] NodeSet match_method(const Project& project, const Atom& atom);

}  // namespace ods::select
