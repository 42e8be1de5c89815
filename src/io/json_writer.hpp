#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "io/threads.hpp"
#include "ods/time.hpp"

namespace ods::json {

using Sink = std::function<void(std::string_view)>;

/// Builds JSON text. Its strings are valid UTF-8 and hold no character that a terminal would obey.
class Writer {
 public:
  /// Items inside up to `line_depth` containers get a line each; deeper ones share their parent's line.
  explicit Writer(int line_depth = 2) : line_depth_(line_depth) {}

  Writer& begin_object() { return open('{'); }
  Writer& end_object() { return close('}'); }
  Writer& begin_array() { return open('['); }
  Writer& end_array() { return close(']'); }
  Writer& key(std::string_view key);

  /// A key that is spelled in the source, and so needs no escapes.
  [[gnu::always_inline]] Writer& key(const char* literal) {
    begin_item();
    put("\"", literal, "\": ");
    after_ = After::Key;
    return *this;
  }

  Writer& value(std::string_view text);
  Writer& value(Duration duration) { return value(duration.count()); }
  Writer& value(Instant instant) { return value(format_instant(instant)); }

  template <std::integral Number>
  Writer& value(Number number) {
    if constexpr (std::same_as<Number, bool>) {
      return raw(number ? "true" : "false");
    } else {
      return raw(std::to_string(number));
    }
  }

  template <class T>
  Writer& value(const std::optional<T>& maybe) {
    return maybe ? value(*maybe) : null();
  }

  Writer& null() { return raw("null"); }

  /// Text that is JSON already.
  Writer& raw(std::string_view json);

  template <class T>
  [[gnu::always_inline]] Writer& member(const auto& name, const T& content) {
    return key(name).value(content);
  }

  /// Writes null for empty text.
  Writer& member_or_null(const char* name, std::string_view text) {
    return text.empty() ? key(name).null() : member(name, text);
  }

  template <class Range>
  Writer& array(std::string_view name, const Range& items) {
    key(name).begin_array();
    for (const auto& item : items) value(item);
    return end_array();
  }

  /// Adds `count` items to the open container. Threads share a long list, so `write_item` must allow that.
  Writer& items(io::Threads threads, std::size_t count,
                const std::function<void(Writer&, std::size_t)>& write_item);

  /// From now on, hands the text to `sink` in pieces, so that a long one is never held whole.
  void drain_to(Sink sink) { sink_ = std::move(sink); }

  /// The text that has not been drained; it ends with a line break unless it is all one line.
  [[nodiscard]] std::string take() &&;

 private:
  enum class After : std::uint8_t { Opening, Key, Item };

  Writer& open(char bracket);
  Writer& close(char bracket);
  void begin_item();
  void new_line();
  [[gnu::noinline]] void make_room(std::size_t bytes);

  // `std::string::append` is a call into the C++ runtime, which costs more than these few bytes do.
  template <class... Pieces>
  [[gnu::always_inline, gnu::flatten]] void put(const Pieces&... pieces) {
    const std::size_t bytes = (std::string_view(pieces).size() + ...);
    if (text_.size() - written_ < bytes) make_room(bytes);
    char* next = text_.data() + written_;
    ((next = std::ranges::copy(std::string_view(pieces), next).out), ...);
    written_ += bytes;
  }

  std::string text_;
  std::size_t written_ = 0;  ///< The rest of `text_` is room.
  Sink sink_;
  int line_depth_;
  int depth_ = 0;
  After after_ = After::Key;
};

/// `text` as a JSON string.
[[nodiscard]] inline std::string quoted(std::string_view text) {
  return std::move(Writer(0).value(text)).take();
}

}  // namespace ods::json
