#include "gate/recorder.hpp"

#include <algorithm>

#include "core/materialization.hpp"
#include "gate/aftermath.hpp"
#include "gate/input_changes.hpp"
#include "gate/names.hpp"
#include "gate/own_changes.hpp"
#include "gate/run_start.hpp"

namespace ods::gate {
namespace {

/// What the run read. Only a measurement from before it can say: a later one may hold rows that it never saw.
Evidence evidence_read(Environment& environment, const Facts& facts, const Run& run, const Evidence& after) {
  Evidence read{.survey = facts.evidence.survey};
  if (follows_plan(environment, run)) {
    for (const auto& [id, input] : environment.inputs) {
      const Instant at = std::max(input.measured_at, run.started_at);
      if (input.is_planned) read.freshness[id] = {input.version, std::nullopt, at, at};
    }
  }
  for (const auto& [id, measured] : facts.evidence.freshness) {
    if (facts.project.find(id) && measured.taken_before <= run.started_at &&
        !doubt_about(&measured, find_in(environment.inputs, id), facts.moment)) {
      remember(environment, id, measured);
      read.freshness[id] = measured;
    }
  }
  // Every node ran after `on-run-start`, so it called the functions that those hooks created.
  for (NodeIndex node = 0; read.survey && after.survey && node < facts.code.nodes.size(); ++node) {
    const NodeResult* result = find_in(run.results, facts.project.nodes[node].unique_id);
    if (facts.code.nodes[node].traits->hook != HookTime::Start || result == nullptr) continue;
    for (const auto& [name, function] : after.survey->functions) {
      const std::string call = std::string(last_part_of(name)).append(kCall);
      if (std::ranges::contains(result->footprint.writes, call, last_part_of)) {
        read.survey->functions[name] = function;
      }
    }
  }
  return read;
}

class Recorder {
 public:
  Recorder(Environment& environment, const Facts& facts, const NodeSet& selected, const Run& run,
           const Evidence& after)
      : environment_(environment),
        facts_(facts),
        selected_(selected),
        run_(run),
        aftermath_(environment, facts, run, after),
        inputs_(facts, environment, aftermath_.moved()),
        changed_(facts.code, environment),
        today_(date_of(facts.evidence,
                       facts.evidence.survey ? facts.evidence.survey->taken_at : run.started_at)) {
    for (NodeIndex node = 0; node < facts.code.nodes.size(); ++node) {
      const NodeResult* result = result_of(node);
      started_badly_ |=
          facts.code.nodes[node].traits->hook == HookTime::Start && result != nullptr && !result->succeeded();
    }
  }

  Recorded record() && {
    for (const NodeIndex node : parents_first(facts_.project)) {
      const Node& visited = facts_.project.nodes[node];
      if (is_gated(visited)) {
        visit(node);
      } else {
        inputs_.pass_ungated(node);
      }
    }
    for (NodeIndex node = 0; node < facts_.code.nodes.size(); ++node) {
      if (facts_.code.nodes[node].traits->hook) record_hook(node);
    }
    aftermath_.remember(environment_);
    for (auto* nodes : {&recorded_.built, &recorded_.failed, &recorded_.blocked, &recorded_.to_build_again}) {
      std::ranges::sort(*nodes);
    }
    return std::move(recorded_);
  }

 private:
  [[nodiscard]] const NodeResult* result_of(NodeIndex node) const {
    const NodeResult* result = find_in(run_.results, facts_.project.nodes[node].unique_id);
    return result != nullptr && result->outcome != Outcome::Untouched ? result : nullptr;
  }

  void visit(NodeIndex node) {
    const Node& visited = facts_.project.nodes[node];
    const NodeResult* result = result_of(node);
    auto known = environment_.nodes.find(visited.unique_id);
    if (result != nullptr && result->outcome != Outcome::Skipped) {
      known = environment_.nodes.try_emplace(known, visited.unique_id);
      return record_result(node, known->second, *result);
    }

    NodeState* state = known != environment_.nodes.end() ? &known->second : nullptr;
    if (result != nullptr) {
      recorded_.blocked.push_back(node);
      if (state != nullptr && state->attempt == Attempt::Pending) *state = {Attempt::Skipped, state->build};
    }
    if (state != nullptr && state->build) aftermath_.follow_outputs(*state->build);
    if (visited.is_test()) return;
    // A run that overlapped this one may have replaced the node after its children read it.
    const bool may_have_overlapped = state != nullptr && state->build && !state->build->traces->seal &&
                                     state->build->finished_at > run_.started_at;
    inputs_.pass_as_it_is(node, may_have_overlapped ? nullptr : state);
  }

  void record_result(NodeIndex node, NodeState& state, const NodeResult& result) {
    const Node& built = facts_.project.nodes[node];
    const bool is_partial = result.outcome == Outcome::Partial || run_.is_partial || started_badly_ ||
                            (run_.is_backfill && facts_.code.nodes[node].traits->batch);
    if (result.outcome == Outcome::Failed) {
      state.attempt = Attempt::Failed;
      recorded_.failed.push_back(node);
    } else if (is_partial || !selected_[node]) {
      state.attempt = selected_[node] ? Attempt::Partial : Attempt::Pending;
      recorded_.to_build_again.push_back(node);
    } else {
      state.build = make_build(node, state, result);
      state.attempt = Attempt::Built;
      recorded_.built.push_back(node);
    }
    state.planned = {};

    if (built.is_test()) return;
    if (state.attempt != Attempt::Built) {
      inputs_.pass_unknown(node);
      return;
    }
    const Build& build = *state.build;
    Input& input =
        inputs_.pass_build(node, build, build.traces->seal ? build.traces->seal->columns : CodeHash{});
    if (inputs_.refreshes_itself(built)) input.version.data.reset();
  }

  void record_hook(NodeIndex node) {
    const NodeResult* result = result_of(node);
    if (result == nullptr) return;
    NodeState& state = environment_.nodes[facts_.project.nodes[node].unique_id];
    state.planned = {};
    if (result->outcome == Outcome::Failed || result->outcome == Outcome::Skipped) {
      state.attempt = Attempt::Failed;
      return;
    }
    state.build = make_build(node, state, *result);
    state.attempt = result->succeeded() ? Attempt::Built : Attempt::Pending;
    if (Inputs* after = aftermath_.inputs();
        after != nullptr && facts_.code.nodes[node].traits->hook == HookTime::End) {
      const Footprint& footprint = *state.build->footprint;
      std::vector<NamedVersion> inputs = *state.build->inputs;
      for (NamedVersion& input : inputs) {
        if (std::ranges::contains(footprint.reads, input.name) ||
            std::ranges::contains(footprint.functions, input.name)) {
          input.version = after->outside().named(input.name).version;
        }
      }
      state.build->inputs = Shared(std::move(inputs));
    }
  }

  Build make_build(NodeIndex node, const NodeState& before, const NodeResult& result) {
    const Node& built = facts_.project.nodes[node];
    const Code& code = facts_.code.nodes[node];
    const bool was_planned = before.planned && before.planned->text == code.key.text;
    Build build;
    build.key = code.key;
    build.sql = result.sql || !was_planned ? result.sql : before.planned->sql;
    Footprint footprint = result.footprint;
    Traces traces;
    aftermath_.complete(node, result, footprint, traces);
    if (built.is_table() && built.policy.quorum == Quorum::All) {
      traces.quorum = versions_of(inputs_.through_views(node, footprint));
    }
    if (result.outcome == Outcome::Warned && built.is_test()) {
      traces.warned_under = facts_.code.warning_rules.value_or(CodeHash{});
    }

    const std::span<const NamedInput> read = inputs_.of(node, footprint);
    if (std::max({combine(read).clock, footprint.clock, code.traits->template_clock}) == sql::Clock::Date) {
      traces.date = today_;
    }
    std::vector<NamedVersion> inputs = versions_of(read);
    const Build* last = before.build && before.build->key ? &*before.build : nullptr;
    const bool keeps_logic =
        last != nullptr && !(run_.is_full_refresh && storage_of(built) == Storage::Accumulating) &&
        !from_code(facts_, changed_, node, build.sql, *last) && has_same_parents_code(read, *last);
    const bool keeps_rows = keeps_logic && was_planned && before.planned->keeps_rows &&
                            (storage_of(built) == Storage::View || inputs == *last->inputs);
    build.logic = keeps_logic ? last->logic : hash_of<CodeHash>(run_.id, built.unique_id);
    build.rows = keeps_rows ? last->rows : hash_of<DataHash>(run_.id, built.unique_id);
    sharer_.fill(build, std::move(footprint), std::move(inputs), std::move(traces));
    build.started_at = run_.started_at;
    build.finished_at = result.finished_at.value_or(run_.finished_at);
    build.took = result.took;
    return build;
  }

  /// An incremental model may name other tables once its own exists, and that is no change of code.
  static bool has_same_parents_code(std::span<const NamedInput> read, const Build& last) {
    const std::map<std::string_view, const Version*> was = [&] {
      std::map<std::string_view, const Version*> versions;
      for (const NamedVersion& input : *last.inputs) versions[input.name] = &input.version;
      return versions;
    }();
    return std::ranges::all_of(read, [&](const NamedInput& input) {
      const auto found = was.find(input.name);
      return found == was.end() || is_same(input.input->version.code, found->second->code);
    });
  }

  Environment& environment_;
  const Facts& facts_;
  const NodeSet& selected_;
  const Run& run_;
  Aftermath aftermath_;
  Inputs inputs_;
  ChangedIngredients changed_;
  BuildSharer sharer_;
  std::string today_;
  bool started_badly_ = false;
  Recorded recorded_;
};

}  // namespace

bool follows_plan(const Environment& environment, const Run& run) {
  if (!environment.planned_at || run.started_at < *environment.planned_at) return false;
  return std::ranges::any_of(run.results, [&](const auto& result) {
    const NodeState* state = find_in(environment.nodes, result.first);
    return state != nullptr && state->attempt == Attempt::Pending;
  });
}

void add_hook_results(Run& run, const Project& project, const Codebase& code) {
  const auto any = [&](auto test) {
    return std::ranges::any_of(run.results, [&](const auto& result) { return test(result.second); });
  };
  // Those versions run no node after a failed `on-run-start`.
  const bool has_started = any([](const NodeResult& result) { return result.succeeded(); });
  const bool has_failed =
      run.has_failed || any([](const NodeResult& result) { return result.outcome == Outcome::Failed; });
  if (run.results.empty()) return;
  for (NodeIndex node = 0; node < code.nodes.size(); ++node) {
    const auto time = code.nodes[node].traits->hook;
    if (!time) continue;
    const bool is_sure = !has_failed || (time == HookTime::Start && has_started);
    run.results.try_emplace(project.nodes[node].unique_id,
                            NodeResult{is_sure ? Outcome::Succeeded : Outcome::Partial});
  }
}

Recorded record_run(Environment& environment, const Facts& facts, const NodeSet& selected, const Run& run,
                    const Evidence& after) {
  const Evidence read = evidence_read(environment, facts, run, after);
  const Facts of_run{facts.project, facts.code, read, facts.moment};
  Recorded recorded = Recorder(environment, of_run, selected, run, after).record();
  for (auto& [name, input] : environment.inputs) input.is_planned = false;
  environment.planned_at.reset();
  environment.last_run = run.id;
  environment.last_run_at = run.finished_at;
  remember_ingredients(environment, facts.code, run.started_at);
  forget_removed(environment, facts);
  return recorded;
}

}  // namespace ods::gate
