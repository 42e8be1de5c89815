#include "report/explain.hpp"
#include "cli/commands.hpp"
#include "cli/gating.hpp"
#include "cli/loading.hpp"
#include "cli/system.hpp"
#include "core/naming.hpp"

namespace ods::cli {
namespace {

Answer explain(const Arguments& arguments, const Project& project, const NodeSet& selected,
               const Plan* plan) {
  const NodeIndex node = find_by_name(project, selected, arguments.node);
  if (arguments.format == Format::Json) return {report::explain_json(project, node, plan)};
  return {render(report::explain_page(project, node, plan), arguments)};
}

}  // namespace

Answer run_explain(const Arguments& arguments) {
  ReadOptions options;
  options.needs.graph = true;
  options.needs.details_of = arguments.node;
  // A decision needs a manifest. ODS_ENV alone does not ask for one strongly enough to refuse an Information
  // Schema.
  const ArtifactLocation location =
      arguments.env ? locate_manifest(arguments) : locate(arguments, arguments.path, arguments.artifacts);
  if (given_environment(arguments) && (arguments.env || location.format == ArtifactFormat::Manifest)) {
    PlanRequest request = plan_request(arguments);
    request.needs = options.needs;
    const Plan made = plan(request);
    return explain(arguments, made.project, made.selected, &made);
  }
  const Loaded loaded = load(arguments, location, options);
  require_match(arguments, {&loaded}, [](const Node& /*node*/) { return true; }, "node");
  return explain(arguments, loaded.project, loaded.selected(), nullptr);
}

}  // namespace ods::cli
