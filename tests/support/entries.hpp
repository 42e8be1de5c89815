#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/json_stream.hpp"

namespace ods::test {

/// A file in memory. Its `path` opens it afresh.
struct MemoryFile {
  explicit MemoryFile(std::string_view text);

  io::File file;
  std::string path;
};

/// Each entry of a streamed text, as `section/key=value`. Throws `Error` as the stream does.
std::vector<std::string> streamed_entries(std::string_view text, json::StreamOptions options);

/// The same from simdjson's own parse of the whole text. Empty if simdjson refuses it, or it is not an
/// object.
std::optional<std::vector<std::string>> parsed_entries(std::string_view text, std::size_t section_depth = 1);

}  // namespace ods::test
