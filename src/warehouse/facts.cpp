#include "warehouse/facts.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.hpp"

namespace ods::warehouse {
namespace {

using gate::ByName;
using gate::Observation;
using gate::RelationKind;
using gate::Survey;

constexpr char kBetweenColumns = '\x1e';
constexpr char kBeforeType = '\x1f';

template <std::size_t kCount>
std::array<json::Value, kCount> cells_of(json::Value row) {
  std::array<json::Value, kCount> cells;
  std::size_t filled = 0;
  for (const json::Value cell : row.elements()) {
    if (filled < kCount) cells[filled++] = cell;
  }
  return cells;
}

/// Python prints a date without a time, and a naive time without an offset. dbt takes both as UTC.
std::optional<Instant> read_time(json::Value text) {
  if (!text.is_string()) return std::nullopt;
  for (const std::string_view ending : {"", "Z", "T00:00:00Z"}) {
    if (const auto instant = parse_instant(std::string(text.string()).append(ending))) return instant;
  }
  return std::nullopt;
}

std::string key_of(json::Value schema, json::Value name) {
  return to_lower(schema.string()) + '.' + to_lower(name.string());
}

void add_target(json::Value fact, Survey& survey) {
  if (!survey.target) survey.taken_at = read_time(fact["at"]).value_or(Instant{});
  gate::Target& target = survey.target ? *survey.target : survey.target.emplace();
  target.name = fact["target"].string();
  target.schema = fact["schema"].string();
  target.dbt_version = fact["dbt"].string();
  target.threads = static_cast<int>(std::clamp(fact["threads"].number().value_or(1), 1.0, 1024.0));
  // A later look may come from a bare project, which was not given the user's vars.
  if (!fact["vars"].members().empty()) target.cli_vars = fact["vars"].to_json();
  for (const auto [key, value] : fact["fields"].members()) {
    target.fields.emplace(key, hash_text(value.string()));
  }
  for (const auto [key, value] : fact["variables"].members()) {
    target.variables.emplace(key, hash_text(value.string()));
  }
  for (const auto [key, value] : fact["settings"].members()) target.settings.emplace(key, value.string());

  const json::Value traits = fact["traits"];
  survey.traits = {.drops_views_with_parent = !traits["drops_views_with_parent"].is_false(),
                   .refreshes_materialized_views = !traits["refreshes_materialized_views"].is_false(),
                   .scans_are_free = traits["scans_are_free"].is_true(),
                   .has_versions = traits["has_versions"].is_true(),
                   .lists_functions = traits["lists_functions"].is_true(),
                   .lists_all_functions = traits["lists_all_functions"].is_true(),
                   .lists_triggers = traits["lists_triggers"].is_true()};
}

void add_session(json::Value fact, Survey& survey) {
  if (!survey.date.empty()) return;
  survey.date = fact["date"].string();
  survey.warehouse_now = read_time(fact["now"]);
  survey.database = to_lower(fact["database"].string());
  survey.settings = fact["rules"].is_set() ? hash_text(fact["rules"].string()) : 0;
  survey.search_path.clear();
  for (const json::Value item : fact["search_path"].elements()) {
    std::string schema = to_lower(item.string());
    if (!schema.empty() && !is_one_of(schema, survey.search_path)) {
      survey.search_path.push_back(std::move(schema));
    }
  }
}

RelationKind read_kind(std::string_view word) {
  if (word == "table") return RelationKind::Table;
  if (word == "view") return RelationKind::View;
  return word == "materialized_view" ? RelationKind::MaterializedView : RelationKind::Other;
}

/// Relations whose names differ only in case become one, which changes when either does.
ByName<Observation> read_relations(json::Value rows) {
  ByName<Observation> relations;
  for (const json::Value row : rows.elements()) {
    const auto [schema, name, kind_word, columns, definition, trimmings, has_policy] = cells_of<7>(row);
    const auto [entry, is_first] = relations.try_emplace(key_of(schema, name));
    Observation& relation = entry->second;
    const RelationKind kind = read_kind(kind_word.string());
    relation.kind = is_first || relation.kind == kind ? kind : RelationKind::Other;
    relation.trimmings = hash_of<CodeHash>(relation.trimmings, trimmings.string());

    relation.has_access_policy |= has_policy.is_true();
    // One definition must not pass for both.
    if (is_first) {
      relation.definition = definition.string();
    } else if (relation.definition.empty() || definition.string().empty()) {
      relation.definition.clear();
    } else {
      relation.definition.append("\n;\n").append(definition.string());
    }

    for (std::string_view column : split(columns.string(), kBetweenColumns)) {
      if (column.empty()) continue;
      const std::string_view column_name = take_while(column, [](char c) { return c != kBeforeType; });
      if (!column.empty()) column.remove_prefix(1);
      relation.columns.push_back({.name = std::string(column_name), .type = std::string(column)});
    }
  }
  return relations;
}

ByName<gate::Function> read_functions(json::Value rows) {
  ByName<gate::Function> functions;
  for (const json::Value row : rows.elements()) {
    const auto [schema, name, definition, body, is_opaque, reach] = cells_of<6>(row);
    gate::Function& function = functions[key_of(schema, name)];
    // A sum, as overloads come in no fixed order.
    function.definition = CodeHash{static_cast<Hash>(function.definition) + hash_text(definition.string())};
    if (!body.string().empty()) function.bodies.emplace_back(body.string());
    using Reach = gate::Function::Reach;
    if (reach.string() == "word") function.reach = std::max(function.reach, Reach::Word);
    if (reach.string() == "anything") function.reach = Reach::Anything;
    function.is_type |= reach.string() == "type";
    function.is_opaque |= !is_opaque.is_false();
  }
  return functions;
}

void copy_measures(const Observation& from, Observation& to) {
  to.signals = from.signals;
  to.metadata_may_lag = from.metadata_may_lag;
  to.altered_at = from.altered_at;
  to.contents = from.contents;
}

template <class Value>
void replace_in(const gate::Names& schemas, ByName<Value> listed, ByName<Value>& known) {
  std::erase_if(known, [&schemas](const auto& entry) {
    return schemas.contains(std::string_view(entry.first).substr(0, entry.first.rfind('.')));
  });
  for (auto& [key, value] : listed) known.insert_or_assign(key, std::move(value));
}

/// A schema that is listed again loses what has gone from it. The rest keeps what was measured.
void add_listing(json::Value fact, Survey& survey) {
  gate::Names schemas = names_in(fact["listed"]);
  ByName<Observation> relations = read_relations(fact["relations"]);
  for (auto& [key, relation] : relations) {
    const auto known = survey.relations.find(key);
    if (known != survey.relations.end() && known->second.kind == relation.kind) {
      copy_measures(known->second, relation);
    }
  }
  replace_in(schemas, std::move(relations), survey.relations);
  replace_in(schemas, read_functions(fact["functions"]), survey.functions);
  survey.schemas.merge(schemas);
}

/// Of relations that share a name, either all have a measure or the name has none.
void combine(std::optional<DataHash>& measure, json::Value text, bool is_first) {
  if (!text.is_string() || (!is_first && !measure)) {
    measure.reset();
  } else {
    measure = hash_of<DataHash>(measure.value_or(DataHash{}), text.string());
  }
}

void add_signals(json::Value fact, Survey& survey) {
  ByName<Observation> measured;
  for (const json::Value row : fact["signals"].elements()) {
    const auto [key, scan, metadata, may_lag, altered_at, contents, error] =
        row.pick("key", "scan", "metadata", "may_lag", "altered_at", "contents", "error");
    const auto [entry, is_first] = measured.try_emplace(std::string(key.string()));
    Observation& relation = entry->second;
    combine(relation.signals.scan, scan, is_first);
    combine(relation.signals.metadata, metadata, is_first);
    combine(relation.contents, contents, is_first);
    relation.metadata_may_lag |= may_lag.is_true();
    relation.altered_at = std::max(relation.altered_at, read_time(altered_at));
    if (error.is_set()) survey.failures.emplace(entry->first, error.string());
  }
  gate::Names versioned = names_in(fact["versioned"]);
  for (auto& [key, found] : measured) {
    const auto known = survey.relations.find(key);
    if (known == survey.relations.end()) continue;
    if (!found.contents) found.contents = known->second.contents;
    if (versioned.contains(key)) {
      copy_measures(found, known->second);
    } else {
      known->second.contents = found.contents;
    }
  }
  survey.versioned.merge(versioned);
  survey.hashed.merge(names_in(fact["hashed"]));
}

}  // namespace

gate::Names names_in(json::Value array) {
  gate::Names names;
  for (const json::Value name : array.elements()) names.emplace(name.string());
  return names;
}

void add_fact(json::Value fact, Survey& survey) {
  const auto [target, date, listed, signals, probe, row, outside, failed] =
      fact.pick("target", "date", "listed", "signals", "probe", "row", "outside", "failed");
  if (target.is_set()) add_target(fact, survey);
  if (date.is_set()) add_session(fact, survey);
  if (listed.is_set()) add_listing(fact, survey);
  if (signals.is_set()) add_signals(fact, survey);
  if (probe.is_set() && row.is_string()) {
    survey.probes[std::string(probe.string())] = {.row = hash_of<DataHash>(row.string()),
                                                  .newest = read_time(fact["newest"]),
                                                  .has_rows = !fact["has_rows"].is_false()};
  }
  if (!outside.elements().empty()) survey.outside_catalog = hash_of<CodeHash>(outside.to_json());
  for (const json::Value name : failed.elements()) {
    survey.failures.emplace(name.string(), fact["error"].string());
  }
}

}  // namespace ods::warehouse
