#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/evidence.hpp"

namespace ods::gate {

/// Answers questions about single relations from a survey. It notes each question that the survey did not
/// cover, so asking an empty survey everything gives the request for a full one.
class Catalog {
 public:
  /// Without a survey it knows only what names stand for.
  Catalog(const Facts& facts, const Environment& recorded);

  [[nodiscard]] const Survey& survey() const { return survey_; }
  [[nodiscard]] bool is_built_here(std::string_view relation) const { return builders_.contains(relation); }
  [[nodiscard]] std::optional<NodeIndex> builder_of(std::string_view relation) const;

  /// What a view or function named when it was last measured.
  [[nodiscard]] std::span<const std::string> named_by(std::string_view name) const;

  /// The full names that `name` may stand for. `home` is the schema of the view or function that says it.
  [[nodiscard]] std::vector<std::string> candidates(std::string_view name, std::string_view home = {}) const;

  /// What a call with dots may mean on DuckDB, if it names no function as it stands.
  [[nodiscard]] std::vector<std::string> chained_candidates(std::string_view name,
                                                            std::string_view home) const;

  /// Whether the schema of this relation or function was listed.
  bool is_listed(std::string_view name);

  /// The warehouse's error, if it kept this relation or probe from being looked at.
  [[nodiscard]] const std::string* failure(std::string_view name) const;

  /// Stays the same for as long as a table's rows do, whichever signals show it. Empty without a trusted one.
  std::optional<DataHash> version(std::string_view table);

  std::optional<DataHash> contents(std::string_view relation);

  /// The same without the columns that its own builds fill with a stamp or a random value.
  std::optional<DataHash> steady_contents(const std::string& table, const Footprint& footprint);

  const ProbeAnswer* answer(const std::string& name, const Probe& probe);

  /// Empty if the relation or function could not be looked at.
  std::optional<Seal> seal(std::string_view name);

  /// The same for a node's own relation.
  std::optional<Seal> seal(const Node& node, const Code& code);

  /// Whether the key of the node's table has one of these faults. False where asking would be billed.
  bool has_faulty_key(const Code& code, KeyFaults faults);

  /// The record of `name` as of this survey, to be changed. It starts as the last one.
  InputState& note(std::string_view name);
  void note_version(std::string_view name, DataHash version);

  [[nodiscard]] const InputState* last_known(std::string_view name) const {
    return find_in(recorded_.inputs, name);
  }
  [[nodiscard]] const ByName<InputState>& notes() const { return notes_; }
  [[nodiscard]] const SurveyRequest& unanswered() const { return unanswered_; }

 private:
  void ask_for_schema_of(std::string_view name);

  const Survey& survey_;
  const Codebase& code_;
  const Environment& recorded_;
  // Guesses, until the warehouse has been reached.
  std::string database_;
  std::vector<std::string> search_path_;
  std::map<std::string_view, NodeIndex> builders_;
  ByName<InputState> notes_;
  SurveyRequest unanswered_;
};

[[nodiscard]] sql::HiddenCalls find_hidden_calls(const Survey& survey, const sql::Dialect& dialect);

[[nodiscard]] CodeHash hash_columns(const Observation& relation);

}  // namespace ods::gate
