#pragma once

#include <cstdint>

namespace ods::parquet_protocol {

// `ods-parquet FOOTER_KEY FILE COLUMNS [FILE COLUMNS]...` writes frames to its standard output. COLUMNS are
// names with commas between; one that ends in `?` may be missing, and is then null. Each table is a Text or
// Null frame with its footer's value for FOOTER_KEY, then a cell for each column of each row, then End.

enum class Tag : std::uint32_t {
  Null,
  Text,    ///< `size` bytes follow. Numbers and booleans are as in JSON; a timestamp is microseconds.
  List,    ///< `size` Text frames follow.
  Repeat,  ///< The same Text as in the row above. Most tests share one config.
  End,
  Failure,  ///< `size` bytes follow, which give the cause. Nothing comes after them.
};

struct Frame {
  Tag tag;
  std::uint32_t size;
};

}  // namespace ods::parquet_protocol
