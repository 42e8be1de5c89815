#include <array>

#include "core/text.hpp"
#include "sql/passes.hpp"
#include "sql/words.hpp"

namespace ods::sql {
namespace {

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// Reads a file, another server, a sequence, or a table that only a string names.
bool reads_unseen(std::string_view function) {
  static const WordSet names{
      "connectby crosstab crosstab2 crosstab3 crosstab4 current_setting getenv getvariable "
      "cursor_to_xml currval database_to_xml database_to_xml_and_xmlschema external_query file "
      "get_presigned_url ident_current identifier joinget joingetornull json_execute_serialized_sql lastval "
      "lo_get lo_import load_file loread nextval opendatasource openquery openrowset query_table "
      "query_to_xml query_to_xml_and_xmlschema result_scan schema_to_xml schema_to_xml_and_xmlschema setval "
      "table_to_xml table_to_xml_and_xmlschema to_query ts_rewrite ts_stat"};
  return names.contains(function) || starts_with_any(function, {"dblink", "dictget", "dicthas", "dictisin",
                                                                "pg_read_", "pg_ls_", "pg_stat_"});
}

bool is_unseen_table_function(std::string_view function) {
  static const WordSet names{
      "azureblobstorage changetable cloud_files cluster clusterallreplicas containstable deltalake "
      "dictionary directory executable freetexttable gcs glob hdfs histogram histogram_values hudi iceberg "
      "jdbc merge mongodb mysql "
      "odbc "
      "postgresql query remote remotesecure s3 s3cluster sniff_csv sqlite st_read table_changes url"};
  return names.contains(function) || starts_with_any(function, {"read_", "parquet_", "iceberg_"}) ||
         function.ends_with("_scan") || function.ends_with("_query");
}

/// A table function that reads nothing but its arguments.
bool makes_rows(std::string_view function) {
  static const WordSet names{
      "explode explode_outer flatten gap_fill generate_series generator inline inline_outer json_each "
      "json_table json_tree json_tuple numbers openjson posexplode posexplode_outer range repeat repeat_row "
      "sequence split_to_table stack string_split strtok_split_to_table unnest variant_explode "
      "variant_explode_outer xmltable zeros"};
  return names.contains(function);
}

bool reads_catalog(std::string_view function) {
  static const WordSet names{
      "col_description col_length get_ddl obj_description object_id to_regclass to_regproc to_regtype"};
  return names.contains(function) ||
         starts_with_any(function, {"duckdb_", "pragma_", "pg_get_", "pg_has_"}) ||
         (function.starts_with("has_") && function.ends_with("_privilege")) ||
         (function.starts_with("pg_") && function.ends_with("_size") && function != "pg_column_size");
}

bool names_login(const Token& token) {
  static const WordSet names{
      "current_role current_user current_warehouse currentuser original_login session_user suser_name "
      "suser_sname system_user user"};
  return token.kind == Kind::Word && names.contains(token.lower);
}

/// Whether the name before a bracket declares something, or is a keyword only where it stands.
bool is_declaration(const Tokens& tokens, std::size_t first) {
  const Token& before = tokens[first - 1];
  if (before.is("as")) return before.clause != Clause::None || before.bracket != kNone;
  if (before.is_any({"::", "references"}) || tokens[first].clause == Clause::Values) {
    return before.is_any({"::", "references", ")"});
  }
  return before.clause == Clause::From &&
         (before.is_any({")", "tablesample", "sample"}) || before.kind == Kind::Number);
}

bool is_keyword(const Tokens& tokens, std::size_t index) {
  const Token& token = tokens[index];
  const Token& before = tokens[index - 1];
  const bool holds_values =
      token.clause == Clause::Select || token.clause == Clause::Filter || token.clause == Clause::On;
  if (token.is("conflict") && before.is("on")) return true;
  return is_syntax_before_bracket(token.key) ||
         (is_clause_before_bracket(token.key) && !(starts_value(tokens, index) && holds_values));
}

bool is_builtin(const Tokens& tokens, Span name, std::string_view bare) {
  const Dialect& dialect = tokens.dialect();
  if (tokens[name.last].role == Role::TableFunction) {
    return dialect.builtins().contains(bare) && (dialect.selects_from_any_function || makes_rows(bare));
  }
  return dialect.builtins().contains(bare) ||
         (name.first == name.last && (dialect.qualifies_user_functions || is_keyword(tokens, name.last)));
}

void read_call(const Tokens& tokens, std::size_t last, Reading& reading) {
  const Token& token = tokens[last];
  const bool in_from = token.role == Role::TableFunction;
  std::size_t first = tokens.name_start(last);
  while (in_from && first > 0 && tokens[first - 1].role == Role::TableFunction) --first;
  if (!in_from && is_declaration(tokens, first)) return;
  std::string name;
  for (std::size_t index = first; index <= last; ++index) name += tokens[index].lower;
  std::string_view bare = name;
  for (const std::string_view schema : {"pg_catalog.", "safe.", "system.main."}) {
    const bool is_builtin_schema = schema != "safe." || tokens.dialect().has_dashed_names;
    if (is_builtin_schema && bare.starts_with(schema)) bare.remove_prefix(schema.size());
  }

  if (reads_unseen(token.lower) || (in_from && is_unseen_table_function(bare) && !bare.starts_with("json")) ||
      name.ends_with("system.query")) {
    note_unseen(reading, name + "()");
  } else if (reads_catalog(bare)) {
    reading.reads_catalog = true;
  } else if (!is_builtin(tokens, {first, last}, bare)) {
    reading.functions.push_back(std::move(name));
  }
}

void find_hidden_calls(const Tokens& tokens, const HiddenCalls& hidden, Reading& reading) {
  reading.functions.append_range(hidden.by_anything);
  for (std::size_t index = 0; index < tokens.size() && !hidden.by_word.empty(); ++index) {
    const Token& token = tokens[index];
    const bool may_call = tokens[index + 1].is("(") || tokens[index - 1].is(".");
    if (may_call && token.is_name() && hidden.by_word.contains(token.lower)) {
      reading.functions.emplace_back(token.lower);
    }
  }
}

}  // namespace

bool starts_value(const Tokens& tokens, std::size_t index) {
  const Token& before = tokens[index - 1];
  return before.kind == Kind::Symbol
             ? !before.closes() && !before.is("*")
             : before.is_any({"select", "where", "and", "or", "when", "then", "else", "on"});
}

void find_calls(const Tokens& tokens, const Setting& setting, Reading& reading) {
  if (setting.hidden_calls != nullptr) find_hidden_calls(tokens, *setting.hidden_calls, reading);
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    const Token& next = tokens[index + 1];
    if (!token.is_name() || (token.role != Role::None && token.role != Role::TableFunction)) continue;
    const bool is_field = tokens[index - 1].is(".");
    const bool is_outer_join_mark = tokens[index + 2].is("+") && tokens[index + 3].is(")");
    if (names_login(token) && !is_field && !next.is(".") && !tokens[index - 1].is("as")) {
      reading.functions.emplace_back(kLogin);
    } else if (next.is("(") && !is_outer_join_mark) {
      read_call(tokens, index, reading);
    } else if ((is_field && (token.lower == "nextval" || token.lower == "currval")) ||
               (token.is("next") && next.is("value") && tokens[index + 2].is("for"))) {
      note_unseen(reading, "a sequence");
    }
  }
}

}  // namespace ods::sql
