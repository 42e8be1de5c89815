#include "store/state_json.hpp"

#include <doctest/doctest.h>

#include "support/errors.hpp"
#include "support/pipeline.hpp"

namespace ods::test {
namespace {

gate::State parse(std::string_view text) {
  io::Buffer buffer;
  buffer.assign(text);
  return store::parse_state(buffer, "state.json");
}

gate::State busy_state() {
  Pipeline p;
  const NodeIndex source = p.source();
  p.table({p.view({source}), p.source()}, {}, Quorum::All);
  p.table({source});
  gate::Run refresh = p.run_of(p.start());
  refresh.is_full_refresh = true;
  p.record(refresh, {});
  ++p.loads[source];
  p.start();
  p.state.warehouse = UINT64_MAX;
  return {"shop", {{"prod \"é\"", p.state}, {"dev", {}}}};
}

TEST_CASE("a state reads back whole") { CHECK(parse(store::format_state(busy_state())) == busy_state()); }

TEST_CASE("every truncation of a state is refused") {
  const std::string text = store::format_state(busy_state());
  for (std::size_t length = 0; length + 1 < text.size(); ++length) {
    REQUIRE(fails_with([&] { parse(text.substr(0, length)); }, "corrupt"));
  }
}

TEST_CASE("a newer or foreign file is refused") {
  CHECK(fails_with([] { parse(R"({"schema_version": 2})"); }, "newer ods"));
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
