#include <fmt/format.h>

#include "core/text.hpp"
#include "dbt/run/artifacts.hpp"
#include "dbt/run/statement_log.hpp"
#include "gate/environments.hpp"
#include "gate/run_start.hpp"
#include "history/entry_maker.hpp"
#include "io/file.hpp"
#include "pipeline/common.hpp"
#include "pipeline/known_warehouse.hpp"
#include "pipeline/step.hpp"
#include "store/history_folder.hpp"

namespace ods {
namespace {

namespace fs = std::filesystem;
using namespace pipeline;

/// An environment may go by another name than its target, unless the state shows that both names are targets.
void check_target(const gate::State& state, store::StateStore& store, const GateOptions& options,
                  const std::string& target) {
  if (target.empty() || gate::is_of_target(options.environment, target)) return;
  const std::string mismatch =
      fmt::format("this run was on the target '{}', and --env is '{}'", target, options.environment);
  const gate::Environment* known = gate::find_in(state.environments, options.environment);
  if (is_one_of(target, store.environments()) || (known != nullptr && known->warehouse)) {
    throw Error(fmt::format("{}. Record it with --env {}", mismatch, target));
  }
  say(options, LogLevel::Warning, mismatch);
}

/// A time that is still ahead of both the run and `now` came from a wrong clock, and stops nothing.
void check_order(const gate::Environment& recorded, const gate::Run& run, Instant now) {
  const auto newest = std::max(recorded.last_run_at, recorded.planned_at);
  const bool is_from_wrong_clock =
      newest > now + gate::kClockSkew && run.finished_at <= now + gate::kClockSkew;
  if (run.finished_at >= newest || is_from_wrong_clock) return;
  throw Error(
      fmt::format("the run finished at {}, so it is older than the state, which has a run or plan from {}. "
                  "Record only the latest run",
                  format_instant(run.finished_at), format_instant(*newest)));
}

/// The survey that the run was planned on. An earlier build's says nothing of what this run read.
std::optional<store::SavedSurvey> planned_survey(const RecordRequest& request, const gate::Run& run) {
  auto saved = survey_beside(request.manifest, request.options.environment);
  if (!saved || !saved->invocation.empty()) return std::nullopt;
  const Instant taken_at = survey_of(*saved).taken_at;
  return taken_at <= run.started_at && run.started_at - taken_at <= request.max_evidence_age ? saved
                                                                                             : std::nullopt;
}

std::vector<NodeIndex> nodes_run(const Project& project, const gate::Run& run) {
  std::vector<NodeIndex> nodes;
  for (const auto& [id, result] : run.results) {
    if (const auto node = project.find(id); node && result.outcome != gate::Outcome::Skipped) {
      nodes.push_back(*node);
    }
  }
  return nodes;
}

/// What `plan` kept for this run, or else what can be said of a run that someone started by hand.
history::Entry entry_before(const store::StateStore& store, const GateOptions& options,
                            const Project& project, const gate::Run& run, bool was_planned) {
  if (auto planned =
          was_planned ? store::HistoryFolder(store.path()).take_planned(options.environment) : std::nullopt) {
    planned->summary.started_at = run.started_at;
    return std::move(*planned);
  }
  NodeSet ran(project.nodes.size());
  for (const NodeIndex node : nodes_run(project, run)) ran[node] = gate::is_gated(project.nodes[node]);
  gate::Plan by_hand(ran.size());
  const Shared unplanned(Decision(Action::Build, Reason::Forced, "", "a dbt run that ods did not plan"));
  for (NodeIndex node = 0; node < ran.size(); ++node) {
    if (ran[node]) by_hand.decisions[node] = unplanned;
  }
  return history::planned_entry(project, by_hand, ran, {},
                                {.started_at = run.started_at, .environment = options.environment});
}

/// When `results` was written. An Information Schema has none, and is refused later, for a better reason.
auto time_of_results(const RecordRequest& request, const fs::path& results) {
  if (!has_folder(request.manifest)) {
    throw Error("record needs the run_results.json beside the manifest. Give the target folder, not -");
  }
  const auto written_at = io::modified_at(results);
  if (!written_at && request.manifest.format == ArtifactFormat::Manifest) {
    throw Error(
        fmt::format("{} does not exist, so there is no run to record. dbt writes it unless it is killed",
                    results.string()));
  }
  return written_at;
}

gate::Evidence evidence_after(const RecordRequest& request, const gate::Run& run, bool was_surveyed_before) {
  if (!request.survey) return {};
  if (!was_surveyed_before) {
    throw Error(
        "no survey from before this run is at hand. Plan it with --survey and --write-selection, in the same "
        "target folder");
  }
  gate::Evidence after{survey_of(read_survey_file(*request.survey, request.options.environment))};
  if (after.survey->taken_at < run.finished_at) {
    throw Error(
        fmt::format("{} was taken before the run ended. Take another for record", request.survey->string()));
  }
  return after;
}

}  // namespace

RecordReport record(const RecordRequest& request) {
  const GateOptions& options = request.options;
  const fs::path results = request.manifest.path.parent_path() / "run_results.json";
  const auto written_at = time_of_results(request, results);
  gate::Run run = written_at ? dbt::read_run_results(results) : gate::Run();
  const auto saved = planned_survey(request, run);
  Step step(request.manifest, options, saved);
  Analysis& analysis = step.analysis();
  if (analysis.project().artifact.invocation_id != run.id) {
    throw Error(
        fmt::format("{} is from another dbt invocation than {}. Record straight after the run, before any "
                    "other dbt command",
                    request.manifest.path.string(), results.string()));
  }
  const gate::Evidence after = evidence_after(request, run, saved.has_value());
  const gate::Evidence before =
      saved ? gate::Evidence{survey_of(*saved)} : freshness_beside(request.manifest);
  const gate::Survey* survey = saved ? &*before.survey : nullptr;
  const auto statements = request.log && !run.results.empty()
                              ? std::optional(dbt::read_statements(*request.log, run.id))
                              : std::nullopt;

  // A seed that was edited during or after the run is not the one that was loaded.
  analysis.trust_seeds_if([&](const fs::path& seed) {
    const auto edited_at = io::modified_at(seed);
    return edited_at <= written_at && (edited_at <= run.started_at || edited_at > run.finished_at);
  });
  step.make_keys(before);
  run.is_partial |= !options.dbt_flags.empty() && step.settings().builds_partly();
  gate::add_hook_results(run, analysis.project(), analysis.code());
  const gate::Facts facts =
      analysis.facts(before, {run.started_at, saved ? kLongestDuration : request.max_evidence_age});

  Recorded recorded;
  bool defers = false;
  bool was_planned = false;
  const gate::Claim built = gate::claim_of(facts, nodes_run(analysis.project(), run));
  step.state().finish(
      options.environment, built, [&](gate::State& state, std::span<const gate::Claim> overlapping) {
        check_target(state, step.state(), options, run.target);
        gate::Environment& environment = state.environments[options.environment];
        recorded.was_known = run.id == environment.last_run;
        if (recorded.was_known) return false;
        check_order(environment, run, options.now.value_or(clock_now()));
        analysis.footprints().complete(
            run, {analysis.manifest(), statements ? &*statements : nullptr, survey}, facts, environment);
        was_planned = gate::follows_plan(environment, run) || (environment.planned_at && run.results.empty());
        recorded = gate::record_run(environment, facts,
                                    gate::uncontested(step.selected(), environment, facts.code, overlapping),
                                    run, after);
        for (const auto* written : {&recorded.built, &recorded.failed, &recorded.to_build_again}) {
          gate::unsettle_other_targets(state, options.environment, facts, *written);
        }
        report_stuck_version(environment, options);
        defers = environment.defers;
        return true;
      });
  if (!recorded.was_known) {
    add_to_history(step.state(), options, [&] {
      history::Entry entry = entry_before(step.state(), options, analysis.project(), run, was_planned);
      history::add_outcome(entry, analysis.project(), recorded, run);
      entry.summary.took = std::chrono::round<Elapsed>(run.finished_at - run.started_at);
      entry.summary.threads = saved ? before.survey->target->threads : 1;
      return entry;
    });
    tidy_state(step.state(), defers ? std::optional(run.finished_at) : std::nullopt, options);
  }
  return {std::move(analysis).take_project(), std::move(recorded)};
}

}  // namespace ods
