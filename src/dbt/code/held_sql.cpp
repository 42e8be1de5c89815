#include "dbt/code/held_sql.hpp"

#include <array>

#include "core/text.hpp"

namespace ods::dbt {
namespace {

using Kind = JinjaToken::Kind;

bool lists_tables(std::string_view jinja) {
  const std::string lower = to_lower(jinja);
  constexpr std::array kWords{"information_schema", "pg_catalog",    "pg_class",       "pg_tables",
                              "pg_attribute",       "duckdb_tables", "duckdb_columns", "show tables",
                              "show columns",       "show schemas"};
  return std::ranges::any_of(kWords, [&](std::string_view word) { return lower.contains(word); });
}

std::string take_word(std::string_view& text) {
  take_while(text, is_space);
  return to_lower(take_while(text, is_word_char));
}

bool changes_settings(std::string_view statement) {
  const std::string verb = take_word(statement);
  const std::string kind = take_word(statement);
  constexpr std::array kOwners{"session", "database", "role", "user", "system", "account"};
  return verb == "alter" ? is_one_of(kind, kOwners) : !kind.empty() && (verb == "set" || verb == "pragma");
}

void read_piece(const JinjaTokens& tokens, std::size_t at, bool follows_value, Effects& effects) {
  const std::string_view text = tokens[at].text;
  // `desc` alone, or after a printed column, is an order.
  const bool goes_on = tokens[at + 1].kind == Kind::OpenPrint || tokens[at + 1].is("~");
  const bool starts_statement = !follows_value && (goes_on || trim(text).contains(" "));
  const std::string sql = (starts_statement ? "" : "select x ") + std::string(text);
  if (sql::read(sql, sql::dialect_of("")).reads_catalog) effects.add(Effect::HoldsCatalogQuery);
  if (std::ranges::any_of(split(sql, ';'), changes_settings)) effects.add(Effect::HoldsSetting);
}

}  // namespace

Effects effects_of_held_sql(std::string_view jinja, const JinjaTokens& tokens) {
  Effects effects;
  if (lists_tables(jinja)) {
    effects.add(Effect::ReadsCatalog);
    effects.add(Effect::ListsTables);
  }
  // The text of a plain model is its SQL, which is read once it is compiled.
  const bool has_block = jinja.contains("endmacro") || jinja.contains("endset") ||
                         jinja.contains("endcall") || (jinja.contains("graph") && jinja.contains("endfor"));
  bool is_in_print = false;
  for (std::size_t at = 0; at < tokens.tokens.size(); ++at) {
    const JinjaToken& token = tokens[at];
    if (token.kind == Kind::OpenPrint || token.kind == Kind::OpenTag) {
      is_in_print = token.kind == Kind::OpenPrint;
    }
    if (token.kind == Kind::Text && has_block) read_piece(tokens, at, is_in_print, effects);
    if (token.kind == Kind::String && token.text.find_first_of(" (") != std::string_view::npos) {
      read_piece(tokens, at, tokens[at - 1].is("~"), effects);
    }
  }
  return effects;
}

}  // namespace ods::dbt
