#include "io/json_document.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <array>
#include <cstring>
#include <memory_resource>
#include <new>

#include "core/text.hpp"
#include "io/json_value.hpp"

namespace ods::json {
namespace {

static_assert(io::Buffer::kPadding >= simdjson::SIMDJSON_PADDING);

constexpr std::string_view kTruncated =
    "it ends too early, so it was probably truncated while written or copied";

bool is_number(std::string_view text) {
  const auto take_sign = [&](std::string_view signs) {
    const bool found = !text.empty() && signs.contains(text.front());
    if (found) text.remove_prefix(1);
    return found;
  };
  take_sign("-");
  if (text == "Infinity") return true;
  const std::string_view whole = take_while(text, is_digit);
  if (whole.empty() || (whole.size() > 1 && whole.front() == '0')) return false;
  if (take_sign(".") && take_while(text, is_digit).empty()) return false;
  if (take_sign("eE")) {
    take_sign("+-");
    if (take_while(text, is_digit).empty()) return false;
  }
  return text.empty();
}

const std::uint8_t* bytes(std::string_view text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

// simdjson 3.1 added the last argument.
template <class Indexer>
const std::uint8_t* decode_string(const Indexer& indexer, const std::uint8_t* from, std::uint8_t* to) {
  if constexpr (requires { indexer.parse_string(from, to); }) {
    return indexer.parse_string(from, to);
  } else {
    return indexer.parse_string(from, to, /*allow_replacement=*/false);
  }
}

void throw_unless_indexed(simdjson::error_code error) {
  switch (error) {
    case simdjson::SUCCESS: return;
    case simdjson::MEMALLOC: throw std::bad_alloc();
    case simdjson::UNCLOSED_STRING:
      throw SyntaxError(fmt::format("a string is never closed: {}", kTruncated), 0);
    case simdjson::UNESCAPED_CHARS:
      throw SyntaxError("a string holds a raw control character, or a quote is missing", 0);
    case simdjson::UTF8_ERROR: throw SyntaxError("it has bytes that are not UTF-8", 0);
    default: throw SyntaxError(simdjson::error_message(error), 0);
  }
}

}  // namespace

SyntaxError truncated(std::size_t offset) { return {std::string(kTruncated), offset}; }

SyntaxError too_deep(std::size_t offset) {
  return {fmt::format("its nesting is deeper than the limit of {} levels", kMostDepth), offset};
}

struct Document::Parser {
  // Only simdjson's first stage runs: see docs/adr/0002-stream-windows.md.
  std::unique_ptr<simdjson::internal::dom_parser_implementation> indexer;
  std::pmr::monotonic_buffer_resource strings;
};

Document::Document() : parser_(std::make_unique<Parser>()) {}

Document::~Document() = default;

Value Document::parse(io::Buffer& text) {
  index(text);
  if (const Token last = check(0, 0); last != end_) throw_expected("the end", last);
  return {*this, 0};
}

void Document::index(io::Buffer& text) {
  const std::string_view padded = text.padded_text();
  auto& indexer = parser_->indexer;
  if (!indexer || indexer->capacity() < padded.size()) {
    indexer.reset();
    const std::size_t capacity = padded.size() + padded.size() / 8 + 64;
    throw_unless_indexed(
        simdjson::get_active_implementation()->create_dom_parser_implementation(capacity, 1, indexer));
  }
  const auto error = indexer->stage1(bytes(padded), padded.size(), simdjson::stage1_mode::regular);
  if (error != simdjson::EMPTY) throw_unless_indexed(error);

  end_ = error == simdjson::EMPTY ? 0 : indexer->n_structural_indexes;
  indexer->structural_indexes[end_] = static_cast<std::uint32_t>(padded.size());
  text_ = padded.data();
  offsets_ = indexer->structural_indexes.get();
  if (after_container_.size() < end_) after_container_.resize(end_);
  parser_->strings.release();
}

// NOLINTBEGIN(misc-no-recursion): kMostDepth bounds it.

// These pass the text and a pointer into its index along, which keeps both in registers.

[[gnu::always_inline]] inline const Document::Offset* Document::check_value(const char* text,
                                                                            const Offset* at, int depth) {
  const char* start = text + *at;
  const auto is_word = [&](std::string_view word) {
    return std::memcmp(start, word.data(), word.size()) == 0 && at[1] - at[0] == word.size();
  };
  if (*start == '"' || is_word("null")) return at + 1;
  if (*start == '{' || *start == '[') {
    if (depth >= kMostDepth) throw too_deep(*at);
    const Offset* end = at + 2;
    if (*start == '{' && start[1] != '}') end = check_object(text, at + 1, depth + 1);
    if (*start == '[' && start[1] != ']') end = check_array(text, at + 1, depth + 1);
    after_container_[token_of(at)] = token_of(end);
    return end;
  }
  if (!is_word("true") && !is_word("false")) check_rare_scalar(token_of(at));
  return at + 1;
}

Token Document::check(Token token, int depth) {
  return token_of(check_value(text_, offsets_ + token, depth));
}

const Document::Offset* Document::check_object(const char* text, const Offset* at, int depth) {
  if (text[*at] == '}') return at + 1;
  for (;; ++at) {
    if (text[at[0]] != '"') throw_expected("a key", token_of(at));
    if (text[at[1]] != ':') throw_expected("':'", token_of(at + 1));
    at = check_value(text, at + 2, depth);
    if (text[*at] != ',') break;
  }
  if (text[*at] != '}') throw_expected("',' or '}'", token_of(at));
  return at + 1;
}

const Document::Offset* Document::check_array(const char* text, const Offset* at, int depth) {
  if (text[*at] == ']') return at + 1;
  for (;; ++at) {
    at = check_value(text, at, depth);
    if (text[*at] != ',') break;
  }
  if (text[*at] != ']') throw_expected("',' or ']'", token_of(at));
  return at + 1;
}

// NOLINTEND(misc-no-recursion)

void Document::check_rare_scalar(Token token) const {
  if (static_cast<unsigned char>(first_char(token)) <= ' ') throw_expected("a value", token);
  const char* stop = text_ + offsets_[token + 1];
  while (is_space(stop[-1])) --stop;
  const std::string_view scalar{text_ + offsets_[token], stop};
  if (scalar == "true" || scalar == "false" || scalar == "null" || scalar == "NaN" || is_number(scalar)) {
    return;
  }
  throw_expected("a value", token + 1 == end_ && is_word_char(scalar.back()) && token > 0 ? end_ : token);
}

void Document::throw_expected(std::string_view expected, Token token) const {
  if (token == end_) throw truncated(offsets_[token]);
  const std::string_view found{text_ + offsets_[token], std::min(offsets_[end_] - offsets_[token], 20U)};
  throw SyntaxError(fmt::format("expected {} but found `{}`", expected, found.substr(0, found.find('\n'))),
                    offsets_[token]);
}

std::string_view Document::string(Token token) const {
  const std::string_view quoted = text(token, token + 1);
  const std::string_view inner{quoted.data() + 1, quoted.size() - 2};
  if (!inner.contains('\\')) return inner;
  auto* room = static_cast<std::uint8_t*>(parser_->strings.allocate(inner.size() + io::Buffer::kPadding, 1));
  if (const std::uint8_t* end = decode_string(*parser_->indexer, bytes(inner), room)) {
    return {reinterpret_cast<const char*>(room), static_cast<std::size_t>(end - room)};
  }
  // UTF-8 has no form for the lone surrogates that Python writes, so such a string stays as written.
  if (to_lower(inner).contains("\\ud")) return inner;
  throw SyntaxError("a string has an invalid escape", static_cast<std::size_t>(inner.data() - text_));
}

}  // namespace ods::json
