#include "store/disk_state.hpp"

#include <fmt/format.h>

#include <utility>

#include "io/durable_file.hpp"
#include "store/state_json.hpp"

namespace ods::store {

gate::State DiskState::read(std::optional<std::string_view> only) {
  just_read_.reset();
  gate::State state{owner_.name(), {}};
  if (io::exists(path_)) {
    if (std::error_code no_size;
        std::filesystem::file_size(path_, no_size) > kMostStateMegabytes << 20U && !no_size) {
      throw Error(fmt::format("{} is larger than the limit of {} MB", path_.string(), kMostStateMegabytes));
    }
    state = owner_.read(io::File::open(path_), only);
  }
  names_.emplace();
  for (const auto& [name, environment] : state.environments) names_->push_back(name);
  return state;
}

void DiskState::update(const std::function<bool(gate::State&)>& change) {
  const io::File lock = io::lock_file(io::real_path(path_) += ".lock");
  gate::State state = read();
  if (!change(state)) return;
  io::replace_file_with(path_, [&](const io::File& draft) {
    write_state(state,
                [&](std::string_view text) { io::write_all(draft.descriptor(), text, path_.string()); });
  });
}

std::vector<std::string> DiskState::environments() {
  if (!names_) just_read_ = read();
  return *names_;
}

gate::State DiskState::peek(std::span<const std::string> /*environments*/,
                            const OnUnreadable& /*on_unreadable*/) {
  return just_read_ ? *std::exchange(just_read_, std::nullopt) : read();
}

gate::State DiskState::load(const std::string& environment) { return read(environment); }

void DiskState::start(const std::string& /*environment*/, Runner /*runner*/, const Start& change) {
  update([&](gate::State& state) {
    change(state);
    return true;
  });
}

void DiskState::finish(const std::string& /*environment*/, const gate::Claim& /*built*/,
                       const Finish& change) {
  update([&](gate::State& state) { return change(state, {}); });
}

void DiskState::remove(std::span<const std::string> environments) {
  update([&](gate::State& state) {
    for (const std::string& name : environments) state.environments.erase(name);
    return true;
  });
  names_.reset();
}

std::vector<std::string> DiskState::maybe_unused_since(Instant /*then*/) { return environments(); }

std::filesystem::path DiskState::build_lock(std::string_view environment) const {
  return io::real_path(path_) += fmt::format(".{:016x}.lock", hash_text(environment));
}

}  // namespace ods::store
