#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ods {

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
[[nodiscard]] constexpr char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
}
[[nodiscard]] constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
[[nodiscard]] constexpr bool is_word_char(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

[[nodiscard]] constexpr bool equals_in_any_case(std::string_view text, std::string_view lower) {
  return std::ranges::equal(text, lower, [](char a, char b) { return to_lower(a) == b; });
}

[[nodiscard]] std::string to_lower(std::string_view text);
[[nodiscard]] std::string_view trim(std::string_view text);

/// The parts between separators, empty ones included.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

/// Removes and returns the leading characters that satisfy `test`.
template <class Test>
std::string_view take_while(std::string_view& text, Test test) {
  std::size_t length = 0;
  while (length < text.size() && test(text[length])) ++length;
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(length);
  return taken;
}

/// `a == b`, for short texts that mostly differ: few get as far as a call of memcmp.
[[nodiscard, gnu::always_inline]] constexpr bool is_same_word(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.empty() || (a[0] == b[0] && (a.size() == 1 || a == b)));
}

template <class Words>
[[nodiscard]] constexpr bool is_one_of(std::string_view word, const Words& words) {
  for (const std::string_view candidate : words) {  // NOLINT(readability-use-anyofallof): converts each item
    if (is_same_word(word, candidate)) return true;
  }
  return false;
}

/// The candidates that `word` could be a misspelling of, nearest first.
[[nodiscard]] std::vector<std::string_view> near_misses(std::string_view word,
                                                        std::span<const std::string_view> candidates);

/// `; did you mean X?` for the nearest miss, or nothing.
[[nodiscard]] std::string did_you_mean(std::string_view word, std::span<const std::string_view> candidates);

/// Writes `%`, and each byte that `needs_encoding` accepts, as `%XX`.
[[nodiscard]] std::string percent_encode(std::string_view text, bool (*needs_encoding)(char));
[[nodiscard]] std::string percent_decode(std::string_view text);

/// `1 model`, `3 models`.
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// `a, b and 4 more`.
[[nodiscard]] std::string list_some(std::span<const std::string_view> items, std::size_t most);

}  // namespace ods
