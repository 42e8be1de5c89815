#pragma once

#include <filesystem>
#include <string>

#include "core/instant.hpp"
#include "dbt/read/manifest_reader.hpp"
#include "dbt/run/settings.hpp"
#include "gate/planner.hpp"
#include "history/entry.hpp"
#include "ods/pipeline.hpp"
#include "store/state_store.hpp"

namespace ods::pipeline {

// What planning, recording and building share.

void say(const GateOptions& options, LogLevel level, std::string_view message);

/// Passes on the manifest's warnings.
[[nodiscard]] dbt::Manifest read_manifest(const ArtifactLocation& location, const GateOptions& options,
                                          Needs needs = {}, dbt::Texts texts = dbt::Texts::Kept);

/// The state of the project that `artifact` is of; with an empty one, of any project.
[[nodiscard]] std::unique_ptr<store::StateStore> state_of(const GateOptions& options,
                                                          const std::filesystem::path& project_dir,
                                                          const Artifact& artifact);

/// The environment's records. If it has none, says so and names the other environments.
const gate::Environment& records_of(gate::State& state, const std::string& environment,
                                    store::StateStore& store, const GateOptions& options);

/// Does something that no decision depends on. If it fails, warns that `what` could not be done.
void try_to(std::string_view what, const GateOptions& options, const std::function<void()>& work);

/// Removes old claims. After a run that deferred, also the pull requests that have long been out of use.
void tidy_state(store::StateStore& store, std::optional<Instant> deferred_at, const GateOptions& options);

/// Adds the entry to the history beside the state. A failure is only a warning.
void add_to_history(const store::StateStore& store, const GateOptions& options,
                    const std::function<history::Entry()>& make_entry);

/// A demand for each selected node, because of this flag.
[[nodiscard]] gate::Demands force(const NodeSet& selected, std::string_view flag);

/// Names each relation, probe or setting that the survey could not use, with the cause.
void report_survey(const gate::Facts& facts, const GateOptions& options);

/// Says that a warehouse's versions are not trusted, if they are not.
void report_stuck_version(const gate::Environment& recorded, const GateOptions& options);

}  // namespace ods::pipeline
