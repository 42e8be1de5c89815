#include "store/stored_json.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <charconv>

namespace ods::store {
namespace {

constexpr std::size_t kHashDigits = 16;

[[noreturn]] void throw_malformed(std::string_view what) {
  throw Error(fmt::format("`{}` is missing or malformed", what));
}

}  // namespace

json::Value require_object(json::Value value, std::string_view what) {
  if (!value.is_object()) throw_malformed(what);
  return value;
}

Hash read_hash(json::Value value, std::string_view what) {
  const std::string_view digits = value.string();
  Hash hash = 0;
  if (digits.size() != kHashDigits ||
      std::from_chars(digits.begin(), digits.end(), hash, 16).ptr != digits.end()) {
    throw_malformed(what);
  }
  return hash;
}

Instant read_instant(json::Value value, std::string_view what) {
  const auto instant = parse_instant(value.string());
  if (!instant) throw_malformed(what);
  return *instant;
}

std::optional<Hash> read_optional_hash(json::Value value, std::string_view what) {
  return value.is_set() ? std::optional(read_hash(value, what)) : std::nullopt;
}

std::optional<Instant> read_optional_instant(json::Value value, std::string_view what) {
  return value.is_set() ? std::optional(read_instant(value, what)) : std::nullopt;
}

void write_hash(json::Writer& out, std::optional<Hash> hash) {
  if (!hash) {
    out.null();
    return;
  }
  std::array<char, kHashDigits + 2> quoted{};
  fmt::format_to(quoted.data(), FMT_COMPILE("\"{:016x}\""), *hash);
  out.raw({quoted.data(), quoted.size()});
}

}  // namespace ods::store
