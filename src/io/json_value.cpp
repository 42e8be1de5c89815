#include "io/json_value.hpp"

#include <charconv>
#include <map>

#include "io/json_writer.hpp"

namespace ods::json {
namespace {

void write_value(Writer& out, Value value) {  // NOLINT(misc-no-recursion): kMostDepth bounds it
  if (value.is_object()) {
    std::map<std::string_view, Value> sorted;
    for (const auto [key, member] : value.members()) sorted[key] = member;
    out.begin_object();
    for (const auto& [key, member] : sorted) write_value(out.key(key), member);
    out.end_object();
  } else if (value.is_array()) {
    out.begin_array();
    for (const Value element : value.elements()) write_value(out, element);
    out.end_array();
  } else if (value.is_string() || value.raw() == "NaN" || value.raw().ends_with("Infinity")) {
    out.value(value.text());
  } else {
    out.raw(value.raw());
  }
}

}  // namespace

std::optional<double> Value::number() const {
  const std::string_view digits = raw();
  double number = 0;
  if (std::from_chars(digits.begin(), digits.end(), number).ec != std::errc{}) return std::nullopt;
  return number;
}

std::string Value::to_json() const {
  Writer out(0);
  write_value(out, *this);
  return std::move(out).take();
}

}  // namespace ods::json
