#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "gate/claims.hpp"
#include "io/file.hpp"

namespace ods::store {

/// Whose state it must be. With no name, it may be any project's.
struct Owner {
  std::string project;
  std::string project_id;  ///< All that manifests before dbt 1.6 give.

  /// Throws `Error` if the state is corrupt, newer or another project's.
  [[nodiscard]] gate::State read(const io::File& file, std::optional<std::string_view> only = {}) const;
  [[nodiscard]] const std::string& name() const { return project.empty() ? project_id : project; }
};

/// One project's state, on a disk or in a bucket. State that cannot be read is an `Error`, and is left alone.
class StateStore {
 public:
  /// Changes the state as a run starts, and returns what the run will build.
  using Start = std::function<gate::Claim(gate::State&)>;
  /// Changes it as the run ends, given what other runs built meanwhile. Returns whether to save it.
  using Finish = std::function<bool(gate::State&, std::span<const gate::Claim> overlapping)>;

  using OnUnreadable = std::function<void(std::string_view)>;

  /// Who runs dbt. Only this process can show, meanwhile, that the run is alive.
  enum class Runner : bool { ThisProcess, SomeoneElse };

  virtual ~StateStore() = default;

  [[nodiscard]] virtual const std::filesystem::path& path() const = 0;
  [[nodiscard]] virtual std::vector<std::string> environments() = 0;

  /// These environments, and perhaps others, as they were stored. Not to decide from. Given `on_unreadable`,
  /// it leaves out one that is stored apart and cannot be read, and passes on the error's words.
  [[nodiscard]] virtual gate::State peek(std::span<const std::string> environments,
                                         const OnUnreadable& on_unreadable) = 0;

  /// This environment. Any others that come with it may not be whole.
  [[nodiscard]] virtual gate::State load(const std::string& environment) = 0;

  // Nothing is saved if `change` throws.
  virtual void start(const std::string& environment, Runner runner, const Start& change) = 0;
  virtual void finish(const std::string& environment, const gate::Claim& built, const Finish& change) = 0;

  /// Removes what only earlier runs needed. A failure here harms no decision.
  virtual void tidy() = 0;

  virtual void remove(std::span<const std::string> environments) = 0;

  /// The environments that may have been out of use since then. Only `peek` can tell for sure.
  [[nodiscard]] virtual std::vector<std::string> maybe_unused_since(Instant then) = 0;

  /// The file to lock while building in an environment.
  [[nodiscard]] virtual std::filesystem::path build_lock(std::string_view environment) const = 0;
};

/// For a run that must not fail because another's state is unreadable.
inline void pass_over(std::string_view /*error*/) {}

/// `local_folder` is for what a runner must keep to itself when the state is in a bucket.
[[nodiscard]] std::unique_ptr<StateStore> open_state(const std::filesystem::path& path, Owner owner,
                                                     const std::filesystem::path& local_folder);

}  // namespace ods::store
