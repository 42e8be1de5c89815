#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ods/select.hpp"
#include "ods/time.hpp"

namespace ods::audit {

enum class Severity : std::uint8_t { Note, Warning, Error };

[[nodiscard]] std::string_view to_string(Severity severity);

struct Limit {
  Selector selector;
  std::optional<Duration> max_tolerance;
  std::optional<Duration> max_lag;
  std::optional<Duration> run_every;
  std::string origin;  ///< Where it was set, such as `ods.toml:4`.
};

struct Waiver {
  std::string rule;
  Selector selector;
  std::string reason;
  std::optional<Instant> ends_at;
  std::string origin;
};

/// What the user asks of an audit. It never sets a policy.
struct Settings {
  std::vector<Limit> limits;
  std::map<std::string, std::optional<Severity>, std::less<>> severities;  ///< Empty turns a rule off.
  std::vector<Waiver> waivers;

  void add_needs(Needs& needs) const;
};

}  // namespace ods::audit
