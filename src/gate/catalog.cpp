#include "gate/catalog.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/materialization.hpp"
#include "core/text.hpp"
#include "gate/names.hpp"

namespace ods::gate {
namespace {

const Survey& survey_or_nothing(const Evidence& evidence) {
  static const Survey nothing;
  return evidence.survey ? *evidence.survey : nothing;
}

}  // namespace

Catalog::Catalog(const Facts& facts, const Environment& recorded)
    : survey_(survey_or_nothing(facts.evidence)),
      code_(facts.code),
      recorded_(recorded),
      database_(survey_.date.empty() ? recorded.database.value_or(code_.usual_database) : survey_.database),
      search_path_(survey_.date.empty() ? recorded.search_path : survey_.search_path) {
  for (NodeIndex index = 0; index < facts.project.nodes.size(); ++index) {
    const std::string& relation = code_.nodes[index].traits->relation;
    if (!relation.empty() && is_gated(facts.project.nodes[index])) builders_.emplace(relation, index);
  }
}

std::optional<NodeIndex> Catalog::builder_of(std::string_view relation) const {
  const NodeIndex* builder = find_in(builders_, relation);
  return builder != nullptr ? std::optional(*builder) : std::nullopt;
}

std::span<const std::string> Catalog::named_by(std::string_view name) const {
  const InputState* known = find_in(notes_, name);
  if (known == nullptr) known = last_known(name);
  return known != nullptr ? std::span(known->reads) : std::span<const std::string>();
}

std::vector<std::string> Catalog::candidates(std::string_view name, std::string_view home) const {
  const auto dots = std::ranges::count(name, '.');
  if (dots > 1) return {std::string(name)};
  const auto in = [](std::string_view qualifier, std::string_view rest) {
    return qualifier.empty() ? std::string(rest) : std::string(qualifier).append(".").append(rest);
  };
  if (dots == 1) return {in(home.empty() ? database_ : qualifier_of(home), name)};

  std::vector<std::string> names;
  if (!home.empty()) names.push_back(in(home, name));
  for (const std::string& schema : search_path_) {
    if (in(database_, schema) != home) names.push_back(in(in(database_, schema), name));
  }
  return names;
}

std::vector<std::string> Catalog::chained_candidates(std::string_view name, std::string_view home) const {
  const std::string_view before = qualifier_of(name);
  if (!name.ends_with(kCall) || before.empty() || !sql::has_chained_calls(*code_.dialect)) return {};
  std::vector<std::string> names = candidates(last_part_of(name), home);
  if (qualifier_of(before).empty()) {
    names.push_back(std::string(before).append(".main.").append(last_part_of(name)));
  }
  return names;
}

void Catalog::ask_for_schema_of(std::string_view name) {
  const std::string_view schema = qualifier_of(name);
  if (survey_.failures.contains(schema) || unanswered_.schemas.contains(schema)) return;
  const SchemaName* spelled = find_in(code_.schemas, schema);
  unanswered_.schemas.emplace(schema, spelled != nullptr ? *spelled
                                                         : SchemaName{std::string(qualifier_of(schema)),
                                                                      std::string(last_part_of(schema))});
}

bool Catalog::is_listed(std::string_view name) {
  if (survey_.schemas.contains(qualifier_of(name))) return true;
  ask_for_schema_of(name);
  return false;
}

const std::string* Catalog::failure(std::string_view name) const {
  for (const std::string_view part : {name, qualifier_of(name), std::string_view()}) {
    if (const std::string* error = find_in(survey_.failures, part)) return error;
  }
  return nullptr;
}

std::optional<DataHash> Catalog::version(std::string_view table) {
  const Observation* seen = find_in(survey_.relations, table);
  if (!survey_.versioned.contains(table)) {
    const bool may_be_table = !is_listed(table) || (seen != nullptr && seen->kind != RelationKind::View);
    if (may_be_table && failure(table) == nullptr) {
      unanswered_.versions.emplace(table);
      ask_for_schema_of(table);
    }
    return std::nullopt;
  }
  if (seen == nullptr) return std::nullopt;

  Signals signals = seen->signals;
  if (!recorded_.stuck_version.empty()) signals.metadata.reset();
  // A source is often loaded just before a run. A stray write to a model's table can wait for the next one.
  const bool metadata_will_do = signals.metadata && (!seen->metadata_may_lag || is_built_here(table));
  if (!signals.scan && !metadata_will_do) return std::nullopt;

  const InputState* known = last_known(table);
  const bool compares_scans = known != nullptr && signals.scan && known->signals.scan;
  const bool is_unchanged =
      compares_scans ? signals.scan == known->signals.scan
                     : known != nullptr && metadata_will_do && signals.metadata == known->signals.metadata;
  const DataHash version = is_unchanged ? known->version
                                        : hash_of<DataHash>(signals.scan.value_or(DataHash{}),
                                                            signals.metadata.value_or(DataHash{}));
  // Beside metadata that lags, a first scan may already hold a write that must still come to light.
  if (is_unchanged && !compares_scans && (!signals.scan || seen->metadata_may_lag)) {
    signals.scan = known->signals.scan;
  }
  note(table).signals = signals;
  note_version(table, version);
  return version;
}

std::optional<DataHash> Catalog::contents(std::string_view relation) {
  const Observation* seen = find_in(survey_.relations, relation);
  const bool can_be_read = !is_listed(relation) || (seen != nullptr && survey_.traits.scans_are_free);
  if (can_be_read && !survey_.hashed.contains(relation) && failure(relation) == nullptr &&
      (seen == nullptr || !seen->contents)) {
    unanswered_.contents.emplace(relation);
    ask_for_schema_of(relation);
  }
  return seen != nullptr ? seen->contents : std::nullopt;
}

std::optional<DataHash> Catalog::steady_contents(const std::string& table, const Footprint& footprint) {
  std::vector<std::string> unsteady;
  if (footprint.has_stamp) unsteady.append_range(footprint.stamps);
  if (footprint.is_random) unsteady.append_range(footprint.draws.columns);
  if (unsteady.empty() || (survey_.target && !survey_.traits.scans_are_free)) return contents(table);
  const std::string name = fmt::format("{} without {}", table, fmt::join(unsteady, ", "));
  const ProbeAnswer* found = answer(name, {.sql = table, .digest_without = unsteady, .digests_listed = true});
  if (unanswered_.probes.contains(name)) ask_for_schema_of(table);
  return found != nullptr && found->has_rows ? std::optional(found->row) : std::nullopt;
}

const ProbeAnswer* Catalog::answer(const std::string& name, const Probe& probe) {
  const ProbeAnswer* found = find_in(survey_.probes, name);
  if (found == nullptr && !survey_.failures.contains(name)) unanswered_.probes.emplace(name, probe);
  return found;
}

bool Catalog::has_faulty_key(const Code& code, KeyFaults faults) {
  if (faults == KeyFaults::None) return false;
  const Traits& traits = *code.traits;
  if (traits.key_words.empty() || (survey_.target && !survey_.traits.scans_are_free)) return false;
  const bool seeks_repeats = faults == KeyFaults::NullsOrRepeats;
  const std::string name = (seeks_repeats ? "the unique key of " : "the key of ") + traits.relation;
  const ProbeAnswer* found = answer(name, {.sql = traits.relation,
                                           .key_words = traits.key_words,
                                           .seeks_repeats = seeks_repeats,
                                           .valid_to = traits.valid_to});
  if (unanswered_.probes.contains(name)) ask_for_schema_of(traits.relation);
  return found == nullptr || found->has_rows;
}

std::optional<Seal> Catalog::seal(std::string_view name) {
  if (name.ends_with(kCall)) {
    name.remove_suffix(kCall.size());
    if (!is_listed(name)) return std::nullopt;
    const Function* function = find_in(survey_.functions, name);
    if (function == nullptr) return Seal{.exists = !survey_.traits.lists_functions, .rows = std::nullopt};
    return Seal{.rows = hash_of<DataHash>(function->definition)};
  }
  std::optional<DataHash> rows = version(name);
  if (!is_listed(name) || failure(name) != nullptr) return std::nullopt;
  const Observation* seen = find_in(survey_.relations, name);
  if (seen == nullptr) return Seal{.exists = false, .rows = std::nullopt};
  if (seen->kind == RelationKind::View && !seen->definition.empty()) {
    rows = hash_of<DataHash>(seen->definition);
  }
  return Seal{
      .columns = hash_columns(*seen), .shape = hash_of<CodeHash>(seen->kind, seen->trimmings), .rows = rows};
}

std::optional<Seal> Catalog::seal(const Node& node, const Code& code) {
  std::optional<Seal> found = seal(code.traits->relation);
  if (storage_of(node) == Storage::File) {
    const auto rows = contents(code.traits->relation);
    if (found) found->rows = rows;
  }
  return found;
}

InputState& Catalog::note(std::string_view name) {
  auto found = notes_.find(name);
  if (found == notes_.end()) {
    const InputState* known = last_known(name);
    found =
        notes_.emplace(name, known != nullptr ? *known : InputState{.changed_at = survey_.taken_at}).first;
    found->second.measured_at = survey_.taken_at;
  }
  return found->second;
}

void Catalog::note_version(std::string_view name, DataHash version) {
  InputState& state = note(name);
  if (state.version != version) state.changed_at = survey_.taken_at;
  state.version = version;
}

sql::HiddenCalls find_hidden_calls(const Survey& survey, const sql::Dialect& dialect) {
  sql::HiddenCalls hidden;
  for (const auto& [name, function] : survey.functions) {
    if (function.reach == Function::Reach::Anything) hidden.by_anything.push_back(name);
    if (function.is_type) hidden.types.emplace(last_part_of(name), name);
    // DuckDB also searches the schema of the view or macro that holds the call.
    const bool is_searched =
        sql::has_chained_calls(dialect) || is_one_of(last_part_of(qualifier_of(name)), survey.search_path);
    if (is_searched &&
        (function.reach == Function::Reach::Word || sql::overloads_builtin(dialect, last_part_of(name)))) {
      hidden.by_word.emplace(last_part_of(name));
    }
  }
  return hidden;
}

CodeHash hash_columns(const Observation& relation) {
  CodeHash hash{};
  for (const Column& column : relation.columns) hash = hash_of<CodeHash>(hash, column.name, column.type);
  return hash;
}

}  // namespace ods::gate
