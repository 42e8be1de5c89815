#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "io/json_document.hpp"

namespace ods::json {

template <bool kHasKeys>
class Items;

/// A view of one checked value, or of a missing one. Asking for the wrong type gives an empty answer.
class Value {
 public:
  Value() = default;
  Value(const Document& document, Token token) : document_(&document), token_(token) {}

  [[nodiscard]] bool is_missing() const { return document_ == nullptr; }
  /// Present and not null.
  [[nodiscard]] bool is_set() const { return first_char() != 'n'; }
  [[nodiscard]] bool is_object() const { return first_char() == '{'; }
  [[nodiscard]] bool is_array() const { return first_char() == '['; }
  [[nodiscard]] bool is_string() const { return first_char() == '"'; }
  [[nodiscard]] bool is_true() const { return first_char() == 't'; }
  [[nodiscard]] bool is_false() const { return first_char() == 'f'; }

  [[nodiscard]] std::string_view string() const { return is_string() ? document_->string(token_) : ""; }
  [[nodiscard]] std::optional<double> number() const;

  /// The value as it stands in the text.
  [[nodiscard]] std::string_view raw() const {
    return is_missing() ? "null" : document_->text(token_, document_->after(token_));
  }

  /// A string's content, or any other set value as it stands.
  [[nodiscard]] std::string_view text() const { return is_string() || !is_set() ? string() : raw(); }

  /// One line of strict JSON with sorted keys, so that equal values have equal text.
  [[nodiscard]] std::string to_json() const;

  [[nodiscard]] Items<true> members() const;
  [[nodiscard]] Items<false> elements() const;

  /// Of two members with one key the last counts, as in Python.
  [[nodiscard]] Value operator[](std::string_view key) const;

  /// `operator[]` for several keys in one pass.
  template <class... Keys>
  [[nodiscard]] std::array<Value, sizeof...(Keys)> pick(const Keys&... keys) const;

  [[nodiscard]] Value or_else(Value other) const { return is_set() ? *this : other; }

 private:
  [[nodiscard, gnu::always_inline]] static bool is_key(std::string_view name, std::string_view key) {
    return name.size() == key.size() && __builtin_memcmp(name.data(), key.data(), key.size()) == 0;
  }
  [[nodiscard, gnu::always_inline]] static bool is_key(std::string_view name, const char* key) {
    return is_key(name, {key, __builtin_strlen(key)});
  }

  /// Tells most keys apart by their first four bytes.
  [[nodiscard, gnu::always_inline]] static std::uint64_t bit_of(std::string_view key) {
    std::uint32_t start = 0;
    if (key.size() < sizeof start) return UINT64_MAX;
    __builtin_memcpy(&start, key.data(), sizeof start);
    return std::uint64_t{1} << ((start * 0x9e3779b1U) >> 26U);
  }

  [[nodiscard, gnu::always_inline]] char first_char() const {
    return is_missing() ? 'n' : document_->first_char(token_);
  }

  const Document* document_ = nullptr;
  Token token_ = 0;
};

struct Member {
  std::string_view key;
  Value value;
};

/// The members of an object or the elements of an array, for a range-based `for`.
template <bool kHasKeys>
class Items {
 public:
  struct End {};

  Items() = default;
  Items(const Document& document, Token open)
      : document_(&document), next_(open + 1), close_(document.after(open) - 1) {}

  [[nodiscard]] Items begin() const { return *this; }
  [[nodiscard]] End end() const { return {}; }
  [[nodiscard]] bool empty() const { return next_ >= close_; }

  bool operator==(End /*unused*/) const { return empty(); }
  [[gnu::always_inline]] void operator++() { next_ = document_->after(kHasKeys ? next_ + 2 : next_) + 1; }
  [[gnu::always_inline]] auto operator*() const {
    if constexpr (kHasKeys) {
      return Member{document_->key(next_), Value(*document_, next_ + 2)};
    } else {
      return Value(*document_, next_);
    }
  }

 private:
  const Document* document_ = nullptr;
  Token next_ = 0;
  Token close_ = 0;
};

inline Items<true> Value::members() const {
  return is_object() ? Items<true>(*document_, token_) : Items<true>();
}

inline Items<false> Value::elements() const {
  return is_array() ? Items<false>(*document_, token_) : Items<false>();
}

// Most of a read's time after simdjson's is here. In a large file GCC inlines nothing unless it is told to,
// and then calls memcmp for keys that a few constant words would settle.
template <class... Keys>
[[gnu::always_inline]] inline std::array<Value, sizeof...(Keys)> Value::pick(const Keys&... keys) const {
  std::array<Value, sizeof...(Keys)> found;
  if (!is_object()) return found;
  const Document& document = *document_;
  const std::uint64_t wanted = (bit_of(keys) | ...);
  for (Token key = token_ + 1, close = document.after(token_) - 1; key < close;
       key = document.after(key + 2) + 1) {
    const std::string_view start = document.start_of_key(key);
    if ((wanted & bit_of(start)) == 0 && !Document::may_have_escape<std::uint32_t>(start)) continue;
    const std::string_view name = document.key(key);
    Value* slot = found.data();
    if (((is_key(name, keys) || (++slot, false)) || ...)) *slot = Value(document, key + 2);
  }
  return found;
}

inline Value Value::operator[](std::string_view key) const { return pick(key)[0]; }

}  // namespace ods::json
