#pragma once

#include <array>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "core/text.hpp"

namespace ods {

/// One row of a table that gives each value of an enum its name in files and on command lines.
template <class Enum>
struct Spelling {
  Enum value;
  std::string_view text;
};

template <class Enum, std::size_t kCount>
[[nodiscard]] constexpr std::string_view spell(const std::array<Spelling<Enum>, kCount>& table, Enum value) {
  for (const auto& row : table) {
    if (row.value == value) return row.text;
  }
  throw std::logic_error("a value has no spelling");
}

template <class Enum, std::size_t kCount>
[[nodiscard]] constexpr std::optional<Enum> spelled(const std::array<Spelling<Enum>, kCount>& table,
                                                    std::string_view text) {
  for (const auto& row : table) {
    if (is_same_word(row.text, text)) return row.value;
  }
  return std::nullopt;
}

}  // namespace ods
