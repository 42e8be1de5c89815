#pragma once

#include <filesystem>
#include <functional>

#include "gate/state.hpp"
#include "ods/project.hpp"

namespace ods::store {

/// One project's state on disk. A file that is corrupt, newer or another project's is an `Error`, and is left
/// alone.
class StateFile {
 public:
  StateFile(std::filesystem::path path, const Artifact& artifact);

  /// An empty state if there is no file yet.
  [[nodiscard]] gate::State load() const;

  /// Loads, changes and replaces the file under a lock. Nothing is written if `change` throws or returns
  /// false.
  void update(const std::function<bool(gate::State&)>& change) const;

  /// The file to lock while building in an environment.
  [[nodiscard]] std::filesystem::path build_lock(std::string_view environment) const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  [[nodiscard]] std::filesystem::path beside(std::string_view suffix) const;

  std::filesystem::path path_;
  std::string project_;
  std::string project_id_;
};

}  // namespace ods::store
