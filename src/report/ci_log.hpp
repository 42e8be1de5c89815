#pragma once

#include <string>

namespace ods::report {

/// GitHub Actions obeys a line that starts with `::`, and wrapping can bring any text to a line's start. This
/// puts a backslash before each.
[[nodiscard]] std::string without_ci_commands(std::string text);

}  // namespace ods::report
