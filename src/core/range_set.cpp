#include "core/range_set.hpp"

#include <algorithm>

namespace ods {

void RangeSet::add(Range range) {
  const auto first = std::ranges::lower_bound(ranges_, range.begin, {}, &Range::end);
  const auto last = std::ranges::upper_bound(first, ranges_.end(), range.end, {}, &Range::begin);
  if (first == last) {
    ranges_.insert(first, range);
    return;
  }
  *first = {std::min(range.begin, first->begin), std::max(range.end, std::prev(last)->end)};
  ranges_.erase(std::next(first), last);
}

void RangeSet::add(const RangeSet& more) {
  for (const Range range : more.ranges_) add(range);
}

bool RangeSet::contains(std::uint32_t number) const {
  const auto found = std::ranges::upper_bound(ranges_, number, {}, &Range::end);
  return found != ranges_.end() && found->begin <= number;
}

}  // namespace ods
