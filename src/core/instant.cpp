#include "core/instant.hpp"

#include <date/date.h>
#include <fmt/compile.h>
#include <fmt/format.h>

#include "core/text.hpp"

namespace ods {
namespace {

using std::chrono::hours;
using std::chrono::microseconds;
using std::chrono::minutes;
using std::chrono::seconds;

// Fixed-width fields are read here because date::parse needs a stream for each of a run's many instants.
bool has_shape(std::string_view text, std::string_view shape) {
  return text.size() == shape.size() &&
         std::equal(shape.begin(), shape.end(), text.begin(),
                    [](char expected, char c) { return expected == '9' ? is_digit(c) : expected == c; });
}

int number(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  return value;
}

std::optional<minutes> parse_offset(std::string_view text) {
  if (text == "Z" || text == "z") return minutes{0};
  if (!text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
  const std::string_view digits = text.substr(1);
  if (!has_shape(digits, "99:99") && !has_shape(digits, "9999") && !has_shape(digits, "99")) {
    return std::nullopt;
  }
  const hours hour{number(digits.substr(0, 2))};
  const minutes minute{digits.size() > 2 ? number(digits.substr(digits.size() - 2)) : 0};
  if (hour >= hours{24} || minute >= hours{1}) return std::nullopt;
  return text[0] == '-' ? -(hour + minute) : hour + minute;
}

}  // namespace

std::optional<PreciseInstant> parse_precise_instant(std::string_view text) {
  if (text.size() < 20 || !has_shape(text.substr(0, 10), "9999-99-99") ||
      (to_lower(text[10]) != 't' && text[10] != ' ') || !has_shape(text.substr(11, 8), "99:99:99")) {
    return std::nullopt;
  }
  const auto day =
      date::year{number(text.substr(0, 4))} / number(text.substr(5, 2)) / number(text.substr(8, 2));
  const hours hour{number(text.substr(11, 2))};
  const minutes minute{number(text.substr(14, 2))};
  const seconds second{number(text.substr(17, 2))};
  if (!day.ok() || hour >= hours{24} || minute >= hours{1} || second > minutes{1}) return std::nullopt;

  text.remove_prefix(19);
  int nanoseconds = 0;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    const std::string_view fraction = take_while(text, is_digit).substr(0, 9);
    if (fraction.empty()) return std::nullopt;
    nanoseconds = number(fraction);
    for (std::size_t digits = fraction.size(); digits < 9; ++digits) nanoseconds *= 10;
  }
  const auto offset = parse_offset(text);
  if (!offset) return std::nullopt;
  const Instant instant =
      date::sys_days{day} + hour + minute + second + microseconds{nanoseconds / 1000} - *offset;
  // In UTC it must still have a year that RFC 3339 can write.
  if (instant < date::sys_days{date::year{0} / 1 / 1} ||
      instant >= date::sys_days{date::year{10'000} / 1 / 1}) {
    return std::nullopt;
  }
  return PreciseInstant{instant, nanoseconds % 1000};
}

std::optional<Instant> parse_instant(std::string_view text) {
  const auto precise = parse_precise_instant(text);
  return precise ? std::optional{precise->instant} : std::nullopt;
}

std::string format_instant(Instant instant) {
  const auto midnight = date::floor<date::days>(instant);
  const date::year_month_day day{midnight};
  const date::hh_mm_ss<microseconds> time{instant - midnight};
  std::string text =
      fmt::format(FMT_COMPILE("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:06}Z"), static_cast<int>(day.year()),
                  static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()), time.hours().count(),
                  time.minutes().count(), time.seconds().count(), time.subseconds().count());
  if (time.subseconds() == microseconds::zero()) text.erase(text.find('.'), 7);
  return text;
}

}  // namespace ods
