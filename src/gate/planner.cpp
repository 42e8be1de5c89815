#include "gate/planner.hpp"

#include <algorithm>
#include <tuple>

#include "core/materialization.hpp"
#include "gate/names.hpp"
#include "gate/rules.hpp"
#include "gate/run_start.hpp"

namespace ods::gate {
namespace {

/// Hooks, and SQL that names tables without `ref`, tie nodes together where the graph does not. So the rules
/// are applied again until what is due implies nothing more.
class Planner {
 public:
  Planner(const Facts& facts, const Environment& recorded, const PlanOptions& options)
      : facts_(facts),
        recorded_(recorded),
        options_(options),
        order_(parents_first(facts.project)),
        orphaned_(written_by_removed(recorded, facts.project)) {
    knock_on_.demands = options.demands;
    for (NodeIndex node = 0; node < order_.size(); ++node) {
      const Code& code = facts.code.nodes[node];
      if (!code.traits->relation.empty() && is_gated(facts.project.nodes[node])) {
        builder_of_[code.traits->relation] = node;
      }
      for (const Footprint* footprint : footprints_of(node, facts_, recorded_)) {
        for (const std::string& name : footprint->resets) writers_of_reset_[name];
        logs_.insert_range(footprint->adds_to);
      }
    }
    sort_out_logs();
    for (NodeIndex node = 0; node < order_.size() && !writers_of_reset_.empty(); ++node) {
      for (const std::string& written : writes_of(node)) {
        for (auto& [name, writers] : writers_of_reset_) {
          if (names_relation(name, written)) writers.push_back(node);
        }
      }
    }
  }

  Plan run() {
    for (;;) {
      Rules rules(facts_, recorded_, options_, knock_on_);
      plan_ = rules.apply(order_);
      if (find_read_logs(rules)) continue;
      has_grown_ = false;
      const std::vector<NodeIndex> due = due_nodes(plan_.decisions, options_.selected);
      follow_project_hooks(rules, !due.empty());
      for (const NodeIndex node : due) follow_build(rules, node);
      follow_hooks_of_reused();
      follow_resets(!due.empty());
      std::ranges::for_each(orphaned_, [&](const std::string& name) { rebuild_written(name); });
      if (!has_grown_) return std::move(plan_);
    }
  }

 private:
  /// The tables that a node's hooks write to.
  [[nodiscard]] Names writes_of(NodeIndex node) const {
    Names names;
    for (const Footprint* footprint : footprints_of(node, facts_, recorded_)) {
      names.insert_range(footprint->writes);
    }
    std::erase_if(names, [](const std::string& name) { return name.ends_with(kCall); });
    return names;
  }

  /// Finds the logs that matter though the rules may read none of them.
  void sort_out_logs() {
    std::erase_if(logs_, [&](const std::string& log) {
      const NodeIndex* builder = find_in(builder_of_, log);
      // Any other node's build would drop what was added.
      if (builder != nullptr && storage_of(facts_.project.nodes[*builder]) == Storage::Accumulating) {
        knock_on_.read_logs.insert(log);
      }
      return builder != nullptr;
    });
    for (NodeIndex node = 0; node < order_.size() && !logs_.empty(); ++node) {
      const Build* last =
          options_.selected[node] ? nullptr : last_build(recorded_, facts_.project.nodes[node]);
      if (last == nullptr) continue;
      for (const std::string& log : logs_) {
        const auto is_log = [&](const std::string& name) { return names_relation(name, log); };
        if (std::ranges::any_of(last->footprint->reads, is_log)) knock_on_.read_logs.insert(log);
      }
    }
  }

  /// Returns whether there are new ones.
  bool find_read_logs(Rules& rules) {
    const std::size_t known = knock_on_.read_logs.size();
    for (const std::string& log : logs_) {
      if (rules.has_read(log)) knock_on_.read_logs.insert(log);
    }
    return knock_on_.read_logs.size() > known;
  }

  void change(Rules& rules, const std::string& relation) {
    if (rules.has_read(relation) && knock_on_.changing.relations.insert(relation).second) has_grown_ = true;
  }

  void demand(NodeIndex node, const Decision& decision) {
    const auto& made = plan_.decisions[node];
    if (!options_.selected[node] || !made || made->builds()) return;
    has_grown_ |= knock_on_.demands.try_emplace(node, decision).second;
  }

  /// Plain dbt would build a table afresh before a hook changed it once more.
  void rebuild_written(const std::string& relation) {
    if (const NodeIndex* builder = find_in(builder_of_, relation)) {
      demand(*builder, Decision(Action::Build, Reason::WrittenByHook, {}, relation));
    }
  }

  void follow_build(Rules& rules, NodeIndex node) {
    change(rules, facts_.code.nodes[node].traits->relation);
    for (const std::string& relation : writes_of(node)) {
      change(rules, relation);
      rebuild_written(relation);
    }
  }

  /// What a hook did to another node's table is lost when that is built.
  void follow_hooks_of_reused() {
    for (NodeIndex node = 0; node < order_.size(); ++node) {
      if (facts_.code.nodes[node].traits->in_hooks.ingredients.empty() || !plan_.decisions[node] ||
          plan_.decisions[node]->builds()) {
        continue;
      }
      for (const std::string& relation : writes_of(node)) {
        const NodeIndex* builder = find_in(builder_of_, relation);
        if (builder != nullptr && options_.selected[*builder] && plan_.decisions[*builder]->builds()) {
          demand(node, Decision(Action::Build, Reason::WrittenByHook, {}, relation));
        }
      }
    }
  }

  /// Where one hook deletes or changes rows in a table that others fill, they all run or none does.
  void follow_resets(bool is_anything_due) {
    for (const auto& [relation, writers] : writers_of_reset_) {
      const auto runs = [&](NodeIndex node) {
        const auto& decision = plan_.decisions[node];
        return facts_.code.nodes[node].traits->hook
                   ? is_anything_due
                   : options_.selected[node] && decision && decision->builds();
      };
      if (std::ranges::none_of(writers, runs)) continue;
      for (const NodeIndex node : writers) {
        demand(node, Decision(Action::Build, Reason::WrittenByHook, {}, relation));
      }
    }
  }

  void follow_project_hooks(Rules& rules, bool is_anything_due) {
    std::optional<NodeIndex> due_hook;
    for (NodeIndex hook = 0; hook < plan_.hooks.size(); ++hook) {
      if (!plan_.hooks[hook]) continue;
      const Names writes = writes_of(hook);
      if (is_anything_due) {
        std::ranges::for_each(writes, [&](const std::string& name) { rebuild_written(name); });
      }
      if (!is_due(rules, hook, writes)) continue;
      due_hook = hook;
      if (facts_.code.nodes[hook].traits->hook == HookTime::Start) follow_start_hook(rules, hook, writes);
      const Reason reason = plan_.hooks[hook]->reason;
      // What it does for each node that was built, it has not yet done for any.
      if (facts_.code.nodes[hook].traits->reports_on_run && reason != Reason::LastAttemptUnrecorded &&
          reason != Reason::NewData && reason != Reason::InputsUnrecorded &&
          reason != Reason::ModifiedOutside) {
        for (NodeIndex node = 0; node < order_.size(); ++node) demand(node, for_hook(hook));
      }
    }
    if (due_hook && !is_anything_due && !has_grown_) {
      if (const auto cheapest = cheapest_node()) demand(*cheapest, for_hook(*due_hook));
    }
  }

  /// A hook that only keeps adding to a log that nothing reads is not worth a run.
  [[nodiscard]] bool is_due(Rules& rules, NodeIndex hook, const Names& writes) const {
    const Decision& decision = *plan_.hooks[hook];
    if (decision.reason != Reason::CatchingUp) return decision.builds();
    return std::ranges::any_of(writes, [&](const std::string& name) {
      return rules.has_read(name) || knock_on_.read_logs.contains(name);
    });
  }

  void follow_start_hook(Rules& rules, NodeIndex hook, const Names& writes) {
    for (const std::string& relation : writes) change(rules, relation);
    const Build* last = last_build(recorded_, facts_.project.nodes[hook]);
    if (last == nullptr) return;
    // Something that it reads has changed, so the functions that it creates may come out otherwise.
    const Reason reason = plan_.hooks[hook]->reason;
    for (const std::string& name : last->footprint->writes) {
      if (name.ends_with(kCall) && reason != Reason::CatchingUp) {
        change(rules, name);
      }
    }
    if (last->footprint->writes_unseen && !knock_on_.changing.all_outside) {
      knock_on_.changing.all_outside = has_grown_ = true;
    }
  }

  [[nodiscard]] Decision for_hook(NodeIndex hook) const {
    return {Action::Build, Reason::HookDue, facts_.project.nodes[hook].unique_id};
  }

  /// dbt runs no hook unless it has a node to run. A test changes nothing, and a view little.
  [[nodiscard]] std::optional<NodeIndex> cheapest_node() const {
    std::optional<std::tuple<bool, bool, std::chrono::milliseconds, NodeIndex>> cheapest;
    for (NodeIndex index = 0; index < order_.size(); ++index) {
      const Node& node = facts_.project.nodes[index];
      if (!options_.selected[index] || !plan_.decisions[index] || node.type == ResourceType::UnitTest) {
        continue;
      }
      const std::tuple cost(!node.is_test(), !node.is_view(), last_build(recorded_, node)->took, index);
      if (!cheapest || cost < *cheapest) cheapest = cost;
    }
    return cheapest ? std::optional(std::get<NodeIndex>(*cheapest)) : std::nullopt;
  }

  const Facts& facts_;
  const Environment& recorded_;
  const PlanOptions& options_;
  std::vector<NodeIndex> order_;
  Names orphaned_;
  Names logs_;  ///< The tables that hooks add to.
  std::map<std::string_view, NodeIndex, std::less<>> builder_of_;
  ByName<std::vector<NodeIndex>> writers_of_reset_;
  KnockOn knock_on_;
  Plan plan_;
  bool has_grown_ = false;
};

}  // namespace

Plan make_plan(const Facts& facts, const Environment& recorded, const PlanOptions& options) {
  if (!is_other_warehouse(facts.evidence, recorded)) return Planner(facts, recorded, options).run();
  const Environment nothing;
  Plan plan = Planner(facts, nothing, options).run();
  const Shared moved(Decision(Action::Build, Reason::WarehouseChanged));
  for (auto& decision : plan.decisions) {
    if (decision && decision->reason == Reason::NeverBuilt) decision = moved;
  }
  return plan;
}

std::vector<std::optional<Decision>> unshared(const Decisions& decisions) {
  std::vector<std::optional<Decision>> copies(decisions.size());
  for (NodeIndex index = 0; index < decisions.size(); ++index) {
    if (decisions[index]) copies[index] = *decisions[index];
  }
  return copies;
}

}  // namespace ods::gate
