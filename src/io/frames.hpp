#pragma once

#include <cstdint>

namespace ods::frames {

// The two programs that link Arrow talk to ods in frames.
//
// `ods-parquet FOOTER_KEY FILE COLUMNS [FILE COLUMNS]...` writes frames to its standard output. COLUMNS are
// names with commas between; one that ends in `?` may be missing, and is then null. Each table is a Text or
// Null frame with its footer's value for FOOTER_KEY, then blocks, then End. A block is a Text frame whose
// bytes are the frames of whole rows, a cell for each column.
//
// `ods-bucket` answers requests on its standard input until that closes. A request is Text frames and End: a
// verb, the bucket's URI, and the verb's arguments. An answer is Text and Null frames, then End or Failure.
//
//   stat KEY            its time; nothing if there is no such object
//   list FOLDER         the name and time of each object in it
//   read KEY...         the bytes of each, or Null
//   part KEY OFFSET     the next bytes of an object that is being read from its start; none at its end
//   write KEY BYTES
//   remove KEY...

enum class Tag : std::uint32_t {  // NOLINT(performance-enum-size): a frame has no padding
  Null,
  Text,    ///< `size` bytes follow. Numbers and booleans are as in JSON; a timestamp is microseconds.
  List,    ///< `size` Text frames follow.
  Repeat,  ///< The same Text as in the row above, in the same block. Most tests share one config.
  End,
  Failure,  ///< `size` bytes follow, which give the cause.
  /// The Text above with its middle replaced. A `Kept` follows, and then `size` bytes.
  /// Most configs differ in a word or two.
  Edit,
};

struct Frame {
  Tag tag;
  std::uint32_t size;
};

/// How many bytes an `Edit` keeps at each end.
struct Kept {
  std::uint32_t start;
  std::uint32_t end;
};

}  // namespace ods::frames
