#include "pipeline/inspection.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "dbt/run/artifacts.hpp"
#include "gate/environments.hpp"
#include "gate/own_changes.hpp"
#include "pipeline/common.hpp"

namespace ods::pipeline {
namespace {

namespace fs = std::filesystem;

Needs needs_of(const Choice& choice) {
  Needs needs;
  choice.add_needs(needs);
  return needs;
}

/// On 1.x, `dbt build` runs a unit test only if its model is selected too.
void drop_lone_unit_tests(const dbt::Manifest& manifest, NodeSet& nodes) {
  for (NodeIndex node = 0; node < nodes.size(); ++node) {
    if (manifest.project.nodes[node].type != ResourceType::UnitTest) continue;
    const auto model = manifest.project.find(manifest.texts[node].particulars->tested_model);
    nodes[node] = nodes[node] && model && nodes[*model];
  }
}

}  // namespace

Inspection::Inspection(Session& session)
    : session_(session),
      choice_(session.request.options, session.settings),
      parser_(session, needs_of(choice_)),
      surveyor_(session) {
  auto last = parser_.last_manifest();
  const bool had_manifest = last.has_value();
  if (last) start_from(std::move(*last));
  if (!had_manifest || !parser_.confirms(target_, surveyor_.builtin_macros())) {
    start_from(parser_.parse());
    parser_.keep(target_, surveyor_.builtin_macros());
  }
  if (session.settings.use_variables_seen(target_.settings)) choose();
  analysis_->make_keys(*evidence_.survey, session.settings, session.yaml);
}

void Inspection::start_from(dbt::Manifest manifest) {
  session_.settings.use_version(dbt::DbtVersion(manifest.project.artifact.dbt_version));
  analysis_ = std::make_unique<Analysis>(std::move(manifest), session_.project_dir);
  if (!state_) {
    state_ = state_of(session_.request.options, session_.project_dir, analysis_->project().artifact);
  }
  choose();

  session_.say(LogLevel::Progress, "looking at the warehouse");
  gate::Survey& survey = evidence_.survey.emplace();
  analysis_->make_keys(survey, session_.settings, session_.yaml);
  const gate::Environment likely = likely_records();
  analysis_->foresee(likely, selected_);
  answers_ = {surveyor_.complete(survey, *analysis_, Surveyor::When::BeforeBuild, [&] {
    if (survey.target) return gate::SurveyRequest();
    gate::SurveyRequest request = analysis_->needed_to_plan(evidence_, likely, selected_);
    request.variables.merge(parser_.variables());
    return request;
  })};
  target_ = *survey.target;
}

/// The target's name is not known until dbt has been asked, but its records say what to ask.
gate::Environment Inspection::likely_records() const {
  constexpr std::size_t kMostRead = 32;
  const auto target = session_.settings.value("target");
  const auto is_unlikely = [&](const std::string& name) {
    return (target && !gate::is_of_target(name, *target)) ||
           (!analysis_->code().defers && name.contains("/") && name != target);
  };
  std::vector<std::string> names = state_->environments();
  std::erase_if(names, is_unlikely);
  names.resize(std::min(names.size(), kMostRead));
  gate::State state = state_->peek(names, store::pass_over);
  gate::Environment* best = nullptr;
  std::size_t most = 0;
  for (auto& [name, environment] : state.environments) {
    if (is_unlikely(name)) continue;
    std::size_t same_relations = 0;
    for (NodeIndex node = 0; node < selected_.size(); ++node) {
      const gate::Build* last = gate::last_build(environment, analysis_->project().nodes[node]);
      if (last != nullptr && last->key->relation == analysis_->code().nodes[node].key.relation) {
        ++same_relations;
      }
    }
    if (same_relations > most) std::tie(best, most) = std::pair(&environment, same_relations);
  }
  return best != nullptr ? std::move(*best) : gate::Environment();
}

void Inspection::choose() {
  const dbt::Manifest& manifest = analysis_->manifest();
  const GateOptions& options = session_.request.options;
  const bool is_of_ods = !options.select.empty() || !options.exclude.empty();
  std::optional<Selection> selection;
  const bool is_by_default =
      session_.yaml.may_have_default_selector && choice_.select().empty() && choice_.exclude().empty();
  if (!is_by_default && !choice_.needs_dbt(manifest)) selection = choice_.evaluate(manifest);
  if (selection && is_of_ods) choice_.require_match(manifest.project, *selection);

  // dbt's own rules for warnings say whether a term that matches nothing is an error.
  if (selection && (is_of_ods || selection->unmatched.empty())) {
    selected_ = std::move(selection->nodes);
  } else {
    session_.say(LogLevel::Progress, "asking dbt what is selected");
    DbtExit exit = session_.prepare(session_.commands.list(choice_.select(), choice_.exclude()));
    if (exit.status != 0) throw DbtFailure("dbt could not make the selection", std::move(exit));
    selected_ = Choice::from_listing(manifest, exit.output);
    // With nothing selected dbt itself runs, and says so.
    if (selection && has_gated(manifest.project, selected_)) choice_.warn_of_idle_terms(*selection);
  }
  if (!dbt::DbtVersion(manifest.project.artifact.dbt_version).is_v2()) {
    drop_lone_unit_tests(manifest, selected_);
  }
}

void Inspection::survey_for(const gate::Environment& recorded, const NodeSet& nodes) {
  gate::Survey& survey = *evidence_.survey;
  const std::size_t known_variables = survey.target->variables.size();
  analysis_->foresee(recorded, nodes);
  answers_.back() += surveyor_.complete(survey, *analysis_, Surveyor::When::BeforeBuild, [&] {
    return analysis_->needed_to_plan(evidence_, recorded, nodes);
  });
  if (survey.target->variables.size() == known_variables || answers_.size() > 1) return;
  analysis_->make_keys(survey, session_.settings, session_.yaml);
  analysis_->foresee(recorded, nodes);
}

void Inspection::render_changed(const gate::Environment& recorded) {
  const Project& project = analysis_->project();
  std::vector<NodeIndex> changed;
  for (NodeIndex node = 0; node < selected_.size(); ++node) {
    const gate::Build* last = selected_[node] ? gate::last_build(recorded, project.nodes[node]) : nullptr;
    if (last != nullptr && gate::needs_rendering(project.nodes[node], analysis_->code().nodes[node], *last)) {
      changed.push_back(node);
    }
  }
  if (changed.empty() || !can_compile_safely(*analysis_)) return;

  // A unit test is compared by its model's SQL.
  std::set<NodeIndex> rendered;
  for (const NodeIndex node : changed) {
    rendered.insert(analysis_->code().nodes[node].traits->tested_model.value_or(node));
  }
  session_.say(LogLevel::Progress, fmt::format("rendering {} to see whether the SQL changed",
                                               counted(rendered.size(), "template")));
  const fs::path manifest = session_.target_dir / "manifest.json";
  dbt::write_selection(session_.work_dir / "render", project, std::vector(rendered.begin(), rendered.end()),
                       clock_now());
  fs::remove(manifest);
  // What it does not get to is built, and the build shows the error.
  const DbtExit exit = session_.prepare(session_.commands.render(session_.work_dir / "render"));
  if (exit.status != 0) session_.say(LogLevel::Detail, exit.output);
  if (io::exists(manifest)) {
    analysis_->use_rendered(dbt::read_whole_manifest(session_.manifest_at(manifest), {}), changed);
  }
}

void Inspection::continue_from(gate::Survey survey, std::string answers) {
  survey.target = evidence_.survey->target;
  evidence_.survey = std::move(survey);
  answers_.push_back(std::move(answers));
}

}  // namespace ods::pipeline
