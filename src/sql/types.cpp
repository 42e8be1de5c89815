#include <functional>

#include "core/text.hpp"
#include "sql/passes.hpp"
#include "sql/words.hpp"

namespace ods::sql {
namespace {

bool follows_cast(const Tokens& tokens, std::size_t first) {
  const Token& before = tokens[first - 1];
  return before.is("::") || (before.is("as") && tokens[before.bracket - 1].is_any({"cast", "try_cast"}));
}

/// `raw.state 'new'`. A bare word before a string is a keyword unless a value may start there.
bool starts_literal(const Tokens& tokens, std::size_t first, const Name& name) {
  return tokens[name.end].kind == Kind::String && !tokens[name.end].is_glued &&
         (name.end > first + 1 ||
          (starts_value(tokens, first) && !tokens[first].is_any({"both", "leading", "trailing"})));
}

/// `as t(s raw.state)` and `struct(s raw.state)`.
bool is_of_column(const Tokens& tokens, std::size_t first) {
  const Token& column = tokens[first - 1];
  const Token& owner = tokens[column.bracket - 1];
  const bool lists_columns = owner.role == Role::Alias || owner.is_any({"struct", "union"}) ||
                             (owner.is("as") && owner.clause == Clause::From);
  return lists_columns && column.is_free_name() && tokens[first - 2].is_any({"(", ","});
}

/// The places that only a type can fill. A table is a type too, and no list of types has it.
void find_by_place(const Tokens& tokens, Reading& reading) {
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (!tokens[index].is_free_name() || tokens[index - 1].is(".")) continue;
    const Token& next = tokens[index + 1];
    const bool is_declared = follows_cast(tokens, index) || is_of_column(tokens, index);
    if (!is_declared && next.kind != Kind::String && !next.is_any({".", "%"})) continue;
    Name name = tokens.name_at(index);
    const bool is_copied = tokens[name.end].is("%") && tokens[name.end + 1].is_any({"rowtype", "type"});
    if (is_copied && tokens[name.end + 1].is("type")) {
      name.text.resize(std::min(name.text.size(), name.text.rfind('.')));
    }
    if ((is_declared || is_copied || starts_literal(tokens, index, name)) && !is_type(name.text)) {
      reading.functions.push_back(std::move(name.text));
    }
  }
}

/// Types are often named like columns.
bool is_value_or_alias(const Tokens& tokens, std::size_t first) {
  const Token& token = tokens[first];
  const bool is_in_query = token.clause == Clause::Select || token.clause == Clause::Filter ||
                           token.clause == Clause::On || token.clause == Clause::Keys;
  return is_in_query && !tokens[token.bracket - 1].is("map") &&
         (starts_value(tokens, first) || tokens[first - 1].is_any({"as", "by", "distinct", "case", "not"}));
}

/// `from_json(j, '{"s": "state"}')`, `columns = {'s': 'state'}` and `'state'::regtype`.
bool may_list_types(const Tokens& tokens, std::size_t string) {
  return tokens[string].lower.find_first_of("{[") != std::string_view::npos || tokens[string - 1].is(":") ||
         tokens[string + 2].is("regtype");
}

/// Types are named in too many other places to list. So any other word with a type's name may be one.
void find_by_word(const Tokens& tokens, const HiddenCalls& hidden, Reading& reading) {
  const auto add = [&](std::string_view word) {
    const auto [first, last] = hidden.types.equal_range(word);
    for (auto type = first; type != last; ++type) reading.functions.push_back(type->second);
  };
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    const bool is_free = token.is_name() && token.role == Role::None && !tokens[index + 1].is(".");
    if (is_free && !is_value_or_alias(tokens, tokens.name_start(index))) add(token.lower);
    if (token.kind != Kind::String || !may_list_types(tokens, index)) continue;
    for (std::string_view rest = token.lower; !rest.empty(); take_while(rest, std::not_fn(is_word_char))) {
      add(take_while(rest, is_word_char));
    }
  }
}

}  // namespace

void find_types(const Tokens& tokens, const Setting& setting, Reading& reading) {
  if (!tokens.dialect().has_user_types) return;
  find_by_place(tokens, reading);
  if (setting.hidden_calls != nullptr && !setting.hidden_calls->types.empty()) {
    find_by_word(tokens, *setting.hidden_calls, reading);
  }
}

}  // namespace ods::sql
