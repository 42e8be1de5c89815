#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace ods {

using Duration = std::chrono::seconds;
using Instant = std::chrono::sys_time<std::chrono::microseconds>;

inline constexpr Duration kLongestDuration = std::chrono::days{100 * 365};

/// Reads `4h`, `1 day, 2 hours`, `1.5h` or `3600` as dbt 1.x does, cut to whole seconds.
[[nodiscard]] std::optional<Duration> parse_duration(std::string_view text);

/// `0`, `45m`, `1d 2h`. `parse_duration` reads it back.
[[nodiscard]] std::string format_duration(Duration duration);

/// Reads RFC 3339 with any offset.
[[nodiscard]] std::optional<Instant> parse_instant(std::string_view text);

/// RFC 3339 in UTC, with microseconds unless they are zero.
[[nodiscard]] std::string format_instant(Instant instant);

}  // namespace ods
