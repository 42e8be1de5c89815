#include "sql/dialect.hpp"

#include <array>

#include "core/text.hpp"
#include "sql/builtins.hpp"
#include "sql/syntax.hpp"
#include "sql/words.hpp"

namespace ods::sql {
namespace {

constexpr Syntax kPostgresSyntax{
    .escape_prefix = true, .dollar_quotes = true, .dollar_tags = true, .nested_comments = true};
constexpr Syntax kRedshiftSyntax{.backslash_escapes = true,
                                 .dollar_quotes = true,
                                 .dollar_tags = true,
                                 .hash_in_names = true,
                                 .nested_comments = true};
constexpr Syntax kSnowflakeSyntax{
    .backslash_escapes = true, .dollar_quotes = true, .stages = true, .slash_comments = true};
constexpr Syntax kBigQuerySyntax{.backslash_escapes = true,
                                 .backslash_in_names = true,
                                 .double_quoted_strings = true,
                                 .triple_quotes = true,
                                 .backticks = true,
                                 .hash_comments = true};
constexpr Syntax kSparkSyntax{.backslash_escapes = true,
                              .raw_prefix = true,
                              .double_quoted_strings = true,
                              .dollar_quotes = true,
                              .backticks = true,
                              .nested_comments = true};
constexpr Syntax kTrinoSyntax{.dollar_quotes = true, .backticks = true};
constexpr Syntax kClickHouseSyntax{.backslash_escapes = true,
                                   .backslash_in_names = true,
                                   .dollar_quotes = true,
                                   .dollar_tags = true,
                                   .backticks = true,
                                   .hash_comments = true,
                                   .slash_comments = true,
                                   .nested_comments = true};
constexpr Syntax kSqlServerSyntax{.square_names = true, .hash_in_names = true, .nested_comments = true};
constexpr Syntax kOracleSyntax{.chosen_quotes = true, .hash_in_names = true};
constexpr Syntax kMySqlSyntax{.backslash_escapes = true,
                              .double_quoted_strings = true,
                              .backticks = true,
                              .hash_comments = true,
                              .dashes_need_space = true};

constexpr Syntax without_backslashes(Syntax syntax) {
  syntax.backslash_escapes = false;
  syntax.escape_prefix = true;
  return syntax;
}

constexpr std::array kRedshiftSyntaxes{kRedshiftSyntax, without_backslashes(kRedshiftSyntax)};
constexpr std::array kEverySyntax{kPostgresSyntax, kRedshiftSyntax, kSnowflakeSyntax,  kBigQuerySyntax,
                                  kSparkSyntax,    kTrinoSyntax,    kClickHouseSyntax, kSqlServerSyntax,
                                  kOracleSyntax,   kMySqlSyntax};

struct Family {
  std::string_view adapters;
  Dialect dialect;
};

constexpr std::array kFamilies{
    Family{"duckdb",
           {.syntaxes = {&kPostgresSyntax, 1},
            .builtins = duckdb_builtins,
            .has_clock_literals = true,
            .has_user_types = true,
            .has_chained_calls = true}},
    Family{"postgres alloydb greenplum timescaledb",
           {.syntaxes = {&kPostgresSyntax, 1},
            .builtins = postgres_builtins,
            .name_case = NameCase::BareIsLower,
            .has_clock_literals = true,
            .selects_from_any_function = true,
            .has_user_types = true}},
    Family{"redshift",
           {.syntaxes = kRedshiftSyntaxes,
            .builtins = redshift_builtins,
            .column_paths = ColumnPaths::WithIndex,
            .has_clock_literals = true}},
    Family{"snowflake",
           {.syntaxes = {&kSnowflakeSyntax, 1},
            .builtins = snowflake_builtins,
            .name_case = NameCase::BareIsUpper,
            .recursion_is_implied = true,
            .sysdate_is_utc = true}},
    Family{"bigquery",
           {.syntaxes = {&kBigQuerySyntax, 1},
            .builtins = bigquery_builtins,
            .column_paths = ColumnPaths::AfterAlias,
            .has_dashed_names = true}},
    Family{"databricks spark glue fabricspark",
           {.syntaxes = {&kSparkSyntax, 1}, .builtins = spark_builtins, .has_clock_literals = true}},
    Family{"trino athena presto starburst", {.syntaxes = {&kTrinoSyntax, 1}, .builtins = trino_builtins}},
    Family{"clickhouse",
           {.syntaxes = {&kClickHouseSyntax, 1},
            .builtins = clickhouse_builtins,
            .name_case = NameCase::Exact,
            .has_array_join = true,
            .has_table_after_in = true}},
    Family{"sqlserver fabric synapse",
           {.syntaxes = {&kSqlServerSyntax, 1},
            .builtins = sqlserver_builtins,
            .recursion_is_implied = true,
            .qualifies_user_functions = true}},
    Family{"oracle",
           {.syntaxes = {&kOracleSyntax, 1},
            .builtins = oracle_builtins,
            .name_case = NameCase::BareIsUpper,
            .recursion_is_implied = true}},
    Family{"mysql mysql5 mariadb tidb singlestore starrocks doris",
           {.syntaxes = {&kMySqlSyntax, 1}, .builtins = mysql_builtins, .name_case = NameCase::Exact}},
};

constexpr Dialect kUnknown{.syntaxes = kEverySyntax,
                           .builtins = common_builtins,
                           .name_case = NameCase::Exact,
                           .has_clock_literals = true,
                           .has_table_after_in = true,
                           .sysdate_is_utc = true};

}  // namespace

WordSet::WordSet(std::initializer_list<std::string_view> lists) {
  for (const std::string_view list : lists) {
    for (const std::string_view word : split(list, ' ')) words_.insert(word);
  }
  words_.erase("");
  for (const std::string_view word : words_) shapes_.set(shape_of(word));
}

const Dialect& dialect_of(std::string_view adapter) {
  for (const Family& family : kFamilies) {
    if (is_one_of(adapter, split(family.adapters, ' '))) return family.dialect;
  }
  return kUnknown;
}

bool overloads_builtin(const Dialect& dialect, std::string_view name) {
  return dialect.has_user_types && (dialect.builtins().contains(name) || is_syntax_before_bracket(name) ||
                                    is_clause_before_bracket(name));
}

bool has_user_types(const Dialect& dialect) { return dialect.has_user_types; }
bool has_chained_calls(const Dialect& dialect) { return dialect.has_chained_calls; }

}  // namespace ods::sql
