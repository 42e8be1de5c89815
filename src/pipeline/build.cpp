#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "dbt/run/artifacts.hpp"
#include "gate/coverage.hpp"
#include "gate/environments.hpp"
#include "gate/follow_up.hpp"
#include "gate/run_start.hpp"
#include "history/entry_maker.hpp"
#include "pipeline/common.hpp"
#include "pipeline/dbt_run.hpp"
#include "pipeline/shadow.hpp"
#include "store/saved_survey.hpp"

namespace ods {
namespace {

namespace fs = std::filesystem;
using namespace pipeline;
using std::chrono::milliseconds;
using std::chrono::steady_clock;

/// A second run can uncover a failure that the first one's failures hid.
constexpr int kMostRuns = 4;

void add_later(Recorded& all, const Recorded& later) {
  constexpr std::array kLists{&Recorded::built, &Recorded::failed, &Recorded::blocked,
                              &Recorded::to_build_again};
  for (const auto list : kLists) {
    std::erase_if(all.*list, [&](NodeIndex node) {
      return std::ranges::any_of(kLists,
                                 [&](auto other) { return std::ranges::binary_search(later.*other, node); });
    });
    (all.*list).append_range(later.*list);
    std::ranges::sort(all.*list);
  }
}

std::string choose_environment(const GateOptions& options, Inspection& inspection) {
  const gate::Target& target = inspection.target();
  const std::string& given = options.environment;
  if (!given.empty() && !gate::is_of_target(given, target.name)) {
    throw Error(
        fmt::format("--env or ODS_ENV is '{}' but dbt's target is '{}'. Leave it out, or add -- --target {}",
                    given, target.name, given));
  }
  if (given.size() > target.name.size()) return given;
  if (!inspection.analysis().code().defers) return target.name;
  bool is_whole = true;
  const gate::State state = inspection.state().peek(std::array{target.name, gate::name_with_schema(target)},
                                                    [&](std::string_view /*error*/) { is_whole = false; });
  return is_whole ? gate::environment_for(state, target) : gate::name_with_schema(target);
}

class Build {
 public:
  explicit Build(const BuildRequest& request)
      : request_(request),
        session_(request),
        inspection_(session_),
        environment_(choose_environment(request.options, inspection_)) {}

  BuildReport run() && {
    store::StateStore& store = inspection_.state();
    const auto lock = request_.dry_run
                          ? std::nullopt
                          : std::optional(lock_or_refuse(store.build_lock(environment_), environment_));
    gate::State state = store.load(environment_);
    const gate::PlanOptions planning = prepare(records_of(state, environment_, store, request_.options));
    invocation_ = inspection_.analysis().project().artifact.invocation_id;
    if (request_.dry_run || request_.shadow) {
      recorded_ = std::move(state.environments[environment_]);
      now_ = request_.options.now.value_or(clock_now());
      announce(gate::make_plan(facts(), recorded_, planning), planning.selected);
    } else {
      announce(start(planning), planning.selected);
    }
    if (request_.shadow && !request_.dry_run) {
      build_in_shadow(planning);
    } else if (request_.dry_run || report_.plan.due().empty()) {
      finish_without_build();
    } else {
      build_until_settled(planning);
    }

    const auto& survey = *inspection_.evidence().survey;
    store::save_survey(session_.target_dir, {.environment = environment_,
                                             .dbt_flags = session_.settings.words(),
                                             .invocation = invocation_,
                                             .answers = inspection_.answers(),
                                             .has_failures = had_failures_ || !survey.failures.empty()});
    report_stuck_version(recorded_, request_.options);
    add_times();
    if (request_.dry_run) return std::move(report_);
    add_to_history(store, request_.options, [this] { return make_entry(); });
    tidy_state(store, recorded_.defers ? std::optional(now_) : std::nullopt, request_.options);
    return std::move(report_);
  }

 private:
  [[nodiscard]] gate::Facts facts() { return inspection_.analysis().facts(inspection_.evidence(), {now_}); }

  gate::PlanOptions prepare(const gate::Environment& recorded) {
    gate::PlanOptions planning{.selected = inspection_.selected(), .decides_unselected = false};
    const auto unusual = session_.settings.unusual_build();
    if (request_.force || unusual) planning.demands = force(planning.selected, unusual.value_or("--force"));
    inspection_.survey_for(recorded, planning.selected);
    if (!unusual && !gate::is_other_warehouse(inspection_.evidence(), recorded)) {
      inspection_.render_changed(recorded);
    }
    had_failures_ = !inspection_.evidence().survey->failures.empty();
    report_survey(facts(), request_.options);
    return planning;
  }

  /// Plans, and marks what is due as handed to dbt.
  gate::Plan start(const gate::PlanOptions& planning) {
    now_ = request_.options.now.value_or(clock_now());
    gate::Plan plan;
    inspection_.state().start(environment_, store::StateStore::Runner::ThisProcess, [&](gate::State& state) {
      plan = gate::make_plan(facts(), state.environments[environment_], planning);
      gate::start_run(state, environment_, facts(), plan, planning.selected);
      recorded_ = state.environments[environment_];
      return gate::claim_of(facts(), gate::due_nodes(plan.decisions, planning.selected));
    });
    return plan;
  }

  void announce(gate::Plan plan, const NodeSet& selected) {
    first_plan_ = std::move(plan);
    planned_at_ = now_;
    report_.plan = {inspection_.analysis().project(),
                    selected,
                    gate::unshared(first_plan_.decisions),
                    environment_,
                    now_,
                    true};
    if (request_.on_plan) request_.on_plan(report_.plan);
  }

  void build_until_settled(gate::PlanOptions planning) {
    gate::Plan plan = first_plan_;
    for (int runs = 1; build_and_record(plan, planning.selected) && runs < kMostRuns; ++runs) {
      auto again = gate::follow_up(facts(), first_plan_.decisions, report_.plan.selected, report_.recorded);
      if (!again) return;
      planning = std::move(*again);
      inspection_.survey_for(recorded_, planning.selected);
      plan = start(planning);
      if (!adopt(plan, planning.selected)) return;
    }
  }

  void build_in_shadow(gate::PlanOptions planning) {
    session_.say(LogLevel::Progress, "reading the tables that could be reused");
    Shadow shadow(inspection_, first_plan_.decisions, recorded_);
    planning.demands = force(planning.selected, "--shadow");
    build_and_record(start(planning), planning.selected);
    report_.shadow = shadow.compare(all_runs_, recorded_);
  }

  void finish_without_build() {
    inspection_.parser().publish();
    if (request_.dry_run) return;
    if (has_gated(report_.plan.project, report_.plan.selected) || !request_.options.select.empty()) {
      session_.say(LogLevel::Progress, "nothing is due, so dbt build is skipped");
      dbt::write_empty_results(session_.target_dir / "run_results.json", report_.plan.project.artifact,
                               clock_now());
    } else {
      // With nothing selected, dbt's own settings say whether that is an error.
      report_.dbt_status = session_.run(session_.commands.build({})).status;
    }
  }

  /// Returns whether another run could follow.
  bool build_and_record(const gate::Plan& plan, const NodeSet& selected) {
    const std::vector<NodeIndex> due = gate::due_nodes(plan.decisions, selected);
    const Project& project = inspection_.analysis().project();
    const fs::path results = session_.target_dir / "run_results.json";
    const fs::path earlier = session_.work_dir / "earlier_results.json";
    const bool has_earlier = inspection_.answers().size() > 1;
    if (has_earlier) fs::copy_file(results, earlier, fs::copy_options::overwrite_existing);

    session_.say(LogLevel::Progress, "building " + counted(due.size(), "node"));
    DbtRun ran = run_build(session_, inspection_, due, recorded_);
    report_.dbt_status = ran.status;
    report_.overhead -= ran.took;
    report_.unfinished = static_cast<std::size_t>(std::ranges::count_if(due, [&](NodeIndex node) {
      return !ran.run || !ran.run->results.contains(project.nodes[node].unique_id);
    }));
    const gate::Claim claim = gate::claim_of(facts(), due);
    if (!ran.run) {
      inspection_.state().finish(environment_, claim,
                                 [](gate::State& /*state*/, auto /*overlapping*/) { return false; });
      return false;
    }
    invocation_ = ran.run->id;
    if (has_earlier) dbt::merge_results(results, earlier);
    add_later(report_.recorded, record(*ran.run, claim));
    if (!has_earlier) all_runs_.started_at = ran.run->started_at;
    all_runs_.finished_at = ran.run->finished_at;
    ran.run->results.merge(all_runs_.results);
    all_runs_.results = std::move(ran.run->results);
    return !session_.is_interrupted() && !inspection_.evidence().survey->date.empty();
  }

  /// Seals what was built, and goes on from that survey.
  Recorded record(const gate::Run& run, const gate::Claim& claim) {
    session_.say(LogLevel::Progress, "sealing what was built");
    gate::Evidence after{gate::Survey()};
    const gate::Facts sealing = inspection_.analysis().facts(after, {now_});
    std::string answers =
        inspection_.surveyor().complete(*after.survey, inspection_.analysis(), Surveyor::When::AfterBuild,
                                        [&] { return gate::needed_to_record(sealing, recorded_, run); });
    if (after.survey->date.empty()) {
      session_.say(LogLevel::Warning,
                   "the warehouse could not be looked at after the build, so what was built stays due");
    }
    Recorded recorded;
    inspection_.state().finish(
        environment_, claim, [&](gate::State& state, std::span<const gate::Claim> overlapping) {
          gate::Environment& environment = state.environments[environment_];
          const NodeSet everything(report_.plan.selected.size(), true);
          const NodeSet own = gate::uncontested(everything, environment, facts().code, overlapping);
          if (own != everything) {
            session_.say(LogLevel::Warning,
                         "another run built some of the same tables meanwhile, so those stay due");
          }
          recorded = gate::record_run(environment, facts(), own, run, after);
          recorded_ = environment;
          return true;
        });
    inspection_.continue_from(std::move(*after.survey), std::move(answers));
    return recorded;
  }

  /// Adds to the report what a later plan builds that the first did not. Returns whether it builds anything.
  bool adopt(const gate::Plan& plan, const NodeSet& selected) {
    const std::vector<NodeIndex> due = gate::due_nodes(plan.decisions, selected);
    for (const NodeIndex node : due) {
      auto& reported = report_.plan.decisions[node];
      if (reported->builds()) continue;
      first_plan_.decisions[node] = plan.decisions[node];
      reported = *plan.decisions[node];
      const Project& project = report_.plan.project;
      session_.say(LogLevel::Progress, fmt::format("{} is due after all: {}", project.label(node),
                                                   describe(project, node, *reported)));
    }
    return !due.empty();
  }

  void add_times() {
    const Plan& plan = report_.plan;
    for (NodeIndex node = 0; node < plan.decisions.size() && !report_.shadow; ++node) {
      const gate::Build* last = gate::last_build(recorded_, plan.project.nodes[node]);
      if (plan.selected[node] && plan.decisions[node] && !plan.decisions[node]->builds() && last != nullptr) {
        report_.avoided += last->took;
      }
    }
    report_.avoided /= std::max(inspection_.target().threads, 1);
    took_ = std::chrono::duration_cast<milliseconds>(steady_clock::now() - started_at_);
    report_.overhead += took_;
  }

  history::Entry make_entry() {
    const Project& project = report_.plan.project;
    if (report_.shadow) {
      // Every shadow run starts the tolerances anew, so it cannot tell what they would save.
      for (const auto* nodes : {&report_.shadow->held_back, &report_.shadow->wrongly_kept}) {
        for (const NodeIndex node : *nodes) {
          first_plan_.decisions[node].edit([](Decision& decision) { decision.action = Action::Build; });
        }
      }
    }
    history::Entry entry = history::planned_entry(project, first_plan_, report_.plan.selected, recorded_,
                                                  {.started_at = planned_at_,
                                                   .environment = environment_,
                                                   .is_shadow = request_.shadow,
                                                   .threads = inspection_.target().threads,
                                                   .took = took_,
                                                   .overhead = report_.overhead});
    history::add_outcome(entry, project, report_.recorded, all_runs_);
    return entry;
  }

  const BuildRequest& request_;
  steady_clock::time_point started_at_ = steady_clock::now();
  Session session_;
  Inspection inspection_;
  std::string environment_;
  Instant now_;
  Instant planned_at_;
  gate::Plan first_plan_;  ///< With what later plans of the same command added.
  gate::Run all_runs_;     ///< The last result of each node.
  milliseconds took_{0};
  gate::Environment recorded_;  ///< As the state file last had it.
  std::string invocation_;      ///< Of the manifest in the target folder.
  bool had_failures_ = false;
  BuildReport report_;
};

}  // namespace

BuildReport build(const BuildRequest& request) { return Build(request).run(); }

}  // namespace ods
