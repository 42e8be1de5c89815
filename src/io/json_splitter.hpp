#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "io/json_sections.hpp"

namespace ods::json {

/// Finds where entries end by following strings and brackets byte by byte. It is slower than a guess but
/// never wrong, and it needs no memory, so it can refuse an oversized entry before anything indexes it.
class Splitter {
 public:
  Splitter(const Position& start, std::size_t section_depth, std::size_t most_entry_bytes);

  /// Reads the next piece of text. Returns the last offset in it that is a `Position`, if there is one.
  /// Throws `SyntaxError`, with an offset from the previous position, when a limit is passed.
  [[nodiscard]] std::optional<std::size_t> feed(std::string_view piece);

 private:
  std::size_t skip_string(std::string_view piece, std::size_t from);
  void open(char bracket);

  std::size_t section_depth_;
  std::size_t most_entry_bytes_;
  std::size_t entry_bytes_ = 0;
  std::size_t depth_;
  std::size_t open_sections_;  ///< With the document's own object.
  bool in_array_section_;
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace ods::json
