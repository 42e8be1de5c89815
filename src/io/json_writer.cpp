#include "io/json_writer.hpp"

#include <fmt/format.h>

#include <array>
#include <memory>
#include <utility>

#include "core/unicode.hpp"

namespace ods::json {
namespace {

std::string escaped(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const Character character = take_character(text);
    if (character.code == '"' || character.code == '\\') {
      out += '\\';
      out += character.text;
    } else if (character.code == '\n') {
      out += "\\n";
    } else if (character.is_control()) {
      out += fmt::format("\\u{:04x}", character.code);
    } else {
      out += character.text;
    }
  }
  return out;
}

// Most texts are short, and a table is quicker for those than vector code with its tail.
constexpr auto kNeedsEscape = [] {
  std::array<bool, 256> needs{};
  for (std::size_t byte = 0; byte < needs.size(); ++byte) {
    needs.at(byte) = !is_printable_ascii(static_cast<char>(byte)) || byte == '"' || byte == '\\';
  }
  return needs;
}();

bool needs_escapes(std::string_view text) {
  bool found = false;
#pragma GCC unroll 4
  for (const char c : text) found |= kNeedsEscape[static_cast<unsigned char>(c)];
  return found;
}

}  // namespace

Writer& Writer::key(std::string_view key) {
  value(key);
  put(": ");
  after_ = After::Key;
  return *this;
}

Writer& Writer::value(std::string_view text) {
  begin_item();
  if (needs_escapes(text)) {
    put("\"", escaped(text), "\"");
  } else {
    put("\"", text, "\"");
  }
  return *this;
}

Writer& Writer::raw(std::string_view json) {
  begin_item();
  put(json);
  return *this;
}

Writer& Writer::items(io::Threads threads, std::size_t count,
                      const std::function<void(Writer&, std::size_t)>& write_item) {
  constexpr std::size_t kItemsInPiece = 128;
  constexpr std::size_t kPiecesBeforeThreads = 4;
  struct Piece {
    Writer out;
    std::size_t first = 0;
  };
  std::size_t taken = 0;
  const After before_first = after_;
  io::work_in_order(threads, kPiecesBeforeThreads, [&] {
    const auto piece = std::make_shared<Piece>(Piece{Writer(line_depth_)});
    const auto write = [&, piece] {
      piece->out.depth_ = depth_;
      piece->out.after_ = piece->first == 0 ? before_first : After::Item;
      for (std::size_t item = piece->first; item < std::min(piece->first + kItemsInPiece, count); ++item) {
        write_item(piece->out, item);
      }
    };
    const auto add = [this, piece] {
      put(std::string_view(piece->out.text_.data(), std::exchange(piece->out.written_, 0)));
      after_ = After::Item;
    };
    return io::Stages{.take = [&, piece] { return (piece->first = kItemsInPiece * taken++) < count; },
                      .work = write,
                      .commit = add};
  });
  return *this;
}

std::string Writer::take() && {
  if (line_depth_ > 0) put("\n");
  text_.resize(written_);
  return std::move(text_);
}

Writer& Writer::open(char bracket) {
  begin_item();
  put(std::string_view(&bracket, 1));
  ++depth_;
  after_ = After::Opening;
  return *this;
}

Writer& Writer::close(char bracket) {
  const bool items_had_lines = depth_-- <= line_depth_ && after_ != After::Opening;
  if (items_had_lines) new_line();
  put(std::string_view(&bracket, 1));
  after_ = After::Item;
  return *this;
}

void Writer::begin_item() {
  if (after_ != After::Key && depth_ <= line_depth_) {
    if (after_ == After::Item) put(",");
    new_line();
  } else if (after_ == After::Item) {
    put(", ");
  }
  after_ = After::Item;
}

void Writer::new_line() {
  put("\n");
  for (int level = 0; level < depth_; ++level) put("  ");
}

void Writer::make_room(std::size_t bytes) {
  constexpr std::size_t kLeastStep = 64;
  constexpr std::size_t kPiece = std::size_t{64} << 10U;
  if (sink_ && written_ >= kPiece) sink_({text_.data(), std::exchange(written_, 0)});
  // Room is filled with zeros, so it grows by pieces even as the string's capacity doubles.
  if (text_.size() - written_ < bytes) {
    text_.resize(written_ + bytes + std::clamp(written_, kLeastStep, kPiece));
  }
}

}  // namespace ods::json
