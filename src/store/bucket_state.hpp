#pragma once

#include "io/folder.hpp"
#include "store/claim_board.hpp"
#include "store/state_store.hpp"

namespace ods::store {

/// An object for each environment, so that jobs for different ones cannot undo each other's work. Within one,
/// the last write wins, and claims make up for it. An object at the address itself is only read: it is a
/// state file that was moved here, and stands in for each environment that has no object yet.
class BucketState final : public StateStore {
 public:
  BucketState(std::filesystem::path path, Owner owner, std::filesystem::path local_folder);

  [[nodiscard]] const std::filesystem::path& path() const override { return path_; }
  [[nodiscard]] std::vector<std::string> environments() override;
  [[nodiscard]] gate::State peek(std::span<const std::string> environments,
                                 const OnUnreadable& on_unreadable) override;
  [[nodiscard]] gate::State load(const std::string& environment) override;
  void start(const std::string& environment, Runner runner, const Start& change) override;
  void finish(const std::string& environment, const gate::Claim& built, const Finish& change) override;
  void tidy() override { claims_.tidy(); }
  void remove(std::span<const std::string> environments) override;
  [[nodiscard]] std::vector<std::string> maybe_unused_since(Instant then) override;
  [[nodiscard]] std::filesystem::path build_lock(std::string_view environment) const override;

 private:
  const gate::State& moved_state();
  [[nodiscard]] std::optional<gate::Environment> environment_in(const std::string& object,
                                                                const std::optional<std::string>& text);
  [[nodiscard]] gate::State parse(const std::string& text, const std::filesystem::path& object) const;
  [[nodiscard]] std::filesystem::path local_file(std::string_view environment, std::string_view ending) const;

  std::filesystem::path path_;
  std::filesystem::path objects_;
  std::filesystem::path local_folder_;
  Owner owner_;
  ClaimBoard claims_;
  std::jthread renewing_;
  std::optional<gate::State> moved_;
  gate::ByName<std::optional<gate::Environment>> known_;  ///< As this process last read or saved them.
};

}  // namespace ods::store
