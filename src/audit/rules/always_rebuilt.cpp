#include <fmt/format.h>

#include <utility>

#include "analysis/settings_yaml.hpp"
#include "audit/rules.hpp"
#include "core/graph.hpp"

namespace ods::audit {
namespace {

using Kind = RebuildCause::Kind;

std::string describe(const RebuildCause& cause) {
  switch (cause.kind) {
    case Kind::Python: return "it is a Python model, which can read anything";
    case Kind::Clock:
      return fmt::format("its {} computes with the time of day, or with the date in a time zone of its own",
                         cause.what);
    case Kind::Stamp:
      return fmt::format(
          "it puts the time of its build in a column, and {}, below it, computes with such a time",
          cause.what);
    case Kind::UnseenInput: return fmt::format("it reads {}, which cannot be measured", cause.what);
    case Kind::DynamicTemplate:
      return fmt::format("its template uses {}, which ods cannot see into", cause.what);
    case Kind::DynamicHook:
      return fmt::format("a hook or its materialization uses {}, which ods cannot see into", cause.what);
    default: return "it has no unique_key and no is_incremental() filter, so each run adds its rows again";
  }
}

std::string_view edit_for(Kind kind) {
  switch (kind) {
    case Kind::Python: return "Write it in SQL";
    case Kind::Clock: return "Use a plain current_date, so that it is built once a day";
    case Kind::Stamp: return "Compute with a column of the data instead";
    case Kind::UnseenInput: return "Load that into a table, and read it as a source";
    case Kind::Appends: return "Give it a unique_key, or filter on is_incremental()";
    default: return "Call the macro by its name";
  }
}

/// No tolerance holds these back.
bool is_unconditional(Kind kind) {
  return kind == Kind::Python || kind == Kind::DynamicTemplate || kind == Kind::DynamicHook;
}

std::string fix_for(const Project& project, const RebuildCause& cause, bool feeds_snapshot) {
  const Node& node = project.nodes[cause.node];
  if (feeds_snapshot) {
    return fmt::format("{}{}. A tolerance here would make a snapshot miss changes.", edit_for(cause.kind),
                       is_in_package(project, node) ? ", in a copy of the package's model" : "");
  }
  std::string setting;
  if (is_unconditional(cause.kind)) {
    setting = fmt::format(
        "leave it out of frequent runs with --exclude {}, or give the tables below it a tolerance",
        node.identity->name);
  } else if (node.is_table() && (!is_in_package(project, node) || can_be_set_alone(project, cause.node))) {
    setting =
        is_in_package(project, node)
            ? "add to dbt_project.yml: " + project_yaml_to_set(project, cause.node, "lag_tolerance", "6h")
            : "say how stale it may get, as with state: {lag_tolerance: 6h}";
  } else {
    setting = "give the tables below it a tolerance, as with +state: {lag_tolerance: 6h} in dbt_project.yml";
  }
  if (!project.uses_dbt_state()) {
    setting +=
        " (the first state block makes every default 45m; +state: {lag_tolerance: 0} on the project keeps 0)";
  }
  return is_in_package(project, node) ? fmt::format("It is in a package, so {}.", setting)
                                      : fmt::format("{}. Or {}.", edit_for(cause.kind), setting);
}

bool is_wanted(const Node& node, Kind kind) {
  const FreshnessPolicy& policy = node.policy;
  if (kind == Kind::FileSource || !policy.allows_reuse()) return false;
  if ((kind == Kind::Clock || kind == Kind::Stamp) && policy.evaluate_volatile_sql) return false;
  const bool is_held =
      node.is_table() && !is_default(policy.tolerance_origin) && policy.lag_tolerance > Duration::zero();
  return is_unconditional(kind) || !is_held;
}

/// Counts the models and snapshots below a node. One counter serves many searches without clearing its marks.
class BelowCounter {
 public:
  explicit BelowCounter(const Project& project)
      : project_(project), children_(project), seen_from_(project.nodes.size()) {}

  std::size_t below(NodeIndex start) {
    ++search_;
    std::size_t count = 0;
    for (std::vector to_open{start}; !to_open.empty();) {
      const NodeIndex node = to_open.back();
      to_open.pop_back();
      for (const NodeIndex child : children_.of(node)) {
        if (std::exchange(seen_from_[child], search_) == search_) continue;
        if (project_.nodes[child].has_policy()) ++count;
        to_open.push_back(child);
      }
    }
    return count;
  }

 private:
  const Project& project_;
  Children children_;
  std::vector<std::size_t> seen_from_;
  std::size_t search_ = 0;
};

Problems find_always_rebuilt(const Subject& subject) {
  const Project& project = subject.project;
  BelowCounter counter(project);
  const NodeSet feeds_snapshot = snapshots_and_above(project);
  Problems problems;
  for (const RebuildCause& cause : project.rebuild_causes) {
    const Node& node = project.nodes[cause.node];
    if (!is_wanted(node, cause.kind)) continue;
    const std::size_t below = counter.below(cause.node);
    const bool is_only_read = !node.is_table() && !is_unconditional(cause.kind);
    if (is_only_read && below == 0) continue;
    const std::string_view who = is_only_read ? "the tables that read it are" : "it is";
    const bool waits = !is_unconditional(cause.kind) && project.uses_dbt_state();
    problems.push_back({.node = cause.node,
                        .message = fmt::format("{}, so {} built on every run{}", describe(cause), who,
                                               waits ? " that a tolerance allows" : ""),
                        .fix = fix_for(project, cause, feeds_snapshot[cause.node]),
                        .is_minor = !project.uses_dbt_state(),
                        .nodes_below = below});
  }
  return problems;
}

}  // namespace

const Rule kAlwaysRebuilt{"always-rebuilt",
                          Severity::Warning,
                          "A model that is built on every run, even with no new data.",
                          R"(
Each such build is new data for the models below it, so findings are ranked by how many those are. The causes:

- It is a Python model.
- Its SQL or Jinja computes with the time of day, or a model below it computes with the time of its build.
- It reads a file or the catalog, which cannot be measured.
- Its template or a hook calls a macro whose name it computes.
- It is incremental, and adds all of its rows on every run.

A table with a tolerance that you set is not reported where that holds it back. SQL that a macro writes shows only
in a compiled manifest, so run `dbt compile` first to find more. `ods state savings` shows what really happens.
In a project that does not rely on dbt State these findings are only notes.
)",
                          find_always_rebuilt,
                          true};

}  // namespace ods::audit
