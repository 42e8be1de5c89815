#include "gate/inputs.hpp"

#include <algorithm>
#include <ranges>

#include "core/materialization.hpp"
#include "gate/names.hpp"

namespace ods::gate {

Inputs::Inputs(const Facts& facts, const Environment& recorded, const Changing& changing)
    : facts_(facts),
      changing_(changing),
      catalog_(facts.evidence.survey ? std::make_optional<Catalog>(facts, recorded) : std::nullopt),
      outside_(catalog(), facts.evidence, facts.code, recorded, facts.moment, changing),
      ancestors_(facts.project),
      volatile_uses_(facts, recorded) {
  // Tests sort after every node that can be a parent, and are most of a project.
  const auto& nodes = facts.project.nodes;
  const auto last_parent = std::ranges::find_last_if_not(nodes, &Node::is_test);
  passed_.resize(last_parent.empty() ? 0 : nodes.size() - last_parent.size() + 1);
}

std::span<const NamedInput> Inputs::of(NodeIndex node, const Footprint& footprint) {
  const auto tested = facts_.code.nodes[node].traits->tested_model;
  const std::vector<NodeIndex>& parents = facts_.project.nodes[tested.value_or(node)].parents;
  list_.clear();
  mocked_.assign(tested ? parents.size() : 0, Input());
  for (const NodeIndex parent : parents) {
    const Input* input = &passed_[parent];
    // A unit test takes only the columns of its model's parents, unless the template queries them.
    if (tested && !footprint.follows_data) {
      Input& mock = mocked_[list_.size()];
      mock.version.code = input->version.code;
      mock.code_change = input->code_change;
      input = &mock;
    }
    list_.push_back({facts_.project.nodes[parent].unique_id, input});
  }
  add_named(list_, node, footprint);
  return list_;
}

std::vector<NamedInput> Inputs::through_views(NodeIndex node, const Footprint& footprint) {
  std::vector<NamedInput> inputs;
  for (const NodeIndex table : ancestors_.data_holders(node)) {
    inputs.push_back({facts_.project.nodes[table].unique_id, &passed_[table]});
  }
  for (const std::string& name : footprint.reads) inputs.push_back({name, &outside_.named(name)});
  return inputs;
}

void Inputs::add_named(std::vector<NamedInput>& inputs, NodeIndex node, const Footprint& footprint) {
  for (const auto* names : {&footprint.reads, &footprint.functions}) {
    for (const std::string& name : *names) inputs.push_back({name, &outside_.named(name)});
  }
  if (facts_.project.nodes[node].has_unknown_parent) {
    unseen_ = in_doubt(Reason::ExternalParent, "");
  } else if (!footprint.unseen.empty()) {
    unseen_ = in_doubt(Reason::UndeclaredTable, footprint.unseen);
  } else {
    return;
  }
  inputs.push_back({"unseen", &unseen_});
}

sql::Clock Inputs::clock_of(NodeIndex node, const Footprint& footprint) const {
  const FreshnessPolicy& policy = facts_.project.nodes[node].policy;
  if (policy.evaluate_volatile_sql == false) return sql::Clock::None;
  const bool counts_all = policy.evaluate_volatile_sql == true && !policy.compare_unrendered_code;
  if ((footprint.has_stamp && (counts_all || volatile_uses_.are_stamps_read(node))) ||
      (footprint.is_random && counts_all)) {
    return sql::Clock::Instant;
  }
  return policy.compare_unrendered_code
             ? footprint.clock
             : std::max(footprint.clock, facts_.code.nodes[node].traits->template_clock);
}

bool Inputs::refreshes_itself(const Node& node) const {
  const Storage storage = storage_of(node);
  return catalog_ &&
         (storage == Storage::SelfRefreshing ||
          (storage == Storage::MaterializedView && catalog_->survey().traits.refreshes_materialized_views));
}

void Inputs::pass_ungated(NodeIndex node) {
  const Node& passing = facts_.project.nodes[node];
  const Code& code = facts_.code.nodes[node];
  if (passing.type == ResourceType::Source) {
    passed_[node] = outside_.source(passing, code);
  } else if (passing.is_external) {
    passed_[node] = catalog_ && !code.traits->relation.empty()
                        ? outside_.named(code.traits->relation)
                        : in_doubt(Reason::ExternalParent, passing.unique_id);
  } else if (passing.is_ephemeral()) {
    passed_[node] = combine(of(node, {}));
  }
}

Input& Inputs::pass_build(NodeIndex node, const Build& build, CodeHash columns) {
  const Node& passing = facts_.project.nodes[node];
  Input input{.version = {CodeHash{}, build.rows}, .data_change = {passing.unique_id, build.finished_at}};
  if (storage_of(passing) == Storage::View) {
    input = combine(of(node, *build.footprint));
    input.read_clock(clock_of(node, *build.footprint), passing.unique_id);
    input.is_volatile |= build.footprint->has_stamp || build.footprint->is_random;
    input.replaced = {};
    // Until it is built again it passes on its old logic, though the functions that it calls have changed.
    if (input.version.code) mix(input.version.data, *input.version.code);
    if (build.footprint->follows_data) mix(input.version.data, build.rows);
  }
  const Observation* seen =
      catalog_ ? find_in(catalog_->survey().relations, facts_.code.nodes[node].traits->relation) : nullptr;
  if (seen != nullptr && seen->has_access_policy) input.weakly_measured = passing.unique_id;
  input.version.code = hash_of<CodeHash>(build.logic, columns);
  input.code_change = {passing.unique_id, build.finished_at};
  return passed_[node] = std::move(input);
}

Input& Inputs::pass_unknown(NodeIndex node) {
  const Change change{facts_.project.nodes[node].unique_id, kThisRun};
  return passed_[node] = {.version = {}, .code_change = change, .data_change = change};
}

void Inputs::pass_as_it_is(NodeIndex node, const NodeState* state) {
  const Node& passing = facts_.project.nodes[node];
  const Code& code = facts_.code.nodes[node];
  const bool is_sound = state != nullptr && state->attempt == Attempt::Built && state->build &&
                        state->build->key && state->build->key->relation == code.key.relation;
  if (!catalog_ || code.traits->relation.empty()) {
    is_sound ? pass_build(node, *state->build, CodeHash{}) : pass_unknown(node);
    return;
  }

  const std::optional<Seal> seal = catalog_->seal(passing, code);
  const auto deferred = facts_.code.deferred_to.find(node);
  if (deferred != facts_.code.deferred_to.end() && !(seal && seal->exists)) {
    // Which of the two relations a `ref` leads to is part of its readers' SQL.
    Input input = seal ? outside_.relation(deferred->second) : Input{.version = {}};
    mix(input.version.code, deferred->second);
    if (input.code_change.name.empty()) input.code_change = {passing.unique_id, kThisRun};
    passed_[node] = std::move(input);
    return;
  }
  const bool is_intact = is_sound && seal && seal == state->build->traces->seal;
  const auto has_input = [&](NodeIndex parent) {
    return std::ranges::count(*state->build->inputs, facts_.project.nodes[parent].unique_id,
                              &NamedVersion::name) > 0;
  };
  const bool is_view = storage_of(passing) == Storage::View;
  if (!is_sound || !seal || (is_view && (!is_intact || !std::ranges::all_of(passing.parents, has_input)))) {
    passed_[node] = outside_.relation(code.traits->relation);
    return;
  }

  Input& input = pass_build(node, *state->build, seal->columns);
  if (!is_intact) mix(input.version.data, seal->exists, seal->rows.value_or(DataHash{}));
  if (changing_.relations.contains(code.traits->relation) || (refreshes_itself(passing) && !seal->rows)) {
    input.version.data.reset();
  }
}

}  // namespace ods::gate
