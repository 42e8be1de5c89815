#include "audit/rules.hpp"

namespace ods::audit {
namespace {

Problems find_never_reused(const Subject& subject) {
  Problems problems;
  for (NodeIndex index = 0; index < subject.project.nodes.size(); ++index) {
    if (!subject.project.nodes[index].written) continue;
    for (const UnappliedSetting& setting : subject.project.nodes[index].policy.unapplied) {
      if (!setting.blocks_reuse) continue;
      problems.push_back({index, fmt::format("{} is {}: {}", setting.setting, setting.value, setting.reason),
                          "Remove the setting, unless the node should build on every run."});
    }
  }
  return problems;
}

}  // namespace

const Rule kNeverReused{"never-reused", Severity::Warning, "A valid setting that blocks reuse.", R"(
`execute_hooks_on_any_reuse: true` and its older spellings ask for work that
only a build can do here. The node builds on every run, whatever its tolerance,
and each build is new data for its children.
Unknown and unreadable settings block reuse too, and have rules of their own.

Remove the setting, or waive the finding if that is what you want.
)",
                        find_never_reused};

}  // namespace ods::audit
