#include "cli/commands.hpp"
#include "cli/gating.hpp"
#include "cli/system.hpp"
#include "report/plan.hpp"

namespace ods::cli {

Answer run_record(const Arguments& arguments) {
  const std::string environment = required_environment(arguments);
  const ArtifactLocation location = locate_manifest(arguments);
  const FinishedRun finished = load_finished_run(arguments, location);
  require_gated_match(arguments, finished.loaded);

  const Project& project = finished.loaded.project;
  const gate::Evidence evidence = evidence_beside(location, environment);
  gate::Recorded recorded;
  state_file_of(arguments, location, project).update([&](gate::State& state) {
    recorded =
        gate::record_run(state.environments[environment], project, finished.loaded.selected(), finished.run,
                         evidence, arguments.max_evidence_age.value_or(gate::kDefaultEvidenceAge));
    return !recorded.was_known;
  });
  if (arguments.format == Format::Json) return {report::record_json(project, environment, recorded)};
  return {render(report::record_page(project, environment, recorded), arguments)};
}

}  // namespace ods::cli
