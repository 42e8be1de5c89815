#pragma once

#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

namespace ods {

/// One number and unit of a duration's text.
struct DurationTerm {
  double seconds = 0;
  std::string_view unit;  ///< As written; empty for a bare number.
};

/// Seconds that a file states, held to a range that no sum of them can overflow.
[[nodiscard]] std::chrono::milliseconds to_elapsed(double seconds);

/// The terms of `text`, or nothing if it is not a duration.
[[nodiscard]] std::optional<std::vector<DurationTerm>> split_duration(std::string_view text);

}  // namespace ods
