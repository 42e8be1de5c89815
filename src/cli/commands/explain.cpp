#include "report/explain.hpp"
#include "cli/commands.hpp"
#include "cli/gating.hpp"
#include "cli/system.hpp"
#include "core/naming.hpp"

namespace ods::cli {

Answer run_explain(const Arguments& arguments) {
  // A decision needs a manifest. ODS_ENV alone does not ask for one strongly enough to refuse an Information
  // Schema.
  const ArtifactLocation location =
      arguments.env ? locate_manifest(arguments) : locate(arguments.path, arguments.artifacts);
  const auto environment = arguments.env || location.format == ArtifactFormat::Manifest
                               ? given_environment(arguments)
                               : std::nullopt;

  ReadOptions options = environment ? gate_needs() : ReadOptions();
  options.needs.graph = true;
  options.needs.details_of = arguments.node;
  const Loaded loaded =
      environment ? load_for_planning(arguments, location, options) : load(arguments, location, options);
  require_match(
      arguments, {&loaded}, [](const Node& /*node*/) { return true; }, "node");
  const Project& project = loaded.project;
  const NodeIndex node = find_by_name(project, loaded.selected(), arguments.node);

  gate::Plan plan;
  if (environment) {
    gate::State state = state_file_of(arguments, location, project).load();
    plan = gate::make_plan(project, evidence_beside(location, *environment), state.environments[*environment],
                           plan_options(arguments, loaded));
  }
  const gate::Plan* shown = environment ? &plan : nullptr;
  if (arguments.format == Format::Json) return {report::explain_json(project, node, shown)};
  return {render(report::explain_page(project, node, shown), arguments)};
}

}  // namespace ods::cli
