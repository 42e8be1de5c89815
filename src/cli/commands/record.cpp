#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/gating.hpp"
#include "cli/log.hpp"
#include "cli/system.hpp"
#include "ods/error.hpp"
#include "report/plan.hpp"

namespace ods::cli {
namespace {

/// An environment may go by another name than its target, unless the state shows that both names are targets.
void check_target(const gate::State& state, const std::string& environment, const std::string& target) {
  if (target.empty() || target == environment) return;
  const std::string mismatch =
      fmt::format("this run was on the target '{}', and --env is '{}'", target, environment);
  const gate::Environment* known = gate::find_in(state.environments, environment);
  if (state.environments.contains(target) || (known != nullptr && known->warehouse)) {
    throw Error(fmt::format("{}. Record it with --env {}", mismatch, target));
  }
  log::warning(mismatch);
}

}  // namespace

Answer run_record(const Arguments& arguments) {
  const std::string environment = required_environment(arguments);
  const ArtifactLocation location = locate_manifest(arguments);
  const FinishedRun finished = load_finished_run(arguments, location);
  require_gated_match(arguments, finished.loaded);

  const Project& project = finished.loaded.project;
  // An earlier build's probe says nothing of what this run read.
  const gate::Evidence evidence = source_freshness_beside(location);
  gate::Recorded recorded;
  state_file_of(arguments, location, project).update([&](gate::State& state) {
    check_target(state, environment, finished.run.target);
    recorded =
        gate::record_run(state.environments[environment], project, finished.loaded.selected(), finished.run,
                         evidence, arguments.max_evidence_age.value_or(gate::kDefaultEvidenceAge));
    return !recorded.was_known;
  });
  if (arguments.format == Format::Json) return {report::record_json(project, environment, recorded)};
  return {render(report::record_page(project, environment, recorded), arguments)};
}

}  // namespace ods::cli
