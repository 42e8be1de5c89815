#pragma once

#include <span>
#include <string>

#include "ods/project.hpp"

namespace ods::select {

/// A `--select` value that takes exactly these nodes. It is never empty, which to dbt means everything.
[[nodiscard]] std::string pinned_selector(const Project& project, std::span<const NodeIndex> nodes);

}  // namespace ods::select
