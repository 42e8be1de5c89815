#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cli/loading.hpp"
#include "gate/planner.hpp"
#include "gate/recorder.hpp"
#include "store/state_file.hpp"

namespace ods::cli {

// What plan, record, build and explain share.

/// From `--env` or `ODS_ENV`.
[[nodiscard]] std::optional<std::string> given_environment(const Arguments& arguments);
[[nodiscard]] std::string required_environment(const Arguments& arguments);

/// Where the manifest is, for a command that needs one and the artifacts beside it.
[[nodiscard]] ArtifactLocation locate_manifest(const Arguments& arguments);

[[nodiscard]] ReadOptions gate_needs();
[[nodiscard]] store::StateFile state_file_of(const Arguments& arguments, const ArtifactLocation& location,
                                             const Project& project);
[[nodiscard]] gate::PlanOptions plan_options(const Arguments& arguments, const Loaded& loaded);
void require_gated_match(const Arguments& arguments, const Loaded& loaded);

[[nodiscard]] gate::Evidence source_freshness_beside(const ArtifactLocation& manifest);

/// The newer of `sources.json` and what `ods state build` saved for this environment.
[[nodiscard]] gate::Evidence evidence_beside(const ArtifactLocation& manifest, std::string_view environment);

/// Like `load`. Straight after `ods state build`, it reads the fully compiled manifest that the build kept.
[[nodiscard]] Loaded load_for_planning(const Arguments& arguments, const ArtifactLocation& manifest,
                                       const ReadOptions& options);

struct FinishedRun {
  gate::Run run;
  Loaded loaded;
};

/// Reads `run_results.json` and the manifest beside it. Throws `Error` unless they are of one invocation.
[[nodiscard]] FinishedRun load_finished_run(const Arguments& arguments, const ArtifactLocation& manifest);

}  // namespace ods::cli
