#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dbt/read/dbt_version.hpp"
#include "gate/survey.hpp"
#include "ods/pipeline.hpp"

namespace ods::dbt {

/// A flag as the user gave it.
struct Flag {
  /// In full and without dashes, as `full-refresh`, or `write-json` for `--no-write-json`.
  std::string name;
  std::vector<std::string> values{};
  std::vector<std::string> words{};
  bool is_negated = false;
};

/// dbt's settings, by their flags' names: each from its flag, else its variable, else `flags:` in the
/// project.
class Settings {
 public:
  /// Throws `Error` for a word that is neither a flag nor a flag's value.
  Settings(std::span<const std::string> words, EnvironmentLookup variables);

  void use_project_flags(gate::ByName<std::string> flags) { project_flags_ = std::move(flags); }

  /// As if the user had given this flag, and no other of its name.
  void replace_flag(const std::string& name, const std::string& value);

  /// The flags as they now stand.
  [[nodiscard]] std::vector<std::string> words() const;

  /// Older versions know fewer variables.
  void use_version(const DbtVersion& version) { reads_engine_prefix_ = version.is_at_least(1, 11, 8); }

  /// A wrapper or a `.env` file can give dbt other variables than ours. Takes the values of `variable_names`
  /// that it saw, and returns whether they differ.
  bool use_variables_seen(const gate::ByName<std::string>& seen);
  [[nodiscard]] static const gate::Names& variable_names();

  [[nodiscard]] std::optional<std::string> value(std::string_view name) const;
  [[nodiscard]] bool is_on(std::string_view name) const;

  /// Every value that flags of this name have.
  [[nodiscard]] std::vector<std::string> flag_values(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> variable(std::string_view name) const;

  [[nodiscard]] const std::vector<Flag>& flags() const { return flags_; }
  [[nodiscard]] const gate::ByName<std::string>& project_flags() const { return project_flags_; }

  /// Where they put the project and its target folder.
  [[nodiscard]] LocateOptions folders() const;

  /// Where dbt may find other relations for the parents that are not selected, if it defers.
  [[nodiscard]] std::optional<std::string> defer_state() const;

  /// The flag that has dbt build other rows than it usually would, if there is one.
  [[nodiscard]] std::optional<std::string> unusual_build() const;
  [[nodiscard]] bool builds_partly() const;

 private:
  std::vector<Flag> flags_;
  EnvironmentLookup variables_;
  std::optional<gate::ByName<std::string>> seen_;
  gate::ByName<std::string> project_flags_;
  bool reads_engine_prefix_ = true;
};

/// `DBT_FULL_REFRESH` for `full-refresh`, with `prefix` for `DBT_`.
[[nodiscard]] std::string variable_for(std::string_view prefix, std::string_view name);

}  // namespace ods::dbt
