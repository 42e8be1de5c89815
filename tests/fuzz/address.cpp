#include "io/address.hpp"

#include <string>

#include "core/text.hpp"
#include "fuzz/fuzzer.hpp"

namespace ods::test {

void fuzz(std::string_view input) {
  require(io::hide_credentials(input).size() <= input.size());
  require(percent_decode(percent_encode(input, is_letter)) == input);
  const std::filesystem::path shown = io::use_address(input);
  if (io::is_address(shown)) {
    require(!shown.native().contains("?") && !io::location_of(shown).bucket.empty());
  }
}

}  // namespace ods::test
