#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/buffer.hpp"
#include "io/json_value.hpp"

namespace ods::json {

// A streamed file is one object, whose members are its sections. The items of a section that is an object or
// an array are its entries; any other section is one entry. An entry is the most that is ever held whole.

struct Entry {
  std::string_view section;
  std::string_view key;  ///< Empty unless the section is an object.
  Value value;
};

enum class Place : std::uint8_t { BeforeDocument, InRoot, InObjectSection, InArraySection, AfterDocument };

/// A point at which a file can be cut: an end, or just after the comma that follows a section or an entry.
struct Position {
  Place place = Place::BeforeDocument;
  std::string section;

  bool operator==(const Position&) const = default;
};

class EntryVisitor {
 public:
  virtual ~EntryVisitor() = default;
  virtual void section(std::string_view name, Place inside) = 0;
  virtual void entry(const Entry& entry) = 0;
};

/// Visits the entries of `text`, which starts at `start`, and returns the position at its end.
/// Throws `SyntaxError` unless the text is well formed and ends at a position.
Position visit_entries(Document& document, io::Buffer& text, Position start, EntryVisitor& visitor);

}  // namespace ods::json
