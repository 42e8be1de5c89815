#pragma once

#include <string>
#include <vector>

#include "gate/state.hpp"

namespace ods::gate {

/// Finds the macros and values to name in a reason.
class ChangedIngredients {
 public:
  ChangedIngredients(const Codebase& code, const Environment& recorded);

  /// Those of `used` that are not as they were at the time of `last`, or else `otherwise`.
  [[nodiscard]] std::string name(const Ingredients& used, const Build& last,
                                 std::string_view otherwise) const;

 private:
  struct Change {
    Instant at;
    std::uint32_t position;
  };

  const Codebase& code_;
  std::vector<Change> latest_first_;
};

}  // namespace ods::gate
