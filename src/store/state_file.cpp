#include "store/state_file.hpp"

#include <fmt/format.h>

#include "core/hash.hpp"
#include "io/durable_file.hpp"
#include "ods/error.hpp"
#include "store/state_json.hpp"

namespace ods::store {
namespace {

constexpr std::size_t kMostMegabytes = 256;

}  // namespace

// Manifests before dbt 1.6 have no project name, only a hash of it.
StateFile::StateFile(std::filesystem::path path, const Artifact& artifact)
    : path_(std::move(path)),
      project_(artifact.project.empty() ? artifact.project_id : artifact.project),
      project_id_(artifact.project_id) {}

gate::State StateFile::load() const {
  if (!io::exists(path_)) return {project_, {}};
  io::Buffer text = io::read_text_file(path_, kMostMegabytes);
  gate::State state = parse_state(text, path_.string());
  if (state.project != project_ && state.project != project_id_) {
    throw Error(fmt::format(
        "{} is the state of the project '{}', not of '{}'. Give each project its own --state-file",
        path_.string(), state.project, project_));
  }
  state.project = project_;
  return state;
}

void StateFile::update(const std::function<bool(gate::State&)>& change) const {
  const io::File lock = io::lock_file(beside(".lock"));
  gate::State state = load();
  if (change(state)) io::replace_file(path_, format_state(state));
}

std::filesystem::path StateFile::build_lock(std::string_view environment) const {
  return beside(fmt::format(".{:016x}.lock", hash_text(environment)));
}

std::filesystem::path StateFile::beside(std::string_view suffix) const {
  return io::real_path(path_) += suffix;
}

}  // namespace ods::store
