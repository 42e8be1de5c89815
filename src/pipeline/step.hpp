#pragma once

#include <optional>

#include "pipeline/analysis.hpp"
#include "pipeline/choice.hpp"
#include "store/saved_survey.hpp"
#include "store/state_store.hpp"

namespace ods::pipeline {

/// What each step of a pipeline starts from: a manifest that the user's own dbt wrote.
class Step {
 public:
  /// A `survey` that a build saved brings that build's flags, for when `options` has none.
  Step(const ArtifactLocation& manifest, const GateOptions& options,
       const std::optional<store::SavedSurvey>& survey, Needs needs = {},
       dbt::Texts texts = dbt::Texts::Kept);

  /// Makes the keys, with all that the evidence allows.
  void make_keys(const gate::Evidence& evidence);

  [[nodiscard]] Analysis& analysis() { return analysis_; }
  [[nodiscard]] const dbt::Settings& settings() const { return settings_; }
  [[nodiscard]] const NodeSet& selected() const { return selected_; }
  [[nodiscard]] store::StateStore& state() const { return *state_; }

 private:
  std::filesystem::path project_dir_;
  dbt::Settings settings_;
  dbt::Settings choosing_;
  dbt::ProjectYaml yaml_;
  Choice choice_;
  Analysis analysis_;
  std::unique_ptr<store::StateStore> state_;
  NodeSet selected_;
};

}  // namespace ods::pipeline
