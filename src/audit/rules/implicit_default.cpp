#include "audit/rules.hpp"
#include "core/text.hpp"

namespace ods::audit {
namespace {

Problems find_implicit_default(const Subject& subject) {
  const Project& project = subject.project;
  const DefaultsBasis& basis = project.basis;
  const auto decider = project.find(basis.decided_by);
  if (basis.overridden || !decider || (basis.configuring_nodes > 1 && !basis.only_packages_configure)) {
    return {};
  }

  std::size_t moved = 0;
  for (const Node& node : project.nodes) {
    const bool is_other = node.has_policy() && node.unique_id != basis.decided_by;
    if (is_other && node.policy.tolerance_origin == PolicyOrigin::DbtStateDefault) ++moved;
  }
  if (moved == 0) return {};
  const std::string who = basis.only_packages_configure ? fmt::format("only installed packages, such as {},",
                                                                      package_of(basis.decided_by))
                                                        : "only this node";
  return {{*decider,
           fmt::format("{} {} dbt State, which moves the tolerance of {} from 0 to {}", who,
                       basis.only_packages_configure ? "configure" : "configures",
                       counted(moved, "other node"), format_duration(kDbtStateTolerance)),
           "Set +state: {lag_tolerance: ...} for the whole project in dbt_project.yml."}};
}

}  // namespace

const Rule kImplicitDefault{"implicit-default", Severity::Warning,
                            "One node or an installed package changed everyone's default.", R"(
The default tolerance is 0 until any enabled node configures dbt State, and 45
minutes from then on. When a single node does that, or only installed packages
do, the rest of the project has probably changed unnoticed.

Choose the project's tolerance in `dbt_project.yml`, or pass `--defaults`.
)",
                            find_implicit_default};

}  // namespace ods::audit
