#include <doctest/doctest.h>

#include <random>

#include "report/policies.hpp"
#include "support/errors.hpp"
#include "support/manifests.hpp"

namespace ods::test {
namespace {

std::string answer_of(std::string_view manifest, std::size_t window, unsigned threads) {
  ReadOptions options;
  options.window_bytes = window;
  options.threads = threads;
  options.needs.identity = options.needs.written = true;
  dbt::Manifest read = read_with_texts(manifest, options);
  Project& project = read.project;
  project.artifact.path.clear();
  std::string answer = report::policies_json({project, NodeSet(project.nodes.size(), true)}, false);
  for (const Node& node : project.nodes) {
    answer += node.unique_id + std::to_string(node.parents.size());
  }
  for (const auto& text : read.texts) {
    answer += std::to_string(hash_of(text.recipe->config, text.recipe->jinja));
  }
  for (const dbt::MacroText& macro : read.macros) answer += std::to_string(hash_text(macro.jinja));
  return answer;
}

std::string with_schema(std::string_view schema) {
  return manifest_of({{"model.a"}}, R"("dbt_schema_version": "https://schemas.getdbt.com/dbt/)" +
                                        std::string(schema) + ".json\"");
}

TEST_CASE("a project does not depend on window size or thread count") {
  std::mt19937 random(3);
  for (const char* name : {"dbt-1.10", "dbt-2.0"}) {
    const std::string text = fixture_manifest(name);
    const std::string expected = answer_of(text, text.size(), 1);
    for (unsigned round = 0; round < 8; ++round) {
      CHECK(answer_of(text, 200 + random() % 30'000, 1 + round % 4) == expected);
    }
  }
}

TEST_CASE("a nested key that looks like a node is not one") {
  const std::string decoy =
      R"("meta": {"a": {}, "model.shop.decoy": {"resource_type": "model", "config": {}}, "b": {}})";
  const std::string text = manifest_of({{"model.a", decoy}, {"model.b", decoy}});
  for (std::size_t window = 1; window < text.size(); window += 3) {
    ReadOptions options;
    options.window_bytes = window;
    REQUIRE(read_text(text, options).nodes.size() == 2);
  }
}

TEST_CASE("every truncation of a manifest is refused") {
  const std::string small =
      manifest_of({{"model.a", R"("state": {"lag_tolerance": 10})"}, {"source.s"}, {"test.t"}});
  for (std::size_t length = 0; length < small.size(); ++length) {
    ReadOptions options;
    options.window_bytes = 1 + length % 97;
    options.threads = 1 + length % 2;
    CAPTURE(length);
    REQUIRE_THROWS_AS(read_text(small.substr(0, length), options), Error);
  }
  const std::string real = fixture_manifest("dbt-1.10");
  std::mt19937 random(5);
  for (int round = 0; round < 60; ++round) {
    const std::size_t length = 100 + random() % (real.size() - 100);
    REQUIRE(fails_with([&] { read_text(real.substr(0, length)); }, "truncated"));
  }
}

TEST_CASE("the schema decides whether a manifest is read") {
  CHECK(read_text(with_schema("manifest/v4")).artifact.warnings.empty());
  CHECK(read_text(with_schema("manifest/v20")).artifact.warnings.empty());
  CHECK(read_text(with_schema("manifest/v13")).artifact.warnings.size() == 1);
  CHECK(fails_with([] { read_text(with_schema("manifest/v3")); }, "schema v3"));
  CHECK(fails_with([] { read_text(with_schema("catalog/v1")); }, "catalog"));
  CHECK(fails_with([] { read_text(R"({"nodes": {}})"); }, "not a dbt manifest"));
}

TEST_CASE("nodes of the wrong shape are refused, and new kinds are ignored") {
  CHECK(fails_with([] { read_text(manifest_of({{"model.a", "", {}, R"("config": [])"}})); },
                   "config of model.shop.a"));
  CHECK(fails_with([] { read_text(manifest_of({{"model.a"}, {"model.a"}})); }, "twice"));
  CHECK(fails_with([] { read_text(manifest_of({{"model.a", "", {}, R"("resource_type": "Model ")"}})); },
                   "resource_type"));
  CHECK(read_whole(manifest_of({{"model.a"}, {"test.b", "", {}, R"("resource_type": "check")"}}))
            .nodes.size() == 1);
}

TEST_CASE("an escaped key is the same key") {
  const Project project =
      read_text(manifest_of({{"model.a", R"("st\u0061te": {"lag_toler\u0061nce": "\u0034h"})"}}));
  CHECK(node_of(project, "model.a").policy.lag_tolerance == std::chrono::hours{4});
}

}  // namespace
}  // namespace ods::test
