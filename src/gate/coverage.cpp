#include "gate/coverage.hpp"

#include "core/materialization.hpp"
#include "gate/names.hpp"

namespace ods::gate {
namespace {

void look_at_footprint(Inputs& inputs, const Node& node, const Code& code, const Footprint& footprint) {
  for (const auto* names : {&footprint.reads, &footprint.functions}) {
    for (const std::string& name : *names) inputs.outside().named(name);
  }
  for (const std::string& name : footprint.writes) {
    for (const std::string& full_name : inputs.catalog()->candidates(name)) inputs.catalog()->seal(full_name);
  }
  if (footprint.repeats && !code.traits->relation.empty() && storage_of(node) != Storage::View) {
    inputs.catalog()->steady_contents(code.traits->relation, footprint);
  }
}

void look_at_relation(Inputs& inputs, const Facts& facts, NodeIndex node, bool is_selected) {
  const Code& code = facts.code.nodes[node];
  const auto seal = inputs.catalog()->seal(facts.project.nodes[node], code);
  if (is_selected) return;
  inputs.outside().relation(code.traits->relation);
  // dbt defers only where a node has no relation of its own.
  const auto deferred = facts.code.deferred_to.find(node);
  if (deferred != facts.code.deferred_to.end() && !(seal && seal->exists)) {
    inputs.outside().relation(deferred->second);
  }
}

/// The selected nodes, the project's hooks, and what they read through views.
NodeSet with_what_they_read(const Facts& facts, NodeSet nodes) {
  const Project& project = facts.project;
  NodeSet is_read(nodes.size());
  for (const NodeIndex at : children_first(project)) {
    const Node& node = project.nodes[at];
    const bool runs = (nodes[at] && is_gated(node)) || facts.code.nodes[at].traits->hook;
    if (runs || (is_read[at] && !node.holds_data())) {
      for (const NodeIndex parent : node.parents) is_read[parent] = true;
    }
    nodes[at] = runs || is_read[at];
  }
  return nodes;
}

}  // namespace

void measure_for(Inputs& inputs, const Facts& facts, const Environment& recorded, const NodeSet& selected) {
  const NodeSet needed = with_what_they_read(facts, selected);
  bool needs_every_source = false;
  for (NodeIndex index = 0; index < needed.size(); ++index) {
    if (!needed[index]) continue;
    const Node& node = facts.project.nodes[index];
    const Code& code = facts.code.nodes[index];
    const Build* last = last_build(recorded, node);
    if (node.type == ResourceType::Source || node.is_external) inputs.pass_ungated(index);
    if (is_gated(node) && !code.traits->relation.empty()) {
      look_at_relation(inputs, facts, index, selected[index]);
    }
    if (node.holds_data() && !selected[index]) continue;
    if (last != nullptr) look_at_footprint(inputs, node, code, *last->footprint);
    if (const auto* foreseen = find_in(facts.code.foreseen, index)) {
      look_at_footprint(inputs, node, code, **foreseen);
      needs_every_source |= code.traits->picks_sources;
    }
  }
  for (NodeIndex index = 0; needs_every_source && index < needed.size(); ++index) {
    const std::string& relation = facts.code.nodes[index].traits->relation;
    if (facts.project.nodes[index].type == ResourceType::Source && !relation.empty()) {
      inputs.outside().relation(relation);
    }
  }
}

SurveyRequest needed_to_plan(const Facts& facts, const Environment& recorded, const NodeSet& selected) {
  const Changing nothing;
  Inputs inputs(facts, recorded, nothing);
  measure_for(inputs, facts, recorded, selected);
  return inputs.catalog()->unanswered();
}

void ask_for_faulty_keys(SurveyRequest& request, const Facts& facts, const Environment& recorded,
                         const std::function<std::vector<KeyFaults>(const Node&)>& faults_of) {
  Catalog catalog(facts, recorded);
  for (NodeIndex index = 0; index < facts.project.nodes.size(); ++index) {
    for (const KeyFaults faults : faults_of(facts.project.nodes[index])) {
      catalog.has_faulty_key(facts.code.nodes[index], faults);
    }
  }
  SurveyRequest more = catalog.unanswered();
  request.probes.merge(more.probes);
  request.schemas.merge(more.schemas);
}

SurveyRequest needed_to_record(const Facts& facts, const Environment& recorded, const Run& run) {
  const Changing nothing;
  Inputs inputs(facts, recorded, nothing);
  NodeSet ran(facts.project.nodes.size());
  for (NodeIndex index = 0; index < ran.size(); ++index) {
    const Code& code = facts.code.nodes[index];
    const NodeResult* result = find_in(run.results, facts.project.nodes[index].unique_id);
    ran[index] = result != nullptr;
    if (result != nullptr) look_at_footprint(inputs, facts.project.nodes[index], code, result->footprint);
    // A view may have been dropped with its parent.
    if (is_gated(facts.project.nodes[index]) && !code.traits->relation.empty()) {
      inputs.catalog()->is_listed(code.traits->relation);
    }
  }
  measure_for(inputs, facts, recorded, ran);
  SurveyRequest request = inputs.catalog()->unanswered();
  // A source that they measure counts as it was before the run.
  std::erase_if(request.probes, [](const auto& probe) { return !probe.second.digests_listed; });
  ask_for_faulty_keys(request, facts, recorded, [&](const Node& node) {
    const NodeResult* result = find_in(run.results, node.unique_id);
    return std::vector{result != nullptr && result->succeeded() ? result->key_faults : KeyFaults::None};
  });
  return request;
}

bool is_empty(const SurveyRequest& request) {
  return request.schemas.empty() && request.versions.empty() && request.contents.empty() &&
         request.probes.empty() && request.variables.empty() && request.settings.empty() &&
         !request.own_schemas;
}

}  // namespace ods::gate
