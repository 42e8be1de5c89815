#include "gate/rules.hpp"

#include <algorithm>

#include "core/materialization.hpp"
#include "gate/input_changes.hpp"
#include "gate/own_changes.hpp"
#include "gate/tolerance.hpp"

namespace ods::gate {
namespace {

Decision build(Reason reason, std::string_view subject = {}, std::string detail = {}) {
  return {Action::Build, reason, subject, std::move(detail)};
}

std::optional<Decision> from_own_writes(const Footprint& footprint, const Names& read_logs) {
  if (footprint.repeats) return build(Reason::CatchingUp);
  const auto log = std::ranges::find_first_of(footprint.adds_to, read_logs);
  return log != footprint.adds_to.end() ? std::optional(build(Reason::CatchingUp, {}, *log)) : std::nullopt;
}

/// A batch is built only while it is in the lookback, so rows that are held back on their way to it are lost.
NodeSet find_never_held(const Facts& facts, NodeSet urgent) {
  urgent.resize(facts.project.nodes.size());
  for (NodeIndex node = 0; node < urgent.size(); ++node) {
    urgent[node] = urgent[node] || facts.code.nodes[node].traits->batch;
  }
  return with_ancestors(facts.project, std::move(urgent));
}

}  // namespace

Rules::Rules(const Facts& facts, const Environment& recorded, const PlanOptions& options,
             const KnockOn& knock_on)
    : facts_(facts),
      recorded_(recorded),
      options_(options),
      knock_on_(knock_on),
      inputs_(facts, recorded, knock_on.changing),
      changed_(facts.code, recorded),
      children_(facts.project),
      never_held_(find_never_held(facts, options.urgent)),
      today_(date_of(facts.evidence, facts.moment.now)) {}

Plan Rules::apply(std::span<const NodeIndex> order) {
  const std::size_t count = facts_.project.nodes.size();
  plan_ = Plan(count);
  plan_.never_held = never_held_;
  for (const NodeIndex node : order) visit(node);
  for (NodeIndex node = 0; node < count; ++node) {
    if (!facts_.code.nodes[node].traits->hook) continue;
    plan_.hooks.resize(node + 1);
    plan_.hooks[node] = share(decide(node).decision);
  }
  return std::move(plan_);
}

Shared<Decision> Rules::share(Decision decision) {
  const Hash likeness = hash_of(decision.reason, decision.subject);
  return decisions_.share(std::move(decision), likeness);
}

bool Rules::is_decided(NodeIndex node) const {
  return is_gated(facts_.project.nodes[node]) && (options_.decides_unselected || options_.selected[node]);
}

bool Rules::is_built(NodeIndex node) const {
  return plan_.decisions[node] && plan_.decisions[node]->builds();
}

void Rules::visit(NodeIndex node) {
  const Node& visited = facts_.project.nodes[node];
  // A unit test runs before its model, and only with it.
  std::optional<Decision> for_unit_test;
  for (const NodeIndex child : children_.of(node)) {
    if (facts_.code.nodes[child].traits->tested_model != node || !is_decided(child)) continue;
    plan_.decisions[child] = share(decide(child).decision);
    if (is_built(child)) {
      for_unit_test = build(Reason::UnitTestDue, facts_.project.nodes[child].unique_id);
    }
  }

  if (!is_gated(visited)) {
    inputs_.pass_ungated(node);
    if (visited.type == ResourceType::Source) plan_.sources[node] = inputs_.passed_by(node).version.data;
  } else if (!is_decided(node)) {
    if (!visited.is_test()) inputs_.pass_as_it_is(node, find_in(recorded_.nodes, visited.unique_id));
  } else if (!facts_.code.nodes[node].traits->tested_model) {
    Outcome outcome = decide(node);
    if (for_unit_test && !outcome.decision.builds()) {
      outcome = compare(node, *find_in(recorded_.nodes, visited.unique_id), std::move(for_unit_test));
    }
    if (!visited.is_test()) pass_on(node, outcome);
    plan_.keeps_rows[node] = outcome.keeps == Outcome::Keeps::Rows;
    plan_.decisions[node] = share(std::move(outcome.decision));
  }
}

void Rules::pass_on(NodeIndex node, const Outcome& outcome) {
  const Node& passing = facts_.project.nodes[node];
  if (!outcome.decision.builds()) {
    return inputs_.pass_as_it_is(node, find_in(recorded_.nodes, passing.unique_id));
  }
  if (outcome.keeps == Outcome::Keeps::Nothing) {
    inputs_.pass_unknown(node).replaced = passing.unique_id;
    return;
  }

  const Build& last = *last_build(recorded_, passing);
  const bool has_columns = last.traces->seal && inputs_.catalog() != nullptr;
  Input& input = inputs_.pass_build(node, last, has_columns ? last.traces->seal->columns : CodeHash{});
  const Storage storage = storage_of(passing);
  if (outcome.keeps != Outcome::Keeps::Rows && (storage != Storage::View || last.footprint->follows_data)) {
    input.version.data.reset();
    input.data_change = {passing.unique_id, kThisRun};
  }
  const Reason reason = outcome.decision.reason;
  const bool is_only_added_to = storage == Storage::Accumulating && inputs_.catalog() != nullptr &&
                                (reason == Reason::NewData || reason == Reason::CatchingUp) &&
                                !facts_.code.nodes[node].traits->may_reshape;
  if (!is_only_added_to) input.replaced = passing.unique_id;
}

Rules::Outcome Rules::decide(NodeIndex node) {
  const NodeState* state = find_in(recorded_.nodes, facts_.project.nodes[node].unique_id);
  const auto demanded = knock_on_.demands.find(node);
  const auto demand = demanded != knock_on_.demands.end() ? std::optional(demanded->second) : std::nullopt;
  if (state != nullptr && state->build && state->build->key) return compare(node, *state, demand);
  if (demand && demand->reason == Reason::Forced) return {*demand};
  if (state == nullptr) return {build(Reason::NeverBuilt)};
  return {from_attempt(state->attempt).value_or(build(Reason::CodeUnrecorded))};
}

Rules::Outcome Rules::compare(NodeIndex node, const NodeState& state, std::optional<Decision> demand) {
  using Keeps = Outcome::Keeps;
  const Node& deciding = facts_.project.nodes[node];
  const Code& code = facts_.code.nodes[node];
  const Build& last = *state.build;
  const std::span<const NamedInput> inputs = inputs_.of(node, *last.footprint);

  std::optional<Decision> new_code = from_code(facts_, changed_, node, code.sql, last);
  if (!new_code) new_code = from_upstream_code(inputs, last);
  const Keeps logic = new_code ? Keeps::Nothing : Keeps::Logic;
  if (demand && (demand->reason == Reason::Forced || demand->reason == Reason::HeldInputFailed)) {
    return {*demand, logic};
  }
  if (auto attempt = from_attempt(state.attempt)) return {*attempt, logic};
  if (new_code) return {*new_code};

  const Input all = combine(inputs);
  std::optional<Decision> upkeep = from_warehouse(inputs_, deciding, code, last);
  if (auto run = must_run(node, last, all)) return {upkeep.value_or(*run), logic};
  const std::optional<Decision> new_data = look_for_new_data(node, last, inputs, all);
  const Decision for_data =
      new_data ? hold_back(node, last, *new_data) : Decision(Action::Reuse, Reason::Unchanged);
  if (!upkeep && for_data.builds()) return {for_data, logic};
  if (!upkeep) upkeep = needs_upkeep(node, last, all);
  if (!upkeep) upkeep = std::move(demand);
  if (!upkeep) return {for_data, Keeps::Rows};

  const Storage storage = storage_of(deciding);
  const bool is_repeatable =
      (storage == Storage::Table || storage == Storage::File || storage == Storage::View) &&
      !last.footprint->is_random && !last.footprint->repeats && !all.is_volatile;
  return {*upkeep, is_repeatable && !new_data ? Keeps::Rows : logic};
}

std::optional<Decision> Rules::must_run(NodeIndex node, const Build& last, const Input& all) {
  const Node& deciding = facts_.project.nodes[node];
  const Code& code = facts_.code.nodes[node];
  const Instant now = facts_.moment.now;
  if (!deciding.policy.allows_reuse()) return build(Reason::ReuseNotAllowed);
  if (deciding.is_python && deciding.type == ResourceType::Model) return build(Reason::PythonModel);
  if (auto unknown = from_unknowns(code)) return unknown;
  if (auto aged = from_age(code, last, now)) return aged;
  if (last.traces->warned_under && last.traces->warned_under != facts_.code.warning_rules) {
    return build(Reason::RulesChanged);
  }

  std::string_view weak = storage_of(deciding) != Storage::View ? all.weakly_measured : "";
  if (weak.empty() && !code.traits->relation.empty()) {
    const auto seal = inputs_.catalog() != nullptr ? inputs_.catalog()->seal(deciding, code) : std::nullopt;
    if (!seal || !seal->rows) weak = deciding.unique_id;
  }
  plan_.on_weak_evidence[node] = !weak.empty();
  const Duration tolerance = deciding.is_table() ? deciding.policy.lag_tolerance : Duration::zero();
  if (!weak.empty() && is_due_on_weak_evidence(tolerance, {last.started_at, last.finished_at}, now)) {
    return build(Reason::WeakEvidence, weak);
  }
  return std::nullopt;
}

std::optional<Decision> Rules::look_for_new_data(NodeIndex node, const Build& last,
                                                 std::span<const NamedInput> inputs, const Input& all) {
  const Node& deciding = facts_.project.nodes[node];
  std::optional<Decision> unsettled = from_own_writes(*last.footprint, knock_on_.read_logs);
  // A view keeps the stamp that was printed into it, and that matters once something computes with it.
  const bool keeps_stamp = facts_.code.nodes[node].traits->prints_run &&
                           inputs_.clock_of(node, *last.footprint) == sql::Clock::Instant;
  if (storage_of(deciding) == Storage::View && !last.footprint->follows_data && !unsettled && !keeps_stamp) {
    return std::nullopt;
  }

  Input seen{.clock = all.clock, .clock_reader = all.clock_reader};
  seen.read_clock(inputs_.clock_of(node, *last.footprint), deciding.unique_id);
  if (all.is_volatile && deciding.policy.evaluate_volatile_sql == true) {
    seen.read_clock(sql::Clock::Instant, deciding.unique_id);
  }
  const bool clock_moved =
      seen.clock == sql::Clock::Instant ||
      (seen.clock == sql::Clock::Date && (today_.empty() || today_ != last.traces->date));
  if (clock_moved && deciding.policy.evaluate_volatile_sql != false &&
      !facts_.code.nodes[node].traits->reports_on_run) {
    return build(Reason::ReadsClock, seen.clock_reader,
                 seen.clock == sql::Clock::Date ? "the date" : "the clock");
  }
  if (auto new_data = from_new_data(inputs, last)) return new_data;
  if (const auto keyed = inputs_.volatile_uses().keyed_by(node);
      keyed && deciding.is_table() && deciding.policy.evaluate_volatile_sql != false) {
    return build(Reason::CatchingUp, facts_.project.nodes[*keyed].unique_id);
  }
  return unsettled;
}

Decision Rules::hold_back(NodeIndex node, const Build& last, Decision decision) {
  const Node& deciding = facts_.project.nodes[node];
  const FreshnessPolicy& policy = deciding.policy;
  const bool is_clock = decision.reason == Reason::ReadsClock;
  if (!deciding.is_table() || never_held_[node] || (is_clock && policy.evaluate_volatile_sql == true)) {
    return decision;
  }
  // Neither the clock nor the node's own rows are a parent, so no quorum holds them back.
  if (policy.quorum == Quorum::All && !is_clock && decision.reason != Reason::CatchingUp) {
    if (const auto waited_for = without_new_data(inputs_.through_views(node, *last.footprint), last)) {
      return {Action::Reuse, Reason::WaitingForQuorum, *waited_for};
    }
  }
  const auto due_at = held_until(policy.lag_tolerance, last.finished_at, facts_.moment.now);
  if (!due_at) return decision;
  Decision held(Action::Reuse, Reason::WithinTolerance,
                decision.reason == Reason::NewData ? decision.subject : "");
  held.due_at = due_at;
  return held;
}

std::optional<Decision> Rules::needs_upkeep(NodeIndex node, const Build& last, const Input& all) {
  const Node& deciding = facts_.project.nodes[node];
  if (facts_.code.nodes[node].key.setup->extras != last.key->setup->extras) {
    return build(
        Reason::ConfigChanged, {},
        deciding.is_test() ? "whether it stores its failures" : "a description, grant, index or the like");
  }
  for (const NodeIndex parent : deciding.parents) {
    if (deciding.type == ResourceType::DataTest && is_built(parent)) {
      return build(Reason::ParentRebuilt, facts_.project.nodes[parent].unique_id);
    }
  }
  const Catalog* catalog = inputs_.catalog();
  // Without a survey, nothing would show that a parent's own run has dropped it.
  const std::string_view replaced =
      all.replaced.empty() && catalog == nullptr && all.code_change.at > last.finished_at
          ? all.code_change.name
          : all.replaced;
  if (replaced.empty() || deciding.is_test()) return std::nullopt;

  const Observation* seen =
      catalog != nullptr ? find_in(catalog->survey().relations, facts_.code.nodes[node].traits->relation)
                         : nullptr;
  const Storage storage = storage_of(deciding);
  const bool is_bound = storage == Storage::View || storage == Storage::MaterializedView ||
                        (storage == Storage::Custom && seen != nullptr && seen->kind != RelationKind::Table);
  if (!is_bound) return std::nullopt;
  if (catalog == nullptr || catalog->survey().traits.drops_views_with_parent) {
    return build(Reason::ParentRebuilt, replaced, ", which may drop this view");
  }
  const auto parent = facts_.project.find(replaced);
  if (parent && facts_.code.nodes[*parent].traits->may_reshape) {
    return build(Reason::ParentRebuilt, replaced, ", and its columns may change");
  }
  return std::nullopt;
}

}  // namespace ods::gate
