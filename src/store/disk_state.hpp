#pragma once

#include "store/state_store.hpp"

namespace ods::store {

/// Every environment in one file, which is changed under a lock.
class DiskState final : public StateStore {
 public:
  DiskState(std::filesystem::path path, Owner owner) : path_(std::move(path)), owner_(std::move(owner)) {}

  [[nodiscard]] const std::filesystem::path& path() const override { return path_; }
  [[nodiscard]] std::vector<std::string> environments() override;
  [[nodiscard]] gate::State peek(std::span<const std::string> environments,
                                 const OnUnreadable& on_unreadable) override;
  [[nodiscard]] gate::State load(const std::string& environment) override;
  void start(const std::string& environment, Runner runner, const Start& change) override;
  void finish(const std::string& environment, const gate::Claim& built, const Finish& change) override;
  void tidy() override {}
  void remove(std::span<const std::string> environments) override;
  [[nodiscard]] std::vector<std::string> maybe_unused_since(Instant then) override;
  [[nodiscard]] std::filesystem::path build_lock(std::string_view environment) const override;

 private:
  [[nodiscard]] gate::State read(std::optional<std::string_view> only = {});
  void update(const std::function<bool(gate::State&)>& change);

  std::filesystem::path path_;
  Owner owner_;
  std::optional<std::vector<std::string>> names_;  ///< As of the last reading.
  std::optional<gate::State> just_read_;           ///< For the names, and not yet peeked at.
};

}  // namespace ods::store
