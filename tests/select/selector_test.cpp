#include <doctest/doctest.h>

#include "ods/select.hpp"
#include "select/pinned.hpp"
#include "support/errors.hpp"
#include "support/manifests.hpp"

// tests/real_dbt compares selectors with `dbt ls`. These are the cases that it cannot.

namespace ods::test {
namespace {

const std::string& manifest() {
  static const std::string text = manifest_of({
      {"model.a",
       R"("file_format": "parquet", "lookback": 3)",
       {},
       R"("original_file_path": "models\\mart s\\a.sql", "fqn": ["shop", "mart s", "a"])"},
      {"model.b",
       R"("__warehouse_specific_config__": {"file_format": "delta"})",
       {},
       R"("fqn": ["shop", "mart s", "a", "b"])"},
      {"model.é"},
      {"test.t", R"("tags": ["nightly"])", {"model.a"}},
      {"test.u", "", {"model.a", "model.b"}},
  });
  return text;
}

std::string models_selected_by(const std::string& text) {
  const Selector selector(std::vector{text});
  ReadOptions options;
  selector.add_needs(options.needs);
  const Project project = read_text(manifest(), options);
  const NodeSet selected = selector.match(project).nodes;
  std::string labels;
  for (NodeIndex node = 0; node < selected.size(); ++node) {
    if (selected[node] && project.nodes[node].has_policy()) labels += project.label(node);
  }
  return labels;
}

TEST_CASE("selectors match ids, Windows paths and adapter keys") {
  CHECK(models_selected_by("model.shop.b") == "b");
  CHECK(models_selected_by("models/mart?s") == "a");
  CHECK(models_selected_by("path:models\\mart*\\a.sql") == "a");
  CHECK(models_selected_by("path:**/a.sql") == "a");
  CHECK(models_selected_by("a.sql") == "a");
  CHECK(models_selected_by("config.file_format:parquet") == "a");
  CHECK(models_selected_by("config.file_format:delta") == "b");
  CHECK(models_selected_by("config.lookback:3") == "a");
}

TEST_CASE("graph operators pass through tests that are not listed") {
  CHECK(models_selected_by("+tag:nightly") == "a");
  CHECK(models_selected_by("@b") == "ab");
}

TEST_CASE("a bad selector is refused by name") {
  const auto is_refused = [](const std::string& text, std::string_view cause) {
    return fails_with([&] { Selector(std::vector{text}); }, cause);
  };
  CHECK(is_refused("state:modified", "'state'"));
  CHECK(is_refused("@a+", "@"));
  CHECK(is_refused("resource_type:modle", "'modle'"));
  CHECK(is_refused("config:x", "name a key"));
  CHECK(is_refused("a,", "no value"));
  CHECK(is_refused(" ", "empty"));
}

TEST_CASE("a pinned selector takes exactly its nodes") {
  const Project project = read_whole(manifest());
  for (const std::vector<NodeIndex>& nodes : std::vector<std::vector<NodeIndex>>{{}, {0}, {1}, {2}, {0, 3}}) {
    NodeSet expected(project.nodes.size());
    for (const NodeIndex node : nodes) expected[node] = true;
    CHECK(Selector(std::vector{select::pinned_selector(project, nodes)}).match(project).nodes == expected);
  }
}

}  // namespace
}  // namespace ods::test
