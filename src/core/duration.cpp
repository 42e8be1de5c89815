#include "core/duration.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "ods/time.hpp"

namespace ods {
namespace {

struct Unit {
  double seconds;
  std::array<std::string_view, 6> spellings;
};

constexpr double kDay = 86'400;

// Terms must come in this order, each at most once.
constexpr std::array<Unit, 8> kUnits{{
    {365 * kDay, {"y", "ys", "yr", "yrs", "year", "years"}},
    {30 * kDay, {"mo", "mos", "mth", "mths", "month", "months"}},
    {7 * kDay, {"w", "wk", "wks", "week", "weeks"}},
    {kDay, {"d", "dy", "dys", "day", "days"}},
    {3600, {"h", "hr", "hrs", "hour", "hours"}},
    {60, {"m", "min", "mins", "minute", "minutes"}},
    {1, {"s", "sec", "secs", "second", "seconds"}},
    {0.001, {"ms", "msec", "msecs", "millis", "millisecond", "milliseconds"}},
}};

std::optional<double> take_number(std::string_view& text) {
  const std::string_view digits = take_while(text, [](char c) { return is_digit(c) || c == '.'; });
  double number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc{} || end != digits.end()) return std::nullopt;
  return number;
}

}  // namespace

std::optional<std::vector<DurationTerm>> split_duration(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text = trim(text.substr(1));

  std::vector<DurationTerm> terms;
  const auto* next_unit = kUnits.begin();
  do {
    const auto number = take_number(text);
    if (!number) return std::nullopt;
    if (text.empty() && terms.empty()) return {{{*number, ""}}};

    take_while(text, is_space);
    const std::string_view spelling = take_while(text, is_letter);
    const std::string lower = to_lower(spelling);
    const auto* unit = std::find_if(next_unit, kUnits.end(), [&](const Unit& candidate) {
      return is_one_of(lower, candidate.spellings);
    });
    if (spelling.empty() || unit == kUnits.end()) return std::nullopt;
    terms.push_back({*number * unit->seconds, spelling});
    next_unit = unit + 1;

    text = trim(text);
    if (unit->seconds > 1 && (text.starts_with(',') || text.starts_with('/'))) text = trim(text.substr(1));
  } while (!text.empty());
  return terms;
}

std::chrono::milliseconds to_elapsed(double seconds) {
  return std::chrono::milliseconds{seconds > 0 ? std::llround(std::min(seconds, 365 * kDay) * 1000) : 0};
}

std::optional<Duration> parse_duration(std::string_view text) {
  const auto terms = split_duration(text);
  if (!terms) return std::nullopt;
  double seconds = 0;
  for (const DurationTerm& term : *terms) seconds += term.seconds;
  if (seconds > static_cast<double>(kLongestDuration.count())) return std::nullopt;
  // Round first: in binary, 4.35m is a hair under 261 seconds.
  return std::chrono::floor<Duration>(std::chrono::microseconds{std::llround(seconds * 1e6)});
}

std::string format_duration(Duration duration) {
  constexpr std::array<std::pair<Duration::rep, char>, 4> kParts{
      {{86'400, 'd'}, {3600, 'h'}, {60, 'm'}, {1, 's'}}};
  std::string text;
  Duration::rep left = duration.count();
  for (const auto& [seconds, letter] : kParts) {
    if (left < seconds) continue;
    if (!text.empty()) text += ' ';
    text += std::to_string(left / seconds);
    text += letter;
    left %= seconds;
  }
  return text.empty() ? "0" : text;
}

}  // namespace ods
