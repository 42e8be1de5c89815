#include <algorithm>
#include <map>
#include <set>

#include "audit/rules.hpp"

namespace ods::audit {
namespace {

using Setting = std::pair<PolicyOrigin, std::string_view>;

struct FolderSettings {
  std::size_t models = 0;
  std::map<Setting, std::size_t> uses;
  std::set<Setting> on_tables;
};

bool is_suspect(const Node& node) {
  return (node.is_view() || node.is_ephemeral()) && !node.stated_values().empty();
}

Problems find_ineffective_on_view(const Subject& subject) {
  const Project& project = subject.project;
  if (std::ranges::none_of(project.nodes, is_suspect)) return {};
  std::map<std::string_view, FolderSettings> folders;
  std::set<Setting> on_any_table;
  for (const Node& node : project.nodes) {
    if (node.type != ResourceType::Model) continue;
    FolderSettings& folder = folders[folder_of(node)];
    ++folder.models;
    for (const StatedValue& stated : node.stated_values()) {
      const Setting setting{stated.origin, stated.written};
      ++folder.uses[setting];
      if (!node.is_table()) continue;
      folder.on_tables.insert(setting);
      on_any_table.insert(setting);
    }
  }

  Problems problems;
  for (NodeIndex index = 0; index < project.nodes.size(); ++index) {
    const Node& node = project.nodes[index];
    if (!is_suspect(node)) continue;
    FolderSettings& folder = folders[folder_of(node)];
    for (const StatedValue& stated : node.stated_values()) {
      const Setting setting{stated.origin, stated.written};
      const bool is_inherited = folder.on_tables.contains(setting) ||
                                (folder.uses[setting] == folder.models && on_any_table.contains(setting));
      if (is_inherited || stated.filled_in) continue;
      problems.push_back(
          {index,
           fmt::format("{} is {}, but {} holds no data, so it has no effect", to_string(stated.origin),
                       to_string(stated), node.is_view() ? "a view" : "an ephemeral model"),
           "Move the setting to the tables that read it, or make it a table."});
    }
  }
  return problems;
}

}  // namespace

const Rule kIneffectiveOnView{"ineffective-on-view", Severity::Warning,
                              "A tolerance or quorum set only on a view or ephemeral model.", R"(
A view always shows its parents' current rows, and an ephemeral model is pasted
into its children, so neither can hold data back. The rule is quiet for a value
that tables share, which a folder or the project probably set.

Put the setting on the tables that read the model.
)",
                              find_ineffective_on_view};

}  // namespace ods::audit
