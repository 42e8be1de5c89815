#include <doctest/doctest.h>

#include "sql/reading.hpp"

namespace ods::sql {
namespace {

void check(const Setting& setting, std::initializer_list<std::pair<std::string, std::string>> examples) {
  for (const auto& example : examples) {
    const SelfUse use = read(example.first, dialect_of("duckdb"), setting).self_use;
    std::string found = use.skips_loaded_rows ? "skips " : "";
    if (use.reloads_last_rows) found += "reloads ";
    if (use.computes_with_them && !use.limits_load) found += "computes ";
    CAPTURE(example.first);
    CHECK((use.limits_load ? "limits" : found.substr(0, found.size() - 1)) == example.second);
  }
}

TEST_CASE("a lower bound from self skips or reloads rows") {
  check({.self = "d.s.m"},
        {
            {"select * from a where ts > (select max(ts) from d.s.m)", "skips"},
            {"select * from a where (select coalesce(max(id), -1) as id from s.m) < id and v < 3", "skips"},
            {"select * from a where ts > (select ts from s.m order by ts desc limit 1)", "skips"},
            {"select * from a where id not in (select id from s.m)", "skips reloads"},
            {"select * from a where not exists (select 1 from s.m where m.id = a.id and m.ts >= a.ts)",
             "skips reloads"},
            {"select a.* from a left join s.m t on t.id = a.id where t.id is null", "skips reloads"},
            {"with w as (select max(ts) as hi from s.m) select a.* from a, w where ts > hi", "skips"},
            {"with w as (select max(ts) as hi from s.m) select * from a where ts > (select hi from w)",
             "skips"},
            {"select * from a except select * from s.m", "skips reloads"},
            {"select * from a where ts >= (select max(ts) from s.m)", "reloads"},
            {"select * from a where ts > (select max(ts) - interval 3 day from s.m)", "reloads"},
            {"select * from a where ts > (select max(ts) from s.m) - 3", "reloads"},
            {"select * from a where ts > (select max(ts) from s.m where is_done)", "reloads"},
            {"select * from a where ts > (select max(ts) from other.m) limit 0", ""},
        });
}

TEST_CASE("a strict bound skips every loaded row only if the model stores the bounded column as it is") {
  const std::string late = " from a where a.ts > (select max(ts) as latest from s.m)";
  check({.self = "d.s.m"},
        {
            {"select id, a.ts as ts" + late, "skips"},
            {"select updated as ts from a where updated > (select max(ts) from s.m)", "skips"},
            {"with a as (select raw::timestamp as ts from b) select *" + late, "skips"},
            {"select *" + late + " qualify row_number() over (partition by id order by a.ts desc) = 1",
             "skips"},
            {"select b.ts from a join b using (id) where a.ts > (select max(ts) from s.m)", "skips reloads"},
            {"select b.* from a join b using (id) where a.ts > (select max(ts) from s.m)", "skips reloads"},
            {"with c as (select *" + late + ") select c.*, b.v from c join b using (id)", "skips"},
            {"with c as (select *" + late + ") select b.*, c.v from c join b using (id)", "skips reloads"},
            {"select id, __jinja__" + late, "skips reloads"},
            {"select ts::date as ts" + late, "skips reloads"},
            {"select * replace (created as ts)" + late, "skips reloads"},
            {"select min(ts) ts from (select *" + late + ")", "skips reloads"},
            {"select * from a where updated > (select max(created) from s.m)", "skips reloads"},
            {"select *" + late + " or is_open", "skips reloads"},
            {"select *" + late + " union all select * from b", "skips reloads"},
            {"select distinct on (id) *" + late, "skips reloads"},
            {"select *" + late + " qualify row_number() over (partition by id order by ts) = 1",
             "skips reloads"},
            {"select *" + late + " qualify row_number() over (partition by id order by v desc) = 1",
             "skips reloads"},
            {"select *" + late + " qualify v != lag(v) over (order by ts)", "skips reloads"},
        });
}

TEST_CASE("a lookback keeps groups whole only if it starts at a key and moves by whole periods") {
  const auto cuts = [](const std::string& period, const std::string& bound) {
    const std::string sql = "select date_trunc('" + period +
                            "', ts) as d, max(ts) as latest from a where ts >= (select " + bound +
                            " from s.m) group by 1";
    return read(sql, dialect_of("duckdb"), {.self = "d.s.m"}).self_use.may_cut_group;
  };
  CHECK_FALSE(cuts("day", "max(d)"));
  CHECK_FALSE(cuts("day", "max(d) - interval '3 days'"));
  CHECK_FALSE(cuts("month", "max(d) - interval 1 year"));
  CHECK(cuts("day", "max(latest)"));
  CHECK(cuts("day", "max(d) - interval '3 hours'"));
  CHECK(cuts("month", "max(d) - 3"));
  CHECK(cuts("week", "max(d) - interval 1 month"));
  CHECK(read("select ts::date as d, count(*) from a where ts > (select max(d) from s.m) group by 1",
             dialect_of("duckdb"), {.self = "d.s.m"})
            .self_use.may_cut_group);
}

TEST_CASE("a row depends on the others where a join, a subquery or a total looks for those below the bound") {
  const auto mixes = [](const std::string& sql) {
    CAPTURE(sql);
    const SelfUse use = read("with e as (select * from a where ts >= (select max(ts) from s.m)) " + sql,
                             dialect_of("duckdb"), {.self = "s.m"})
                            .self_use;
    return use.mixes_rows || use.may_cut_group;
  };
  CHECK_FALSE(mixes("select * from e left join b using (id)"));
  CHECK_FALSE(mixes("select * from b join e using (id)"));
  CHECK_FALSE(mixes("select * from b where id in (select id from e)"));
  CHECK_FALSE(mixes("select * from e join (select id, sum(v) as v from b group by 1) t using (id)"));
  CHECK_FALSE(mixes("select ts, count(*) as n from e group by 1"));
  CHECK(mixes("select * from b left outer join e using (id)"));
  CHECK(mixes("select * from e full join b using (id)"));
  CHECK(mixes("select * from b where id not in (select id from e)"));
  CHECK(mixes("select * from b except select * from e"));
  CHECK(mixes("select v / (select sum(v) from e) from e"));
  CHECK(mixes("select * from e, (select sum(v) as total from e) t"));
  CHECK(mixes(
      "select ts, count(*) from e join (select id, min(v) as v from e group by 1) f using (id) group by 1"));
}

TEST_CASE("any other use of self computes with it") {
  check({.self = "s.m"}, {
                             {"select v + (select max(v) from d.s.m) from a", "computes"},
                             {"select * from a union all select * from s.m", "computes"},
                             {"select a.v + t.v from a join s.m t on a.id = t.id", "computes"},
                             {"select * from a where id in (select id from s.m)", "computes"},
                         });
}

TEST_CASE("a limit or an upper bound from self leaves rows for the next run") {
  check({.self = "s.m"},
        {
            {"select * from a where id > (select max(id) from s.m) order by id limit 1", "limits"},
            {"select top 5 * from a", "limits"},
            {"select * from (select *, row_number() over (order by id) n from a) where n <= 5", "limits"},
            {"select * from a fetch first 5 rows only", "limits"},
            {"select * from a using sample 5", "limits"},
            {"select * from a where id <= (select max(id) + 5 from s.m)", "limits"},
            {"select * from a where id between 1 and (select max(id) + 5 from s.m)", "limits"},
            {"select * from a where id - (select max(id) from s.m) < 5", "limits"},
            {"select * from a where id = (select max(id) + 1 from s.m)", "limits"},
            {"with w as (select max(id) as n from s.m), x as (select n + k as hi from w, c) select a.* from "
             "a join x on x.hi > a.id",
             "limits"},
        });
}

TEST_CASE("a literal may be a bound that the template took from self") {
  const auto cohorts = [](const std::string& month, const std::string& bound) {
    return "with calendar as (select * from c where cast(" + month +
           " as date) = date_day and cast(date_day as date) >= " + bound +
           "), joined as (select * from calendar join customers on cast(" + month +
           " as date) <= calendar.date_day), sums as (select id, max(n) as previous from s.m where "
           "date_month < " +
           bound +
           " group by 1) select coalesce(sums.previous, 0) + n as n from joined left join sums on sums.id = "
           "joined.id";
  };
  check({.self = "s.m", .literals_may_come_from_self = true},
        {
            {cohorts("__jinja__", "__jinja__"), "reloads computes"},
            {cohorts("date_trunc('month', first)",
                     "cast('2010-01-01' as date) + ((interval '1 month') * (-1))"),
             "reloads computes"},
            {"select * from a where ts > '2026-01-01'", "reloads"},
            {"select * from a where ts < __jinja__", "limits"},
            {"select * from a where 100 >= id", "limits"},
            {"select * from a where x < y", ""},
        });
}

}  // namespace
}  // namespace ods::sql
