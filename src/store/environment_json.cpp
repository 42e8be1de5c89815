#include "store/environment_json.hpp"

#include "store/node_json.hpp"
#include "store/stored_json.hpp"

namespace ods::store {
namespace {

using json::Value;

void write_input(json::Writer& out, const gate::InputState& input) {
  write_hash(out.begin_object(), "data", input.version);
  write_hash(out, "scan", input.signals.scan);
  write_hash(out, "metadata", input.signals.metadata);
  out.member("measured_at", input.measured_at).member("changed_at", input.changed_at);
  if (!input.columns.empty()) {
    out.key("columns").begin_object();
    for (const auto& [name, type] : input.columns) out.member(name, type);
    out.end_object();
  }
  write_if_any(out, "changed_columns", input.changed_columns);
  write_if_any(out, "reads", input.reads);
  write_if_true(out, "needs_rows_read", input.needs_rows_read);
  write_if_true(out, "planned", input.is_planned);
  out.end_object();
}

}  // namespace

gate::InputState read_input(Value stored) {
  const auto [data, scan, metadata, measured_at, changed_at, columns, changed_columns, reads, needs_rows_read,
              planned] = stored.pick("data", "scan", "metadata", "measured_at", "changed_at", "columns",
                                     "changed_columns", "reads", "needs_rows_read", "planned");
  gate::InputState input{.measured_at = read_instant(measured_at, "measured_at"),
                         .changed_at = read_instant(changed_at, "changed_at"),
                         .changed_columns = std::string(changed_columns.string()),
                         .reads = read_texts(reads, "reads"),
                         .needs_rows_read = needs_rows_read.is_true(),
                         .is_planned = planned.is_true()};
  read_hash(input.version, data, "data");
  read_hash(input.signals.scan, scan, "scan");
  read_hash(input.signals.metadata, metadata, "metadata");
  for (const auto [name, type] : columns.members()) input.columns[std::string(name)] = type.string();
  return input;
}

gate::IngredientState read_ingredient(Value stored) {
  gate::IngredientState ingredient{.changed_at = read_instant(stored["changed_at"], "changed_at")};
  read_hash(ingredient.hash, stored["hash"], "hash");
  return ingredient;
}

void read_member(gate::Environment& environment, std::string_view key, Value stored) {
  if (!stored.is_set()) return;
  if (key == "warehouse") read_hash(environment.warehouse, stored, key);
  if (key == "schema") environment.schema = stored.string();
  if (key == "defers") environment.defers = stored.is_true();
  if (key == "last_run") environment.last_run = stored.string();
  if (key == "last_run_at") environment.last_run_at = read_instant(stored, key);
  if (key == "planned_at") environment.planned_at = read_instant(stored, key);
  if (key == "stuck_version") environment.stuck_version = stored.string();
  if (key == "database") environment.database = stored.string();
  if (key == "search_path") environment.search_path = read_texts(stored, key);
  if (key == "open_claim") environment.open_claim = stored.string();
  if (key == "claims_listed_at") environment.claims_listed_at = read_instant(stored, key);
  if (key != "known_claims") return;
  for (std::string& name : read_texts(stored, key)) environment.known_claims.insert(std::move(name));
}

void write_environment(json::Writer& out, const gate::Environment& environment) {
  write_hash(out.begin_object(), "warehouse", environment.warehouse);
  out.member_or_null("last_run", environment.last_run).member("last_run_at", environment.last_run_at);
  write_if_any(out.member("planned_at", environment.planned_at), "stuck_version", environment.stuck_version);
  write_if_any(out.member("database", environment.database), "search_path", environment.search_path);
  write_if_any(out, "schema", environment.schema);
  write_if_any(out, "open_claim", environment.open_claim);
  write_if_true(out, "defers", environment.defers);
  if (environment.claims_listed_at || !environment.known_claims.empty()) {
    out.member("claims_listed_at", environment.claims_listed_at)
        .array("known_claims", environment.known_claims);
  }
  out.key("inputs").begin_object();
  for (const auto& [name, input] : environment.inputs) write_input(out.key(name), input);
  out.end_object().key("ingredients").begin_object();
  for (const auto& [name, ingredient] : environment.ingredients) {
    write_hash(out.key(name).begin_object(), "hash", ingredient.hash);
    out.member("changed_at", ingredient.changed_at).end_object();
  }
  out.end_object().key("nodes").begin_object();
  for (const auto& [id, node] : environment.nodes) write_node(out.key(id), node);
  out.end_object().end_object();
}

}  // namespace ods::store
