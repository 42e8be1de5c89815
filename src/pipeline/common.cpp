#include "pipeline/common.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "core/text.hpp"
#include "gate/environments.hpp"
#include "gate/names.hpp"
#include "store/history_folder.hpp"

namespace ods {

std::optional<std::string> environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr || *value == '\0' ? std::nullopt : std::optional<std::string>(value);
}

std::vector<NodeIndex> Plan::due() const { return gate::due_nodes(decisions, selected); }

namespace pipeline {

void say(const GateOptions& options, LogLevel level, std::string_view message) {
  if (options.log) options.log(level, message);
}

dbt::Manifest read_manifest(const ArtifactLocation& location, const GateOptions& options, Needs needs,
                            dbt::Texts texts) {
  ReadOptions reading;
  reading.needs = std::move(needs);
  reading.defaults = options.defaults;
  dbt::Manifest manifest = dbt::read_whole_manifest(location, std::move(reading), texts);
  say(options, LogLevel::Detail,
      fmt::format("read {} and kept {}", location.path.string(),
                  counted(manifest.project.nodes.size(), "node")));
  for (const std::string& warning : manifest.project.artifact.warnings) {
    say(options, LogLevel::Warning, warning);
  }
  return manifest;
}

std::unique_ptr<store::StateStore> state_of(const GateOptions& options,
                                            const std::filesystem::path& project_dir,
                                            const Artifact& artifact) {
  const std::filesystem::path usual =
      options.variables("ODS_STATE_FILE").value_or(project_dir / ".ods" / "state.json");
  return store::open_state(options.state_file.value_or(usual), {artifact.project, artifact.project_id},
                           project_dir / ".ods");
}

const gate::Environment& records_of(gate::State& state, const std::string& environment,
                                    store::StateStore& store, const GateOptions& options) {
  const gate::Environment& recorded = state.environments[environment];
  if (!recorded.nodes.empty()) return recorded;
  const std::vector<std::string> names = store.environments();
  std::vector<std::string_view> known(names.begin(), names.end());
  std::erase(known, environment);
  // On a project's very first run there is nothing to have got wrong.
  const bool is_named = options.state_file || options.variables("ODS_STATE_FILE");
  say(options, known.empty() && !is_named ? LogLevel::Progress : LogLevel::Warning,
      fmt::format(
          "{} has no recorded build for '{}', so everything is due. {}", store.path().string(), environment,
          known.empty() ? "It has none for any environment" : "It has builds for " + list_some(known, 20)));
  return recorded;
}

void try_to(std::string_view what, const GateOptions& options, const std::function<void()>& work) try {
  work();
} catch (const std::runtime_error& error) {
  say(options, LogLevel::Warning, fmt::format("could not {}: {}", what, error.what()));
}

void tidy_state(store::StateStore& store, std::optional<Instant> deferred_at, const GateOptions& options) {
  try_to("tidy the state", options, [&] {
    store.tidy();
    if (!deferred_at) return;
    const Instant now = std::min(clock_now(), *deferred_at);
    const std::vector<std::string> old = store.maybe_unused_since(now - gate::kPullRequestsAreKeptFor);
    std::vector<std::string> abandoned;
    for (const auto& [name, environment] : store.peek(old, store::pass_over).environments) {
      if (gate::is_abandoned(environment, now)) abandoned.push_back(name);
    }
    if (abandoned.empty()) return;
    store.remove(abandoned);
    store::HistoryFolder(store.path()).remove_environments(abandoned);
  });
}

void add_to_history(const store::StateStore& store, const GateOptions& options,
                    const std::function<history::Entry()>& make_entry) {
  if (options.keep_history == Duration::zero()) return;
  try_to("add the run to the history", options,
         [&] { store::HistoryFolder(store.path()).add(make_entry(), options.keep_history); });
}

gate::Demands force(const NodeSet& selected, std::string_view flag) {
  gate::Demands demands;
  for (NodeIndex node = 0; node < selected.size(); ++node) {
    if (selected[node]) {
      demands.try_emplace(demands.end(), node, Action::Build, Reason::Forced, "", std::string(flag));
    }
  }
  return demands;
}

void report_survey(const gate::Facts& facts, const GateOptions& options) {
  const gate::Survey& survey = *facts.evidence.survey;
  for (const auto& [name, error] : survey.failures) {
    say(options, LogLevel::Warning,
        fmt::format("could not look at {}: {}", name.empty() ? "the warehouse" : name, error));
  }
  const Children children(facts.project);
  std::vector<std::string_view> missing;
  for (NodeIndex node = 0; node < facts.project.nodes.size(); ++node) {
    const gate::Code& code = facts.code.nodes[node];
    if (facts.project.nodes[node].type != ResourceType::Source || children.of(node).empty()) continue;
    const gate::Observation* seen = gate::find_in(survey.relations, code.traits->relation);
    if (seen == nullptr && survey.schemas.contains(gate::qualifier_of(code.traits->relation))) {
      missing.push_back(facts.project.label(node));
    }
    if (seen == nullptr || seen->columns.empty() || !code.traits->probes ||
        code.traits->probes->column.empty()) {
      continue;
    }
    const std::string& field = code.traits->probes->column;
    // BigQuery's hidden columns start with an underscore, and SQL's own words with `current_`.
    if (!field.starts_with("_partition") && !field.starts_with("current_") &&
        std::ranges::none_of(seen->columns, [&](const gate::Column& column) {
          return equals_in_any_case(column.name, field);
        })) {
      say(options, LogLevel::Warning,
          fmt::format("the loaded_at_field of {} is {}, which is not a column of {}",
                      facts.project.label(node), field, code.traits->relation));
    }
  }
  if (!missing.empty()) {
    say(options, LogLevel::Warning,
        fmt::format("the warehouse has no table for {}: {}", counted(missing.size(), "source"),
                    list_some(missing, 8)));
  }
}

void report_stuck_version(const gate::Environment& recorded, const GateOptions& options) {
  if (recorded.stuck_version.empty()) return;
  say(options, LogLevel::Warning,
      fmt::format(
          "the version of {} did not move when its rows did, so this warehouse's versions are not trusted. "
          "Sources are measured by their loaded_at settings, and everything is built at least daily",
          recorded.stuck_version));
}

}  // namespace pipeline
}  // namespace ods
