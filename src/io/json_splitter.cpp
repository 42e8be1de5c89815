#include "io/json_splitter.hpp"

#include <fmt/format.h>

#include <utility>

namespace ods::json {
namespace {

std::size_t depth_of(const Position& position) {
  if (position.place == Place::InRoot) return 1;
  const bool is_in_section =
      position.place == Place::InObjectSection || position.place == Place::InArraySection;
  return is_in_section ? position.outer.size() + 2 : 0;
}

}  // namespace

Splitter::Splitter(const Position& start, std::size_t section_depth, std::size_t most_entry_bytes)
    : section_depth_(section_depth),
      most_entry_bytes_(most_entry_bytes),
      depth_(depth_of(start)),
      open_sections_(depth_),
      in_array_section_(start.place == Place::InArraySection) {}

void Splitter::open(char bracket) {
  if (depth_ == 1) in_array_section_ = bracket == '[';
  const bool is_inner_section = bracket == '{' && !in_array_section_ && depth_ <= section_depth_;
  if (depth_ == open_sections_ && (depth_ <= 1 || is_inner_section)) ++open_sections_;
  ++depth_;
}

std::optional<std::size_t> Splitter::feed(std::string_view piece) {
  std::optional<std::size_t> cut;
  const auto check_entry_size = [&](std::size_t end) {
    const std::size_t size = cut ? end - *cut : entry_bytes_ + end;
    if (size <= most_entry_bytes_) return size;
    throw SyntaxError(fmt::format("one entry is larger than the limit of {} MB", most_entry_bytes_ >> 20U),
                      0);
  };

  for (std::size_t i = skip_string(piece, 0); i < piece.size();) {
    const char c = piece[i++];
    if (c == '"') {
      in_string_ = true;
      i = skip_string(piece, i);
    } else if (c == '{' || c == '[') {
      open(c);
      if (depth_ > kMostDepth) throw too_deep(entry_bytes_ + i);
    } else if ((c == '}' || c == ']') && depth_ > 0) {
      open_sections_ = std::min(open_sections_, --depth_);
    } else if (c == ',' && depth_ == open_sections_) {
      check_entry_size(i);
      cut = i;
    }
  }
  entry_bytes_ = check_entry_size(piece.size());
  return cut;
}

std::size_t Splitter::skip_string(std::string_view piece, std::size_t from) {
  while (in_string_ && from < piece.size()) {
    const std::size_t stop = std::min(piece.find('"', from), piece.size());
    std::size_t plain_end = stop;
    while (plain_end > from && piece[plain_end - 1] == '\\') --plain_end;
    const bool carried = plain_end == from && escaped_;
    escaped_ = ((stop - plain_end) % 2 == 1) != carried;
    if (stop == piece.size()) return stop;
    in_string_ = std::exchange(escaped_, false);
    from = stop + 1;
  }
  return from;
}

}  // namespace ods::json
