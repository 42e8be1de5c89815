#include <array>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "core/text.hpp"
#include "sql/passes.hpp"

namespace ods::sql {
namespace {

/// How many queries out an alias is looked for. One that is not found is taken for a schema.
constexpr std::size_t kMostOuterQueries = 16;

bool is_catalog(std::string_view name) {
  static const WordSet bare{
      "duckdb_columns duckdb_constraints duckdb_databases duckdb_indexes duckdb_schemas duckdb_tables "
      "duckdb_types duckdb_views pg_attrdef pg_attribute pg_class pg_constraint pg_database pg_depend "
      "pg_description pg_index pg_indexes pg_inherits pg_matviews pg_namespace pg_proc pg_rewrite pg_roles "
      "pg_table_def pg_tables pg_type pg_user pg_views sqlite_master svv_all_columns svv_columns svv_tables "
      "sys.columns sys.indexes sys.objects sys.schemas sys.tables sys.types sys.views system.columns "
      "system.tables"};
  return bare.contains(name) ||
         std::ranges::any_of(split(name.substr(0, name.rfind('.') + 1), '.'),
                             [](auto part) { return part == "information_schema" || part == "pg_catalog"; });
}

/// These change while the tables and columns stay as they are.
bool changes_unseen(std::string_view catalog_name) {
  const std::string_view table = catalog_name.substr(catalog_name.rfind('.') + 1);
  static const WordSet of_other_things{
      "applicable_roles duckdb_functions duckdb_sequences duckdb_settings duckdb_types enabled_roles "
      "pg_auth_members pg_authid pg_description pg_enum pg_extension pg_group pg_proc pg_roles pg_sequences "
      "pg_settings pg_shadow pg_user routines sequences"};
  return of_other_things.contains(table) ||
         std::ranges::any_of(
             std::array{"pg_stat", "history", "jobs", "storage", "locks", "partitions", "processlist"},
             [&](const char* mark) { return table.contains(mark); });
}

bool is_file(const Token& last_part, std::string_view name) {
  static const WordSet extensions{"avro csv db duckdb gz json jsonl ndjson parquet tsv xlsx zst"};
  const std::size_t dot = last_part.lower.rfind('.');
  return name.contains('/') ||
         (dot != std::string_view::npos && extensions.contains(last_part.lower.substr(dot + 1)));
}

class SourceFinder {
 public:
  SourceFinder(Tokens& tokens, Outline& outline, Reading& reading)
      : tokens_(tokens), outline_(outline), reading_(reading) {}

  std::vector<Source> run() {
    index_bodies();
    for (const std::size_t start : outline_.tables) read_source(start);
    const std::unordered_set<std::string> written(reading_.writes.begin(), reading_.writes.end());
    for (Source& source : sources_) {
      if (!source.name.empty() && is_column_path(source)) source.name.clear();
      if (source.name.empty()) continue;
      // SQL Server's `update a set … from t a`.
      if (written.contains(std::string(source.alias)) && !source.name.ends_with(source.alias)) {
        reading_.writes.push_back(source.name);
      }
      if (!is_catalog(source.name)) {
        reading_.reads.push_back(source.name);
        continue;
      }
      reading_.reads_catalog = true;
      if (changes_unseen(source.name)) note_unseen(reading_, source.name);
    }
    return std::move(sources_);
  }

 private:
  struct Cte {
    std::size_t body;
    std::size_t scope_end;
  };

  void index_bodies() {
    std::vector<std::size_t> statement_end(tokens_.size() + 1, tokens_.size());
    for (std::size_t index = tokens_.size(); index-- > 0;) {
      statement_end[index] = tokens_[index].is(";") ? index : statement_end[index + 1];
    }
    for (std::size_t index = 0; index < outline_.bodies.size(); ++index) {
      const Body& body = outline_.bodies[index];
      if (body.place == Place::From) subqueries_[body.open] = index;
      if (body.place != Place::Cte) continue;
      const std::size_t end = std::min(tokens_[tokens_[body.open].bracket].partner, statement_end[body.open]);
      ctes_.push_back({.body = index, .scope_end = end});
    }
  }

  /// Equal for two names only if the warehouse takes them for the same.
  [[nodiscard]] std::string identity(const Token& name) const {
    const NameCase rule = tokens_.dialect().name_case;
    if (rule == NameCase::Exact) return std::string(name.value);
    if (name.kind == Kind::Word || rule == NameCase::Ignored) return std::string(name.lower);
    const bool is_like_bare =
        rule == NameCase::BareIsLower
            ? name.value == name.lower
            : std::ranges::none_of(name.value, [](char c) { return c >= 'a' && c <= 'z'; });
    return is_like_bare ? std::string(name.lower) : '"' + std::string(name.value);
  }

  /// Must be asked in the order of the text.
  std::size_t cte_named(std::size_t token) {
    for (; next_cte_ < ctes_.size() && outline_.bodies[ctes_[next_cte_].body].open < token; ++next_cte_) {
      const Cte& cte = ctes_[next_cte_];
      defined_[identity(tokens_[outline_.bodies[cte.body].name])].push_back(cte);
    }
    std::vector<Cte>& candidates = defined_[identity(tokens_[token])];
    while (!candidates.empty() && candidates.back().scope_end < token) candidates.pop_back();
    for (std::size_t back = 1; back <= std::min(candidates.size(), kMostOuterQueries); ++back) {
      const Cte& cte = candidates[candidates.size() - back];
      if (cte.scope_end > token && is_visible(cte.body, token)) return cte.body;
    }
    return kNone;
  }

  /// In `with orders as (select * from orders)` the inner name is a real table.
  [[nodiscard]] bool is_visible(std::size_t cte, std::size_t token) const {
    const Body& body = outline_.bodies[cte];
    if (tokens_[body.open].partner < token) return true;
    if (!body.is_recursive && !tokens_.dialect().recursion_is_implied) return false;
    std::size_t query = tokens_[token].query;
    for (std::size_t step = 0; step < kMostOuterQueries && query != kNone; ++step) {
      if (outline_.queries[query].body == cte) return outline_.queries[query].follows_union;
      query = outline_.body_of(query).parent;
    }
    return false;
  }

  void read_source(std::size_t start) {
    Source source{.token = start, .query = tokens_[start].query};
    const Name name = tokens_.name_at(start);
    std::size_t end = name.end;
    if (tokens_[start].is("(")) {
      end = tokens_.after(start);
      const auto subquery = subqueries_.find(start);
      if (subquery == subqueries_.end()) {
        read_alias(source, end);
        return;
      }
      source.body = subquery->second;
    } else if (name.text.empty()) {
      if (tokens_[start].kind != Kind::Number) note_unseen(reading_, "a file, a stage or a variable");
      return;
    } else if (tokens_[end].is("(") && !is_hint(end)) {
      tokens_.set_role(start, end, Role::TableFunction);
      end = tokens_.after(end);
    } else {
      read_table(source, name);
    }
    read_alias(source, end);
    sources_.push_back(std::move(source));
  }

  [[nodiscard]] bool is_hint(std::size_t bracket) const { return tokens_[bracket + 1].is("nolock"); }

  void read_table(Source& source, const Name& name) {
    const Token& first = tokens_[source.token];
    const Token& next = tokens_[name.end];
    tokens_.set_role(source.token, name.end, Role::Table);
    source.alias = tokens_[name.end - 1].lower.substr(tokens_[name.end - 1].lower.rfind('.') + 1);
    if (name.end == source.token + 1) source.body = cte_named(source.token);
    if (source.body != kNone || first.is("dual") || name.text == "sys.dual") return;
    if (first.is("show") && tokens_[source.token - 1].is("(")) {
      reading_.reads_catalog = true;
    } else if (next.is("&")) {
      note_unseen(reading_, "a name with Unicode escapes");
    } else if (first.kind == Kind::Word && first.lower.starts_with('$')) {
      // Snowflake's `$1` is the result of the statement before a `->>`.
      if (first.lower.size() < 2 || !is_digit(first.lower[1])) note_unseen(reading_, "a variable");
    } else if (is_file(tokens_[name.end - 1], name.text)) {
      note_unseen(reading_, "a file");
    } else if (next.lower.starts_with('@') && next.kind == Kind::Symbol) {
      note_unseen(reading_, "a database link");
    } else if (name.text.contains('*') ||
               (next.is("*") && next.is_glued && tokens_.dialect().has_dashed_names)) {
      note_unseen(reading_, "a wildcard table");
    } else {
      source.name = name.text;
    }
  }

  void read_alias(Source& source, std::size_t end) {
    if (tokens_[end].is("with") && tokens_[end + 1].is("ordinality")) end += 2;
    const bool has_as = tokens_[end].is("as");
    const std::size_t alias = has_as ? end + 1 : end;
    const bool is_named = tokens_[alias].is_free_name() &&
                          (has_as || !tokens_[alias].is_any({"pivot", "unpivot", "sample", "tablesample",
                                                             "at", "before", "match_recognize", "changes",
                                                             "partition", "loop", "option", "offset"}));
    if (is_named) {
      source.alias = tokens_[alias].lower;
      tokens_.edit(alias).role = Role::Alias;
      if (tokens_[alias + 1].is("(") && source.body != kNone) {
        outline_.bodies[source.body].columns = alias + 1;
      }
    } else if (tokens_[source.token - 1].is(":")) {
      source.alias = tokens_[source.token - 2].lower;
    }
    // A CTE is often named after a schema, so its name alone does not make a path.
    if (is_named || source.body == kNone) aliases_.emplace(source.query, source.alias, source.token);
    after_alias_[source.token] = is_named ? alias + 1 : end;
  }

  [[nodiscard]] bool has_alias(std::size_t query, std::string_view alias, std::size_t before) const {
    const auto found = aliases_.lower_bound({query, alias, 0});
    return found != aliases_.end() && *found < std::tuple(query, alias, before);
  }

  /// Whether `t.items` is an array in the row of `t`.
  [[nodiscard]] bool is_column_path(const Source& source) const {
    const ColumnPaths paths = tokens_.dialect().column_paths;
    if (paths == ColumnPaths::Never) return false;
    const Token& before = tokens_[source.token - 1];
    const std::size_t next = after_alias_.at(source.token);
    if (paths == ColumnPaths::WithIndex && !tokens_[next].is("at") && !before.is("unpivot")) return false;
    if (tokens_[next].is("using") || (tokens_[next].is("on") && !tokens_[next + 1].is("true"))) return false;
    // A table in BigQuery needs its dataset.
    if (!source.name.contains('.')) {
      return before.is(",") && !source.name.contains(kUnrendered);
    }
    const std::string_view root = tokens_[source.token].lower;
    if (!tokens_[source.token + 1].is(".")) return false;
    if (has_alias(source.query, root, source.token)) return true;
    std::size_t query = source.query;
    for (std::size_t step = 0; step < kMostOuterQueries; ++step) {
      const Body& body = outline_.body_of(query);
      if (body.place != Place::Expression) return false;
      query = body.parent;
      if (has_alias(query, root, tokens_[body.open].clause == Clause::Select ? kNone : body.open)) {
        return true;
      }
    }
    return false;
  }

  Tokens& tokens_;
  Outline& outline_;
  Reading& reading_;
  std::vector<Source> sources_;
  std::vector<Cte> ctes_;
  std::size_t next_cte_ = 0;
  std::unordered_map<std::string, std::vector<Cte>> defined_;
  std::unordered_map<std::size_t, std::size_t> subqueries_;                   ///< Bodies by their bracket.
  std::unordered_map<std::size_t, std::size_t> after_alias_;                  ///< By a source's first token.
  std::set<std::tuple<std::size_t, std::string_view, std::size_t>> aliases_;  ///< Query, alias, token.
};

}  // namespace

std::vector<Source> find_sources(Tokens& tokens, Outline& outline, Reading& reading) {
  return SourceFinder(tokens, outline, reading).run();
}

}  // namespace ods::sql
