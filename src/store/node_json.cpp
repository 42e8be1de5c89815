#include "store/node_json.hpp"

#include "core/duration.hpp"
#include "core/spelling.hpp"
#include "store/stored_json.hpp"

namespace ods::store {
namespace {

using gate::Attempt;
using json::Value;

constexpr auto kAttempts = std::to_array<Spelling<Attempt>>({{Attempt::Built, "built"},
                                                             {Attempt::Pending, "pending"},
                                                             {Attempt::Failed, "failed"},
                                                             {Attempt::Skipped, "skipped"},
                                                             {Attempt::Partial, "partial"}});

constexpr auto kClocks = std::to_array<Spelling<sql::Clock>>(
    {{sql::Clock::None, ""}, {sql::Clock::Date, "date"}, {sql::Clock::Instant, "instant"}});

gate::Key read_key(Value stored, gate::BuildSharer& sharer) {
  const auto [relation, config, extras, text, macros, values, rendering] =
      stored.pick("relation", "config", "extras", "text", "macros", "values", "rendering");
  gate::Key key;
  gate::Setup setup;
  read_hash(key.relation, relation, "relation");
  read_hash(setup.config, config, "config");
  read_hash(setup.extras, extras, "extras");
  read_hash(key.text, text, "text");
  read_hash(setup.macros, macros, "macros");
  read_hash(setup.values, values, "values");
  read_hash(key.rendering, rendering, "rendering");
  key.setup = sharer.share(setup);
  return key;
}

void write_key(json::Writer& out, const gate::Key& key) {
  write_hash(out.begin_object(), "relation", key.relation);
  write_hash(out, "config", key.setup->config);
  write_hash(out, "extras", key.setup->extras);
  write_hash(out, "text", key.text);
  write_hash(out, "macros", key.setup->macros);
  write_hash(out, "values", key.setup->values);
  write_hash(out, "rendering", key.rendering);
  out.end_object();
}

gate::Footprint read_footprint(Value stored) {
  const auto [reads, writes, resets, adds_to, functions, unseen, writes_unseen, clock, random, draws,
              computes_with_draws, has_kept_draws, keys_on_draws, stamp, computes, stamps, follows, repeats] =
      require_object(stored, "footprint")
          .pick("reads", "writes", "resets", "adds_to", "functions", "unseen", "writes_unseen", "clock",
                "is_random", "draws", "computes_with_draws", "has_kept_draws", "keys_on_draws", "has_stamp",
                "computes_with_stamp", "stamps", "follows_data", "repeats");
  const auto known_clock = spelled(kClocks, clock.text());
  if (!known_clock) throw_malformed("clock");
  return {.reads = read_texts(reads, "reads"),
          .writes = read_texts(writes, "writes"),
          .resets = read_texts(resets, "resets"),
          .adds_to = read_texts(adds_to, "adds_to"),
          .functions = read_texts(functions, "functions"),
          .unseen = std::string(unseen.string()),
          .writes_unseen = writes_unseen.is_true(),
          .clock = *known_clock,
          .is_random = random.is_true(),
          .draws = {read_texts(draws, "draws"), computes_with_draws.is_true(), has_kept_draws.is_true()},
          .keys_on_draws = keys_on_draws.is_true(),
          .has_stamp = stamp.is_true(),
          .computes_with_stamp = computes.is_true(),
          .stamps = read_texts(stamps, "stamps"),
          .follows_data = follows.is_true(),
          .repeats = repeats.is_true()};
}

void write_footprint(json::Writer& out, const gate::Footprint& footprint) {
  write_if_any(out.begin_object(), "reads", footprint.reads);
  write_if_any(out, "writes", footprint.writes);
  write_if_any(out, "resets", footprint.resets);
  write_if_any(out, "adds_to", footprint.adds_to);
  write_if_any(out, "functions", footprint.functions);
  write_if_any(out, "unseen", footprint.unseen);
  write_if_true(out, "writes_unseen", footprint.writes_unseen);
  write_if_any(out, "clock", std::string(spell(kClocks, footprint.clock)));
  write_if_true(out, "is_random", footprint.is_random);
  write_if_any(out, "draws", footprint.draws.columns);
  write_if_true(out, "computes_with_draws", footprint.draws.are_computed_with);
  write_if_true(out, "has_kept_draws", footprint.draws.has_kept);
  write_if_true(out, "keys_on_draws", footprint.keys_on_draws);
  write_if_true(out, "has_stamp", footprint.has_stamp);
  write_if_true(out, "computes_with_stamp", footprint.computes_with_stamp);
  write_if_any(out, "stamps", footprint.stamps);
  write_if_true(out, "follows_data", footprint.follows_data);
  write_if_true(out, "repeats", footprint.repeats);
  out.end_object();
}

std::vector<gate::NamedVersion> read_versions(Value stored) {
  std::vector<gate::NamedVersion> versions;
  for (const auto [name, version] : stored.members()) {
    gate::NamedVersion& read = versions.emplace_back();
    const auto [code, data] = version.pick("code", "data");
    read.name = name;
    read_hash(read.version.code, code, "code");
    read_hash(read.version.data, data, "data");
  }
  return versions;
}

void write_versions(json::Writer& out, const char* key, const std::vector<gate::NamedVersion>& versions) {
  if (versions.empty()) return;
  out.key(key).begin_object();
  for (const auto& [name, version] : versions) {
    write_hash(out.key(name).begin_object(), "code", version.code);
    write_hash(out, "data", version.data);
    out.end_object();
  }
  out.end_object();
}

std::optional<gate::Seal> read_seal(Value stored) {
  if (!stored.is_set()) return std::nullopt;
  const auto [missing, columns, shape, rows] = stored.pick("missing", "columns", "shape", "rows");
  gate::Seal seal;
  seal.exists = !missing.is_true();
  read_hash(seal.columns, columns, "columns");
  read_hash(seal.shape, shape, "shape");
  read_hash(seal.rows, rows, "rows");
  return seal;
}

void write_seal(json::Writer& out, const std::optional<gate::Seal>& seal) {
  if (!seal) {
    out.null();
    return;
  }
  write_if_true(out.begin_object(), "missing", !seal->exists);
  write_hash(out, "columns", seal->columns);
  write_hash(out, "shape", seal->shape);
  write_hash(out, "rows", seal->rows);
  out.end_object();
}

gate::Build read_build(Value stored, gate::BuildSharer& sharer) {
  const auto [key, sql, footprint, logic, rows, inputs, quorum, outputs, seal, warned_under, date, started_at,
              finished_at, took_ms] =
      require_object(stored, "build")
          .pick("key", "sql", "footprint", "logic", "rows", "inputs", "quorum", "outputs", "seal",
                "warned_under", "date", "started_at", "finished_at", "took_ms");
  gate::Build build;
  build.finished_at = read_instant(finished_at, "finished_at");
  build.started_at = read_optional_instant(started_at, "started_at").value_or(build.finished_at);
  build.took = to_elapsed(took_ms.number().value_or(0) / 1000);
  if (!key.is_set()) return build;

  build.key = read_key(key, sharer);
  read_hash(build.sql, sql, "sql");
  read_hash(build.logic, logic, "logic");
  read_hash(build.rows, rows, "rows");
  gate::Traces traces{
      .seal = read_seal(seal), .quorum = read_versions(quorum), .date = std::string(date.string())};
  for (const auto [name, left] : outputs.members()) traces.outputs[std::string(name)] = read_seal(left);
  read_hash(traces.warned_under, warned_under, "warned_under");
  sharer.fill(build, read_footprint(footprint), read_versions(inputs), std::move(traces));
  return build;
}

void write_build(json::Writer& out, const gate::Build& build) {
  out.begin_object().member("started_at", build.started_at).member("finished_at", build.finished_at);
  out.member("took_ms", build.took.count());
  if (build.key) {
    write_key(out.key("key"), *build.key);
    write_hash(out, "sql", build.sql);
    write_footprint(out.key("footprint"), *build.footprint);
    write_hash(out, "logic", build.logic);
    write_hash(out, "rows", build.rows);
    write_versions(out, "inputs", *build.inputs);
    write_versions(out, "quorum", build.traces->quorum);
    if (!build.traces->outputs.empty()) {
      out.key("outputs").begin_object();
      for (const auto& [name, left] : build.traces->outputs) write_seal(out.key(name), left);
      out.end_object();
    }
    if (build.traces->seal) write_seal(out.key("seal"), build.traces->seal);
    write_hash(out, "warned_under", build.traces->warned_under);
    write_if_any(out, "date", build.traces->date);
  }
  out.end_object();
}

}  // namespace

gate::NodeState read_node(Value stored, gate::BuildSharer& sharer) {
  const auto [attempt, build, planned] = stored.pick("attempt", "build", "planned");
  const auto known = spelled(kAttempts, attempt.string());
  if (!known) throw_malformed("attempt");
  gate::NodeState node{*known};
  if (build.is_set() || node.attempt == Attempt::Built) node.build = read_build(build, sharer);
  // Version 1 planned with hashes of another kind, and no `text`.
  if (const auto [sql, text, keeps_rows] = planned.pick("sql", "text", "keeps_rows"); text.is_set()) {
    gate::Planned read{.keeps_rows = keeps_rows.is_true()};
    read_hash(read.sql, sql, "sql");
    read_hash(read.text, text, "text");
    node.planned = Shared(read);
  }
  return node;
}

void write_node(json::Writer& out, const gate::NodeState& node) {
  out.begin_object().member("attempt", spell(kAttempts, node.attempt));
  if (node.build) write_build(out.key("build"), *node.build);
  if (node.planned) {
    write_hash(out.key("planned").begin_object(), "sql", node.planned->sql);
    write_hash(out, "text", node.planned->text);
    write_if_true(out, "keeps_rows", node.planned->keeps_rows);
    out.end_object();
  }
  out.end_object();
}

}  // namespace ods::store
