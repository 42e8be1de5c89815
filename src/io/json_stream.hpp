#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "io/file.hpp"
#include "io/json_sections.hpp"

namespace ods::json {

/// Gathers what one thread finds in one window. A window may prove to have been cut wrongly, so what a batch
/// visits must have no effect outside it until `commit`.
class Batch : public EntryVisitor {
 public:
  /// Hands on what was gathered. Commits happen one at a time, in the file's order.
  virtual void commit() = 0;
  virtual void clear() = 0;
};

/// How to guess where an entry starts. Only speed depends on it.
struct EntryGuess {
  static constexpr std::size_t kFurthestMark = 48;

  /// Whether this text, which follows a comma, looks like the start of an entry.
  bool (*looks_like_entry)(std::string_view) = nullptr;
  char mark = ',';  ///< A byte that is rare, but that each entry has within `kFurthestMark` of that comma.
};

struct StreamOptions {
  EntryGuess guess{};
  std::size_t window_bytes = std::size_t{128} << 10U;
  bool pins_threads = false;
  std::size_t most_entry_bytes = std::size_t{256} << 20U;
  unsigned threads = 0;  ///< 0: one for each core, up to four.
  std::size_t section_depth = 1;
};

/// What is wrong with a streamed file, in words that follow its name: `is empty`.
class BrokenFile : public Error {
 public:
  using Error::Error;
};

/// Reads a whole file or pipe, a window at a time on each thread. Throws `BrokenFile` if any of it is.
void stream_entries(const io::File& file, const StreamOptions& options,
                    const std::function<std::unique_ptr<Batch>()>& make_batch);

}  // namespace ods::json
