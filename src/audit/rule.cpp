#include "audit/rule.hpp"

#include <algorithm>

namespace ods::audit {

std::string_view folder_of(const Node& node) {
  const std::string_view file = node.identity->file;
  return file.substr(0, file.rfind('/') + 1);
}

Problems problems_from_notes(const Project& project, SettingNote::Kind kind) {
  Problems problems;
  for (NodeIndex index = 0; index < project.nodes.size(); ++index) {
    if (!project.nodes[index].written) continue;
    for (const SettingNote& note : project.nodes[index].written->notes) {
      if (note.kind == kind) problems.push_back({index, note.problem, note.fix});
    }
  }
  return problems;
}

Problems problems_from_unknown(const Project& project, UnknownSetting::Kind kind, std::string_view fix) {
  Problems problems;
  for (NodeIndex index = 0; index < project.nodes.size(); ++index) {
    if (!project.nodes[index].written) continue;
    for (const UnknownSetting& unknown : project.nodes[index].policy.unknown) {
      if (unknown.kind != kind) continue;
      problems.push_back({index, fmt::format("{} is {}: {}", unknown.setting, unknown.value, unknown.reason),
                          std::string(fix)});
    }
  }
  return problems;
}

NodeSet gets_new_data(const Subject& subject) {
  NodeSet live(subject.project.nodes.size());
  for (const NodeIndex index : subject.parents_first) {
    const Node& node = subject.project.nodes[index];
    const bool is_root = node.type == ResourceType::Source || (node.has_policy() && node.parents.empty());
    live[index] = is_root || node.has_unknown_parent ||
                  std::ranges::any_of(node.parents, [&](NodeIndex parent) { return live[parent]; });
  }
  return live;
}

}  // namespace ods::audit
