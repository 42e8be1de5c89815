#include "gate/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/graph.hpp"
#include "core/hash.hpp"
#include "gate/standing.hpp"
#include "ods/error.hpp"

namespace ods::gate {
namespace {

/// While a node is out of the project, or writes elsewhere, another may overwrite its old relation.
void forget_removed(Environment& environment, const Project& project) {
  // Both are sorted by id, so one walk serves.
  auto node = project.nodes.begin();
  std::erase_if(environment.nodes, [&](const auto& entry) {
    while (node != project.nodes.end() && node->unique_id < entry.first) ++node;
    if (node == project.nodes.end() || node->unique_id != entry.first || !is_gated(*node)) return true;
    const NodeState& state = entry.second;
    return state.attempt == Attempt::Built &&
           state.build->fingerprint.relation != node->code->fingerprint.relation;
  });
  std::erase_if(environment.sources, [&](const auto& entry) { return !project.find(entry.first); });
}

class Recorder {
 public:
  Recorder(Environment& environment, const Project& project, const NodeSet& selected, const Run& run)
      : environment_(environment),
        project_(project),
        selected_(selected),
        run_(run),
        run_hash_(hash_text(run.id)),
        order_(parents_first(project)),
        ancestors_(project),
        standings_(project.nodes.size()),
        follows_plan_(is_the_planned_run()) {}

  Recorded record(const Evidence& evidence, Duration max_evidence_age) && {
    for (const NodeIndex index : order_) {
      const Node& node = project_.nodes[index];
      const Standing parents = of_parents(project_, index, standings_);
      if (is_gated(node)) {
        standings_[index] = standing_after(node, apply_result(index, parents), parents);
      } else {
        const bool is_source = node.type == ResourceType::Source;
        standings_[index] =
            of_ungated(node, parents, is_source ? data_read(node, evidence, max_evidence_age) : std::nullopt);
      }
    }
    for (auto& [id, source] : environment_.sources) source.is_planned = false;
    environment_.planned_at.reset();
    environment_.last_run = run_.id;
    environment_.last_run_at = run_.finished_at;
    forget_removed(environment_, project_);
    for (auto* nodes : {&recorded_.built, &recorded_.failed, &recorded_.skipped, &recorded_.to_build_again}) {
      std::ranges::sort(*nodes);
    }
    return std::move(recorded_);
  }

 private:
  [[nodiscard]] bool is_the_planned_run() const {
    if (!environment_.planned_at || run_.started_at < *environment_.planned_at) return false;
    return std::ranges::any_of(run_.results, [&](const auto& result) {
      const NodeState* state = find_in(environment_.nodes, result.first);
      return state != nullptr && state->attempt == Attempt::Pending;
    });
  }

  /// What the run read of a source. Only a measurement from before the run can say: a later one may hold
  /// rows that the run never saw.
  std::optional<Hash> data_read(const Node& source, const Evidence& evidence, Duration max_age) {
    const Measurement* measured = find_in(evidence.sources, source.unique_id);
    const SourceState* known = find_in(environment_.sources, source.unique_id);
    if (!doubt_about(measured, known, run_.started_at, max_age) &&
        measured->taken_before <= run_.started_at) {
      remember(environment_, source.unique_id, *measured, false);
      return measured->data;
    }
    return follows_plan_ && known != nullptr && known->is_planned ? std::optional(known->data) : std::nullopt;
  }

  const NodeState* apply_result(NodeIndex index, const Standing& parents) {
    const std::string& id = project_.nodes[index].unique_id;
    const NodeResult* result = find_in(run_.results, id);
    if (result == nullptr || result->outcome == Outcome::Untouched) return find_in(environment_.nodes, id);
    if (result->outcome == Outcome::Skipped) {
      recorded_.skipped.push_back(index);
      const auto known = environment_.nodes.find(id);
      if (known == environment_.nodes.end()) return nullptr;
      if (known->second.attempt == Attempt::Pending) {
        known->second = {Attempt::Skipped, known->second.build, {}};
      }
      return &known->second;
    }

    NodeState& state = environment_.nodes[id];
    if (result->outcome == Outcome::Failed) {
      state.attempt = Attempt::Failed;
      recorded_.failed.push_back(index);
    } else if (result->outcome == Outcome::Partial || run_.is_partial || !selected_[index]) {
      state.attempt = selected_[index] ? Attempt::Partial : Attempt::Pending;
      recorded_.to_build_again.push_back(index);
    } else {
      state.build = make_build(index, state, *result, parents);
      state.attempt = Attempt::Built;
      recorded_.built.push_back(index);
    }
    state.planned.reset();
    return &state;
  }

  Build make_build(NodeIndex index, const NodeState& before, const NodeResult& result,
                   const Standing& parents) {
    const Node& node = project_.nodes[index];
    Build build;
    build.fingerprint = node.code->fingerprint;
    if (!build.fingerprint.body && before.planned &&
        before.planned->file_checksum == node.code->file_checksum) {
      build.fingerprint.body = before.planned->body;
    }
    build.upstream = parents.code;
    build.inputs = follows_builds(node) ? parents.build : parents.data;
    if (node.is_table() && node.policy.quorum == Quorum::All) {
      for (const NodeIndex holder : ancestors_.data_holders(index)) {
        build.each_input.push_back(standings_[holder].data);
      }
    }
    if (before.build) build.refresh = before.build->refresh;
    if (run_.is_full_refresh && !node.is_test()) build.refresh = run_hash_;
    build.run = run_hash_;
    build.finished_at = result.finished_at.value_or(run_.finished_at);
    build.took = result.took;
    return build;
  }

  [[nodiscard]] Standing standing_after(const Node& node, const NodeState* state,
                                        const Standing& parents) const {
    const bool is_sound = state != nullptr && state->attempt == Attempt::Built && state->build;
    // A run that overlapped this one may have replaced the node after its children read it.
    if (is_sound && (state->build->run == run_hash_ || state->build->finished_at <= run_.started_at)) {
      return of_built(node, parents, *state->build);
    }
    return of_unbuilt(node, parents, std::nullopt);
  }

  Environment& environment_;
  const Project& project_;
  const NodeSet& selected_;
  const Run& run_;
  Hash run_hash_;
  std::vector<NodeIndex> order_;
  AncestorFinder ancestors_;
  std::vector<Standing> standings_;
  bool follows_plan_;
  Recorded recorded_;
};

}  // namespace

void mark_pending(Environment& environment, const Project& project, std::span<const NodeIndex> due) {
  for (const NodeIndex index : due) {
    const Code& code = *project.nodes[index].code;
    NodeState& state = environment.nodes[project.nodes[index].unique_id];
    state.attempt = Attempt::Pending;
    state.planned.reset();
    if (code.fingerprint.body) state.planned = {*code.fingerprint.body, code.file_checksum};
  }
}

void start_run(Environment& environment, const Project& project, std::span<const NodeIndex> due,
               const Evidence& evidence, Instant now, Duration max_evidence_age) {
  if (is_other_warehouse(evidence, environment)) environment = {};
  if (evidence.survey && !environment.warehouse) environment.warehouse = evidence.survey->warehouse;
  mark_pending(environment, project, due);
  forget_removed(environment, project);

  for (auto& [id, source] : environment.sources) source.is_planned = false;
  for (const auto& [id, measured] : evidence.sources) {
    if (project.find(id) &&
        !doubt_about(&measured, find_in(environment.sources, id), now, max_evidence_age)) {
      remember(environment, id, measured, true);
    }
  }
  // Runs are dated by dbt's clock, which `now` may be ahead of.
  environment.planned_at = std::min(now, project.artifact.generated_at.value_or(now));
}

Recorded record_run(Environment& environment, const Project& project, const NodeSet& selected, const Run& run,
                    const Evidence& evidence, Duration max_evidence_age) {
  if (run.id == environment.last_run) return {true, {}, {}, {}, {}};
  if (const auto newest = std::max(environment.last_run_at, environment.planned_at);
      run.finished_at < newest) {
    throw Error(
        fmt::format("the run finished at {}, so it is older than the state, which has a run or plan from {}. "
                    "Record only the latest run",
                    format_instant(run.finished_at), format_instant(*newest)));
  }
  return Recorder(environment, project, selected, run).record(evidence, max_evidence_age);
}

}  // namespace ods::gate
