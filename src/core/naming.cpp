#include "core/naming.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "core/text.hpp"
#include "ods/error.hpp"

namespace ods {
namespace {

constexpr std::size_t kMostCandidates = 10;

bool ends_with_parts(std::string_view whole, std::string_view parts, char separator = '.') {
  return whole.ends_with(parts) &&
         (whole.size() == parts.size() || whole[whole.size() - parts.size() - 1] == separator);
}

[[noreturn]] void throw_unknown(const Project& project, const NodeSet& candidates, std::string_view name) {
  std::vector<std::string_view> labels;
  for (NodeIndex node = 0; node < project.nodes.size(); ++node) {
    if (candidates[node] && !project.nodes[node].is_test()) labels.push_back(project.label(node));
  }
  const auto misses = near_misses(name, labels);
  throw Error(
      fmt::format("{} has no {} node named '{}'. {}", project.artifact.path.string(),
                  std::count(candidates.begin(), candidates.end(), false) > 0 ? "selected" : "enabled", name,
                  misses.empty() ? "Its nodes include " + list_some(labels, kMostCandidates)
                                 : "Did you mean " + list_some(misses, kMostCandidates) + "?"));
}

}  // namespace

bool goes_by(std::string_view unique_id, const Identity& identity, std::string_view name) {
  if (const auto colon = name.find(':');
      colon != std::string_view::npos && unique_id.starts_with(name.substr(0, colon))) {
    return ends_with_parts(unique_id, name.substr(colon + 1));
  }
  if (name.starts_with("./")) name.remove_prefix(2);
  return name == identity.name || (name.contains('.') && ends_with_parts(identity.file, name, '/')) ||
         ends_with_parts(unique_id, name) || ends_with_parts(identity.fqn, name) ||
         (!identity.version.empty() && name == identity.name + "_v" + identity.version);
}

NodeIndex find_by_name(const Project& project, const NodeSet& candidates, std::string_view name) {
  std::vector<NodeIndex> matches;
  for (NodeIndex index = 0; index < project.nodes.size(); ++index) {
    const Node& node = project.nodes[index];
    if (candidates[index] && goes_by(node.unique_id, *node.identity, name)) matches.push_back(index);
  }
  // As in `ref('orders')`, a bare name means the model and not the source table that it is named after.
  const auto is_referable = [&](NodeIndex index) {
    return project.nodes[index].has_policy() || project.nodes[index].type == ResourceType::Seed;
  };
  if (std::ranges::any_of(matches, is_referable)) std::erase_if(matches, std::not_fn(is_referable));

  if (matches.empty()) throw_unknown(project, candidates, name);
  if (matches.size() == 1) return matches.front();
  std::vector<std::string_view> ids;
  ids.reserve(matches.size());
  for (const NodeIndex index : matches) ids.emplace_back(project.nodes[index].unique_id);
  throw Error(
      fmt::format("'{}' could mean {}. Give one of these ids", name, list_some(ids, kMostCandidates)));
}

}  // namespace ods
