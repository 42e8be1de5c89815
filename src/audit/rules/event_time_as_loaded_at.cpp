#include <fmt/format.h>

#include <algorithm>

#include "audit/rules.hpp"
#include "core/text.hpp"

namespace ods::audit {
namespace {

/// `ts` for `"TS"` or `ts::timestamp`.
std::string bare_column(std::string_view field) {
  std::string column = to_lower(trim(field.substr(0, field.find("::"))));
  std::erase_if(column, [](char c) { return c == '"' || c == '`'; });
  return column;
}

Problems find_event_time_as_loaded_at(const Subject& subject) {
  const Project& project = subject.project;
  const auto key = static_cast<std::size_t>(std::ranges::find(project.config_keys, kEventTime) -
                                            project.config_keys.begin());
  Problems problems;
  for (NodeIndex index = 0; index < project.nodes.size() && key < project.config_keys.size(); ++index) {
    const Node& node = project.nodes[index];
    if (node.type != ResourceType::Source || node.loaded_at.kind != LoadedAt::Kind::Field) continue;
    const std::vector<std::string>& event_time = node.identity->config_values[key];
    if (event_time.empty() || bare_column(event_time.front()) != bare_column(node.loaded_at.value)) continue;
    problems.push_back(
        {index,
         fmt::format(
             "its loaded_at_field, {}, is also its event_time, so a row that arrives late does not move it",
             event_time.front()),
         "Use a column that the loader sets, such as _loaded_at or _fivetran_synced.",
         !project.uses_dbt_state()});
  }
  return problems;
}

}  // namespace

const Rule kEventTimeAsLoadedAt{
    "event-time-as-loaded-at", Severity::Warning,
    "A source whose loaded_at_field says when things happened, not when they were loaded.",
    R"(
`event_time` is when a row's event happened. A row that arrives late has an old one, so the newest value stands still
though there is new data. `dbt source freshness` then calls the source stale, and a plan without a survey of the
warehouse misses the row until its daily build. Use a column that the loader sets.

In a project that does not rely on dbt State these findings are only notes.
)",
    find_event_time_as_loaded_at};

}  // namespace ods::audit
