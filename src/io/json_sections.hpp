#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/buffer.hpp"
#include "io/json_value.hpp"

namespace ods::json {

// A streamed file is one object, whose members are its sections. The items of a section that is an object or
// an array are its entries; any other section is one entry. An entry is the most that is ever held whole.
// Down to a chosen depth, an object in an object section is a section too.

struct Entry {
  std::string_view section;
  std::string_view key;  ///< Empty unless the section is an object.
  Value value;
  std::span<const std::string> outer{};  ///< The sections around `section`, outermost first.
};

enum class Place : std::uint8_t { BeforeDocument, InRoot, InObjectSection, InArraySection, AfterDocument };

/// A point at which a file can be cut: an end, or just after the comma that follows a section or an entry.
struct Position {
  Place place = Place::BeforeDocument;
  std::string section;
  std::vector<std::string> outer{};

  bool operator==(const Position&) const = default;
};

class EntryVisitor {
 public:
  virtual ~EntryVisitor() = default;
  virtual void section(const Position& inside) = 0;
  virtual void entry(const Entry& entry) = 0;
};

/// Visits the entries of `text`, which starts at `start`, and returns the position at its end.
/// Throws `SyntaxError` unless the text is well formed and ends at a position.
Position visit_entries(Document& document, io::Buffer& text, Position start, std::size_t section_depth,
                       EntryVisitor& visitor);

}  // namespace ods::json
