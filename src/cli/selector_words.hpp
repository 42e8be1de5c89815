#pragma once

#include <string>
#include <vector>

namespace ods::cli {

/// Rewrites dbt's `-s a b` as `-s a -s b`, while leaving the PATH in `-s a target/manifest.json` alone.
[[nodiscard]] std::vector<std::string> repeat_selector_flags(const std::vector<std::string>& words);

}  // namespace ods::cli
