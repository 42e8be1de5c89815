#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace ods {

struct Character {
  std::int32_t code = 0;
  std::string_view text;  ///< Valid UTF-8.

  /// Whether a terminal would act on it, or reorder text for it, instead of showing it.
  [[nodiscard]] bool is_control() const;

  /// In terminal columns.
  [[nodiscard]] std::size_t width() const;
};

[[nodiscard]] constexpr bool is_printable_ascii(char c) { return static_cast<unsigned char>(c - ' ') < 0x5F; }

/// Removes the first character of non-empty `text`. A byte that is not UTF-8 becomes U+FFFD.
Character take_character(std::string_view& text);

/// `text` on one line, with each control character spelled out, as in `\x1b`.
[[nodiscard]] std::string printable(std::string_view text);

/// The terminal columns that `printable(text)` takes.
[[nodiscard]] std::size_t printable_width(std::string_view text);

/// Removes and returns the longest start of `text` that fits in `columns`, and at least one character.
std::string_view take_columns(std::string_view& text, std::size_t columns);

}  // namespace ods
