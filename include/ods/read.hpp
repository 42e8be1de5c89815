#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ods/project.hpp"

namespace ods {

/// What to keep beyond the policies of models and snapshots and the `LoadedAt` of sources.
struct Needs {
  bool graph = false;           ///< `Node::parents`, and every resource but tests.
  bool tests = false;           ///< Data tests and unit tests.
  bool identity = false;        ///< `Node::identity`.
  bool written = false;         ///< `Node::written`, and any test or seed that has such settings.
  bool descriptions = false;    ///< `Identity::description`.
  bool rebuild_causes = false;  ///< `Project::rebuild_causes`. It takes a reading of every template.
  /// Without `tests`: the tests that any of these accepts and, if there is any, tests with several parents.
  std::vector<std::function<bool(const Node&, const Identity&)>> tests_matching;
  std::vector<std::string> config_keys;  ///< Dotted paths, for `Identity::config_values`.
  std::string details_of;                ///< `Node::details` and `written` of the nodes that go by this name.
};

struct ArtifactLocation {
  ArtifactFormat format = ArtifactFormat::Manifest;
  std::filesystem::path path;  ///< A manifest (`-` is standard input), or the folder of Parquet tables.
  std::filesystem::path project_dir;  ///< Where seeds, `ods.toml` and `.ods` are.
};

/// What dbt's flags and environment say about its folders.
struct LocateOptions {
  std::optional<std::filesystem::path> project_dir;
  std::optional<std::filesystem::path> target_path;
  std::optional<ArtifactFormat> format;
};

/// Finds the artifact at `path`: a project, target or Information Schema folder, a manifest, or `-`.
/// Without a path, looks where dbt would. Throws `Error` when there is none.
[[nodiscard]] ArtifactLocation locate_artifact(const std::optional<std::filesystem::path>& path,
                                               const LocateOptions& options = {});

struct ReadOptions {
  Needs needs;
  std::optional<Defaults> defaults;  ///< Overrides what the artifact implies.

  /// The `ods-parquet` program. By default it is looked for as installed beside the running program.
  std::filesystem::path parquet_reader;

  // None of these changes the result.
  std::size_t window_bytes = std::size_t{128} << 10U;
  unsigned threads = 0;  ///< 0: one for each core, up to four.
  /// Keeps the reader's own threads off the caller's core, which is a little faster.
  bool pins_threads = false;
};

/// Reads the artifact once. Throws `Error`; never returns part of a project.
[[nodiscard]] Project read_project(const ArtifactLocation& location, const ReadOptions& options = {});

}  // namespace ods
