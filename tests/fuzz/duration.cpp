#include "fuzz/fuzzer.hpp"
#include "ods/time.hpp"

namespace ods::test {

void fuzz(std::string_view input) {
  if (const auto duration = parse_duration(input)) {
    require(*duration >= Duration::zero() && *duration <= kLongestDuration);
    require(parse_duration(format_duration(*duration)) == duration);
  }
  if (const auto instant = parse_instant(input)) require(parse_instant(format_instant(*instant)) == instant);
}

}  // namespace ods::test
