#include "core/unicode.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <utility>

#include "core/text.hpp"

namespace ods {
namespace {

bool is_plain(std::string_view text) {
  unsigned char other = 0;  // No early exit, so that the loop becomes vector code.
  for (const char c : text) other |= static_cast<unsigned char>(!is_printable_ascii(c));
  return other == 0;
}

}  // namespace

bool Character::is_control() const {
  const bool breaks_or_reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || breaks_or_reorders;
}

std::size_t Character::width() const {
  return code < 0x80 ? 1 : static_cast<std::size_t>(utf8proc_charwidth(code));
}

Character take_character(std::string_view& text) {
  if (is_printable_ascii(text.front())) {
    return {text.front(), std::exchange(text, text.substr(1)).substr(0, 1)};
  }
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                   static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (length <= 0) {
    text.remove_prefix(1);
    return {0xFFFD, "\uFFFD"};
  }
  const Character character{code, text.substr(0, static_cast<std::size_t>(length))};
  text.remove_prefix(character.text.size());
  return character;
}

std::string printable(std::string_view text) {
  if (is_plain(text)) return std::string(text);
  std::string shown;
  while (!text.empty()) {
    shown += take_while(text, is_printable_ascii);
    if (text.empty()) break;
    const Character character = take_character(text);
    if (!character.is_control()) {
      shown += character.text;
    } else if (character.code == '\n' || character.code == '\t') {
      shown += ' ';
    } else if (character.code <= 0xFF) {
      shown += fmt::format("\\x{:02x}", character.code);
    } else {
      shown += fmt::format("\\u{:04x}", character.code);
    }
  }
  return shown;
}

std::size_t printable_width(std::string_view text) {
  if (is_plain(text)) return text.size();
  std::size_t width = 0;
  for (width += take_while(text, is_printable_ascii).size(); !text.empty();
       width += take_while(text, is_printable_ascii).size()) {
    const Character character = take_character(text);
    width += character.is_control() ? printable(character.text).size() : character.width();
  }
  return width;
}

std::string_view take_columns(std::string_view& text, std::size_t columns) {
  const std::string_view whole = text;
  std::size_t width = 0;
  for (std::string_view rest = text; !rest.empty(); text = rest) {
    width += take_character(rest).width();
    if (width > columns && text.size() < whole.size()) break;
  }
  return whole.substr(0, whole.size() - text.size());
}

}  // namespace ods
