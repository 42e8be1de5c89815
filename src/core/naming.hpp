#pragma once

#include <string_view>

#include "ods/project.hpp"

namespace ods {

/// Whether a person could mean this node by `name`: its id or the end of it, its name, its fqn or its file.
[[nodiscard]] bool goes_by(std::string_view unique_id, const Identity& identity, std::string_view name);

/// The one node among `candidates` that goes by `name`. Throws `Error`, listing candidates, otherwise.
[[nodiscard]] NodeIndex find_by_name(const Project& project, const NodeSet& candidates,
                                     std::string_view name);

}  // namespace ods
