#include "dbt/code/local_names.hpp"

#include <array>

#include "core/text.hpp"

namespace ods::dbt {
namespace {

using Kind = JinjaToken::Kind;

/// `a, b` of `set a, b = …` or `for a, b in …`.
void add_targets(LocalNames& names, const JinjaTokens& tokens, std::size_t at) {
  const std::size_t first = at;
  while ((tokens[at].kind == Kind::Name && !tokens[at].is_name("in")) || tokens[at].is(",") ||
         tokens[at].is("(") || tokens[at].is(")")) {
    ++at;
  }
  std::size_t end = at;
  while (end < tokens.tokens.size() && tokens[end].kind != Kind::Close) ++end;
  for (std::size_t target = first; target < at; ++target) {
    if (tokens[target].kind == Kind::Name && names.all.insert(tokens[target].text).second) {
      names.first_values[tokens[target].text] = {at, end};
    }
  }
}

/// `a` and `b` of `with a = …, b = …`.
void add_assigned(LocalNames& names, const JinjaTokens& tokens, std::size_t at) {
  for (; at < tokens.tokens.size() && tokens[at].kind != Kind::Close; ++at) {
    if (tokens[at + 1].is("=")) names.all.insert(tokens[at].text);
  }
}

/// The names that start an item of a signature. Returns where the tag ends.
std::size_t add_parameters(std::set<std::string_view>& names, const JinjaTokens& tokens, std::size_t at) {
  int depth = 0;
  for (; at < tokens.tokens.size() && tokens[at].kind != Kind::Close; ++at) {
    const JinjaToken& token = tokens[at];
    if (token.is("(") || token.is("[") || token.is("{")) ++depth;
    if (token.is(")") || token.is("]") || token.is("}")) --depth;
    if (depth == 1 && token.kind == Kind::Name && (tokens[at - 1].is("(") || tokens[at - 1].is(","))) {
      names.insert(token.text);
    }
  }
  return at;
}

}  // namespace

bool LocalNames::hide(std::string_view name, std::size_t at) const {
  const auto value = first_values.find(name);
  return all.contains(name) &&
         (value == first_values.end() || at < value->second.first || at > value->second.second);
}

LocalNames find_local_names(const JinjaTokens& tokens) {
  LocalNames names;
  for (std::size_t at = 0; at < tokens.tokens.size(); ++at) {
    if (tokens[at].kind != Kind::OpenTag) continue;
    const std::string_view tag = tokens[at + 1].text;
    if (tag == "set" || tag == "for") {
      add_targets(names, tokens, at + 2);
    } else if (tag == "with") {
      add_assigned(names, tokens, at);
    } else if (is_one_of(tag, std::array{"macro", "test"}) || (tag == "call" && tokens[at + 2].is("("))) {
      if (at == 0 && tag != "call") names.body_start = add_parameters(names.parameters, tokens, at + 2);
      add_parameters(names.all, tokens, at + 2);
      if (at > 0 && tag == "macro") names.all.insert(tokens[at + 2].text);
    }
  }
  return names;
}

}  // namespace ods::dbt
