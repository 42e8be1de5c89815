#include "gate/run_start.hpp"

#include <algorithm>

#include "gate/coverage.hpp"

namespace ods::gate {
namespace {

constexpr Duration kInputsAreKeptFor = std::chrono::days{60};

void remember_evidence(Environment& environment, const Facts& facts, const NodeSet& selected) {
  for (auto& [name, input] : environment.inputs) input.is_planned = false;
  if (facts.evidence.survey) {
    const Changing nothing;
    Inputs inputs(facts, environment, nothing);
    measure_for(inputs, facts, environment, selected);
    if (inputs.outside().doubt_about_survey() || facts.evidence.survey->date.empty()) return;
    environment.database = facts.evidence.survey->database;
    environment.search_path = facts.evidence.survey->search_path;
    for (const auto& [name, input] : inputs.catalog()->notes()) environment.inputs[name] = input;
    if (environment.stuck_version.empty()) environment.stuck_version = inputs.outside().stuck_version();
    return;
  }
  for (const auto& [id, measured] : facts.evidence.freshness) {
    if (facts.project.find(id) && !doubt_about(&measured, find_in(environment.inputs, id), facts.moment)) {
      remember(environment, id, measured);
      environment.inputs[id].is_planned = true;
    }
  }
}

void mark_pending(Environment& environment, const Facts& facts, NodeIndex node, bool keeps_rows) {
  const Code& code = facts.code.nodes[node];
  NodeState& state = environment.nodes[facts.project.nodes[node].unique_id];
  state.attempt = Attempt::Pending;
  state.planned = Shared(Planned{.sql = code.sql, .text = code.key.text, .keeps_rows = keeps_rows});
}

/// A template that was shown to give the same SQL need not be rendered again.
void keep_new_key(Environment& environment, const Node& node, const Code& code) {
  Build& build = *environment.nodes.find(node.unique_id)->second.build;
  if (!is_same(code.sql, build.sql)) return;
  build.key->text = code.key.text;
  if (code.key.rendering) build.key->rendering = code.key.rendering;
}

}  // namespace

void start_run(State& state, const std::string& environment, const Facts& facts, const Plan& plan,
               const NodeSet& selected) {
  Environment& recorded = state.environments[environment];
  if (is_other_warehouse(facts.evidence, recorded)) {
    Environment fresh;
    fresh.known_claims = std::move(recorded.known_claims);
    fresh.claims_listed_at = recorded.claims_listed_at;
    recorded = std::move(fresh);
  }
  if (facts.evidence.survey && facts.evidence.survey->target) {
    recorded.schema = facts.evidence.survey->target->schema;
  }
  recorded.defers = facts.code.defers;
  if (!recorded.warehouse) recorded.warehouse = warehouse_of(facts.evidence);
  remember_evidence(recorded, facts, selected);
  remember_ingredients(recorded, facts.code, facts.moment.now);

  const std::vector<NodeIndex> due = due_nodes(plan.decisions, selected);
  for (NodeIndex node = 0; node < selected.size(); ++node) {
    const auto& decision = plan.decisions[node];
    if (facts.code.nodes[node].traits->hook ? !due.empty()
                                            : selected[node] && decision && decision->builds()) {
      mark_pending(recorded, facts, node, plan.keeps_rows[node]);
    } else if (decision && !decision->builds()) {
      keep_new_key(recorded, facts.project.nodes[node], facts.code.nodes[node]);
    }
  }
  forget_removed(recorded, facts);
  unsettle_other_targets(state, environment, facts, due);
  // Runs are dated by dbt's clock, which `now` may be ahead of.
  recorded.planned_at =
      std::min(facts.moment.now, facts.project.artifact.generated_at.value_or(facts.moment.now));
}

void remember_ingredients(Environment& environment, const Codebase& code, Instant now) {
  ByName<IngredientState> kept;
  for (const Ingredient& ingredient : code.ingredients) {
    const IngredientState* known = find_in(environment.ingredients, ingredient.name);
    kept[ingredient.name] =
        known != nullptr && known->hash == ingredient.hash ? *known : IngredientState{ingredient.hash, now};
  }
  environment.ingredients = std::move(kept);
}

void remember(Environment& environment, const std::string& source, const Freshness& measured) {
  const InputState* known = find_in(environment.inputs, source);
  const bool is_known = known != nullptr && known->version == measured.data;
  environment.inputs[source] = {.version = measured.data,
                                .measured_at = measured.taken_after,
                                .changed_at = is_known ? known->changed_at : measured.taken_after};
}

Names written_by_removed(const Environment& environment, const Project& project) {
  Names written;
  for (const auto& [id, state] : environment.nodes) {
    if (!state.build || state.build->footprint->writes.empty()) continue;
    const auto node = project.find(id);
    if (!node || project.nodes[*node].is_ephemeral()) {
      written.insert_range(state.build->footprint->writes);
    }
  }
  return written;
}

void forget_removed(Environment& environment, const Facts& facts) {
  // These seals hold the edits of a hook that is gone, and must go with it.
  const Names orphaned = written_by_removed(environment, facts.project);
  for (NodeIndex node = 0; node < facts.code.nodes.size() && !orphaned.empty(); ++node) {
    const auto found = environment.nodes.find(facts.project.nodes[node].unique_id);
    if (found != environment.nodes.end() && found->second.build &&
        orphaned.contains(facts.code.nodes[node].traits->relation)) {
      found->second.build->traces.edit([](Traces& traces) { traces.seal.reset(); });
    }
  }

  // Both are sorted by id, so one walk serves.
  const std::vector<Node>& nodes = facts.project.nodes;
  NodeIndex at = 0;
  std::erase_if(environment.nodes, [&](const auto& entry) {
    while (at < nodes.size() && nodes[at].unique_id < entry.first) ++at;
    if (at == nodes.size() || nodes[at].unique_id != entry.first) return true;
    const Code& code = facts.code.nodes[at];
    const NodeState& state = entry.second;
    return (!is_gated(nodes[at]) && !code.traits->hook) ||
           (state.attempt == Attempt::Built && state.build->key &&
            state.build->key->relation != code.key.relation);
  });
  std::erase_if(environment.inputs, [&](const auto& entry) {
    return facts.moment.now - entry.second.measured_at > kInputsAreKeptFor;
  });
}

void unsettle_other_targets(State& state, const std::string& environment, const Facts& facts,
                            std::span<const NodeIndex> written) {
  const auto warehouse = state.environments[environment].warehouse;
  for (auto& [name, other] : state.environments) {
    if (name == environment || (warehouse && other.warehouse && warehouse != other.warehouse)) continue;
    for (const NodeIndex node : written) {
      const auto found = other.nodes.find(facts.project.nodes[node].unique_id);
      if (found == other.nodes.end() || facts.code.nodes[node].traits->relation.empty()) continue;
      const std::optional<Build>& build = found->second.build;
      if (!build || !build->key || build->key->relation != facts.code.nodes[node].key.relation) continue;
      const bool seal_will_tell =
          seal_shows_writes(other, *build) && !facts.project.nodes[node].policy.ignore_external_modifications;
      if (!seal_will_tell) found->second.attempt = Attempt::Pending;
    }
  }
}

}  // namespace ods::gate
