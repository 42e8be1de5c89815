#include "fuzz/fuzzer.hpp"
#include "gate/planner.hpp"
#include "ods/audit.hpp"
#include "pipeline/analysis.hpp"
#include "report/explain.hpp"
#include "report/findings.hpp"
#include "report/policies.hpp"
#include "support/entries.hpp"
#include "support/manifests.hpp"

namespace ods::test {

/// The input is the members of one model, so that every mutation reaches the policy mapping and the SQL scan.
void fuzz(std::string_view input) {
  ReadOptions options;
  options.needs.details_of = "model.shop.b";
  options.needs.written = true;
  pipeline::Analysis analysis(
      read_with_texts(manifest_of({{"model.a"}, {"model.b", "", {"model.a"}, std::string(input)}}), options),
      ".");
  const Project& project = analysis.project();
  const NodeSet all(project.nodes.size(), true);
  const report::PolicyListing listing(project, all);
  require(!streamed_entries(report::policies_json(listing, true), {}).empty());
  require(!report::to_terminal(report::policies_page(listing), {40, false}).contains('\x1b'));
  require(!report::to_markdown(report::audit_page(project, audit::run_audit(project, all, {}, {})))
               .contains('<'));

  analysis.make_keys();
  analysis.foresee({}, all);
  const gate::Evidence evidence;
  const Plan plan{project, all,
                  gate::unshared(gate::make_plan(analysis.facts(evidence, {}), {}, {all}).decisions), "prod",
                  Instant()};
  if (const auto node = project.find("model.shop.b")) {
    require(!report::explain_json(project, *node, &plan).empty());
  }
}

}  // namespace ods::test
