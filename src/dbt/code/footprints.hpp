#pragma once

#include <string>
#include <vector>

#include "dbt/code/footprint_builder.hpp"
#include "dbt/code/volatile_columns.hpp"
#include "gate/recorder.hpp"

namespace ods::dbt {

/// The SQL that dbt sent to the warehouse, by the unique_id of the node that it was for.
using Statements = gate::ByName<std::vector<std::string>>;

/// What a finished run left to read.
struct RunRecords {
  const Manifest& manifest;
  const Statements* statements = nullptr;  ///< Null if its log is not at hand.
  const gate::Survey* survey = nullptr;    ///< From before it.
};

/// Finds what nodes touch, from their SQL.
class Footprints {
 public:
  Footprints(const Templates& templates, const gate::Codebase& code);

  /// Whether only dbt's log can show all that the node runs.
  [[nodiscard]] bool needs_log(NodeIndex node) const;

  /// A guess, from the text of its templates, at what it will read and write, and at what it will do with
  /// `above`.
  [[nodiscard]] gate::Footprint foresee(NodeIndex node, const VolatileColumns& above);

  /// Gives each result its SQL and its footprint.
  void complete(gate::Run& run, const RunRecords& records, const gate::Facts& before,
                const gate::Environment& recorded);

 private:
  /// `above` is what the node's inputs bring into its rows.
  void add_to_result(gate::NodeResult& result, NodeIndex node, const RunRecords& records,
                     const VolatileColumns& above, gate::Outside& outside, bool is_full_refresh);
  /// Returns whether a literal of the SQL holds the run's id or start time.
  bool add_compiled(FootprintBuilder& builder, NodeIndex node, const std::string& compiled,
                    sql::Setting setting, const Artifact& run) const;
  void add_logged(FootprintBuilder& builder, NodeIndex node, const Statements& log,
                  const std::string* compiled, const sql::Setting& setting);
  void add_side_effects(FootprintBuilder& builder, NodeIndex node, const RunRecords& records,
                        const std::string* compiled, const VolatileColumns& above);
  [[nodiscard]] std::vector<sql::Reading> guess(std::string_view jinja, std::string_view self) const;
  void add_guesses(FootprintBuilder& builder, NodeIndex node, const Reach& reach,
                   std::span<const std::string> texts);
  void guess_volatile_uses(FootprintBuilder& builder, NodeIndex node, const VolatileColumns& above);
  /// The branch for later builds is not in the SQL of an incremental model's first.
  void add_later_branch(FootprintBuilder& builder, NodeIndex node, const VolatileColumns& above,
                        sql::Setting setting) const;

  const Templates& templates_;
  const Project& project_;
  const gate::Codebase& code_;
  AncestorFinder ancestors_;
  std::uint32_t parts_read_ = 0;
  std::multimap<std::uint32_t, sql::Reading> macro_readings_;  ///< By part, for those that name anything.
};

}  // namespace ods::dbt
