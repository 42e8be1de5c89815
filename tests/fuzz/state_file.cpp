#include "fuzz/fuzzer.hpp"
#include "gate/planner.hpp"
#include "store/state_json.hpp"
#include "support/manifests.hpp"

namespace ods::test {

void fuzz(std::string_view input) {
  static const Project project = read_whole(manifest_of(
      {{"source.s"}, {"model.a", R"("state": {"require_fresh_data_from": "all"})", {"source.s"}}}));
  io::Buffer text;
  text.assign(input);
  const gate::State state = store::parse_state(text, "fuzz");
  try {
    text.assign(store::format_state(state));
    require(store::parse_state(text, "fuzz") == state);
    for (const auto& [name, environment] : state.environments) {
      require(!gate::make_plan(project, {}, environment, {Instant()}).empty());
    }
  } catch (const Error&) {
    require(false);
  }
}

}  // namespace ods::test
