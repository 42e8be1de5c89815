#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <string>

#include "sql/reading.hpp"

namespace ods::dbt {

/// Something that a template can do besides turning its own text into SQL.
enum class Effect : std::uint8_t {
  RunsStatements,
  LooksUpRelation,    ///< Its columns, or whether it exists.
  NamesRelation,      ///< Makes up a relation that is not a `ref`, a `source` or `this`.
  ReadsCatalog,       ///< Can ask about any relation at all.
  ListsTables,        ///< Can find relations whose names it does not know. It then reads the catalog too.
  PassesItself,       ///< Hands `this`, or a part of it, to a call.
  NamesItself,        ///< Uses `this` in any other way.
  HoldsCatalogQuery,  ///< Some of its text would read the catalog if it were run, as `describe` does.
  HoldsSetting,       ///< Some of its text would change a setting of the warehouse.
  NamesNodeField,     ///< `meta` or the like, of anything. dbt hands the node to the macros that it calls.
  ReadsVariable,      ///< `var` or `env_var`.
  ReadsNode,          ///< More of `model` or `config` than shapes its rows.
  ReadsTemplate,      ///< `raw_code` or `checksum`, of `model` or `graph`.
  ReadsCompiledSql,
  ReadsGraph,
  ReadsCommand,  ///< What it gives depends on the dbt command or the batch that is running.
  ReadsResults,  ///< Which nodes the run has built.
  AsksIfIncremental,
  UsesModules,
  AsksForTheTime,  ///< `.now()` and its kin, which read the clock if `modules` is at hand.
  AsksForTheDate,
  PrintsRunId,
  PrintsRunStart,
  Warns,
  Count,
};

struct Effects {
  std::bitset<static_cast<std::size_t>(Effect::Count)> flags{};
  sql::Clock clock = sql::Clock::None;
  std::string unknown{};  ///< The first thing that it uses which no key can cover.

  bool operator==(const Effects&) const = default;

  void add(Effect effect) { flags.set(static_cast<std::size_t>(effect)); }
  [[nodiscard]] bool has(Effect effect) const { return flags.test(static_cast<std::size_t>(effect)); }

  void add(const Effects& more) {
    flags |= more.flags;
    clock = std::max(clock, more.clock);
    if (unknown.empty()) unknown = more.unknown;
  }

  [[nodiscard]] sql::Clock whole_clock() const {
    if (!has(Effect::UsesModules)) return clock;
    if (has(Effect::AsksForTheTime)) return sql::Clock::Instant;
    return has(Effect::AsksForTheDate) ? std::max(clock, sql::Clock::Date) : clock;
  }

  [[nodiscard]] bool looks_itself_up() const {
    if (has(Effect::PassesItself)) return has(Effect::LooksUpRelation) || has(Effect::ReadsCatalog);
    return has(Effect::NamesItself) && has(Effect::ReadsCatalog) && has(Effect::RunsStatements);
  }

  [[nodiscard]] bool reads_outside_catalog() const {
    return has(Effect::ReadsCatalog) || (has(Effect::NamesRelation) && has(Effect::LooksUpRelation));
  }
};

}  // namespace ods::dbt
