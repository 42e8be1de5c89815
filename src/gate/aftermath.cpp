#include "gate/aftermath.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/materialization.hpp"
#include "core/sorted.hpp"
#include "core/text.hpp"
#include "gate/names.hpp"

namespace ods::gate {
namespace {

std::vector<std::string> find_new_words(const Codebase& code, const Survey& after) {
  const sql::HiddenCalls& before = code.hidden_calls;
  const sql::HiddenCalls now = find_hidden_calls(after, *code.dialect);
  std::vector<std::string> names;
  std::ranges::set_difference(now.by_word, before.by_word, std::back_inserter(names));
  for (const auto& [word, type] : now.types) {
    const auto [first, last] = before.types.equal_range(word);
    if (!std::ranges::contains(std::ranges::subrange(first, last) | std::views::values, type)) {
      names.push_back(type);
    }
  }
  for (std::string& name : names) name += kCall;
  return names;
}

Names full_names(const Catalog& catalog, std::span<const std::string> names) {
  Names full;
  for (const std::string& name : names) full.insert_range(catalog.candidates(name));
  return full;
}

Names find_wiped(const Run& run, const Catalog& catalog) {
  std::vector<std::string> wiped;
  for (const auto& [id, result] : run.results) {
    std::ranges::set_intersection(result.clears, result.footprint.resets, std::back_inserter(wiped));
  }
  return full_names(catalog, wiped);
}

}  // namespace

Aftermath::Aftermath(const Environment& environment, const Facts& before, const Run& run,
                     const Evidence& after)
    : facts_(before), run_(run), facts_after_{before.project, before.code, after, {run.finished_at}} {
  if (before.evidence.survey) before_.emplace(before, environment);
  if (after.survey) after_.emplace(facts_after_, environment, nothing_);
  if (!before_ || !after_) return;
  new_words_ = find_new_words(before.code, *after.survey);

  wiped_ = find_wiped(run, *before_);

  const auto compare = [&](const std::string& name) {
    const auto was = before_->seal(name);
    const auto is = after_->catalog()->seal(name);
    if (!was || !is) return;
    // Either survey may have listed a table without measuring it.
    const bool rows_moved = was->rows && is->rows && was->rows != is->rows;
    if (rows_moved || was->exists != is->exists || was->columns != is->columns) moved_.relations.insert(name);
  };
  for (const Survey* survey : {&*before.evidence.survey, &*after.survey}) {
    for (const auto& [name, relation] : survey->relations) compare(name);
    for (const auto& [name, function] : survey->functions) compare(name + std::string(kCall));
  }
}

void Aftermath::complete(NodeIndex node, const NodeResult& result, Footprint& footprint, Traces& traces) {
  const Code& code = facts_.code.nodes[node];
  if (!after_) return;
  Catalog& catalog = *after_->catalog();
  // Its SQL was read without them, so it may use any.
  footprint.functions.append_range(new_words_);
  sort_without_repeats(footprint.functions);
  if (!code.traits->relation.empty()) {
    traces.seal = catalog.seal(facts_.project.nodes[node], code);
    footprint.repeats = (footprint.repeats || catalog.has_faulty_key(code, result.key_faults) ||
                         stores_in_other_type(node, result.bounded_columns)) &&
                        (run_.is_full_refresh || has_changed_rows(node, footprint));
    footprint.repeats |= result.looks_itself_up && has_changed_shape(node, traces.seal);
    footprint.repeats |= std::ranges::any_of(
        result.needed_columns, [&](const std::string& column) { return type_of(node, column).empty(); });
    check_signal(node);
  }

  const Names writes = full_names(catalog, footprint.writes);
  for (const std::string& name : writes) {
    // Another node's table has a seal of its own.
    if (!catalog.is_built_here(name)) traces.outputs[name] = catalog.seal(name);
    if (code.traits->hook == HookTime::Start && !name.ends_with(kCall)) {
      footprint.repeats |= has_changed_table(name);
    }
  }
  for (const std::string& name : full_names(catalog, result.reads_back)) {
    footprint.repeats |= has_changed_table(name);
  }
  footprint.writes.assign(writes.begin(), writes.end());
  const Names edited = full_names(catalog, std::exchange(footprint.resets, {}));
  // What such a hook does for each node that was built, it is not meant to do for the others.
  if (!code.traits->reports_on_run) footprint.adds_to = added_to(writes, edited, result);

  // A temporary table is gone by now, and was never shared.
  for (const std::string& name : edited) {
    if (const auto seal = catalog.seal(name); !seal || seal->exists) footprint.resets.push_back(name);
  }
}

std::vector<std::string> Aftermath::added_to(const Names& written, const Names& edited,
                                             const NodeResult& result) {
  const Catalog& catalog = *after_->catalog();
  const Names cleared = full_names(catalog, result.clears);
  const Names renewed = full_names(catalog, result.renews);
  const auto is_added_to = [&](const std::string& name) {
    // A node's table changes with its own builds too, so nothing would show that edits to it have settled.
    if (edited.contains(name) && catalog.is_built_here(name)) return false;
    const bool comes_out_the_same =
        (cleared.contains(name) || wiped_.contains(name)) && !renewed.contains(name);
    return !name.ends_with(kCall) && !comes_out_the_same && has_changed_table(name);
  };
  return written | std::views::filter(is_added_to) | std::ranges::to<std::vector>();
}

bool Aftermath::has_changed_shape(NodeIndex node, const std::optional<Seal>& now) {
  const auto was = before_ ? before_->seal(facts_.code.nodes[node].traits->relation) : std::nullopt;
  return was && now && (was->exists != now->exists || was->columns != now->columns);
}

bool Aftermath::has_changed_table(const std::string& name) {
  return !before_ || !after_ || before_->seal(name) != after_->catalog()->seal(name);
}

std::string_view Aftermath::type_of(NodeIndex node, std::string_view column) {
  const Observation* seen =
      find_in(after_->catalog()->survey().relations, facts_.code.nodes[node].traits->relation);
  if (seen == nullptr) return "";
  const auto found =
      std::ranges::find(seen->columns, column, [](const Column& each) { return to_lower(each.name); });
  return found != seen->columns.end() ? std::string_view(found->type) : "";
}

/// A table keeps its column's type when a parent's changes, so a bound taken from it may have been rounded
/// down.
bool Aftermath::stores_in_other_type(NodeIndex node, std::span<const std::string> columns) {
  if (storage_of(facts_.project.nodes[node]) != Storage::Accumulating) return false;
  return std::ranges::any_of(columns, [&](const std::string& name) {
    const std::string_view stored = type_of(node, name);
    return std::ranges::any_of(facts_.project.nodes[node].parents, [&](NodeIndex parent) {
      const std::string_view given = type_of(parent, name);
      return !given.empty() && !stored.empty() && given != stored;
    });
  });
}

bool Aftermath::has_changed_rows(NodeIndex node, const Footprint& footprint) {
  const std::string& relation = facts_.code.nodes[node].traits->relation;
  if (!before_) return true;
  Catalog& catalog = *after_->catalog();
  if (catalog.survey().traits.scans_are_free) {
    const Observation* seen = find_in(catalog.survey().relations, relation);
    if (seen == nullptr || seen->kind != RelationKind::Table) return false;
    return !is_same(catalog.steady_contents(relation, footprint),
                    before_->steady_contents(relation, footprint));
  }
  // A custom materialization may well replace its table, and then no version could ever show it settled.
  return storage_of(facts_.project.nodes[node]) != Storage::Custom &&
         !is_same(catalog.version(relation), before_->version(relation));
}

void Aftermath::check_signal(NodeIndex node) {
  const Node& built = facts_.project.nodes[node];
  const std::string& relation = facts_.code.nodes[node].traits->relation;
  const Observation* is = find_in(after_->catalog()->survey().relations, relation);
  if (!before_ || built.materialized != "table" || is == nullptr || !is->signals.metadata) return;
  const Observation* was = find_in(before_->survey().relations, relation);
  const auto& asked_at = before_->survey().warehouse_now;
  if ((was != nullptr && was->signals.metadata == is->signals.metadata) ||
      (is->altered_at && asked_at && *is->altered_at < *asked_at - kClockSkew)) {
    stuck_version_ = relation;
  }
}

void Aftermath::follow_outputs(Build& build) {
  if (!before_ || !after_ || build.traces->outputs.empty()) return;
  Traces traces = *build.traces;
  for (auto& [name, left] : traces.outputs) {
    if (!moved_.relations.contains(name) || before_->seal(name) != left) continue;
    const bool was_ours = std::ranges::any_of(run_.results, [&, &written = name](const auto& result) {
      return std::ranges::any_of(result.second.footprint.writes, [&](const std::string& write) {
        return names_relation(write, written) || write == last_part_of(written);
      });
    });
    if (was_ours) left = after_->catalog()->seal(name);
  }
  build.traces = Shared(std::move(traces));
}

void Aftermath::remember(Environment& environment) {
  if (!after_) return;
  for (const auto& [name, input] : after_->catalog()->notes()) environment.inputs[name] = input;
  if (environment.stuck_version.empty()) environment.stuck_version = stuck_version_;
}

}  // namespace ods::gate
