#include "io/json_splitter.hpp"

#include <fmt/format.h>

#include <utility>

namespace ods::json {
namespace {

constexpr int kEntryDepth = 2;

int depth_of(Place place) {
  if (place == Place::InRoot) return 1;
  return place == Place::InObjectSection || place == Place::InArraySection ? kEntryDepth : 0;
}

}  // namespace

Splitter::Splitter(Place start, std::size_t most_entry_bytes)
    : most_entry_bytes_(most_entry_bytes), depth_(depth_of(start)) {}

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
      if (++depth_ > kMostDepth) throw too_deep(entry_bytes_ + i);
    } else if ((c == '}' || c == ']') && depth_ > 0) {
      --depth_;
    } else if (c == ',' && depth_ <= kEntryDepth) {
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
