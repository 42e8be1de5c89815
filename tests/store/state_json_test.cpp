#include "store/state_json.hpp"

#include <doctest/doctest.h>

#include "io/file.hpp"
#include "support/errors.hpp"
#include "support/pipeline.hpp"

namespace ods::test {
namespace {

gate::State parse(std::string_view text) { return store::read_state(io::File::of_text(text, "state.json")); }

gate::State busy_state() {
  Pipeline p;
  const NodeIndex source = p.source();
  p.table({p.view({source}), p.source()}, {}, Quorum::All);
  const NodeIndex table = p.table({source});
  p.footprints[table] = {.reads = {"a.b"},
                         .writes = {"f()", "t"},
                         .resets = {"t"},
                         .adds_to = {"t"},
                         .functions = {"g()"},
                         .unseen = "read_csv()",
                         .writes_unseen = true,
                         .clock = sql::Clock::Date,
                         .is_random = true,
                         .draws = {{"key"}, true, true},
                         .keys_on_draws = true,
                         .has_stamp = true,
                         .computes_with_stamp = true,
                         .stamps = {"at"},
                         .follows_data = true,
                         .repeats = true};
  p.codebase.ingredients.push_back({"var x", CodeHash{3}});
  gate::Run refresh = p.run_of(p.start());
  refresh.is_full_refresh = true;
  p.record(refresh, {});
  ++p.loads[source];
  p.start();
  p.state.warehouse = UINT64_MAX;
  p.state.stuck_version = "db.main.t";
  p.state.database = "";
  p.state.search_path = {"main"};
  p.state.inputs["db.raw.v"] = {.signals = {DataHash{1}, DataHash{2}},
                                .columns = {{"id", "int"}},
                                .changed_columns = "id added",
                                .reads = {"t"},
                                .needs_rows_read = true};
  gate::Build& build = *p.state.nodes.rbegin()->second.build;
  build.key->rendering = CodeHash{4};
  build.key->setup = Shared(gate::Setup{CodeHash{1}, CodeHash{2}, CodeHash{3}, CodeHash{4}});
  const gate::Seal seal{.exists = false, .columns = CodeHash{5}, .shape = CodeHash{6}, .rows = DataHash{7}};
  build.traces = Shared(gate::Traces{.seal = seal,
                                     .outputs = {{"db.main.log", seal}, {"db.main.unseen", std::nullopt}},
                                     .warned_under = CodeHash{4},
                                     .date = "2027-01-01"});
  p.state.schema = "main";
  p.state.defers = true;
  p.state.known_claims = {"a", "b"};
  p.state.claims_listed_at = p.now;
  p.state.open_claim = "c";
  return {"shop", {{"prod \"é\"", p.state}, {"dev", {}}}};
}

TEST_CASE("a state reads back whole") { CHECK(parse(store::format_state(busy_state())) == busy_state()); }

TEST_CASE("a state of many windows reads back whole, with or without its line breaks") {
  gate::State state = busy_state();
  gate::Environment& environment = state.environments.begin()->second = state.environments.rbegin()->second;
  const gate::NodeState sample = environment.nodes.rbegin()->second;
  for (int number = 0; number < 3000; ++number) environment.nodes[fmt::format("test.p.t{}", number)] = sample;
  std::string text = store::format_state(state);
  REQUIRE(text.size() > std::size_t{2} << 20U);
  CHECK(parse(text) == state);
  std::erase(text, '\n');
  CHECK(parse(text) == state);
}

TEST_CASE("a state whose keys were sorted reads the same") {
  const gate::State state = parse(
      R"({"environments": {"a": {"nodes": {}, "sources": {}, "warehouse": "old"}}, "project": "p", "schema_version": 1})");
  CHECK(state == gate::State{"p", {{"a", {}}}});
  CHECK(fails_with([] { parse(R"({"environments": {"a": {"nodes": {"n": 1}}}, "schema_version": 3})"); },
                   "newer ods"));
}

TEST_CASE("a part that is there twice, or has the wrong shape, is refused") {
  const auto with = [](std::string_view environments) {
    return parse(
        fmt::format(R"({{"schema_version": 2, "project": "p", "environments": {{{}}}}})", environments));
  };
  CHECK(with(R"("a": {"inputs": {}, "nodes": {}, "later": {"b": 1}})") == gate::State{"p", {{"a", {}}}});
  CHECK(fails_with([&] { with(R"("a": {"inputs": {}, "nodes": {}, "nodes": {}})"); }, "`nodes` twice"));
  CHECK(fails_with([&] { with(R"("a": {"inputs": {}, "nodes": {}}, "a": {})"); }, "an environment twice"));
  CHECK(fails_with([&] { with(R"("a": {"inputs": {}, "nodes": {}, "warehouse": {}})"); }, "`warehouse`"));
  CHECK(fails_with([&] { with(R"("a": {"inputs": {}, "nodes": []})"); }, "`nodes`"));
  CHECK(fails_with([&] { with(R"("a": 1)"); }, "`environments`"));
  CHECK(fails_with([] { parse(R"({"schema_version": [2], "project": "p", "environments": {}})"); },
                   "`schema_version`"));
}

TEST_CASE("every truncation of a state is refused") {
  const std::string text = store::format_state(busy_state());
  for (std::size_t length = 0; length + 1 < text.size(); ++length) {
    REQUIRE(fails_with([&] { parse(text.substr(0, length)); }, "corrupt"));
  }
}

TEST_CASE("a version 1 state keeps every environment, node and build time") {
  const io::Buffer text = io::read_text_file(ODS_SOURCE_DIR "/tests/cli/state-v1.json", 1);
  const gate::State state = parse(store::format_state(parse(text.text())));
  const gate::Environment& prod = state.environments.at("prod");
  CHECK(prod.inputs.size() == 2);
  REQUIRE(prod.nodes.size() == 3);
  for (const auto& [id, node] : prod.nodes) {
    CHECK(node.attempt == gate::Attempt::Built);
    CHECK(node.build->finished_at == parse_instant("2027-03-14T06:30:00Z"));
  }
}

TEST_CASE("a newer or foreign file is refused") {
  CHECK(fails_with([] { parse(R"({"schema_version": 3})"); }, "newer ods"));
  CHECK(fails_with([] { parse(R"({"schema_version": 1, "nodes": []})"); }, "not an ods state file"));
  CHECK(fails_with(
      [] {
        parse(
            R"({"schema_version": 1, "project": "", "environments": {"a": {"sources": {}, "nodes": {"n": {"attempt": "built"}}}}})");
      },
      "`build`"));
}

}  // namespace
}  // namespace ods::test
