#include <doctest/doctest.h>

#include "sql/reading.hpp"

namespace ods::sql {
namespace {

using Names = std::vector<std::string>;

Reading read_duckdb(std::string_view sql, const Names& input_stamps = {}) {
  return read(
      sql, dialect_of("duckdb"),
      {.input_stamps = input_stamps, .is_run_literal = [](std::string_view text) { return text == "RUN"; }});
}

void check_clock(Clock clock, std::initializer_list<std::string> examples) {
  for (const std::string& sql : examples) {
    CAPTURE(sql);
    CHECK(read_duckdb(sql).clock == clock);
  }
}

TEST_CASE("a name or a label is not the clock") {
  check_clock(Clock::None, {"select now, age", "select t.current_date", "select 'current_date' -- now()",
                            "select 'today' as label", "select age(a, b)", "select random()"});
}

TEST_CASE("a random value is followed to the columns that it fills") {
  const Reading filling =
      read_duckdb("with t as (select md5(uuid()::text) as u, id from a) select u as k, id from t");
  CHECK(filling.is_random);
  CHECK_FALSE(filling.computes_with_random);
  CHECK(filling.random_columns == std::vector<std::string>{"k", "u"});
  for (const char* sql : {"select * from (select row_number() over (order by random()) as n) where n = 1",
                          "select * from a where random() < 0.1", "select * from a tablesample (10)",
                          "select r + 1 as k from (select random() as r)"}) {
    CAPTURE(sql);
    CHECK(read_duckdb(sql).computes_with_random);
  }
  CHECK_FALSE(read_duckdb("select random, uuid from a").is_random);
}

TEST_CASE("the date is told from the instant") {
  check_clock(Clock::Date,
              {"select CURRENT_DATE as d", "select x::date - current_date", "select {'a':current_date}",
               "select timestamp 'today'", "select now()::date as d", "select cast(now()::timestamp as date)",
               "select date_trunc('month', now())", "select extract(year from now())",
               "delete from t where ends < current_date", "select age(a) as b"});
  check_clock(Clock::Instant,
              {"select now ()", "select getdate()", "select 'now'::timestamp", "select pg_catalog.now()",
               "select date_trunc('hour', now()) as h", "select (now() at time zone 'UTC')::date as d",
               "select (now() - interval 3 hour)::date as d", "select current_date('UTC')",
               "select unix_timestamp() as b", "select 1 where ts > 'RUN'",
               "select date(now(), 'Asia/Tokyo') as d", "select cast('RUN' as date) as d"});
}

TEST_CASE("an instant that only fills a column is a stamp") {
  const std::initializer_list<std::pair<std::string, Names>> examples{
      {"select id, current_timestamp as S from t", {"s"}},
      {"select cast('RUN' as timestamp) s, 'RUN' as r from t", {"r", "s"}},
      {"select (now() at time zone 'utc')::timestamp(3) as s from t group by 1", {"s"}},
      {"with a as (select now() as s) select a.s::text as r from a where s is not null", {"r", "s"}},
      {"with a as (select now() as s from t) select * from a", {"s"}},
      {"select a, b from t union all select 1, now() as c", {"b"}},
      {"(select a, b from t) union all (select 1, now())", {"b"}},
      {"create view v as (select now() as s)", {"s"}},
      {"insert into t (a, s) values (1, now())", {"s"}},
      {"insert into t values (1, now())", {}},
      {"insert into t (a, s) select 1, now()", {"s"}},
      {"update t set a = 1, s = now() where b", {"s"}},
      {"create table t (a int, s timestamp default now())", {"s"}},
  };
  for (const auto& example : examples) {
    CAPTURE(example.first);
    const Reading reading = read_duckdb(example.first);
    CHECK(reading.clock == Clock::None);
    CHECK(reading.has_stamp);
    CHECK(reading.stamps == example.second);
  }
}

TEST_CASE("an instant that anything could compute with is no stamp") {
  check_clock(Clock::Instant,
              {"with t as (select now() as m) select ends < m as over from a, t",
               "with t as (select now() as m), u as (select m as n from t) select 1 from u where n > x",
               "with t (m) as (select now() as s) select 1 from t where m > x",
               "select 1 from (select now() as s) t(m) where m > x", "select 1 where x < (select now() as s)",
               "select 1 from (values (now())) v(m) where x < m",
               "with t as (select now() as s) select md5(t::text) from t",
               "with t as (select now() as s) select 1 where x < (select * from t)",
               "with t as (select now() as s) select m from u union all select * from t",
               "select * from (select a from t union all select now()) where a > x", "select now() - a as s",
               "select a < now() as s", "set x = now()", "update t set a = b - now()"});
}

TEST_CASE("the stamps of inputs get the same test") {
  for (const std::string sql :
       {"select * from t", "select count(*) from t", "select t.s, a from t order by a",
        "select * exclude (s) from t", "select a from t where s is null", "select count(s) from t",
        "select max(s) as r from t", "with x as (select a from t) select * from x union all select * from x",
        "with a as (select 1 as a from t) select a from a"}) {
    CAPTURE(sql);
    CHECK_FALSE(read_duckdb(sql, {"s"}).computes_with_input_stamp);
  }
  for (const std::string sql :
       {"select max(s) from t", "select s from t order by 1 limit 1", "select 1 from t join u using (s)",
        "select s as r from t where r > x", "select hash(t.*) from t", "from t natural join u",
        "select * from t except select * from u", "select year(s) as y from t", "select s::date as d from t",
        "with x as (select s from t) select a from u union all select * from x",
        "select l.x from t, lateral (select t.*) l(x)"}) {
    CAPTURE(sql);
    CHECK(read_duckdb(sql, {"s"}).computes_with_input_stamp);
  }
  CHECK(read_duckdb("select s as r from t", {"s"}).stamps == Names{"r"});
}

TEST_CASE("an input's stamp is passed on by its name or by a star") {
  const auto passes = [](std::string_view sql) { return read_duckdb(sql, {"s"}).passes_input_stamps; };
  CHECK(passes("with x as (select t.* from t) select * from x"));
  CHECK(passes("with x as (select s as r from t) select r from x"));
  CHECK(passes("from t"));
  CHECK(passes("(select * from t) union all by name (select * from u)"));
  CHECK_FALSE(passes("with x as (select * from t) select a from x"));
  CHECK_FALSE(passes("with x as (select a from t where s is null) select * from x"));
}

}  // namespace
}  // namespace ods::sql
