#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "dbt/run/artifacts.hpp"
#include "gate/coverage.hpp"
#include "gate/run_start.hpp"
#include "history/entry_maker.hpp"
#include "io/address.hpp"
#include "io/file.hpp"
#include "pipeline/common.hpp"
#include "pipeline/known_warehouse.hpp"
#include "pipeline/step.hpp"
#include "store/history_folder.hpp"
#include "warehouse/survey.hpp"

namespace ods {
namespace {

namespace fs = std::filesystem;
using namespace pipeline;

/// If this plan fails, dbt must not find an earlier one's nodes.
void clear_selection(const fs::path& folder, const ArtifactLocation& manifest) {
  if (io::is_address(folder)) {
    throw Error("dbt cannot read a selection from a bucket. Give --write-selection a folder");
  }
  if (io::exists(folder / "manifest.json") ||
      (io::exists(folder) && !io::is_address(manifest.path) &&
       fs::equivalent(folder, fs::absolute(manifest.path).parent_path()))) {
    throw Error(fmt::format(
        "{} holds dbt's own artifacts. Give --write-selection a folder of its own, such as .ods/due",
        folder.string()));
  }
  if (io::exists(folder)) fs::remove(folder / "run_results.json");
}

void warn_of_missing_sql(const Analysis& analysis, std::span<const NodeIndex> due,
                         const GateOptions& options) {
  const auto missing = std::ranges::count_if(due, [&](NodeIndex node) {
    const gate::Code& code = analysis.code().nodes[node];
    return !code.sql && !code.key.rendering && analysis.project().nodes[node].type != ResourceType::Seed;
  });
  if (missing == 0) return;
  say(options, LogLevel::Warning,
      fmt::format("{} has no compiled SQL for {}, which can never be reused. dbt keeps SQL only for what it "
                  "just ran, so "
                  "run dbt compile first, or give a --survey",
                  analysis.project().artifact.path.string(),
                  counted(static_cast<std::size_t>(missing), "node")));
}

/// `record` compares the warehouse after the run with this.
void keep_for_record(const PlanRequest& request, std::optional<store::SavedSurvey> saved) {
  if (!has_folder(request.manifest) || io::is_address(request.manifest.path)) return;
  const fs::path target_dir = request.manifest.path.parent_path();
  if (!saved) return store::forget_survey(target_dir);
  saved->invocation.clear();
  if (!request.options.dbt_flags.empty()) saved->dbt_flags = request.options.dbt_flags;
  store::save_survey(target_dir, *saved);
}

}  // namespace

Plan plan(const PlanRequest& request) {
  const GateOptions& options = request.options;
  if (request.selection_folder) clear_selection(*request.selection_folder, request.manifest);
  const auto saved = request.survey ? read_survey_file(*request.survey, options.environment)
                                    : survey_beside(request.manifest, options.environment);
  const gate::Evidence evidence =
      saved ? gate::Evidence{survey_of(*saved)} : freshness_beside(request.manifest);
  Step step(request.manifest, options, saved, request.needs,
            saved ? dbt::Texts::Kept : dbt::Texts::SqlHashed);
  Analysis& analysis = step.analysis();
  step.make_keys(evidence);
  if (saved && saved->invocation != analysis.project().artifact.invocation_id) analysis.prefer_compiled_sql();
  if (!saved) analysis.forget_texts();

  const gate::Facts facts =
      analysis.facts(evidence, {options.now.value_or(clock_now()), request.max_evidence_age});
  if (request.survey) report_survey(facts, options);
  // What is left out of a run that defers will never be built here.
  gate::PlanOptions planning{.selected = step.selected(), .decides_unselected = !analysis.code().defers};
  const auto unusual = options.dbt_flags.empty() ? std::nullopt : step.settings().unusual_build();
  if (request.force || unusual) planning.demands = force(step.selected(), unusual.value_or("--force"));
  gate::Plan made;
  std::optional<history::Entry> planned;
  const auto decide = [&](gate::State& state) {
    const gate::Environment& recorded = records_of(state, options.environment, step.state(), options);
    report_stuck_version(recorded, options);
    if (saved) analysis.foresee(recorded, step.selected());
    made = gate::make_plan(facts, recorded, planning);
  };
  if (request.selection_folder) {
    step.state().start(options.environment, store::StateStore::Runner::SomeoneElse, [&](gate::State& state) {
      decide(state);
      planned = history::planned_entry(analysis.project(), made, step.selected(),
                                       state.environments[options.environment],
                                       {.started_at = facts.moment.now, .environment = options.environment});
      gate::start_run(state, options.environment, facts, made, step.selected());
      return gate::claim_of(facts, gate::due_nodes(made.decisions, step.selected()));
    });
  } else {
    gate::State state = step.state().load(options.environment);
    decide(state);
  }
  if (planned && options.keep_history > Duration::zero()) {
    try_to("keep the plan for the history", options,
           [&] { store::HistoryFolder(step.state().path()).keep_planned(*planned); });
  }
  const std::vector<NodeIndex> due = gate::due_nodes(made.decisions, step.selected());
  if (request.selection_folder) {
    keep_for_record(request, saved);
    dbt::write_selection(*request.selection_folder, analysis.project(), due, facts.moment.now);
  }
  warn_of_missing_sql(analysis, due, options);
  return {.project = std::move(analysis).take_project(),
          .selected = step.selected(),
          .decisions = gate::unshared(made.decisions),
          .environment = options.environment,
          .now = facts.moment.now,
          .has_survey = saved.has_value()};
}

std::string survey_for(const ArtifactLocation& manifest, const GateOptions& options) {
  Step step(manifest, options, std::nullopt);
  const gate::Evidence nothing_yet{gate::Survey()};
  step.make_keys(nothing_yet);
  gate::State state = step.state().peek(std::span(&options.environment, 1), nullptr);
  const gate::Environment& recorded = state.environments[options.environment];
  // A plan decides for all that is above the selection too, unless it defers.
  const NodeSet needed = step.analysis().code().defers
                             ? step.selected()
                             : with_ancestors(step.analysis().project(), step.selected());
  step.analysis().foresee(recorded, needed);
  gate::SurveyRequest request = step.analysis().needed_to_plan(nothing_yet, recorded, needed);
  gate::ask_for_faulty_keys(request, step.analysis().facts(nothing_yet, {}), recorded, [&](const Node& node) {
    const gate::NodeState* known = gate::find_in(recorded.nodes, node.unique_id);
    // Only the SQL that it ran will show which matter.
    using enum gate::KeyFaults;
    return known != nullptr && known->attempt == gate::Attempt::Pending ? std::vector{Nulls, NullsOrRepeats}
                                                                        : std::vector{None};
  });
  if (has_folder(manifest)) request.suspects = last_failures(manifest.path.parent_path());
  return warehouse::survey_text(step.analysis().project().artifact.adapter, request);
}

}  // namespace ods
