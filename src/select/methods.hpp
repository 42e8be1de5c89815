#pragma once

#include "ods/project.hpp"
#include "select/atom.hpp"

namespace ods::select {

/// The nodes that an atom's method and value match, before its graph operators.
[[nodiscard]] NodeSet match_method(const Project& project, const Atom& atom);

}  // namespace ods::select
