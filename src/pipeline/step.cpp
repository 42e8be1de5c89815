#include "pipeline/step.hpp"

#include "pipeline/common.hpp"

namespace ods::pipeline {
namespace {

Needs with_needs_of(const Choice& choice, Needs needs) {
  choice.add_needs(needs);
  return needs;
}

}  // namespace

Step::Step(const ArtifactLocation& manifest, const GateOptions& options,
           const std::optional<store::SavedSurvey>& survey, Needs needs, dbt::Texts texts)
    : project_dir_(manifest.project_dir),
      settings_(survey && options.dbt_flags.empty() ? survey->dbt_flags : options.dbt_flags,
                options.variables),
      choosing_(options.dbt_flags, options.variables),
      yaml_(dbt::read_project_yaml(manifest.project_dir)),
      choice_(options, choosing_),
      analysis_(read_manifest(manifest, options, with_needs_of(choice_, std::move(needs)), texts),
                manifest.project_dir),
      state_(state_of(options, manifest.project_dir, analysis_.project().artifact)) {
  if (options.environment.empty()) {
    throw Error("no artifact says which dbt target it is for. Name the environment");
  }
  for (dbt::Settings* settings : {&settings_, &choosing_}) {
    settings->use_project_flags(yaml_.flags);
    settings->use_version(dbt::DbtVersion(analysis_.project().artifact.dbt_version));
  }
  selected_ = choose_without_dbt(choice_, analysis_.manifest());
}

void Step::make_keys(const gate::Evidence& evidence) {
  if (!evidence.survey) return analysis_.make_keys();
  if (evidence.survey->target) settings_.use_variables_seen(evidence.survey->target->settings);
  analysis_.make_keys(*evidence.survey, settings_, yaml_);
}

}  // namespace ods::pipeline
