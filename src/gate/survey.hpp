#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/hash.hpp"
#include "ods/time.hpp"

namespace ods::gate {

// Names are in lower case and without quotes: `database.schema` and `database.schema.name`. A warehouse
// without databases has `schema` and `schema.name`.

template <class Value>
using ByName = std::map<std::string, Value, std::less<>>;
using Names = std::set<std::string, std::less<>>;

/// What can show that a relation's rows have changed. Each is empty if it was not measured.
struct Signals {
  /// From reading every row. It moves at once when rows do.
  std::optional<DataHash> scan;
  /// From what the warehouse keeps about the table. It may also move when no row has.
  std::optional<DataHash> metadata;

  bool operator==(const Signals&) const = default;
};

enum class RelationKind : std::uint8_t { Table, View, MaterializedView, Other };

struct Column {
  std::string name;
  std::string type;
};

/// One relation, as the warehouse shows it.
struct Observation {
  RelationKind kind = RelationKind::Table;
  std::vector<Column> columns;
  CodeHash trimmings{};    ///< Its comments, grants, indexes and constraints, where they can be seen.
  std::string definition;  ///< A view's SQL. Empty if the warehouse does not show it.
  /// A mask or row filter decides what it shows, and no version follows that.
  bool has_access_policy = false;
  Signals signals;
  bool metadata_may_lag = false;      ///< A commit may not show in `signals.metadata` yet.
  std::optional<Instant> altered_at;  ///< Where the metadata is a time.
  std::optional<DataHash> contents;   ///< The same for equal rows, however they were written.
};

/// All the overloads of a function or procedure that someone created. A type counts as one.
struct Function {
  /// What can call it: its name and brackets, its name alone as in `t.total`, or an operator or cast.
  enum class Reach : std::uint8_t { Call, Word, Anything };

  Reach reach = Reach::Call;
  bool is_type = false;
  CodeHash definition{};
  std::vector<std::string> bodies;  ///< Those that are SQL, or hold it.
  bool is_opaque = false;           ///< One is in another language, and not declared to read nothing.
};

/// The answer to a query that the project supplies, such as a source's `loaded_at_field`.
struct ProbeAnswer {
  DataHash row{};
  std::optional<Instant> newest;  ///< Its first value, if that is a time.
  bool has_rows = true;           ///< False only for a probe of a listed table.
};

/// The dbt process that took the survey.
struct Target {
  std::string name;
  std::string schema;
  std::string dbt_version;
  int threads = 1;
  ByName<Hash> fields;           ///< Of Jinja's `target`.
  std::string cli_vars = "{}";   ///< JSON text.
  ByName<Hash> variables;        ///< The environment variables that were asked for, set or not.
  ByName<std::string> settings;  ///< Those of dbt's own variables that were asked for and are set.
};

/// What a kind of warehouse does. The defaults are the careful ones.
struct WarehouseTraits {
  bool drops_views_with_parent = true;
  bool refreshes_materialized_views = true;  ///< By itself, between dbt's runs.
  bool scans_are_free = false;
  bool has_versions = false;         ///< Its tables have `Signals`.
  bool lists_functions = false;      ///< So a function that is not listed came with it.
  bool lists_all_functions = false;  ///< With any schema, those of every schema.
  bool lists_triggers = false;       ///< Among the functions.
};

/// What one or more looks at the warehouse found.
struct Survey {
  std::optional<Target> target;  ///< Empty if dbt never got that far.
  WarehouseTraits traits;
  Instant taken_at;  ///< By the clock of the machine that ran dbt.
  std::optional<Instant> warehouse_now;
  std::string date;                      ///< The warehouse's and dbt's. Empty if it was not reached.
  std::string database;                  ///< The one that a name without a database is in.
  std::vector<std::string> search_path;  ///< The schemas that a bare name may be in, without the database.

  Hash settings = 0;  ///< Of the session, where they decide what SQL means: its time zone and the like.

  Names schemas;  ///< Those that were listed whole: a relation of theirs that is not below does not exist.
  ByName<Observation> relations;
  Names versioned;  ///< The relations whose signals were asked for, whether or not any came.
  Names hashed;     ///< The same for `Observation::contents`.
  ByName<Function> functions;
  ByName<ProbeAnswer> probes;
  /// The names and columns of every relation outside `SurveyRequest::own_schemas`, if that was asked for.
  std::optional<CodeHash> outside_catalog;
  /// The warehouse's error, by the schema, relation or probe that could not be looked at.
  ByName<std::string> failures;
};

/// What can be wrong with the values of a `unique_key`.
enum class KeyFaults : std::uint8_t { None, Nulls, NullsOrRepeats };

/// A query that gives one row.
struct Probe {
  std::string sql;
  /// If not empty, `sql` is Jinja that needs the user's project, and `this` is this Jinja expression.
  std::string this_expression{};
  /// If set, `sql` is a relation, and the row is a digest of its rows without these columns.
  std::optional<std::vector<std::string>> digest_without{};
  /// If not empty, `sql` is a listed table's full name, and there is a row unless these columns have no null.
  std::vector<std::string> key_words{};
  bool seeks_repeats = false;  ///< There is also a row if two have the same values in those columns.
  std::string valid_to{};      ///< The column in which they must then agree too, if not `dbt_valid_to`.
  bool digests_listed =
      false;  ///< The digest is of a listed table, by its full name, and empty if there is none.

  bool operator==(const Probe&) const = default;
};

/// A schema as dbt or SQL spells it, for warehouses where the case of a name matters.
struct SchemaName {
  std::string database;
  std::string schema;

  bool operator==(const SchemaName&) const = default;
};

/// What a survey should look at. It always gives the target, the date and the functions of `schemas`.
struct SurveyRequest {
  ByName<SchemaName> schemas;  ///< To be listed, with columns and definitions. They need not exist.
  Names versions;              ///< Tables in those schemas. Names that do not exist are passed over.
  Names contents;              ///< Tables or views to be read whole, where scans are free.
  ByName<Probe> probes;
  Names variables;
  Names settings;
  std::optional<Names> own_schemas;  ///< Asks for `Survey::outside_catalog`.
  /// Relations and probes that failed before. Each gets a statement of its own, after everything else.
  Names suspects;
};

}  // namespace ods::gate
