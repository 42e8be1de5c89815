#pragma once

#include <string_view>
#include <vector>

#include "core/hash.hpp"
#include "io/json_value.hpp"

namespace ods::json {

/// Parses many short texts, some of which keep coming back, as the config of a folder's models does.
class CachingParser {
 public:
  /// The value lasts until the next call. Throws `SyntaxError`.
  [[nodiscard]] Value parse(std::string_view text);

 private:
  struct Parsed {
    io::Buffer text;
    Document document;
    Value value;

    Value parse(std::string_view new_text);
  };
  struct Slot {
    Hash last_seen = 0;
    std::unique_ptr<Parsed> kept;
  };

  std::vector<Slot> slots_ = std::vector<Slot>(1024);
  Parsed once_;
  std::size_t misses_ = 0;  ///< In a row.
};

}  // namespace ods::json
