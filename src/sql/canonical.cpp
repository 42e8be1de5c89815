#include <algorithm>
#include <iterator>

#include "core/text.hpp"
#include "sql/lexer.hpp"
#include "sql/reading.hpp"
#include "sql/words.hpp"

// State files hold this hash: any change to the form, or to the words that fold, has users rebuild.

namespace ods::sql {
namespace {

bool is_any(const Lexeme& lexeme, std::initializer_list<std::string_view> texts) {
  return std::ranges::any_of(texts, [&](auto text) { return equals_in_any_case(lexeme.text, text); });
}

bool is_symbol_in(const Lexeme& lexeme, std::string_view symbols) {
  return lexeme.kind == Kind::Symbol && symbols.contains(lexeme.text.front());
}

/// `- -`, `< =` and `x 'ab'` mean something else without their space.
bool spacing_matters(const Lexeme& left, const Lexeme& right) {
  if (is_symbol_in(left, "(),;") || is_symbol_in(right, "(),;")) return false;
  if (left.kind == Kind::Hint || right.kind == Kind::Hint) return true;
  const auto is_operator = [](const Lexeme& lexeme) {
    return is_symbol_in(lexeme, "+-*/%<>=!|[]") || lexeme.text == "::";
  };
  return left.kind == right.kind || !((is_operator(left) && right.kind != Kind::Symbol) ||
                                      (is_operator(right) && left.kind != Kind::Symbol));
}

class CanonicalForm {
 public:
  CanonicalForm(std::string_view sql, const Syntax& syntax, const Dialect& dialect)
      : lexemes_(lex(sql, syntax)), dialect_(dialect) {
    if (!lexemes_.empty() && lexemes_.back().text == ";") lexemes_.pop_back();
    form_.reserve(sql.size() + lexemes_.size() * 2);
  }

  std::string write(const Setting& setting) {
    for (std::size_t index = 0; index < lexemes_.size(); ++index) {
      const Lexeme& lexeme = lexemes_[index];
      if (index > 0) write_gap(lexemes_[index - 1], lexeme);
      if (lexeme.kind == Kind::String && setting.is_run_literal && setting.is_run_literal(lexeme.value)) {
        form_ += 'r';
      } else {
        append(lexeme.kind == Kind::Word && folds(index) ? std::string_view(lower_) : lexeme.text);
      }
      if (lexeme.text == "(") in_cast_.push_back(is_any(at(index - 1), {"cast", "try_cast", "safe_cast"}));
      if (lexeme.text == ")" && !in_cast_.empty()) in_cast_.pop_back();
    }
    return std::move(form_);
  }

 private:
  [[nodiscard]] const Lexeme& at(std::size_t index) const {
    static constexpr Lexeme kOutside;
    return index < lexemes_.size() ? lexemes_[index] : kOutside;
  }

  /// Each text follows its size, so that none can pass for several.
  void append(std::string_view text) {
    std::size_t size = text.size();
    for (; size >= 32; size /= 32) form_ += static_cast<char>(32 + size % 32);
    form_ += static_cast<char>(size);
    form_ += text;
  }

  void write_gap(const Lexeme& left, const Lexeme& right) {
    const std::string_view gap(left.text.end(), right.text.begin());
    if (left.kind == Kind::String && right.kind == Kind::String) {
      form_ += 'g';  // Postgres joins two strings only across a newline.
      append(gap);
    } else if (gap.empty() && spacing_matters(left, right)) {
      form_ += 'j';
    }
  }

  /// Whether the word is surely not a name, whose case may reach a column's name or a JSON key.
  bool folds(std::size_t index) {
    lower_.assign(lexemes_[index].text);
    std::ranges::transform(lower_, lower_.begin(), [](char c) { return to_lower(c); });
    if (lower_ == lexemes_[index].text) return false;
    const Lexeme& before = at(index - 1);
    const Lexeme& after = at(index + 1);
    const bool names_ignore_case = dialect_.name_case != NameCase::Exact;
    if (is_any(before, {".", ":", "@"}) || is_any(after, {".", ":", ":=", "=>"})) return false;
    const bool follows_as = is_any(before, {"as"});
    if (before.text == "::" || (follows_as && !in_cast_.empty() && in_cast_.back())) {
      return names_ignore_case && is_type(lower_);
    }
    if (follows_as) return lower_ == "select" || lower_ == "with";
    if (is_constant(lower_)) return true;
    if (is_reserved(lower_)) {
      return !is_any(before, {"select", ",", "(", "by"}) || !is_any(after, {",", ")", "from", "as", ""});
    }
    if (after.text == "(") {
      return names_ignore_case && !is_any(before, {"into", "table", "view", "with", "exists"}) &&
             dialect_.builtins().contains(lower_);
    }
    return starts_keyword_pair(index - 1) || starts_keyword_pair(index);
  }

  /// At the start of an item, `time zone` is a column and its alias.
  [[nodiscard]] bool starts_keyword_pair(std::size_t index) const {
    return at(index).kind == Kind::Word && at(index + 1).kind == Kind::Word &&
           is_keyword_pair(to_lower(at(index).text), to_lower(at(index + 1).text)) &&
           !is_any(at(index - 1), {"select", "distinct", ",", "."});
  }

  std::vector<Lexeme> lexemes_;
  const Dialect& dialect_;
  std::vector<bool> in_cast_;
  std::string lower_;
  std::string form_;
};

}  // namespace

CodeHash canonical_hash(std::string_view sql, const Dialect& dialect, const Setting& setting) {
  Hash hash = 0;
  for (const Syntax& syntax : dialect.syntaxes) {
    hash = hash_text(CanonicalForm(sql, syntax, dialect).write(setting), hash);
  }
  return CodeHash{hash};
}

}  // namespace ods::sql
