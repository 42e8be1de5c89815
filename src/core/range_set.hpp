#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ods {

/// A set of numbers that takes room by its gaps, and not by its size.
class RangeSet {
 public:
  struct Range {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;  ///< One past its last.

    bool operator==(const Range&) const = default;
  };

  void add(Range range);
  void add(std::uint32_t number) { add({number, number + 1}); }
  void add(const RangeSet& more);

  [[nodiscard]] bool contains(std::uint32_t number) const;
  [[nodiscard]] bool empty() const { return ranges_.empty(); }

  /// Ascending, with a gap between each two.
  [[nodiscard]] std::span<const Range> ranges() const { return ranges_; }

  bool operator==(const RangeSet&) const = default;

 private:
  std::vector<Range> ranges_;
};

}  // namespace ods
