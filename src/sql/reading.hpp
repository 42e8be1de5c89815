#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/hash.hpp"
#include "sql/dialect.hpp"

namespace ods::sql {

/// Stands for a Jinja expression in SQL that has not been rendered. It may be a whole name or part of one.
inline constexpr std::string_view kUnrendered = "__jinja__";

/// The function that SQL is said to call when it asks who runs it, in whatever words.
inline constexpr std::string_view kLogin = "current_user";

/// How finely a result follows the clock. A greater value includes the lesser ones.
enum class Clock : std::uint8_t { None, Date, Instant };

/// Functions and types of the warehouse's users that SQL can use without seeming to.
struct HiddenCalls {
  std::set<std::string, std::less<>> by_word;  ///< With a builtin's name, or read as a column is: `t.total`.
  std::vector<std::string> by_anything;        ///< Behind an operator or a cast.
  std::multimap<std::string, std::string, std::less<>> types;  ///< Their full names, by the last part.
};

/// What is known of a text besides the text itself.
struct Setting {
  /// The relation that the SQL builds, as `plain_name` gives it.
  std::string_view self{};
  /// Columns of its inputs that hold stamps, in lower case.
  std::span<const std::string> input_stamps{};
  /// Those that a random value fills anew on each run.
  std::span<const std::string> input_draws{};
  /// Whether a string literal holds the run's start time or id. It then counts as `now()` does.
  std::function<bool(std::string_view)> is_run_literal{};
  /// The template can query the warehouse, so any literal may have come from `self`.
  bool literals_may_come_from_self = false;
  const HiddenCalls* hidden_calls = nullptr;
};

/// How the SQL of an incremental model uses the rows that the model already has.
struct SelfUse {
  bool skips_loaded_rows = false;   ///< `x > (select … from self)`, `not in`, `except`, an anti-join.
  bool reloads_last_rows = false;   ///< `x >= …`, or any of those that may let a loaded row through.
  bool computes_with_them = false;  ///< It reads `self` in any other way.
  bool limits_load = false;         ///< `limit`, `top`, `fetch`, a sample, or an upper bound from `self`.
  bool mixes_rows = false;     ///< A row depends on which others are loaded, as in a window or an outer join.
  bool may_cut_group = false;  ///< It aggregates, and its lower bound may fall inside a group.
  bool reads_earlier_rows = false;  ///< `from self where x < …`, as a running total does to carry on.
  bool may_be_ambiguous = false;    ///< It does not say which of several tables `x` is from.
  std::vector<std::string> bounded_columns;  ///< Each `x`. Empty for an expression.
  std::vector<std::string> watermarks;       ///< The columns of `self` whose maximum it takes.

  void add(const SelfUse& more);
  [[nodiscard]] bool reads_itself() const {
    return skips_loaded_rows || reloads_last_rows || computes_with_them;
  }
  [[nodiscard]] bool offers_rows_again() const { return !skips_loaded_rows || reloads_last_rows; }
};

/// What one or more statements name. It errs toward naming too much. Lists are sorted, without repeats.
struct Reading {
  /// Tables and views, as `plain_name` gives them. CTEs and the system catalog are left out.
  std::vector<std::string> reads;
  /// What it creates, replaces, alters, drops or changes the rows of. Not what it only comments on, indexes,
  /// analyses or grants. `update t` is a write of `t`, and no read.
  std::vector<std::string> writes;
  /// Those of `writes` in which it may delete or change rows that another node put there.
  std::vector<std::string> resets;
  /// Those of `writes` that it replaces or empties, or from which it deletes the rows with `self`'s name.
  std::vector<std::string> clears;
  /// What it calls and the types that it names, less those that the dialect comes with.
  std::vector<std::string> functions;
  /// The SQL of the functions that it creates, which no other list here covers.
  std::vector<std::string> bodies;
  /// Names the first thing that it reads which no catalog lists, such as `read_csv()`, or says that the text
  /// cannot be made out. It never holds a literal.
  std::string unseen;
  bool reads_catalog = false;      ///< `information_schema`, `pg_catalog`, `show` and their kin.
  bool moves_search_path = false;  ///< It changes where names without a schema or database are looked for.
  bool writes_unseen = false;      ///< `call`, `execute`, or a statement that is not known.

  Clock clock = Clock::None;  ///< Stamps aside.
  bool is_random = false;
  std::vector<std::string>
      random_columns;                 ///< Those of its result that may hold a random value, in lower case.
  bool computes_with_random = false;  ///< It uses one in any other way.
  /// A stamp is an instant that, at most cast, only fills a column which nothing computes with.
  bool has_stamp = false;
  /// The columns, in lower case, that its own stamps fill or that `input_stamps` are renamed to.
  std::vector<std::string> stamps;
  bool computes_with_input_stamp = false;
  bool passes_input_stamps = false;  ///< One of them may be a column of its result.

  SelfUse self_use;
};

[[nodiscard]] Reading read(std::string_view sql, const Dialect& dialect, const Setting& setting = {});

/// The same for two texts that differ only in comments, spacing, the case of keywords and run literals.
/// Other literals, names, optimiser hints and whatever the lexer doubts count byte for byte.
[[nodiscard]] CodeHash canonical_hash(std::string_view sql, const Dialect& dialect,
                                      const Setting& setting = {});

/// `"Db".[s].T` as `db.s.t`. Empty if the text is not a name, as with `read_csv('a')` or `'a.csv'`.
[[nodiscard]] std::string plain_name(std::string_view relation);

}  // namespace ods::sql
