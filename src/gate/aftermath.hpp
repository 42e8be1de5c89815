#pragma once

#include "gate/recorder.hpp"

namespace ods::gate {

/// Compares the warehouse after a run with how it was before.
class Aftermath {
 public:
  /// `environment` must hold the measurements from before the run.
  Aftermath(const Environment& environment, const Facts& before, const Run& run, const Evidence& after);

  /// What changed while dbt ran, and so was not read at a known version.
  [[nodiscard]] const Changing& moved() const { return moved_; }

  /// Adds its seal, its outputs, and whether it may change again.
  void complete(NodeIndex node, const NodeResult& result, Footprint& footprint, Traces& traces);

  /// Follows the changes that this run made to tables which the hooks of a reused node also write to.
  void follow_outputs(Build& build);

  /// For hooks that run last, and so read what the run left.
  [[nodiscard]] Inputs* inputs() { return after_ ? &*after_ : nullptr; }

  /// Keeps the new measurements, and stops trusting metadata that did not show a table being replaced.
  void remember(Environment& environment);

 private:
  [[nodiscard]] std::vector<std::string> added_to(const Names& written, const Names& edited,
                                                  const NodeResult& result);
  [[nodiscard]] bool has_changed_shape(NodeIndex node, const std::optional<Seal>& now);
  /// Empty if the node's relation has no such column.
  [[nodiscard]] std::string_view type_of(NodeIndex node, std::string_view column);
  [[nodiscard]] bool stores_in_other_type(NodeIndex node, std::span<const std::string> columns);
  [[nodiscard]] bool has_changed_rows(NodeIndex node, const Footprint& footprint);
  [[nodiscard]] bool has_changed_table(const std::string& name);
  void check_signal(NodeIndex node);

  const Facts& facts_;
  const Run& run_;
  Facts facts_after_;
  Changing nothing_;
  Changing moved_;
  std::optional<Catalog> before_;
  std::optional<Inputs> after_;
  /// The types and functions that the run created, and that SQL can use by a word alone.
  std::vector<std::string> new_words_;
  Names wiped_;  ///< Where a hook of the run took out the rows that others put in.
  std::string stuck_version_;
};

}  // namespace ods::gate
