#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "dbt/run/settings.hpp"

namespace ods::dbt {

/// What a `dbt build` is to do other than the user's flags say.
struct BuildChanges {
  std::optional<std::filesystem::path> selection_folder{};  ///< From `write_selection`.
  std::optional<std::filesystem::path> log_folder{};        ///< For a JSON log with every statement.
};

/// Each call of dbt that the gate makes, with those of the user's flags that it takes.
class CommandLines {
 public:
  /// Every call but the build logs to `log_folder`, and leaves the user's logs alone. `settings` must outlast
  /// this.
  CommandLines(std::string program, const Settings& settings, std::filesystem::path log_folder)
      : program_(std::move(program)), settings_(settings), log_folder_(std::move(log_folder)) {}

  [[nodiscard]] DbtCall parse() const;

  /// Prints the unique_id of each node that the user's flags select, and these terms besides.
  [[nodiscard]] DbtCall list(std::span<const std::string> select, std::span<const std::string> exclude) const;

  /// Runs the macro of a `BareProject`.
  [[nodiscard]] DbtCall survey(const std::filesystem::path& bare_project, bool needs_manifest) const;

  [[nodiscard]] DbtCall survey_in_project(std::string jinja) const;
  [[nodiscard]] DbtCall render(const std::filesystem::path& selection_folder) const;
  [[nodiscard]] DbtCall build(const BuildChanges& changes) const;

  /// Stands for the flags that a parse can depend on.
  [[nodiscard]] Hash hash_of_parse() const;

 private:
  [[nodiscard]] DbtCall call(std::string_view command,
                             const std::function<bool(std::string_view)>& takes) const;
  [[nodiscard]] DbtCall with_plain_output(DbtCall call) const;
  void select_from(DbtCall& call, const std::filesystem::path& selection_folder) const;

  std::string program_;
  const Settings& settings_;
  std::filesystem::path log_folder_;
};

}  // namespace ods::dbt
