#include <algorithm>

#include "dbt/code/jinja_lexer.hpp"
#include "dbt/code/mentions.hpp"
#include "dbt/code/skeleton.hpp"
#include "fuzz/fuzzer.hpp"

namespace ods::test {

void fuzz(std::string_view input) {
  const dbt::JinjaTokens lexed = dbt::lex_jinja(input);
  const char* end = input.data();
  for (const dbt::JinjaToken& token : lexed.tokens) {
    require(token.text.data() >= end);
    end = token.text.data() + token.text.size();
  }
  require(end <= input.data() + input.size());

  const dbt::Vocabulary vocabulary{{"m"}, {"p"}, false};
  const dbt::Mentions found = dbt::find_mentions(input, vocabulary);
  require(lexed.is_whole || !found.effects.unknown.empty());
  require(lexed.is_whole || !dbt::skeleton_of(input, "self").is_exact);
  // Nothing before it can hide a later read, unless it binds that name or is left open.
  const dbt::Mentions longer = dbt::find_mentions(std::string(input) + " {{ var('fuzzed') }}", vocabulary);
  require(longer.values.contains("var fuzzed") || !found.effects.unknown.empty() || input.contains("var"));
}

}  // namespace ods::test
