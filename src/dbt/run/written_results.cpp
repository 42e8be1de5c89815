#include <fmt/format.h>

#include "dbt/read/dbt_version.hpp"
#include "dbt/run/artifacts.hpp"
#include "io/durable_file.hpp"
#include "io/json_value.hpp"
#include "io/json_writer.hpp"

namespace ods::dbt {
namespace {

namespace fs = std::filesystem;

/// dbt reads only results of its own schema.
int results_schema(const DbtVersion& version) {
  if (version.is_at_least(1, 8) || !version.is_at_least(1, 0)) return 6;
  return version.is_at_least(1, 7) ? 5 : 4;
}

json::Writer begin_results(const Artifact& manifest, std::string_view invocation_id, Instant now) {
  json::Writer out;
  out.begin_object().key("metadata").begin_object();
  out.member("dbt_schema_version", fmt::format("https://schemas.getdbt.com/dbt/run-results/v{}.json",
                                               results_schema(DbtVersion(manifest.dbt_version))));
  out.member("dbt_version", manifest.dbt_version).member("generated_at", now);
  out.member("invocation_id", invocation_id).key("env").raw("{}").end_object().key("results").begin_array();
  return out;
}

void end_results(json::Writer out, const fs::path& path, std::string_view which, std::string_view command) {
  out.end_array().member("elapsed_time", 0).key("args").begin_object();
  out.member("command", which).member("which", which).member("invocation_command", command).end_object();
  io::replace_file(path, std::move(out.end_object()).take());
}

}  // namespace

// A selector on the command line costs dbt about 40 ms a term, and Linux caps its length. Results in which
// each due node is `skipped` have neither limit.
void write_selection(const fs::path& folder, const Project& project, std::span<const NodeIndex> nodes,
                     Instant now) {
  json::Writer out = begin_results(project.artifact, "ods-selection", now);
  const auto add = [&](NodeIndex node) {
    out.begin_object().member("status", "skipped").member("unique_id", project.nodes[node].unique_id);
    out.key("timing").raw("[]").member("thread_id", "ods").member("execution_time", 0);
    out.key("adapter_response").raw("{}");
    for (const std::string_view unset :
         {"message", "failures", "compiled", "compiled_code", "relation_name"}) {
      out.key(unset).null();
    }
    out.end_object();
  };
  NodeSet is_added(project.nodes.size());
  for (const NodeIndex node : nodes) {
    add(node);
    // dbt runs a unit test only with its model, and nothing else selects an ephemeral one.
    for (const NodeIndex parent : project.nodes[node].parents) {
      if (project.nodes[node].type != ResourceType::UnitTest || !project.nodes[parent].is_ephemeral() ||
          is_added[parent]) {
        continue;
      }
      is_added[parent] = true;
      add(parent);
    }
  }
  end_results(std::move(out), folder / "run_results.json", "ods state plan", "ods state plan");
}

void write_empty_results(const fs::path& path, const Artifact& manifest, Instant now) {
  end_results(begin_results(manifest, manifest.invocation_id, now), path, "build", "ods state build");
}

void merge_results(const fs::path& path, const fs::path& earlier) {
  constexpr std::size_t kMostResultMegabytes = 2048;
  io::Buffer later_text = io::read_text_file(path, kMostResultMegabytes);
  io::Buffer earlier_text = io::read_text_file(earlier, kMostResultMegabytes);
  json::Document later_document;
  json::Document earlier_document;
  const json::Value later = later_document.parse(later_text);
  gate::Names ran_again;
  for (const json::Value row : later["results"].elements()) ran_again.emplace(row["unique_id"].string());

  json::Writer out(0);
  out.begin_object();
  for (const auto [key, value] : later.members()) {
    if (key != "results") out.key(key).raw(value.raw());
  }
  out.key("results").begin_array();
  for (const json::Value row : earlier_document.parse(earlier_text)["results"].elements()) {
    if (!ran_again.contains(row["unique_id"].string())) out.raw(row.raw());
  }
  for (const json::Value row : later["results"].elements()) out.raw(row.raw());
  io::replace_file(path, std::move(out.end_array().end_object()).take());
}

}  // namespace ods::dbt
