#include "gate/environments.hpp"

#include <algorithm>

#include "ods/history.hpp"
#include "pipeline/common.hpp"
#include "store/history_folder.hpp"

namespace ods {

std::vector<EnvironmentSummary> list_environments(const std::filesystem::path& project_dir,
                                                  const GateOptions& options) {
  const auto store = pipeline::state_of(options, project_dir, {});
  std::vector<EnvironmentSummary> listed;
  const auto warn = [&](std::string_view error) { pipeline::say(options, LogLevel::Warning, error); };
  for (const auto& [name, environment] : store->peek(store->environments(), warn).environments) {
    listed.push_back({name, environment.schema, environment.nodes.size(), gate::last_use(environment),
                      environment.defers});
  }
  return listed;
}

std::vector<std::string> remove_environments(const std::filesystem::path& project_dir,
                                             const GateOptions& options, std::span<const std::string> names) {
  const auto store = pipeline::state_of(options, project_dir, {});
  const std::vector<std::string> known = store->environments();
  std::vector<std::string> found;
  for (const std::string& name : names) {
    const std::string target = name.substr(0, name.find('/'));
    if (std::ranges::contains(known, name)) {
      found.push_back(name);
    } else if (std::ranges::contains(known, target) &&
               name == target + '/' +
                           store->peek(std::span(&target, 1), store::pass_over).environments[target].schema) {
      found.push_back(target);
    }
  }
  if (found.empty()) return found;
  store->remove(found);
  store::HistoryFolder(store->path()).remove_environments(found);
  return found;
}

}  // namespace ods
