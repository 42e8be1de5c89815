#pragma once

#include <string>
#include <string_view>

namespace ods::cli {

/// The completion script for `bash`, `zsh` or `fish`.
[[nodiscard]] std::string completion_script(std::string_view shell);

}  // namespace ods::cli
