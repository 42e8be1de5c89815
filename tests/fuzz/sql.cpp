#include <algorithm>
#include <array>

#include "fuzz/fuzzer.hpp"
#include "sql/reading.hpp"

namespace ods::test {

/// The first byte picks the dialect.
void fuzz(std::string_view input) {
  constexpr std::array kAdapters{"duckdb", "postgres",   "redshift",  "snowflake", "bigquery", "spark",
                                 "trino",  "clickhouse", "sqlserver", "oracle",    "mysql",    "unknown"};
  if (input.empty()) return;
  const sql::Dialect& dialect =
      sql::dialect_of(kAdapters[static_cast<unsigned char>(input[0]) % kAdapters.size()]);
  const std::string_view text = input.substr(1);
  const std::array<std::string, 1> stamps{"s"};
  const sql::Setting setting{.self = "s.m",
                             .input_stamps = stamps,
                             .input_draws = std::span(stamps).first(input.size() % 3 == 0 ? 1 : 0),
                             .is_run_literal = [](std::string_view literal) { return literal == "RUN"; },
                             .literals_may_come_from_self = input.size() % 2 == 0};
  const sql::Reading reading = sql::read(text, dialect, setting);
  for (const auto* names : {&reading.reads, &reading.writes, &reading.functions, &reading.stamps,
                            &reading.clears, &reading.random_columns}) {
    require(std::ranges::adjacent_find(*names, std::greater_equal{}) == names->end());
  }

  const std::string commented = "/* a */ " + std::string(text);
  require(sql::canonical_hash(commented, dialect, setting) == sql::canonical_hash(text, dialect, setting));
  require(sql::read(commented, dialect, setting).reads == reading.reads);
  require(sql::plain_name(text).size() <= text.size());
}

}  // namespace ods::test
