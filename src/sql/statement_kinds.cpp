#include "sql/statement_kinds.hpp"

#include "sql/reading.hpp"
#include "sql/words.hpp"

namespace ods::sql {
namespace {

/// How far the word that settles a statement's kind may be from its verb.
constexpr std::size_t kReach = 16;

bool is_operator(const Token& token) {
  return (token.kind == Kind::Symbol && !token.is(";")) ||
         token.is_any({"and", "or", "is", "in", "not", "like", "ilike", "between", "at", "collate"});
}

bool is_near(const Tokens& tokens, std::size_t from, std::string_view word) {
  for (std::size_t index = from; index < from + kReach && !tokens[index].is(";"); ++index) {
    if (tokens[index].is(word)) return true;
  }
  return false;
}

}  // namespace

bool is_harmless_statement(const Tokens& tokens, std::size_t head) {
  static const WordSet verbs{
      "abort analyse analyze attach checkpoint close comment commit deallocate deny desc describe detach "
      "discard fetch grant install listen lock move notify optimize pragma reindex release reset revoke "
      "rollback savepoint show start unlisten unset use vacuum"};
  const Token& next = tokens[head + 1];
  if (tokens[head].is("load")) return !next.is_any({"data", "xml", "label"});
  if (tokens[head].is("update")) return next.is("statistics") && !is_near(tokens, head, "set");
  if (next.is("(")) return tokens[head].is_any({"analyze", "vacuum", "reindex"});
  return verbs.contains(tokens[head].key) && !is_operator(next);
}

bool moves_search_path(const Tokens& tokens, std::size_t head) {
  if (tokens[head].is("use")) return !tokens[head + 1].is_any({"warehouse", "role", "secondary"});
  if (!tokens[head].is_any({"set", "alter", "select", "perform"})) return false;
  const bool calls = tokens[head + 1].is("set_config");
  if (!calls && !tokens[head].is("set") && !tokens[head + 1].is("session")) return false;
  for (std::size_t index = head + 1; index <= head + 3; ++index) {
    if (tokens[index].lower == "search_path" || tokens[index].is_any({"schema", "catalog"})) return true;
  }
  return false;
}

bool is_query_or_expression(const Tokens& tokens, std::size_t head) {
  static const WordSet openers{
      "assert case continue else elseif elsif end exception exit for foreach from get if interval loop not "
      "null open perform pivot print raise return select set summarize table unpivot values when while with"};
  const Token& first = tokens[head];
  const Token& next = tokens[head + 1];
  if (first.kind != Kind::Word || openers.contains(first.key) || is_type(first.key)) return true;
  if (next.is("@") || next.kind == Kind::Nothing) return next.kind == Kind::Nothing;
  return is_operator(next) ? !first.is("unload") : next.is(";") && tokens.size() == 2;
}

bool starts_write(const Tokens& tokens, std::size_t index) {
  const Token& verb = tokens[index];
  const Token& next = tokens[index + 1];
  const bool follows_step = tokens[index - 1].is_any({"then", "else", "loop", "begin", "do"});
  if (verb.is("insert")) {
    return next.is_any({"into", "overwrite", "ignore"}) || (next.is("or") && tokens[index + 3].is("into")) ||
           (tokens[index - 1].is(")") && next.is_free_name());
  }
  if (verb.is("merge")) return next.is("into") || (next.is_free_name() && is_near(tokens, index, "using"));
  if (verb.is("delete")) return next.is("from") || (next.is_free_name() && !tokens[index - 1].is("on"));
  if (verb.is("update")) {
    return next.is_free_name() && !tokens[index - 1].is_any({"for", "on", "key"}) &&
           is_near(tokens, index, "set");
  }
  if (verb.is("truncate")) return next.is("table") || next.is_free_name();
  if (verb.is("refresh")) return next.is("materialized");
  if (verb.is("call") || verb.is("copy")) return follows_step && next.is_free_name();
  if (verb.is("exec") || verb.is("execute")) {
    return next.is_free_name() || next.kind == Kind::String || next.is_any({"(", "@"});
  }
  if (!verb.is_any({"create", "drop", "alter"})) return false;
  const Token& kind = tokens[object_kind(tokens, index)];
  return kind.is_any({"table", "view", "schema", "index"}) || is_routine_kind(kind);
}

std::size_t object_kind(const Tokens& tokens, std::size_t verb) {
  static const WordSet modifiers{
      "aggregate alter bitmap clustered columnstore dynamic editionable external force foreign global hybrid "
      "iceberg live local materialized nonclustered or persistent private recursive refresh replace secure "
      "snapshot streaming temp temporary transient unique unlogged volatile"};
  std::size_t index = verb + 1;
  while (index < verb + kReach && modifiers.contains(tokens[index].key)) ++index;
  if (tokens[index].is("table") && tokens[index + 1].is("function") && tokens[index + 2].is_free_name()) {
    ++index;
  }

  if (tokens[index].is(kUnrendered) && tokens[index + 1].is_any({"table", "view"})) ++index;
  return tokens[index].kind == Kind::Word ? index : kNone;
}

bool is_routine_kind(const Token& kind) { return kind.is_any({"function", "macro", "procedure", "proc"}); }

std::string body_of_routine(const Tokens& tokens, std::size_t signature, std::size_t end) {
  end = std::min(end, tokens.size());
  std::size_t opener = end;
  for (std::size_t index = signature; index < end; index = tokens.after(index)) {
    if (tokens[index].is("language") && !tokens[index + 1].lower.ends_with("sql")) return "";
    if (opener == end && tokens[index].is_any({"as", "return", "atomic"})) opener = index;
  }
  if (tokens[opener + 1].kind == Kind::String) return std::string(tokens[opener + 1].value);
  std::string body = tokens[opener].is("atomic") ? "" : "select";
  for (std::size_t index = opener + (tokens[opener + 1].is("table") ? 2 : 1); index < end; ++index) {
    const Token& token = tokens[index];
    const std::string_view quote = token.kind == Kind::String ? "'" : "";
    body.append(token.is_glued ? "" : " ").append(quote).append(token.value).append(quote);
  }
  return body;
}

std::size_t end_of_routine(const Tokens& tokens, std::size_t index) {
  std::size_t depth = 0;
  std::size_t first_semicolon = kNone;
  for (; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    const Token& next = tokens[index + 1];
    if (token.is(";") && depth == 0) return index;
    if (token.is(";")) first_semicolon = std::min(first_semicolon, index);
    const bool opens_block = token.is("begin") && next.is_name() && !next.is_any({"transaction", "tran"});
    if (opens_block || (token.is("case") && !tokens[index - 1].is("end"))) ++depth;
    if (token.is("end") && depth > 0 && !next.is_any({"if", "loop", "while", "for", "repeat"})) --depth;
  }
  return depth == 0 || first_semicolon == kNone ? index : kNone;
}

}  // namespace ods::sql
