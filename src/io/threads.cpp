#include "io/threads.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "io/platform.hpp"

namespace ods::io {
namespace {

/// Lets threads pass a point one at a time, in the order of their numbers.
class Turns {
 public:
  void wait_for(std::uint32_t number) const {
    // A turn is usually over in less time than it takes to wake a core.
    const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds{100};
    while (current_ != number && std::chrono::steady_clock::now() < patience) std::this_thread::yield();
    for (std::uint32_t seen = current_; seen != number; seen = current_) current_.wait(seen);
  }

  void pass() {
    ++current_;
    current_.notify_all();
  }

 private:
  std::atomic<std::uint32_t> current_ = 0;
};

/// Does a piece of some work, and returns whether there may be more. It must not throw.
using Step = std::function<bool()>;

void share_work(Threads threads, std::size_t steps_alone, const std::function<Step()>& make_step) {
  constexpr unsigned kMostThreads = 4;
  const unsigned count = threads.count > 0 ? threads.count : std::min(platform::usable_cores(), kMostThreads);
  std::vector<std::jthread> helpers;
  const Step own_step = make_step();
  for (std::size_t steps = 1; own_step(); ++steps) {
    while (steps == steps_alone && helpers.size() + 1 < count) {
      auto help = [step = make_step()] {
        while (step()) {
        }
      };
      helpers.push_back(threads.are_pinned ? platform::start_on_another_core(help) : std::jthread(help));
    }
  }
}

}  // namespace

void work_in_order(Threads threads, std::size_t pieces_alone, const std::function<Stages()>& make_stages) {
  std::atomic<std::uint32_t> next_number = 0;
  std::atomic<bool> has_failed = false;
  std::exception_ptr first_failure;
  Turns taking;
  Turns committing;
  // Every number that is drawn passes both turns, whatever fails, so that no thread waits for ever.
  const auto step = [&](const Stages& stages) {
    const std::uint32_t number = next_number++;
    std::exception_ptr failure;
    const auto attempt = [&](const auto& stage) {
      try {
        if (!failure && !has_failed) stage();
      } catch (...) {
        failure = std::current_exception();
      }
    };

    bool has_piece = false;
    taking.wait_for(number);
    attempt([&] { has_piece = stages.take(); });
    taking.pass();
    if (has_piece) attempt(stages.work);
    committing.wait_for(number);
    if (has_piece) attempt(stages.commit);
    if (failure && !has_failed.exchange(true)) first_failure = failure;
    committing.pass();
    return has_piece && !has_failed;
  };
  share_work(threads, pieces_alone, [&] { return [&step, stages = make_stages()] { return step(stages); }; });
  if (first_failure) std::rethrow_exception(first_failure);
}

void for_each_number(Threads threads, std::size_t count, const std::function<void(std::size_t)>& work) {
  constexpr std::size_t kPerStep = 64;
  std::atomic<std::size_t> next = 0;
  std::once_flag has_failed;
  std::exception_ptr failure;
  const auto step = [&] {
    const std::size_t first = next.fetch_add(kPerStep);
    try {
      for (std::size_t number = first; number < std::min(first + kPerStep, count); ++number) work(number);
    } catch (...) {
      std::call_once(has_failed, [&] { failure = std::current_exception(); });
      return false;
    }
    return first + kPerStep < count;
  };
  share_work(threads, 1, [&] { return std::cref(step); });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace ods::io
