#include "dbt/read/locate.hpp"

#include <fmt/format.h>

#include "io/address.hpp"
#include "io/file.hpp"
#include "ods/error.hpp"

namespace ods {
namespace {

namespace fs = std::filesystem;

bool is_project(const fs::path& folder) { return io::exists(folder / "dbt_project.yml"); }

/// `a/b` for `./a/b`. Unlike `lexically_normal`, it leaves `..` for the file system to follow.
fs::path join(const fs::path& folder, const fs::path& name) { return folder == "." ? name : folder / name; }

std::optional<fs::path> enclosing_project(const fs::path& start) {
  std::error_code error;
  fs::path folder = start;
  for (fs::path real = fs::canonical(start, error); !error; real = real.parent_path()) {
    if (is_project(real)) return folder;
    if (real == real.root_path()) break;
    const bool can_drop_name = folder.has_filename() && folder.filename() != "." &&
                               folder.filename() != ".." && !fs::is_symlink(folder);
    const fs::path without_name = folder.has_parent_path() ? folder.parent_path() : ".";
    folder = can_drop_name ? without_name : join(folder, "..");
  }
  return std::nullopt;
}

/// The project that an artifact in `folder` belongs to.
fs::path project_around(const fs::path& folder, const LocateOptions& options) {
  if (auto enclosing = enclosing_project(folder)) return *enclosing;
  if (options.project_dir) return *options.project_dir;
  return enclosing_project(".").value_or(folder.filename() == "target" ? folder / ".." : folder);
}

bool holds_tables(const fs::path& folder) {
  return io::exists(folder / "views.sql") || io::exists(folder / "dbt.models.parquet");
}

/// The newest `vN` under `info_schema`, but `v1` if it is there. The reader refuses the others by name.
std::optional<fs::path> versioned_folder(const fs::path& info_schema) {
  if (holds_tables(info_schema / "v1")) return info_schema / "v1";
  std::optional<fs::path> newest;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(info_schema, missing)) {
    if (entry.path().filename().string().starts_with('v') && holds_tables(entry.path())) {
      newest = std::max(newest, {entry.path()});
    }
  }
  return newest;
}

std::optional<fs::path> find_info_schema(const fs::path& folder) {
  if (holds_tables(folder)) return folder;
  if (auto nested = versioned_folder(join(folder, "info_schema"))) return nested;
  return versioned_folder(folder);
}

std::optional<ArtifactLocation> choose_in(const fs::path& folder, std::optional<ArtifactFormat> format) {
  const fs::path manifest = join(folder, "manifest.json");
  const auto manifest_time =
      format == ArtifactFormat::InformationSchema ? std::nullopt : io::modified_at(manifest);
  const auto tables = format == ArtifactFormat::Manifest ? std::nullopt : find_info_schema(folder);
  if (tables) {
    const auto finished = io::modified_at(*tables / "views.sql");
    if (!manifest_time || (finished && *finished > *manifest_time + std::chrono::minutes{1})) {
      return ArtifactLocation{ArtifactFormat::InformationSchema, *tables, {}};
    }
  }
  if (!manifest_time) return std::nullopt;
  return ArtifactLocation{ArtifactFormat::Manifest, manifest, {}};
}

[[noreturn]] void throw_no_artifact(const fs::path& where, std::optional<ArtifactFormat> format) {
  const fs::path folder = where == "." ? fs::current_path() : where;
  if (format == ArtifactFormat::InformationSchema) {
    throw Error(
        fmt::format("no Information Schema in {}. Run dbt v2 with --generate-info-schema", folder.string()));
  }
  throw Error(
      fmt::format("no manifest.json{} in {}. Run dbt parse in the project, or give the path of its artifact",
                  format ? "" : " or Information Schema", folder.string()));
}

ArtifactLocation locate_in_folder(const fs::path& folder, const LocateOptions& options) {
  // An absolute target path belongs to one project. Another, such as the base of a diff, has its own.
  std::error_code missing;
  const bool is_other_project = options.target_path && options.target_path->is_absolute() &&
                                !fs::equivalent(folder, dbt::default_project_dir(options), missing) &&
                                io::exists(folder / "target");
  const fs::path target = dbt::target_dir_of(folder, is_other_project ? LocateOptions() : options);
  const bool has_project = is_project(folder);
  if (auto found = has_project ? std::nullopt : choose_in(folder, options.format)) {
    found->project_dir = project_around(folder, options);
    return *found;
  }
  auto found = choose_in(target, options.format);
  if (!found) throw_no_artifact(has_project ? target : folder, options.format);
  found->project_dir = folder;
  return *found;
}

ArtifactLocation locate_in_bucket(const fs::path& address, const LocateOptions& options) {
  const fs::path project_dir = dbt::default_project_dir(options);
  if (options.format != ArtifactFormat::InformationSchema && io::exists(address)) {
    return {ArtifactFormat::Manifest, address, project_dir};
  }
  for (const fs::path& folder : {address, address / "target"}) {
    if (const auto found = choose_in(folder, options.format)) {
      return {found->format, found->path, project_dir};
    }
  }
  throw Error(
      fmt::format("{} does not exist. Give the address of a manifest, or of its folder", address.string()));
}

}  // namespace

fs::path dbt::default_project_dir(const LocateOptions& options) {
  return options.project_dir ? *options.project_dir : enclosing_project(".").value_or(".");
}

fs::path dbt::target_dir_of(const fs::path& project_dir, const LocateOptions& options) {
  return join(project_dir, options.target_path.value_or("target"));
}

ArtifactLocation locate_artifact(const std::optional<fs::path>& path, const LocateOptions& options) {
  if (!path) return locate_in_folder(dbt::default_project_dir(options), options);
  if (io::is_address(*path)) return locate_in_bucket(io::use_address(*path), options);
  if (*path != "-" && !io::exists(*path)) {
    throw Error(fmt::format("{} does not exist. Give a dbt project, its target folder or a manifest",
                            path->string()));
  }
  if (*path != "-" && fs::is_directory(*path)) return locate_in_folder(*path, options);
  if (options.format == ArtifactFormat::InformationSchema) {
    throw Error(fmt::format("{} is not a folder, so it is not an Information Schema", path->string()));
  }

  if (*path == "-" || !fs::is_regular_file(*path)) {
    return {ArtifactFormat::Manifest, *path, dbt::default_project_dir(options)};
  }
  return {ArtifactFormat::Manifest, *path,
          project_around(path->has_parent_path() ? path->parent_path() : ".", options)};
}

}  // namespace ods
