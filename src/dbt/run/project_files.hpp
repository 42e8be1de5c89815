#pragma once

#include <filesystem>
#include <optional>

#include "dbt/code/project_yaml.hpp"

namespace ods::dbt {

/// All that dbt reads from disk to parse a project.
struct ProjectFiles {
  Hash contents = 0;
  gate::Names variables;  ///< The environment variables that they name.
  bool has_computed_variable = false;
  bool mentions_clock = false;  ///< One of the project's own does, so its config may change by itself.
};

/// Empty if the project's folders are not known.
[[nodiscard]] std::optional<ProjectFiles> scan_project_files(const std::filesystem::path& project_dir,
                                                             const ProjectYaml& yaml);

[[nodiscard]] Hash hash_file(const std::filesystem::path& path);

/// Of the spaces that start and end a seed, which dbt loads but leaves out of its checksum. Zero if it has
/// none.
[[nodiscard]] Hash hash_outer_spaces(const std::filesystem::path& seed);

}  // namespace ods::dbt
