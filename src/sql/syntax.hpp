#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_set>

#include "sql/dialect.hpp"

namespace ods::sql {

/// Where strings, names and comments end.
struct Syntax {
  bool backslash_escapes = false;      ///< `'it\'s'`
  bool backslash_in_names = false;     ///< The same in quoted names.
  bool escape_prefix = false;          ///< `e'it\'s'`
  bool raw_prefix = false;             ///< `r'\'`
  bool chosen_quotes = false;          ///< `q'[it's]'`
  bool double_quoted_strings = false;  ///< `"a"` is a string and not a name.
  bool triple_quotes = false;
  bool dollar_quotes = false;  ///< `$$a$$`
  bool dollar_tags = false;    ///< `$tag$a$tag$`
  bool backticks = false;
  bool square_names = false;   ///< `[a b]`
  bool hash_in_names = false;  ///< `#temp`
  bool stages = false;         ///< `@stage/a//b`
  bool hash_comments = false;
  bool slash_comments = false;
  bool nested_comments = false;
  bool dashes_need_space = false;  ///< `1--1` is a subtraction.
};

/// When two spellings are the same name.
enum class NameCase : std::uint8_t { Ignored, BareIsLower, BareIsUpper, Exact };

/// When `from t a, a.b` may be taken to read a column of `t`, and not a table in schema `a`.
enum class ColumnPaths : std::uint8_t { Never, WithIndex, AfterAlias };

/// Lower-case words, made from lists that spaces separate and that outlive it.
class WordSet {
 public:
  WordSet(std::initializer_list<std::string_view> lists);
  [[nodiscard]] bool contains(std::string_view word) const {
    return !word.empty() && shapes_[shape_of(word)] && words_.contains(word);
  }

 private:
  static constexpr std::size_t kShapes = 2048;

  /// Most words that are asked about are not there, and their ends and size show it without hashing them.
  static std::size_t shape_of(std::string_view word) {
    const auto byte = [](char c) { return std::size_t{static_cast<unsigned char>(c)}; };
    return (byte(word.front()) + 32 * byte(word.back()) + 331 * word.size()) % kShapes;
  }

  std::bitset<kShapes> shapes_;
  std::unordered_set<std::string_view> words_;
};

struct Dialect {
  /// More than one where a setting decides, or the warehouse is not known. Each is tried.
  std::span<const Syntax> syntaxes;
  const WordSet& (*builtins)() = nullptr;
  NameCase name_case = NameCase::Ignored;
  ColumnPaths column_paths = ColumnPaths::Never;
  bool recursion_is_implied = false;       ///< A CTE can read itself without `recursive`.
  bool has_clock_literals = false;         ///< `'today'` can be a date.
  bool has_dashed_names = false;           ///< `my-project.s.t`
  bool has_array_join = false;             ///< `array join a, b` names columns.
  bool has_table_after_in = false;         ///< `x in t`
  bool qualifies_user_functions = false;   ///< A scalar function with no schema is a builtin.
  bool selects_from_any_function = false;  ///< `from lower(x)`
  bool has_user_types = false;
  bool has_chained_calls = false;  ///< `x.f()` is `f(x)`, and `database.f()` leaves out `main`.
  bool sysdate_is_utc = false;
};

}  // namespace ods::sql
