#include "ods/time.hpp"

#include <doctest/doctest.h>

#include <random>

#include "core/instant.hpp"

namespace ods {
namespace {

using namespace std::chrono_literals;

TEST_CASE("durations are read as dbt 1.x reads them") {
  const std::initializer_list<std::pair<const char*, Duration>> readable{
      {"45m", 45min}, {"4H", 4h},    {" 1 Day ", 24h}, {"1h, 30m", 90min}, {"1.5h", 90min},
      {"1M", 1min},   {"1mo", 720h}, {"2wk", 336h},    {"3600", 1h},       {"0", 0s},
      {"500ms", 0s},  {"1.5s", 1s},  {"4.35m", 261s},  {"100y", 876000h}};
  for (const auto& example : readable) {
    CAPTURE(std::string(example.first));
    CHECK(parse_duration(example.first) == example.second);
  }
  for (const char* text : {"", " ", "h", "soon", "-1h", "1h30", "30m1h", "1h1h", "1:30", "1e3", "PT1H",
                           "101y", "1..5h", "1s,", "99999999999999999999d", "nan", "inf"}) {
    CAPTURE(std::string(text));
    CHECK_FALSE(parse_duration(text));
  }
}

TEST_CASE("a formatted duration is short and reads back") {
  CHECK(format_duration(0s) == "0");
  CHECK(format_duration(4h) == "4h");
  CHECK(format_duration(26h) == "1d 2h");
  std::mt19937_64 random(1);
  for (int round = 0; round < 2000; ++round) {
    const Duration duration{
        std::uniform_int_distribution<Duration::rep>(0, kLongestDuration.count())(random)};
    REQUIRE(parse_duration(format_duration(duration)) == duration);
  }
}

TEST_CASE("instants take any offset and precision, and come out in UTC") {
  const auto in_utc = [](const char* text) { return format_instant(parse_instant(text).value()); };
  CHECK(in_utc("2026-10-04T09:00:00Z") == "2026-10-04T09:00:00Z");
  CHECK(in_utc("2026-10-04 09:00:00.5+05:30") == "2026-10-04T03:30:00.500000Z");
  CHECK(in_utc("2024-02-29T23:59:59.123456789-01:00") == "2024-03-01T00:59:59.123456Z");
  CHECK(in_utc("2026-10-04T09:00:00+0530") == "2026-10-04T03:30:00Z");
  CHECK(in_utc("2026-10-04T09:00:00-05") == "2026-10-04T14:00:00Z");
  CHECK(in_utc("0001-01-01T00:00:00+00:00") == "0001-01-01T00:00:00Z");
  CHECK(parse_precise_instant("2026-01-01T00:00:00.000000007Z")->nanoseconds == 7);
  for (const char* text :
       {"", "2026-10-04", "2026-10-04T09:00:00", "2026-02-30T09:00:00Z", "2026-10-04T24:00:00Z",
        "2026-10-04T09:00:00.Z", "0000-01-01T00:00:00+01:00", "9999-12-31T23:59:59-01:00"}) {
    CAPTURE(std::string(text));
    CHECK_FALSE(parse_instant(text));
  }
}

}  // namespace
}  // namespace ods
