#include "gate/planner.hpp"

#include <algorithm>

#include "core/graph.hpp"
#include "gate/own_changes.hpp"
#include "gate/standing.hpp"

namespace ods::gate {
namespace {

/// The node upstream that changed last, which is the one to name in a reason.
struct Latest {
  Instant at = Instant::min();
  std::optional<NodeIndex> node;

  void keep_later(const Latest& other) {
    if (other.node && (!node || other.at > at)) *this = other;
  }
};

constexpr Instant kThisRun = Instant::max();

/// What a node passes down besides its standing.
struct Trail {
  Latest code;
  Latest build;
  Latest data;
  std::optional<Decision> unseen_input;  ///< Something that it reads which cannot be measured.
  std::optional<NodeIndex> clock_reader;
  bool has_input = false;
};

class Planner {
 public:
  Planner(const Project& project, const Evidence& evidence, const Environment& recorded,
          const PlanOptions& options)
      : project_(project),
        evidence_(evidence),
        recorded_(recorded),
        options_(options),
        ancestors_(project),
        is_other_warehouse_(is_other_warehouse(evidence, recorded)),
        standings_(project.nodes.size()),
        trails_(project.nodes.size()),
        plan_(project.nodes.size()) {}

  Plan run() && {
    for (const NodeIndex index : parents_first(project_)) {
      const Node& node = project_.nodes[index];
      const Standing parents = of_parents(project_, index, standings_);
      trails_[index] = gather_trail(index);
      if (is_gated(node)) {
        visit_gated(index, parents);
      } else if (node.type == ResourceType::Source) {
        visit_source(index);
      } else {
        standings_[index] = of_ungated(node, parents, std::nullopt);
        if (node.is_external) trails_[index] = holder_trail(index, kThisRun, Reason::ExternalParent);
      }
    }
    return std::move(plan_);
  }

 private:
  /// What reaches a node from its parents, and what its own code adds.
  [[nodiscard]] Trail gather_trail(NodeIndex index) const {
    const Node& node = project_.nodes[index];
    Trail trail;
    for (const NodeIndex parent : node.parents) {
      const Trail& above = trails_[parent];
      trail.code.keep_later(above.code);
      trail.build.keep_later(above.build);
      trail.data.keep_later(above.data);
      if (!trail.unseen_input) trail.unseen_input = above.unseen_input;
      if (!trail.clock_reader) trail.clock_reader = above.clock_reader;
      trail.has_input |= above.has_input;
    }
    if (node.has_unknown_parent) {
      trail.unseen_input = Decision{Reason::ExternalParent};
    } else if (node.code && !node.code->undeclared_input.empty() && !node.is_ephemeral()) {
      trail.unseen_input = Decision{Reason::UndeclaredTable, index};
    } else if (node.has_policy() && !trail.has_input) {
      trail.unseen_input = Decision{Reason::NoInputs, index};
    }
    trail.has_input |= node.has_policy();
    if (node.code && node.code->reads_clock) {
      trail.clock_reader = index;
      // Building a view again shows nothing new, so its request to be evaluated falls to its readers.
      if (!node.policy.allows_reuse() && !trail.unseen_input) {
        trail.unseen_input = Decision{Reason::ReadsClock, index};
      }
    }
    return trail;
  }

  /// A node that holds data hides everything above it.
  static Trail holder_trail(NodeIndex index, Instant changed_at, std::optional<Reason> doubt) {
    Trail trail;
    trail.data = {changed_at, index};
    trail.has_input = true;
    if (doubt) trail.unseen_input = Decision{*doubt, index};
    return trail;
  }

  void visit_source(NodeIndex index) {
    const Node& node = project_.nodes[index];
    const Measurement* measured = find_in(evidence_.sources, node.unique_id);
    const SourceState* known = is_other_warehouse_ ? nullptr : find_in(recorded_.sources, node.unique_id);
    const auto doubt = doubt_about(measured, known, options_.now, options_.max_evidence_age);
    const std::optional<Hash> data = doubt ? std::nullopt : std::optional(measured->data);
    standings_[index] = of_ungated(node, {}, data);
    trails_[index] =
        holder_trail(index, known != nullptr && data == known->data ? known->changed_at : kThisRun, doubt);
  }

  void visit_gated(NodeIndex index, const Standing& parents) {
    const Node& node = project_.nodes[index];
    const NodeState* state = find_in(recorded_.nodes, node.unique_id);
    const Decision& decision = plan_[index].emplace(decide(index, state, parents));
    if (node.is_test()) return;

    const Build* last = state != nullptr && state->build ? &*state->build : nullptr;
    Instant built_at = kThisRun;
    Instant code_at = kThisRun;
    if (decision.builds() || last == nullptr) {
      standings_[index] =
          of_unbuilt(node, parents,
                     hash_code(node.code->fingerprint, parents.code, last != nullptr ? last->refresh : 0));
    } else {
      standings_[index] = of_built(node, parents, *last);
      built_at = last->finished_at;
    }
    if (last != nullptr && standings_[index].code == of_built(node, parents, *last).code) {
      code_at = last->finished_at;
    }

    Trail& trail = trails_[index];
    if (node.holds_data()) trail = holder_trail(index, built_at, std::nullopt);
    trail.code = {code_at, index};
    trail.build = {built_at, index};
  }

  Decision decide(NodeIndex index, const NodeState* state, const Standing& parents) {
    const Node& node = project_.nodes[index];
    const Trail& trail = trails_[index];
    if (!options_.forced.empty() && options_.forced[index]) return {Reason::Forced};
    if (is_other_warehouse_) {
      return {evidence_.survey->is_complete ? Reason::WarehouseChanged : Reason::WarehouseUnseen};
    }
    if (state == nullptr) return {Reason::NeverBuilt};
    if (const auto reason = own_reason_to_build(node, *state, evidence_.survey)) return {*reason};

    const Build& last = *state->build;
    if (!is_same(parents.code, last.upstream)) {
      const bool is_certain =
          trail.code.at == kThisRun || (node.parents.size() == 1 && trail.code.node == node.parents.front());
      return {Reason::UpstreamChanged, is_certain ? trail.code.node : std::nullopt};
    }
    if (!node.policy.allows_reuse()) return {Reason::ReuseNotAllowed};
    if (node.is_python && node.type == ResourceType::Model) return {Reason::PythonModel};
    if (follows_builds(node)) {
      return is_same(parents.build, last.inputs) ? Decision{Reason::Unchanged}
                                                 : Decision{Reason::ParentRebuilt, trail.build.node};
    }
    if (node.type == ResourceType::Seed) return {Reason::Unchanged};
    return apply_tolerance(node, last, look_for_new_data(index, last, parents));
  }

  Decision look_for_new_data(NodeIndex index, const Build& last, const Standing& parents) {
    const Node& node = project_.nodes[index];
    const Trail& trail = trails_[index];
    const bool clock_counts =
        node.type == ResourceType::DataTest || (!node.is_test() && !project_.uses_dbt_state());
    // The clock is not a parent, so no quorum holds it back.
    if (trail.clock_reader && clock_counts) return {Reason::ReadsClock, trail.clock_reader};
    if (!trail.unseen_input && is_same(parents.data, last.inputs)) return {Reason::Unchanged};

    if (node.is_table() && node.policy.quorum == Quorum::All) {
      if (const auto waited_for = holder_without_new_data(index, last)) {
        return {Reason::WaitingForQuorum, waited_for};
      }
    }
    if (trail.unseen_input) return *trail.unseen_input;
    if (!last.inputs && parents.data) return {Reason::InputsUnrecorded};
    return {Reason::NewData, trail.data.node};
  }

  std::optional<NodeIndex> holder_without_new_data(NodeIndex index, const Build& last) {
    const std::vector<NodeIndex> holders = ancestors_.data_holders(index);
    // The counts differ when it was last built under `any`. Then each holder may have new data.
    for (std::size_t i = 0; i < holders.size() && holders.size() == last.each_input.size(); ++i) {
      if (is_same(standings_[holders[i]].data, last.each_input[i])) return holders[i];
    }
    return std::nullopt;
  }

  [[nodiscard]] Decision apply_tolerance(const Node& node, const Build& last, Decision decision) const {
    const Instant due_at = last.finished_at + node.policy.lag_tolerance;
    const bool has_tolerance = node.is_table() && node.policy.lag_tolerance > Duration::zero();
    const bool clocks_agree = last.finished_at <= options_.now + kClockSkew;
    if (!decision.builds() || !has_tolerance || !clocks_agree || options_.now >= due_at) return decision;
    return {Reason::WithinTolerance, decision.reason == Reason::NewData ? decision.cause : std::nullopt,
            due_at};
  }

  const Project& project_;
  const Evidence& evidence_;
  const Environment& recorded_;
  const PlanOptions& options_;
  AncestorFinder ancestors_;
  bool is_other_warehouse_;
  std::vector<Standing> standings_;
  std::vector<Trail> trails_;
  Plan plan_;
};

}  // namespace

Plan make_plan(const Project& project, const Evidence& evidence, const Environment& recorded,
               const PlanOptions& options) {
  return Planner(project, evidence, recorded, options).run();
}

std::vector<NodeIndex> due_nodes(const Plan& plan, const NodeSet& selected) {
  std::vector<NodeIndex> due;
  for (NodeIndex index = 0; index < plan.size(); ++index) {
    if (selected[index] && plan[index] && plan[index]->builds()) due.push_back(index);
  }
  return due;
}

std::chrono::milliseconds time_of_reused(const Project& project, const Plan& plan, const NodeSet& selected,
                                         const Environment& recorded) {
  std::chrono::milliseconds time{0};
  for (NodeIndex index = 0; index < plan.size(); ++index) {
    if (selected[index] && plan[index] && !plan[index]->builds()) {
      time += recorded.nodes.at(project.nodes[index].unique_id).build->took;
    }
  }
  return time;
}

}  // namespace ods::gate
