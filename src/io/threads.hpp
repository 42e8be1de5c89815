#pragma once

#include <cstddef>
#include <functional>

namespace ods::io {

struct Threads {
  unsigned count = 0;  ///< 0: one for each core, up to four.
  bool are_pinned = false;
};

/// What is done with each piece of some work. They hold one piece at a time, and are used again.
struct Stages {
  std::function<bool()> take;    ///< One thread at a time. Returns false if no piece is left.
  std::function<void()> work;    ///< Many at a time.
  std::function<void()> commit;  ///< One at a time, in the order in which the pieces were taken.
};

/// Each piece under way has stages of its own. The caller does `pieces_alone` before any other thread starts.
/// Throws the failure of the earliest piece that has one.
void work_in_order(Threads threads, std::size_t pieces_alone, const std::function<Stages()>& make_stages);

/// Calls `work` with each number below `count`, in no order. Throws what any call threw.
void for_each_number(Threads threads, std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace ods::io
