#include "core/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <utility>

namespace ods {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (to_lower(letter) == to_lower(to[i - 1]) ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

std::string_view trim(std::string_view text) {
  take_while(text, is_space);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> near_misses(std::string_view word,
                                          std::span<const std::string_view> candidates) {
  std::vector<std::pair<std::size_t, std::string_view>> ranked;
  for (const std::string_view candidate : candidates) {
    if (word.size() > 2 * candidate.size() + 2) continue;
    const std::size_t distance = edit_distance(word, candidate);
    const bool is_part = word.size() >= 4 && candidate.contains(word);
    if (is_part || distance <= std::max<std::size_t>(2, candidate.size() / 4)) {
      ranked.emplace_back(distance, candidate);
    }
  }
  std::ranges::sort(ranked);
  std::vector<std::string_view> misses;
  misses.reserve(ranked.size());
  for (const auto& miss : ranked) misses.push_back(miss.second);
  return misses;
}

std::string did_you_mean(std::string_view word, std::span<const std::string_view> candidates) {
  const auto misses = near_misses(word, candidates);
  return misses.empty() ? "" : fmt::format("; did you mean {}?", misses.front());
}

std::string percent_encode(std::string_view text, bool (*needs_encoding)(char)) {
  std::string encoded;
  for (const char c : text) {
    if (c == '%' || needs_encoding(c)) {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    } else {
      encoded += c;
    }
  }
  return encoded;
}

std::string percent_decode(std::string_view text) {
  std::string decoded;
  for (; !text.empty(); text.remove_prefix(1)) {
    const std::string_view digits = text.substr(1, 2);
    unsigned char byte = 0;
    const bool is_escape = text.front() == '%' && digits.size() == 2 &&
                           std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    decoded += is_escape ? static_cast<char>(byte) : text.front();
    if (is_escape) text.remove_prefix(2);
  }
  return decoded;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string list_some(std::span<const std::string_view> items, std::size_t most) {
  if (items.size() <= most) return fmt::format("{}", fmt::join(items, ", "));
  return fmt::format("{} and {} more", fmt::join(items.first(most), ", "), items.size() - most);
}

}  // namespace ods
