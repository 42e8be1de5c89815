#include "core/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace ods {

Hash hash_text(std::string_view text, Hash seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

Hash hash_pair(Hash first, Hash second) { return XXH3_64bits_withSeed(&first, sizeof first, second); }

}  // namespace ods
