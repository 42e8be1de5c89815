#include "dbt/code/skeleton.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "dbt/code/jinja_lexer.hpp"
#include "sql/reading.hpp"

namespace ods::dbt {
namespace {

using Kind = JinjaToken::Kind;

bool starts_as_filter(std::string_view sql) {
  for (sql = trim(sql); sql.starts_with("--"); sql = trim(sql)) {
    take_while(sql, [](char c) { return c != '\n'; });
  }
  const std::string_view word = take_while(sql, is_word_char);
  return equals_in_any_case(word, "where") || equals_in_any_case(word, "and");
}

/// Other strings are mostly messages, in which `from` names no table.
bool starts_as_sql(std::string_view text) {
  take_while(text, [](char c) { return is_space(c) || c == '('; });
  constexpr std::array kStarts{"select",   "with",   "insert", "update", "delete", "merge",
                               "truncate", "create", "from",   "join",   "left"};
  return is_one_of(to_lower(take_while(text, is_word_char)), kStarts) && !text.empty();
}

/// `'delete from ' ~ this ~ ' where …'` as one text.
void add_strings(Skeleton& skeleton, const JinjaTokens& tokens, std::size_t open, std::size_t close,
                 std::string_view self) {
  for (std::size_t at = open; at < close; ++at) {
    if (tokens[at].kind != Kind::String || !starts_as_sql(tokens[at].text)) continue;
    std::string& text = skeleton.strings.emplace_back(tokens[at].text);
    for (; tokens[at + 1].is("~") && at + 2 < close; at += 2) {
      const JinjaToken& part = tokens[at + 2];
      const std::string_view guess = part.is_name("this") ? self : sql::kUnrendered;
      text += part.kind == Kind::String ? part.text : guess;
    }
  }
}

std::string guess_printed(const JinjaTokens& tokens, std::size_t open, std::size_t close) {
  bool is_cut = false;
  for (std::size_t at = open; at < close; ++at) {
    is_cut |= tokens[at].is_name("date_trunc");
    if (tokens[at].kind != Kind::Name || !tokens[at].text.starts_with("current_timestamp")) continue;
    if (at + 3 == close && at <= open + 3) return " current_timestamp ";
    return std::string(is_cut ? "(current_date - " : "(current_timestamp - ").append(sql::kUnrendered) + ')';
  }
  return std::string(sql::kUnrendered);
}

/// Follows the `if` tags that are open.
class Branches {
 public:
  /// Whether the tag from `open` to `close` makes a later build depend on more than that the table exists, or
  /// starts a branch that only a first build takes.
  bool adds_condition(const JinjaTokens& tokens, std::size_t open, std::size_t close,
                      bool asks_if_incremental) {
    if (tokens[open].kind != Kind::OpenTag) return false;
    const JinjaToken& tag = tokens[open + 1];
    if (tag.is_name("if")) asks_.push_back(false);
    if (asks_.empty()) return false;
    if (tag.is_name("endif")) {
      count_ -= asks_.back() ? 1 : 0;
      asks_.pop_back();
      return false;
    }
    const bool is_inside = count_ > 0 && (tag.is_name("if") || tag.is_name("elif") || tag.is_name("else"));
    if (!asks_if_incremental) return is_inside;
    count_ += asks_.back() ? 0 : 1;
    asks_.back() = true;
    constexpr std::size_t kTokensOfBareTag = 5;  // `{% if is_incremental()`
    return asks_.size() > 1 || !tag.is_name("if") || close - open != kTokensOfBareTag;
  }

 private:
  std::vector<bool> asks_;  ///< Whether each has asked `is_incremental()`.
  int count_ = 0;           ///< How many have.
};

}  // namespace

Skeleton skeleton_of(std::string_view jinja, std::string_view self, ClockMacros clock_macros) {
  const JinjaTokens tokens = lex_jinja(jinja);
  Skeleton skeleton;
  skeleton.is_exact = tokens.is_whole;
  Branches branches;
  for (std::size_t open = 0; open < tokens.tokens.size(); ++open) {
    if (tokens[open].kind == Kind::Text) {
      skeleton.sql += tokens[open].text;
      continue;
    }
    std::size_t close = open;
    bool asks_if_incremental = false;
    for (; close < tokens.tokens.size() && tokens[close].kind != Kind::Close; ++close) {
      asks_if_incremental |= tokens[close].is_name("is_incremental");
    }
    const bool prints = tokens[open].kind == Kind::OpenPrint;
    if (prints && close == open + 2 && tokens[open + 1].is_name("this") && !self.empty()) {
      skeleton.sql += self;
    } else if (!tokens[open + 1].is_name("config")) {
      const bool guesses = prints && clock_macros == ClockMacros::Guessed;
      skeleton.sql +=
          guesses ? guess_printed(tokens, open, close) : std::string(prints ? sql::kUnrendered : " ");
      skeleton.is_exact = false;
      add_strings(skeleton, tokens, open, close, self);
    }
    const bool adds_condition = branches.adds_condition(tokens, open, close, asks_if_incremental);
    skeleton.has_incremental_logic |=
        adds_condition || (asks_if_incremental && !starts_as_filter(tokens[close + 1].text));
    open = close;
  }
  return skeleton;
}

}  // namespace ods::dbt
