#pragma once

#include <string_view>

#include "ods/code.hpp"

namespace ods {

// State files hold these hashes: changing either function makes every user rebuild everything.

[[nodiscard]] Hash hash_text(std::string_view text, Hash seed = 0);

/// Depends on the order of its arguments. Add results together to hash a set.
[[nodiscard]] Hash hash_pair(Hash first, Hash second);

}  // namespace ods
