#include "io/threads.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <exception>
#include <list>
#include <mutex>
#include <optional>
#include <ranges>
#include <thread>
#include <vector>

#include "io/platform.hpp"

namespace ods::io {
namespace {

/// Waits until `value` is `wanted`. Most waits are over in less time than it takes to wake a core.
template <class Value>
void wait_for(const std::atomic<Value>& value, Value wanted) {
  if (value == wanted) return;
  const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds{100};
  while (value != wanted && std::chrono::steady_clock::now() < patience) continue;
  for (Value seen = value; seen != wanted; seen = value) value.wait(seen);
}

/// A thread that finishes a piece early leaves it for another to commit, and takes a second. Otherwise all
/// would go at the pace of the slowest core.
class OrderedWork {
 public:
  struct Piece {
    std::optional<Stages> stages;
    std::atomic<bool> is_free = true;
    std::uint32_t number = 0;
    bool has_work = false;
    bool is_finished = false;  ///< Guarded by `mutex_`.
    std::exception_ptr failure;
  };
  /// One thread's. The second is made only if it is needed.
  using Pieces = std::array<Piece, 2>;

  explicit OrderedWork(const std::function<Stages()>& make_stages) : make_stages_(make_stages) {}

  Pieces& add_thread() {
    const std::scoped_lock lock(mutex_);
    return pieces_.emplace_back();
  }

  /// Whatever fails, each number that is drawn is passed on and finished, so no thread waits for ever.
  bool step(Pieces& own) {
    Piece& piece = free_piece(own);
    piece.number = next_number_++;
    piece.has_work = false;
    wait_for(taking_, piece.number);
    attempt(piece, [&] {
      if (!piece.stages) piece.stages = make_stages_();
      piece.has_work = piece.stages->take();
    });
    ++taking_;
    taking_.notify_all();

    if (piece.has_work) attempt(piece, piece.stages->work);
    const bool may_be_more = piece.has_work && !piece.failure;
    finish(piece);
    return may_be_more && !has_failed_;
  }

  void throw_first_failure() const {
    if (first_failure_) std::rethrow_exception(first_failure_);
  }

 private:
  static Piece& free_piece(Pieces& own) {
    auto* piece = std::ranges::find_if(own, [](const Piece& each) { return each.is_free.load(); });
    if (piece == own.end()) piece = own[0].number < own[1].number ? own.data() : &own[1];
    wait_for(piece->is_free, true);
    piece->is_free = false;
    return *piece;
  }

  void attempt(Piece& piece, const auto& stage) {
    try {
      if (!piece.failure && !has_failed_) stage();
    } catch (...) {
      piece.failure = std::current_exception();
    }
  }

  /// Commits every finished piece whose turn it is.
  void finish(Piece& own) {
    std::unique_lock lock(mutex_);
    own.is_finished = true;
    auto all = pieces_ | std::views::join;
    const auto is_due = [this](const Piece& piece) {
      return piece.is_finished && piece.number == committing_;
    };
    for (auto due = std::ranges::find_if(all, is_due); due != all.end();
         due = std::ranges::find_if(all, is_due)) {
      Piece& piece = *due;
      piece.is_finished = false;
      lock.unlock();
      if (piece.has_work) attempt(piece, piece.stages->commit);
      if (piece.failure && !has_failed_.exchange(true)) first_failure_ = piece.failure;
      piece.is_free = true;
      piece.is_free.notify_one();
      lock.lock();
      ++committing_;
    }
  }

  const std::function<Stages()>& make_stages_;
  std::atomic<std::uint32_t> next_number_ = 0;
  std::atomic<std::uint32_t> taking_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr first_failure_;

  std::mutex mutex_;
  std::uint32_t committing_ = 0;
  std::list<Pieces> pieces_;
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
  OrderedWork work(make_stages);
  share_work(threads, pieces_alone,
             [&] { return [&work, &own = work.add_thread()] { return work.step(own); }; });
  work.throw_first_failure();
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
