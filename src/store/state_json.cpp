#include "store/state_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/duration.hpp"
#include "store/stored_json.hpp"

namespace ods::store {
namespace {

using json::Value;

// In the order of gate::Attempt.
constexpr std::array<std::string_view, 5> kAttempts{"built", "pending", "failed", "skipped", "partial"};

gate::Build read_build(Value stored) {
  const auto [body, relation, config, macros, upstream, inputs, each_input, refresh, run, finished_at,
              took_ms] = require_object(stored, "build")
                             .pick("body", "relation", "config", "macros", "upstream", "inputs", "each_input",
                                   "refresh", "run", "finished_at", "took_ms");
  gate::Build build;
  build.fingerprint = {read_optional_hash(body, "body"), read_hash(relation, "relation"),
                       read_hash(config, "config"), read_hash(macros, "macros")};
  build.upstream = read_optional_hash(upstream, "upstream");
  build.inputs = read_optional_hash(inputs, "inputs");
  for (const Value input : each_input.elements()) {
    build.each_input.push_back(read_optional_hash(input, "each_input"));
  }
  build.refresh = read_optional_hash(refresh, "refresh").value_or(0);
  build.run = read_hash(run, "run");
  build.finished_at = read_instant(finished_at, "finished_at");
  build.took = to_elapsed(took_ms.number().value_or(0) / 1000);
  return build;
}

gate::NodeState read_node(Value stored) {
  const auto [attempt, build, planned] = stored.pick("attempt", "build", "planned");
  const auto* known = std::ranges::find(kAttempts, attempt.string());
  if (known == kAttempts.end()) throw Error("`attempt` is missing or malformed");
  gate::NodeState node{static_cast<gate::Attempt>(known - kAttempts.begin()), {}, {}};
  if (build.is_set() || node.attempt == gate::Attempt::Built) node.build = read_build(build);
  if (planned.is_set()) {
    node.planned = {read_hash(planned["body"], "body"), read_hash(planned["file"], "file")};
  }
  return node;
}

gate::Environment read_environment(Value stored) {
  const auto [warehouse, last_run, last_run_at, planned_at, sources, nodes] =
      stored.pick("warehouse", "last_run", "last_run_at", "planned_at", "sources", "nodes");
  gate::Environment environment;
  environment.warehouse = read_optional_hash(warehouse, "warehouse");
  environment.last_run = last_run.string();
  environment.last_run_at = read_optional_instant(last_run_at, "last_run_at");
  environment.planned_at = read_optional_instant(planned_at, "planned_at");
  for (const auto [id, source] : require_object(sources, "sources").members()) {
    const auto [data, measured_at, changed_at, planned] =
        source.pick("data", "measured_at", "changed_at", "planned");
    environment.sources[std::string(id)] = {read_hash(data, "data"), read_instant(measured_at, "measured_at"),
                                            read_instant(changed_at, "changed_at"), planned.is_true()};
  }
  for (const auto [id, node] : require_object(nodes, "nodes").members()) {
    environment.nodes.emplace_hint(environment.nodes.end(), id, read_node(node));
  }
  return environment;
}

void write_build(json::Writer& out, const gate::Build& build) {
  out.begin_object();
  write_hash(out.key("body"), build.fingerprint.body);
  write_hash(out.key("relation"), build.fingerprint.relation);
  write_hash(out.key("config"), build.fingerprint.config);
  write_hash(out.key("macros"), build.fingerprint.macros);
  write_hash(out.key("upstream"), build.upstream);
  write_hash(out.key("inputs"), build.inputs);
  if (!build.each_input.empty()) {
    out.key("each_input").begin_array();
    for (const auto input : build.each_input) write_hash(out, input);
    out.end_array();
  }
  if (build.refresh != 0) write_hash(out.key("refresh"), build.refresh);
  write_hash(out.key("run"), build.run);
  out.member("finished_at", build.finished_at).member("took_ms", build.took.count()).end_object();
}

void write_node(json::Writer& out, const gate::NodeState& node) {
  out.begin_object().member("attempt", kAttempts.at(static_cast<std::size_t>(node.attempt)));
  if (node.build) write_build(out.key("build"), *node.build);
  if (node.planned) {
    write_hash(out.key("planned").begin_object().key("body"), node.planned->body);
    write_hash(out.key("file"), node.planned->file_checksum);
    out.end_object();
  }
  out.end_object();
}

void write_environment(json::Writer& out, const gate::Environment& environment) {
  write_hash(out.begin_object().key("warehouse"), environment.warehouse);
  out.member_or_null("last_run", environment.last_run).member("last_run_at", environment.last_run_at);
  out.member("planned_at", environment.planned_at).key("sources").begin_object();
  for (const auto& [id, source] : environment.sources) {
    write_hash(out.key(id).begin_object().key("data"), source.data);
    out.member("measured_at", source.measured_at)
        .member("changed_at", source.changed_at)
        .member("planned", source.is_planned)
        .end_object();
  }
  out.end_object().key("nodes").begin_object();
  for (const auto& [id, node] : environment.nodes) write_node(out.key(id), node);
  out.end_object().end_object();
}

}  // namespace

gate::State parse_state(io::Buffer& text, std::string_view file) {
  double version = 0;
  try {
    json::Document document;
    const auto [stored_version, project, environments] =
        document.parse(text).pick("schema_version", "project", "environments");
    version = stored_version.number().value_or(0);
    if (version != kStateVersion || !project.is_string()) {
      throw Error("it has no state `schema_version` and `project`");
    }
    gate::State state{std::string(project.string()), {}};
    for (const auto [name, environment] : require_object(environments, "environments").members()) {
      state.environments[std::string(name)] = read_environment(environment);
    }
    return state;
  } catch (const Error& error) {
    if (version > kStateVersion) {
      throw Error(
          fmt::format("{} has state version {}, from a newer ods; this one reads version {}. Upgrade ods",
                      file, version, kStateVersion));
    }
    throw Error(fmt::format(
        "{} is corrupt, or not an ods state file: {}. Restore it, or move it away to build everything again",
        file, error.what()));
  }
}

std::string format_state(const gate::State& state) {
  constexpr std::size_t kBytesPerNode = 512;
  std::size_t nodes = 0;
  for (const auto& [name, environment] : state.environments) {
    nodes += environment.nodes.size() + environment.sources.size();
  }

  json::Writer out(4);
  out.reserve(nodes * kBytesPerNode);
  out.begin_object()
      .member("schema_version", kStateVersion)
      .member("project", state.project)
      .key("environments")
      .begin_object();
  for (const auto& [name, environment] : state.environments) write_environment(out.key(name), environment);
  return std::move(out.end_object().end_object()).take();
}

}  // namespace ods::store
