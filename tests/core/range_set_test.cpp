#include "core/range_set.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <set>

namespace ods::test {
namespace {

TEST_CASE("a set of ranges holds just the numbers that were added, in the fewest ranges") {
  std::mt19937 random(3);
  for (int round = 0; round < 200; ++round) {
    RangeSet ranges;
    std::set<std::uint32_t> numbers;
    for (int added = 0; added < round % 12; ++added) {
      const auto begin = static_cast<std::uint32_t>(random() % 40);
      const auto end = static_cast<std::uint32_t>(begin + 1 + random() % 6);
      ranges.add({begin, end});
      for (std::uint32_t number = begin; number < end; ++number) numbers.insert(number);
    }
    for (std::uint32_t number = 0; number < 50; ++number) {
      REQUIRE(ranges.contains(number) == numbers.contains(number));
    }
    const auto ends_a_run = [&](std::uint32_t number) { return !numbers.contains(number + 1); };
    REQUIRE(std::ssize(ranges.ranges()) == std::ranges::count_if(numbers, ends_a_run));
  }
}

}  // namespace
}  // namespace ods::test
