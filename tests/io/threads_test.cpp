#include "io/threads.hpp"

#include <doctest/doctest.h>

#include <chrono>
#include <memory>
#include <numeric>
#include <semaphore>
#include <string>
#include <vector>

#include "ods/error.hpp"

namespace ods::io {
namespace {

TEST_CASE("threads take each number once, and a failure on any of them reaches the caller") {
  for (const std::size_t count : {0U, 1U, 64U, 65U, 5000U}) {
    std::vector<int> calls(count);
    for_each_number({.count = 3}, count, [&](std::size_t number) { ++calls.at(number); });
    CHECK(calls == std::vector<int>(count, 1));
  }
  const auto fail_late = [](std::size_t number) {
    if (number > 100) throw Error("late");
  };
  CHECK_THROWS_WITH(for_each_number({.count = 3}, 5000, fail_late), "late");
}

TEST_CASE("pieces are committed in the order in which they were taken, up to the first failure") {
  constexpr int kFirstBad = 300;
  int next = 0;
  std::vector<int> committed;
  const auto make_stages = [&] {
    const auto piece = std::make_shared<int>();
    const auto work = [piece] {
      if (*piece >= kFirstBad) throw Error(std::to_string(*piece));
    };
    return Stages{.take = [&next, piece] { return (*piece = next++) < 1000; },
                  .work = work,
                  .commit = [&committed, piece] { committed.push_back(*piece); }};
  };
  CHECK_THROWS_WITH(work_in_order({.count = 4}, 1, make_stages), "300");
  std::vector<int> expected(kFirstBad);
  std::ranges::iota(expected, 0);
  CHECK(committed == expected);
}

TEST_CASE("a thread takes another piece while a slower one holds up the commits") {
  constexpr int kSlow = 5;
  int next = 0;
  std::binary_semaphore went_ahead(0);
  bool was_overtaken = false;
  std::vector<int> committed;
  work_in_order({.count = 2}, 1, [&] {
    const auto piece = std::make_shared<int>();
    const auto work = [&, piece] {
      if (*piece == kSlow) was_overtaken = went_ahead.try_acquire_for(std::chrono::minutes{1});
      if (*piece == kSlow + 2) went_ahead.release();
    };
    return Stages{.take = [&next, piece] { return (*piece = next++) < 10; },
                  .work = work,
                  .commit = [&committed, piece] { committed.push_back(*piece); }};
  });
  CHECK(was_overtaken);
  CHECK(committed == std::vector{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
}

}  // namespace
}  // namespace ods::io
