#include <doctest/doctest.h>
#include <fmt/format.h>

#include <fstream>

#include "io/json_value.hpp"
#include "sql/reading.hpp"

namespace ods::sql {
namespace {

/// What it reads, then `f()` for each function, `>t` for each write, and `?`, `>?` and `catalog`.
std::string summary(std::string_view sql, std::string_view adapter) {
  const Reading reading = read(sql, dialect_of(adapter));
  std::vector<std::string> parts = reading.reads;
  for (const std::string& function : reading.functions) parts.push_back(function + "()");
  for (const std::string& table : reading.writes) parts.push_back(">" + table);
  if (!reading.unseen.empty()) parts.emplace_back("?");
  if (reading.writes_unseen) parts.emplace_back(">?");
  if (reading.reads_catalog) parts.emplace_back("catalog");
  return fmt::format("{}", fmt::join(parts, " "));
}

void check(std::string_view adapter, std::initializer_list<std::pair<std::string, std::string>> examples) {
  for (const auto& example : examples) {
    CAPTURE(example.first);
    CHECK(summary(example.first, adapter) == example.second);
  }
}

TEST_CASE("each model-labelled query reads what its label says") {
  std::ifstream lines(ODS_SOURCE_DIR "/tests/sql/sql-inputs.jsonl");
  json::Document document;
  io::Buffer text;
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    text.assign(line);
    const json::Value example = document.parse(text);
    const auto field = [&](const char* key) { return example[key].string(); };
    const Reading reading = read(field("sql"), dialect_of(field("adapter")));
    const bool reads_more = reading.reads != std::vector{plain_name(field("parent"))} ||
                            !reading.functions.empty() || !reading.unseen.empty();
    CAPTURE(line);
    CHECK(reads_more == (field("reads") == "more"));
    CHECK((reading.clock != Clock::None) == (field("reads") == "clock"));
    CHECK_FALSE(reading.writes_unseen);
  }
  CHECK(count == 63);
}

TEST_CASE("a type that is cast to counts as a function, where users can make types") {
  check("postgres", {{"select a::int, b::Raw.State, cast(c as money_kind), cast(d as text) as e",
                      "money_kind() raw.state()"}});
  check("snowflake", {{"select a::geography", ""}});
}

TEST_CASE("a type is found in a literal, a list of columns and a declaration") {
  check("postgres",
        {{"select raw.state 'a', mood 'b', date '2027-01-01', x like 'c'", "mood() raw.state()"},
         {"select trim(both 'a' from x), x at time zone 'UTC', e'b', a.b % 2", ""},
         {"select * from json_to_record(j) as t(a int, s raw.state, m mood[])", "mood() raw.state()"},
         {"select * from json_to_record(j) as (s raw.state)", "raw.state()"},
         {"select * from t as u(a, b)", "t"},
         {"declare r raw.t%rowtype; v raw.u.id%type; begin return 1; end", "raw.t() raw.u()"},
         {"create type raw.state as enum ('a'); truncate t", ">raw.state() >t"}});
  check("duckdb", {{"select x::struct(a int, s raw.state)", "raw.state()"}});
}

TEST_CASE("a word with the name of a listed type counts as that type, unless it is a column") {
  const HiddenCalls hidden{.by_word = {}, .by_anything = {}, .types = {{"state", "db.raw.state"}}};
  const auto types_in = [&](std::string_view sql) {
    return read(sql, dialect_of("duckdb"), {.hidden_calls = &hidden}).functions;
  };
  const std::vector<std::string> listed{"db.raw.state"};
  CHECK(types_in("alter table t alter s type raw.State") == listed);
  CHECK(types_in(R"(select from_json(j, '{"s": "raw.state[]"}'))") == listed);
  CHECK(types_in("select x::map(int, state)") == listed);
  CHECK(types_in("select state, t.state, j ->> 'state', 1 as state from state as t order by state").empty());
}

TEST_CASE("a change of the search path is noted") {
  const auto moves = [](const char* sql) { return read(sql, dialect_of("postgres")).moves_search_path; };
  for (const char* sql :
       {"set local search_path to a", "SET schema 'a'", "use a", "select 1; use schema a",
        "select set_config('search_path', 'a', true)", "alter session set search_path = 'a'"}) {
    CHECK_MESSAGE(moves(sql), sql);
  }
  for (const char* sql :
       {"use warehouse big", "set timezone = 'UTC'", "alter table t set schema a", "select schema from t"}) {
    CHECK_MESSAGE(!moves(sql), sql);
  }
}

TEST_CASE("what follows a setting, a string's table or the catalog is not taken to be pure") {
  check("postgres", {{"select current_setting('app.rate')", "?"},
                     {"select * from extensions.crosstab('select 1') as t(a int)", "?"},
                     {"select * from connectby('t', 'id', 'parent', '1', 0) as t(a int)", "?"},
                     {"select pg_relation_size('t')", "catalog"},
                     {"select has_table_privilege('t', 'select')", "catalog"}});
}

TEST_CASE("SQL that asks who runs it, or which roles there are, says so") {
  check("postgres", {{"select current_user, session_user", "current_user()"},
                     {"select t.user, 1 as user, \"user\" from t", "t"},
                     {"select current_role", "current_user()"},
                     {"select user.id from t as user", "t"},
                     {"select rolname from pg_roles", "? catalog"},
                     {"select relname from pg_class", "catalog"}});
  check("snowflake", {{"select current_user()", "current_user()"}, {"show roles", "? catalog"}});
}

TEST_CASE("a table is cleared by what replaces its rows, and not by what adds to them or trims them") {
  const Reading reading = read(
      "truncate a; delete from b where name = 'm'; create or replace table c as select 1;"
      "insert into d values (1); update e set n = n + 1; delete from f where at < current_date - 30;"
      "create table if not exists g (n int); delete from h where is_stale",
      dialect_of("duckdb"), {.self = "db.s.m"});
  CHECK(reading.clears == std::vector<std::string>{"a", "b", "c"});
}

TEST_CASE("every place that can name a table is found") {
  check("duckdb", {
                      {R"(select * FROM "Db"."s"."T" t LEFT JOIN raw.b on t.x = b.x)", "db.s.t raw.b"},
                      {"select * from a as x, b, (select 1 from c) y, d where z in (1, 2)", "a b c d"},
                      {"select * from a join b on abs(1) and x in [p, q], c order by m, n", "a b c"},
                      {"select * from a join b on a.x = qualify, c settings, d", "a b c d"},
                      {"select (select max(x) from a) from (b cross join c)", "a b c"},
                      {"select 1. from a union select 1from b union select 1.from c", "a b c"},
                      {"select 1 from\xC2\xA0"
                       "a",
                       "a"},
                      {"from a select x, y", "a"},
                      {"from x: a, y: b", "a b"},
                      {"select 1 union all table a", "a"},
                      {"with t as (pivot a on x, y) select * from t", "a"},
                      {"select * from (pivot a on x, y using sum(z)), (summarize b)", "a b"},
                      {"select extract(year from (select d from a)) from b", "a b"},
                      {"select * from unnest(x) with offset as o, a", "a"},
                      {"select distinct from a", "a"},
                      {"select x as limit from a", "a"},
                      {"select * from raw.f(1) t(x), lateral g(x)", "g() raw.f()"},
                      {"select * from information_schema.tables, pg_class, pg_orders", "pg_orders catalog"},
                  });
  check("postgres", {{"select * from only a, rows from (unnest(x), f(y)) z", "a f()"}});
  check("bigquery",
        {{"select t.* from `p.d.t` t, my-project-1.d.u, `p`.d.v", "my-project-1.d.u p.d.t p.d.v"}});
  check("sqlserver", {{"select * from a with (nolock), [d].[s].[b c] cross apply f(x)", "a d.s.b c f()"},
                      {"select dbo.f(x), stuff(x) from a (nolock), d..b", "a d..b dbo.f()"}});
  check("clickhouse", {{"select * from a where x global not in b or y in (d.c)", "a b d.c"}});
  check("snowflake", {{"select * from values (1, 2), (3, 4) v(a, b), t", "t"}});
  check("duckdb", {{"select key(x), sample, f(x) from stats(1)", "f() key() stats()"},
                   {"start is null or f(x)", "f()"}});
}

TEST_CASE("what no catalog lists is unseen") {
  check("duckdb", {{"from 'data.csv'", "?"},
                   {"from \"data.csv\"", "?"},
                   {"from read_parquet('x')", "?"},
                   {"from query('from a')", "?"},
                   {"from query_table(a)", "?"},
                   {"select nextval('s')", "?"},
                   {"select 'open from a", "?"},
                   {"select (1 from a", "a ?"}});
  check("snowflake", {{"select * from table(identifier('x'))", "?"},
                      {"select $1 from @stage//a", "?"},
                      {"select * from table('a')", "?"},
                      {"select * from table($a)", "?"},
                      {"select s.nextval", "?"}});
  check("bigquery", {{"select * from `p.d.t_*`", "?"}, {"select * from d.t_*", "?"}});
  check("databricks", {{"select * from parquet.`/a/b`", "?"}});
  check("postgres", {{"select * from pg_catalog.pg_stat_activity", "? catalog"}});
  check("mysql", {{"select 1 /*! from a */", "?"}});
}

TEST_CASE("what only looks like a table or a call is not one") {
  check("duckdb",
        {
            {"select extract(year from d), trim(both 'x' from s), a is not distinct from b", ""},
            {"select 'from a', \"from\", t.from -- from b\n/* /* */ from c */", ""},
            {"select $tag$ from a $tag$, e'it\\'s from b'", ""},
            {"select * from (values (1), (2)) v(x), unnest([1, 2]), range(3)", ""},
            {"with a as (select 1), \"B\" (x) as not materialized (select * from a) select * from b, a", ""},
            {"with recursive r as (select 1 union all select * from r) select * from r", ""},
            {"select cast(x as timestamp with time zone), y::varchar(10), coalesce(a, b) in (1)", ""},
            {"select count(*) filter (where x) over (partition by a order by b, c)", ""},
        });
  check("snowflake", {{"select * from lateral flatten(input => x), table(generator(rowcount => 3))", ""},
                      {"select v:from from dual", ""}});
  check("postgres", {{"select nvl(a, b), pg_catalog.lower(c), s.lower(c)", "nvl() s.lower()"}});
}

TEST_CASE("a CTE or an alias hides a table only where it is in scope") {
  check("duckdb", {{"with orders as (select * from orders) select * from orders", "orders"},
                   {"select * from (with a as (select 1) select * from a) x, a", "a"},
                   {"with a as (select 1) select * from a; select * from a", "a"},
                   {"with raw as (select 1) select * from raw, raw.events", "raw.events"}});
  check("postgres", {{"with \"B\" as (select 1) select * from b", "b"}});
  check("snowflake", {{"with a as (select * from a) select * from a", "a"}});
  check("bigquery", {{"select 1 from d.t s union all select 1 from s.u", "d.t s.u"},
                     {"select 1 from d.t s, (select 1 from s.u)", "d.t s.u"}});
  check("redshift", {{"select 1 from d.t s, s.u", "d.t s.u"}});
}

TEST_CASE("the adapter settles where strings and comments end") {
  check("postgres", {{R"(select '\' from a where x = '\')", "a"}});
  check("snowflake", {{R"(select 'it\'s from b' from a)", "a"}, {"select 1 /* /* */ from a -- */", "a"}});
  check("bigquery", {{"select 1 # from b\nfrom a x, x.items", "a"}});
  check("spark", {{R"(select r'\' from a -- ')", "a"}});
  check("oracle", {{"select q'[it's]' from a -- '", "a"}});
  check("mysql", {{"select 1--1 from a", "a"}});
  check("duckdb", {{"select 7 // 2 from a", "a"}});
  check("unheard_of", {{"select 7 // 2 from a", "a"}, {R"(select '\' from a -- ' from b)", "a b"}});
}

TEST_CASE("statements name what they write") {
  check("postgres",
        {
            {"/* dbt */ insert into s.t (a, b) select * from u on conflict (a) do update set a = 1, b = 2",
             "u >s.t"},
            {"insert into t (a) (select a from u)", "u >t"},
            {"update only t x set a = 1, b = (select 1 from v) from u, w where true", "u v w >t"},
            {"delete from t using u, v where t.a in (select a from w)", "u v w >t"},
            {"merge into t a using u b on a.x = b.x when matched then update set x = 1, y = 2 when not "
             "matched then insert (x, y) values (1, 2)",
             "u >t"},
            {"truncate table a, b; drop view if exists c, d cascade", ">a >b >c >d"},
            {"truncate a cascade", ">a >?"},
            {"create or replace temp view v as (select * from a)", "a >v"},
            {"create table if not exists t (a varchar(3) primary key, b numeric(3, 1) check (b > 0))", ">t"},
            {"create table t (like u)", "u >t"},
            {"alter table d.s.a rename to b; alter table c rename column x to y", ">c >d.s.a >d.s.b"},
            {"copy t (a) from '/f' with (format csv)", ">t ?"},
            {"copy t to '/f'; copy (select * from u) to '/f' (format csv)", "t u"},
            {"begin; select * into t from u; commit", "u >t"},
            {"refresh materialized view concurrently v", ">v ?"},
            {"with gone as (delete from a returning x, y) insert into b select * from gone", ">a >b"},
            {"create function s.f(x int) returns int begin atomic select 1 from a; end; delete from b",
             ">b >s.f()"},
            {"drop function if exists f(int), g", ">f() >g()"},
            {"call p(1)", "p() >?"},
            {"do $$ begin end $$", "? >?"},
            {"frobnicate t", ">?"},
            {"drop schema s cascade", ">?"},
        });
  check("duckdb", {{"create or replace macro m(x) as table select * from a", ">m()"},
                   {"create table t as from u", "u >t"},
                   {"insert or replace into t by name from u", "u >t"}});
  check("sqlserver",
        {{"update a set x = 1 from s.t a", "s.t >a >s.t"}, {"grant select on t to r delete from u", ">u"}});
  check("snowflake", {{"alter table a swap with b; create table c clone d", "d >a >b >c"}});
}

TEST_CASE("harmless statements name nothing") {
  check("duckdb",
        {
            {"begin transaction; grant select, insert, delete on t to r; revoke delete on t from r; commit",
             ""},
            {"comment on column t.a is 'x'; analyze t (a); vacuum; create schema if not exists s", ""},
            {"create unique index i on t using btree (a); drop index i; set x = 1; use d; alter session set "
             "a = 1",
             ""},
            {"install httpfs; load httpfs; attach 'a.db' as a (read_only)", ""},
            {"describe t; show tables from s", "catalog"},
        });
}

TEST_CASE("function bodies and templates give up their tables") {
  check("postgres", {
                        {"x * 2", ""},
                        {"x", ""},
                        {"case when x then 1 end", ""},
                        {"return (select max(a) from t)", "t"},
                        {"begin atomic select 1 from a; select 2 from b; end", "a b"},
                        {"declare v int; w text; begin select a into v from t; if v > 0 then perform 1 from "
                         "u; update x set a = 1; end if; return v; end",
                         "t u >x"},
                        {"begin return query execute 'select 1'; end", "? >?"},
                        {"__jinja__ select * from s.__jinja___x join b on (true", "b s.__jinja___x ?"},
                        {"with a as (select 1)) , b as (select * from t) select * from b", "t ?"},
                        {"delete from __jinja__ where x in (select x from t)", "t >__jinja__"},
                    });
}

TEST_CASE("a relation's name is made plain") {
  CHECK(plain_name(R"("Db".[s].T)") == "db.s.t");
  CHECK(plain_name("`p-1`.s.`t`") == "p-1.s.t");
  for (const char* text : {"read_csv('a')", "'a.csv'", "", "a b", "a.", "(select 1)"}) {
    CHECK(plain_name(text).empty());
  }
}

TEST_CASE("long and deep texts are read in linear time") {
  const std::vector<std::string> stamps{"a"};
  for (const char* piece : {"(", "(select a from ", "a.", "with a as (", "cast(now() as ", "a < ", "grant ",
                            "a, ", "create function f() begin a; ", "(a) at ", "from 1a", "copy (", "a::a"}) {
    std::string sql = "select * from s.t where ";
    for (int count = 0; count < 20'000; ++count) sql += piece;
    CHECK_FALSE(read(sql, dialect_of("bigquery"), {.self = "s.t", .input_stamps = stamps}).reads.empty());
  }
}

TEST_CASE("the body of a function that is created can be read on its own") {
  const auto of_body = [](std::string_view sql, std::string_view adapter) {
    return summary(read(sql, dialect_of(adapter)).bodies.at(0), adapter);
  };
  CHECK(of_body("create temp macro m(x) as x * (select max(v) from s.a where k = 'from b')", "duckdb") ==
        "s.a");
  CHECK(of_body("create macro m(x) as table select * from s.a", "duckdb") == "s.a");
  CHECK(of_body("create function f() returns int as $$ select g(v) from a $$ language sql", "postgres") ==
        "a g()");
  CHECK(of_body("create function f() returns int return (select v from a)", "postgres") == "a");
  CHECK(of_body("create function f() returns int begin atomic select v from a; end", "postgres") == "a");
  CHECK(of_body("create temp function f(x int64) as (x + 1)", "bigquery").empty());
  CHECK(of_body("create temp function f() returns int64 language js as 'return Math.abs(1)'", "bigquery")
            .empty());
}

}  // namespace
}  // namespace ods::sql
