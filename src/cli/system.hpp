#pragma once

#include <optional>
#include <string>

#include "cli/arguments.hpp"
#include "report/page.hpp"

namespace ods::cli {

/// Empty if the variable is unset or empty.
[[nodiscard]] std::optional<std::string> environment_variable(const std::string& name);

[[nodiscard]] Instant clock_now();

/// The page as Markdown if that was asked for, else laid out for standard output.
[[nodiscard]] std::string render(const report::Page& page, const Arguments& arguments);

void print(std::string_view text);

}  // namespace ods::cli
