#include "store/state_store.hpp"

#include <fmt/format.h>

#include "io/address.hpp"
#include "ods/error.hpp"
#include "store/bucket_state.hpp"
#include "store/disk_state.hpp"
#include "store/state_json.hpp"

namespace ods::store {

gate::State Owner::read(const io::File& file, std::optional<std::string_view> only) const {
  gate::State state = read_state(file, only);
  if (name().empty()) return state;
  if (state.project != name() && state.project != project_id) {
    throw Error(fmt::format(
        "{} is the state of the project '{}', not of '{}'. Give each project its own --state-file",
        file.name(), state.project, name()));
  }
  state.project = name();
  return state;
}

std::unique_ptr<StateStore> open_state(const std::filesystem::path& path, Owner owner,
                                       const std::filesystem::path& local_folder) {
  if (!io::is_address(path)) return std::make_unique<DiskState>(path, std::move(owner));
  return std::make_unique<BucketState>(io::use_address(path), std::move(owner), local_folder);
}

}  // namespace ods::store
