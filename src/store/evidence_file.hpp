#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "gate/evidence.hpp"

namespace ods::store {

/// What `ods state build` leaves in dbt's target folder, so that `plan` and `explain` see what it saw.
struct SavedEvidence {
  gate::Evidence evidence;  ///< Always with a survey.
  /// The invocation of `dbt build` whose manifest replaced the fully compiled one, if there was one.
  std::string build_invocation;
};

/// The folder, inside dbt's target folder, that holds ods's working files.
[[nodiscard]] std::filesystem::path working_folder(const std::filesystem::path& target_dir);

/// Where the fully compiled manifest is kept once `dbt build` has replaced it.
[[nodiscard]] std::filesystem::path compiled_manifest_copy(const std::filesystem::path& target_dir);

void save_evidence(const std::filesystem::path& target_dir, const SavedEvidence& saved);
[[nodiscard]] std::optional<SavedEvidence> load_evidence(const std::filesystem::path& target_dir);

}  // namespace ods::store
