#include "fuzz/fuzzer.hpp"
#include "gate/planner.hpp"
#include "pipeline/analysis.hpp"
#include "store/state_json.hpp"
#include "support/manifests.hpp"

namespace ods::test {

void fuzz(std::string_view input) {
  pipeline::Analysis analysis(
      read_with_texts(manifest_of(
          {{"source.s"}, {"model.a", R"("state": {"require_fresh_data_from": "all"})", {"source.s"}}})),
      ".");
  analysis.make_keys();
  const gate::Evidence evidence;
  const gate::State state = store::read_state(io::File::of_text(input, "fuzz"));
  try {
    require(store::read_state(io::File::of_text(store::format_state(state), "fuzz")) == state);
    for (const auto& [name, environment] : state.environments) {
      const gate::Plan plan = gate::make_plan(analysis.facts(evidence, {}), environment, {NodeSet(2, true)});
      require(static_cast<bool>(plan.decisions[0]));
    }
  } catch (const Error&) {
    require(false);
  }
}

}  // namespace ods::test
