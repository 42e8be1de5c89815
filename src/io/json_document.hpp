#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/buffer.hpp"
#include "ods/error.hpp"

namespace ods::json {

inline constexpr int kMostDepth = 1000;

/// The position of a bracket, colon, comma or scalar among those of a text.
using Token = std::uint32_t;

/// What is wrong with a JSON text. It names no file: the caller adds that.
class SyntaxError : public Error {
 public:
  SyntaxError(const std::string& problem, std::size_t offset) : Error(problem), offset_(offset) {}

  /// The problem is at or after this byte.
  [[nodiscard]] std::size_t offset() const { return offset_; }

 private:
  std::size_t offset_;
};

[[nodiscard]] SyntaxError truncated(std::size_t offset);
[[nodiscard]] SyntaxError too_deep(std::size_t offset);

class Value;

/// JSON text, indexed by simdjson. Its grammar is JSON's plus Python's NaN and Infinity; numbers have no
/// limit on their size, and strings are decoded only when asked for. One document can index many texts in
/// turn.
class Document {
 public:
  Document();
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document();

  /// Indexes and checks a whole JSON text. Values last until `text` changes or another is indexed.
  [[nodiscard]] Value parse(io::Buffer& text);

  /// Indexes any run of whole tokens. Each value must then pass `check` before it is read.
  void index(io::Buffer& text);

  /// Checks the value at `token`, which is inside `depth` containers, and returns the token after it.
  Token check(Token token, int depth);

  [[noreturn]] void throw_expected(std::string_view expected, Token token) const;

  [[nodiscard]] Token end() const { return end_; }

  /// Zero at `end()`.
  [[nodiscard, gnu::always_inline]] char first_char(Token token) const { return text_[offsets_[token]]; }

  /// The token after a checked value.
  [[nodiscard, gnu::always_inline]] Token after(Token value) const {
    const char first = first_char(value);
    return first == '{' || first == '[' ? after_container_[value] : value + 1;
  }

  /// The text of tokens `first` to before `last`, without trailing white space.
  [[nodiscard]] std::string_view text(Token first, Token last) const {
    const char* stop = text_ + offsets_[last];
    while (static_cast<unsigned char>(stop[-1]) <= ' ') --stop;
    return {text_ + offsets_[first], stop};
  }

  /// The decoded string at `token`.
  [[nodiscard]] std::string_view string(Token token) const;

  /// The same, but quicker for a key, which seldom has an escape or a space before its colon.
  [[nodiscard, gnu::always_inline]] std::string_view key(Token token) const {
    const char* start = text_ + offsets_[token] + 1;
    const std::string_view inner{start, offsets_[token + 1] - offsets_[token] - 2};
    return start[inner.size()] != '"' || may_have_escape(inner) ? string(token) : inner;
  }

  /// The four bytes after its opening quote, as they are written.
  [[nodiscard, gnu::always_inline]] std::string_view start_of_key(Token token) const {
    return {text_ + offsets_[token] + 1, 4};
  }

  /// It may also say so of a text that a backslash follows. For a short text, memchr would cost more.
  template <class Word = std::uint64_t>
  [[nodiscard, gnu::always_inline]] static bool may_have_escape(std::string_view padded) {
    constexpr Word kOnes = ~Word{0} / 0xff;
    for (std::size_t i = 0; i < padded.size(); i += sizeof(Word)) {
      Word word = 0;
      __builtin_memcpy(&word, padded.data() + i, sizeof word);
      word ^= kOnes * '\\';
      if (((word - kOnes) & ~word & (kOnes << 7U)) != 0) return true;
    }
    return false;
  }

 private:
  struct Parser;
  using Offset = std::uint32_t;

  [[nodiscard]] Token token_of(const Offset* at) const { return static_cast<Token>(at - offsets_); }

  // Each returns where the value ends. A container's check starts just inside it.
  const Offset* check_value(const char* text, const Offset* at, int depth);
  const Offset* check_object(const char* text, const Offset* at, int depth);
  const Offset* check_array(const char* text, const Offset* at, int depth);
  void check_rare_scalar(Token token) const;

  std::unique_ptr<Parser> parser_;
  const char* text_ = nullptr;
  const Offset* offsets_ = nullptr;
  Token end_ = 0;
  std::vector<Token> after_container_;
};

}  // namespace ods::json
