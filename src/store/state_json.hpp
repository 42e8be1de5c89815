#pragma once

#include <string>
#include <string_view>

#include "gate/state.hpp"
#include "io/file.hpp"
#include "io/json_writer.hpp"
#include "ods/error.hpp"

namespace ods::store {

/// docs/state-file.md describes this format. A change that an older reader could not ignore needs a new
/// version and a migration.
inline constexpr int kStateVersion = 2;
inline constexpr std::size_t kMostStateMegabytes = 1024;

class UnreadableState : public Error {
 public:
  using Error::Error;
};

/// Throws `UnreadableState` if the file is corrupt or of a newer version. Given `only`, the other
/// environments come back without their inputs and nodes.
[[nodiscard]] gate::State read_state(const io::File& file, std::optional<std::string_view> only = {});

/// Throws `Error` if it would be too large to read back.
void write_state(const gate::State& state, const json::Sink& sink);
[[nodiscard]] std::string format_state(const gate::State& state);

}  // namespace ods::store
