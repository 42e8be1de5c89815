#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "dbt/code/context.hpp"
#include "dbt/code/footprints.hpp"
#include "dbt/code/project_yaml.hpp"
#include "dbt/run/settings.hpp"
#include "gate/inputs.hpp"

namespace ods::pipeline {

/// A manifest, and what its templates can reach.
class Analysis {
 public:
  Analysis(dbt::Manifest manifest, std::filesystem::path project_dir);
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;

  /// Asked before a seed's file is hashed: false leaves its content unknown.
  void trust_seeds_if(std::function<bool(const std::filesystem::path&)> trusts) {
    trusts_seed_ = std::move(trusts);
  }

  /// Makes the keys from the manifest alone.
  void make_keys();

  /// Makes them with all that templates can read. The survey may still be empty.
  void make_keys(const gate::Survey& survey, const dbt::Settings& settings, const dbt::ProjectYaml& yaml);

  /// Notes what the selected nodes, and the project's hooks, may touch if their last build no longer shows
  /// it.
  void foresee(const gate::Environment& recorded, const NodeSet& selected);

  /// What the survey still lacks, for the keys and for a plan of the selected nodes.
  [[nodiscard]] gate::SurveyRequest needed_to_plan(const gate::Evidence& evidence,
                                                   const gate::Environment& recorded,
                                                   const NodeSet& selected) const;

  /// Takes the SQL of these nodes from a manifest that has it.
  void use_rendered(const dbt::Manifest& rendered, std::span<const NodeIndex> nodes);

  /// For a manifest that someone else compiled, perhaps with other vars: its SQL counts, and not its keys.
  void prefer_compiled_sql() { code_.is_sql_decisive = true; }

  /// Makes room for a large state. Only the project and the keys are left.
  void forget_texts();

  [[nodiscard]] const dbt::Manifest& manifest() const { return manifest_; }
  [[nodiscard]] const Project& project() const { return manifest_.project; }
  [[nodiscard]] const gate::Codebase& code() const { return code_; }
  [[nodiscard]] dbt::Footprints footprints() const { return {*templates_, code_}; }
  [[nodiscard]] gate::Facts facts(const gate::Evidence& evidence, gate::Moment moment) const {
    return {project(), code_, evidence, moment};
  }
  [[nodiscard]] bool has_project_hooks() const;
  [[nodiscard]] Project take_project() &&;

 private:
  std::optional<CodeHash> hash_seed(NodeIndex seed);

  dbt::Manifest manifest_;
  std::filesystem::path project_dir_;
  std::function<bool(const std::filesystem::path&)> trusts_seed_;
  std::map<NodeIndex, std::optional<CodeHash>> seeds_;
  std::optional<std::string> cli_vars_;
  dbt::Vars vars_;
  std::string defers_to_;  ///< The settings that `deferral_` was read for.
  dbt::Deferral deferral_;
  std::unique_ptr<dbt::Templates> templates_;
  bool knows_target_ = false;
  gate::Codebase code_;
};

}  // namespace ods::pipeline
