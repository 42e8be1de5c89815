#pragma once

#include <optional>
#include <string_view>

#include "io/json_value.hpp"
#include "io/json_writer.hpp"
#include "ods/code.hpp"

namespace ods::store {

// The fields of the files that ods writes. Each reader throws `Error`, naming `what`, for anything else.

[[nodiscard]] json::Value require_object(json::Value value, std::string_view what);
[[nodiscard]] Hash read_hash(json::Value value, std::string_view what);
[[nodiscard]] Instant read_instant(json::Value value, std::string_view what);
[[nodiscard]] std::optional<Hash> read_optional_hash(json::Value value, std::string_view what);
[[nodiscard]] std::optional<Instant> read_optional_instant(json::Value value, std::string_view what);

/// Sixteen hex digits, or null. A JSON number would lose bits in most tools.
void write_hash(json::Writer& out, std::optional<Hash> hash);

}  // namespace ods::store
