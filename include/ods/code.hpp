#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace ods {

using Hash = std::uint64_t;

/// What decides a node's result, apart from its input data.
struct Fingerprint {
  std::optional<Hash> body;  ///< Compiled SQL, a seed's content or a unit test's rows. Empty when unknown.
  Hash relation = 0;
  Hash config = 0;
  Hash macros = 0;  ///< Those that its hooks and materialization use.

  bool operator==(const Fingerprint&) const = default;
};

/// What a node would run, and what that depends on beyond its parents.
struct Code {
  Fingerprint fingerprint;
  Hash file_checksum = 0;         ///< Ties a planned fingerprint to the file that it was compiled from.
  bool has_dynamic_hook = false;  ///< A hook or header is rendered from values that no artifact holds.
  bool reads_clock = false;       ///< `current_date` and its kin.
  std::string undeclared_input;   ///< A table that its SQL names, which is neither a parent nor a CTE.
};

}  // namespace ods
