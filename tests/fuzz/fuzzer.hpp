#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "ods/error.hpp"

namespace ods::test {

/// Each fuzzer defines this. It may throw `Error`; anything else is a finding.
void fuzz(std::string_view input);

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace ods::test

// libFuzzer's entry. Each fuzzer is one file, so it is defined once.
// NOLINTNEXTLINE(misc-definitions-in-headers,readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    ods::test::fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const ods::Error&) {
    return 0;
  }
  return 0;
}
