# Changes that write no row of any table, yet change what a model's SQL means.

- name: zone  # The day of an instant follows the session's time zone.
  alone: true
  warehouse: postgres
  sql: create table raw.@t as select timestamptz '2026-01-01 02:00+00' as moment
  files:
    models/@m.sql: select moment::date as day from raw.@t
  steps:
    - sql: >
        do $$ begin execute format('alter database %I set timezone = ''America/New_York''', current_database()); end $$
      reasons: {m: the warehouse's settings}
    - only: []

- name: operator  # Each of these is behind every node's SQL, so they get a project to themselves.
  alone: true
  warehouse: postgres
  tables: [a]
  sql: |
    create function raw.@div(a int, b int) returns int language sql as 'select a / nullif(b, 0)';
    create operator public.// (leftarg = int, rightarg = int, function = raw.@div);
    create function public.round(x float8, n int) returns numeric language sql as 'select round(x::numeric, n)';
    create text search configuration raw.@words (copy = simple)
  files:
    models/@divided.sql: select v // 0 as v from {{ source('raw', '@a') }}
    models/@rounded.sql: select round(v::float8 / 3 + 0.06, 1) as v from {{ source('raw', '@a') }}
    models/@searched.sql: select to_tsvector('raw.@words', 'running dogs')::text as t
  steps:
    - sql: create or replace function public.round(x float8, n int) returns numeric language sql as 'select trunc(x::numeric, n)'
      only: [rounded]
    - sql: create or replace function raw.@div(a int, b int) returns int language sql as 'select 0'
    - sql: alter text search configuration raw.@words alter mapping for asciiword with english_stem

- name: overloaded  # A macro takes the place of a function that DuckDB comes with.
  alone: true
  warehouse: duckdb
  tables: [a]
  files:
    models/@m.sql: select even(id) as v from {{ source('raw', '@a') }}
    models/@other.sql: select timestamptz '2026-01-01 02:00+00'::date as day
  steps:
    - sql: create macro main.even(x) as x % 2 = 0
    - {sql: create or replace macro main.even(x) as x % 2 = 1, only: [m]}
    - env: {TZ: America/New_York}
    - sql: create macro raw.floor(x) as x * 2; create view raw.@v as select floor(v) as v from raw.@a
      files: {models/@viewed.sql: from raw.@v}
    - {sql: create or replace macro raw.floor(x) as x * 3, only: [viewed]}

- name: casts  # Types that the SQL names.
  sql:
    duckdb: create type raw.@state as enum ('new', 'paid'); create type raw.@amount as decimal(10, 1)
    postgres: create type raw.@state as enum ('new', 'paid'); create domain raw.@amount as decimal(10, 1)
  files:
    models/@states.sql: select unnest(enum_range(null::raw.@state))::text as state
    models/@third.sql: select cast(10 / 3.0 as raw.@amount)::text as v
  steps:
    - only: []
    - sql:
        duckdb: drop type raw.@state; create type raw.@state as enum ('new', 'paid', 'refunded')
        postgres: alter type raw.@state add value 'refunded'
      only: [states]
    - sql:
        duckdb: drop type raw.@amount; create type raw.@amount as decimal(10, 3)
        postgres: drop domain raw.@amount; create domain raw.@amount as decimal(10, 3)
      only: [third]

- name: uncast  # A type that no cast names.
  sql:
    duckdb: create type raw.@state as enum ('new'); create macro raw.@all(s) as enum_range(raw.@state 'new')::text
    postgres: |
      create type raw.@state as enum ('new');
      create function raw.@all(s raw.@state) returns text language sql as 'select enum_range(s)::text'
  files:
    models/@literal.sql: select enum_range(raw.@state 'new')::text as states
    models/@listed.sql: >
      {% if target.type == 'duckdb' %}select enum_range(from_json('{"s": "new"}', '{"s": "raw.@state"}').s)::text as states
      {% else %}select enum_range(s)::text as states from json_to_record('{"s": "new"}') as t(s raw.@state){% endif %}
    models/@passed.sql: select raw.@all('new') as states
    models/@hooked.sql: >
      {{ config(post_hook=["create temp table @held (s raw.@state)", "insert into @held values ('new')",
        "update {{ this }} set states = (select enum_range(s)::text from @held)"]) }} select '' as states
    models/@other.sql: select 1 as id
  steps:
    - only: []
    - sql:
        duckdb: drop type raw.@state; create type raw.@state as enum ('new', 'paid')
        postgres: alter type raw.@state add value 'paid'
      only: [literal, listed, passed, hooked]

- name: contracted  # A type and a function that only a contract names.
  alone: true
  sql:
    duckdb: create type raw.@amount as decimal(10, 1); create macro raw.@fits(x) as x < 10
    postgres: |
      create function raw.@small(x numeric) returns bool language sql as 'select x < 10';
      create domain raw.@amount as decimal(10, 1) check (raw.@small(value));
      create function raw.@fits(x int) returns bool language sql as 'select x < 10'
  files:
    models/@typed.sql: select 3.2::decimal(10, 1) as v
    models/@checked.sql: select 3 as v
    models/@.yml: |
      models:
        - name: @typed
          config: {contract: {enforced: true}}
          columns: [{name: v, data_type: raw.@amount}]
        - name: @checked
          config: {contract: {enforced: true}}
          columns: [{name: v, data_type: int, constraints: [{type: check, expression: raw.@fits(v)}]}]
  steps:
    - only: []
    - sql:
        duckdb: drop type raw.@amount cascade; create type raw.@amount as decimal(10, 2)
        postgres: create or replace function raw.@small(x numeric) returns bool language sql as 'select x < 1'
      only: [typed]
    - sql:
        duckdb: drop macro raw.@fits cascade; create macro raw.@fits(x) as x < 1
        postgres: create or replace function raw.@fits(x int) returns bool language sql as 'select x < 1'

- name: relabelled  # A start hook makes a type from rows.
  alone: true
  warehouse: duckdb
  undeclared: [b]
  project: |
    on-run-start: ["drop type if exists raw.@state", "create type raw.@state as enum (select v::text from raw.@b order by id)"]
  files:
    models/@m.sql: select enum_range(null::raw.@state)::text as states
  steps:
    - sql: update raw.@b set v = v + 100

- name: inner  # Types inside a column's type, and a table as a type.
  warehouse: postgres
  undeclared: [b]
  sql: |
    create type raw.@state as enum ('new'); create type raw.@address as (street text);
    create table raw.@tagged as select array['new']::raw.@state[] as tags;
    create table raw.@people as select row('x')::raw.@address as home
  files:
    models/@tags.sql: select tags::text as tags from raw.@tagged
    models/@homes.sql: select (home).* from raw.@people
    models/@shaped.sql: select * from jsonb_populate_record(null::raw.@b, '{}')
  steps:
    - {sql: alter type raw.@state rename value 'new' to 'open', only: [tags]}
    - {sql: alter type raw.@address add attribute country text, only: [homes]}
    - {sql: alter table raw.@b add column extra int, only: [shaped]}

- name: collated
  sql:
    duckdb: create table raw.@t (s varchar); insert into raw.@t values ('a'), ('B')
    postgres: create table raw.@t (s text collate "C"); insert into raw.@t values ('a'), ('B')
  files:
    models/@m.sql: select count(*) as n from raw.@t where s < 'a' or s = 'b'
  steps:
    - sql:
        duckdb: alter table raw.@t alter s type varchar collate nocase
        postgres: alter table raw.@t alter s type text collate "und-x-icu"

- name: defaults  # A function's result follows an argument that the call leaves out.
  undeclared: [b]
  sql:
    duckdb: create macro raw.@f(x, rate := 2) as x * rate
    postgres: |
      create function raw.@rate() returns int language sql as 'select max(v) from raw.@b';
      create function raw.@f(x int, rate int default raw.@rate()) returns int language sql as 'select x * rate'
  files:
    models/@m.sql: select raw.@f(1) as v
  steps:
    - only: []
    - sql:
        duckdb: create or replace macro raw.@f(x, rate := 3) as x * rate
        postgres: update raw.@b set v = v + 1

- name: dotted  # Calls that do not look like `schema.function()`.
  undeclared: [b]
  sql:
    duckdb: create macro main.@f(x) as x * 2
    postgres: create function public.@f(r raw.@b) returns int language sql as 'select r.v * 2'
  files:
    models/@m.sql: select {{ 't.v.@f() + wh.@f(v)' if target.type == 'duckdb' else 't.@f' }} as v from raw.@b as t
  steps:
    - only: []
    - sql:
        duckdb: create or replace macro main.@f(x) as x * 3
        postgres: create or replace function public.@f(r raw.@b) returns int language sql as 'select r.v * 3'

- name: owned  # A row-level policy applies to the owner of a view, and reads another table.
  warehouse: postgres
  undeclared: [allowed, b]
  sql: |
    do $$ begin create role @role; exception when duplicate_object then null; end $$;
    grant usage on schema raw to @role; grant select on raw.@b, raw.@allowed to @role;
    alter table raw.@b enable row level security;
    create policy p on raw.@b using (id in (select id from raw.@allowed));
    create view raw.@v as select * from raw.@b; alter view raw.@v owner to @role
  files:
    models/@m.sql: select * from raw.@v
  steps:
    - only: []
    - sql: delete from raw.@allowed where id = 1

- name: ownpath  # A function finds its helper on a search path of its own.
  warehouse: postgres
  sql: |
    create schema @util; create function @util.g(x int) returns int language sql immutable as 'select x * 2';
    create function raw.@f(x int) returns int language sql immutable set search_path = @util as 'select g(x)'
  files:
    models/@m.sql: select raw.@f(1) as v
  steps:
    - sql: create or replace function @util.g(x int) returns int language sql immutable as 'select x * 3'

- name: delegating  # One overload calls another, and other functions and views call them.
  undeclared: [b]
  sql:
    duckdb: |
      create macro raw.@f(x, r) as x * r;
      create or replace macro raw.@f(x, r) as x * r * (select max(v) from raw.@b), (x) as raw.@f(x, 2);
      create macro raw.@g(x) as raw.@f(x) + 1; create view raw.@v as select raw.@f(1) as v
    postgres: |
      create function raw.@f(x int, r int) returns int language sql as 'select x * r * (select max(v) from raw.@b)';
      create function raw.@f(x int) returns int language sql as 'select raw.@f(x, 2)';
      create function raw.@g(x int) returns int language sql as 'select raw.@f(x) + 1';
      create view raw.@v as select raw.@f(1) as v
  files:
    models/@a.sql: select raw.@f(1) as v
    models/@m.sql: select raw.@g(1) as v
    models/@n.sql: select * from raw.@v
  steps:
    - only: []
    - sql: update raw.@b set v = v + 1
    - only: []

- name: ring  # Two functions call each other, and each reads a table.
  warehouse: postgres
  undeclared: [b, c]
  sql: |
    create function raw.@f(x int) returns int language plpgsql as
      'begin if x <= 0 then return (select max(v) from raw.@b); end if; return raw.@g(x - 1); end';
    create function raw.@g(x int) returns int language plpgsql as
      'begin if x <= 0 then return (select max(v) from raw.@c); end if; return raw.@f(x - 1); end'
  files:
    models/@a.sql: select raw.@f(1) as v
    models/@m.sql: select raw.@g(1) as v
  steps:
    - only: []
    - sql: update raw.@b set v = v + 1
    - sql: update raw.@c set v = v + 1
    - only: []

- name: ownfunction  # A model's hook creates the function that it calls.
  undeclared: [b]
  files:
    macros/@.sql: >
      {% macro @define(name, temp='') %}{% if target.type == 'duckdb' %}
      create or replace {{ temp }} macro {{ name }}() as (select max(v) from raw.@b) {% else %}
      create or replace function {{ 'pg_temp.' if temp }}{{ name }}() returns int language sql as 'select max(v) from raw.@b'
      {% endif %}{% endmacro %}
    models/@kept.sql: "{{ config(pre_hook=\"{{ @define('raw.@f') }}\") }} select raw.@f() as v"
    models/@passing.sql: >
      {{ config(pre_hook="{{ @define('@g', 'temp') }}") }} select {{ 'pg_temp.' if target.type == 'postgres' }}@g() as v
  steps:
    - {}
    - only: []
    - sql: update raw.@b set v = v + 1

- name: started  # Start hooks create a type that only a word shows, and call a function that loads a source.
  warehouse: postgres
  tables: [a]
  undeclared: [inbox]
  sql: >
    create function raw.@load() returns void language sql as
    'insert into raw.@a select * from raw.@inbox where id > (select max(id) from raw.@a)'
  project: |
    on-run-start:
      - "{% if execute and not run_query(\"select 1 from pg_type where typname = '@state'\").rows %}
         create type raw.@state as enum ('new') {% endif %}"
      - select raw.@load()
  files:
    models/@hooked.sql: >
      {{ config(post_hook=["create temp table @held (s raw.@state)", "insert into @held values ('new')",
        "update {{ this }} set states = (select enum_range(s)::text from @held)"]) }} select '' as states
    models/@loaded.sql: select * from {{ source('raw', '@a') }}
    models/@cheapest.sql: "{{ config(materialized='view') }} select 1 as id"
  steps:
    - sql: alter type raw.@state add value 'paid'
    - {sql: "insert into raw.@inbox values (6, 60, '2026-02-01')", only: [loaded]}

- name: hookpath  # A hook or a header sets the search path.
  warehouse: postgres
  sql: |
    create schema @util; create table @util.@t as select 1 as v; create table public.@t as select 5 as v;
    create function @util.@f() returns int language sql as 'select 1'
  files:
    models/@m.sql: "{{ config(pre_hook='set local search_path to @util') }} select * from @t"
    models/@h.sql: "{{ config(sql_header='set local search_path to @util;') }} select @f() as v"
    models/@plain.sql: "{{ config(pre_hook='set local search_path to @util') }} select 1 as v"
  steps:
    - sql: update @util.@t set v = 2; create or replace function @util.@f() returns int language sql as 'select 2'
      only: [m, h]

- name: triggered  # A hook fills a table whose trigger reads another.
  warehouse: postgres
  tables: [a]
  sql: |
    create table raw.@rate as select 2 as r; create table main.@out (v bigint);
    create function raw.@t() returns trigger language plpgsql as
      'begin new.v := new.v * (select r from raw.@rate); return new; end'
  files:
    models/@m.sql: >
      {{ config(post_hook=['truncate main.@out', 'insert into main.@out select v from {{ this }}']) }}
      select * from {{ source('raw', '@a') }}
  steps:
    - sql: create trigger t before insert on main.@out for each row execute function raw.@t()
    - only: []
    - sql: update raw.@rate set r = 3

- name: homonym  # A column has the name of a type that its SQL does not use.
  tables: [a]
  sql: create type raw.@state as enum ('new')
  files:
    models/@m.sql: select v as @state from {{ source('raw', '@a') }} order by @state
  steps:
    - sql:
        duckdb: drop type raw.@state; create type raw.@state as enum ('new', 'paid')
        postgres: alter type raw.@state add value 'paid'
      only: []

- name: tuned  # A function named like a keyword, an extension's setting, and a collation.
  alone: true
  warehouse: postgres
  sql: |
    create extension pg_trgm;
    create function public.if(c bool, a int, b int) returns int language sql as 'select 1';
    create collation raw.@c (provider = icu, locale = 'und-u-ks-level2', deterministic = false)
  files:
    models/@chosen.sql: select if(true, 1, 0) as v
    models/@alike.sql: select 'hello world' % 'hello' as v
    models/@equal.sql: select 'a' = 'á' collate raw.@c as v
  steps:
    - sql: create or replace function public.if(c bool, a int, b int) returns int language sql as 'select 2'
      only: [chosen]
    - sql: >
        do $$ begin execute format('alter database %I set pg_trgm.similarity_threshold = 0.9', current_database()); end $$
    - sql: |
        drop collation raw.@c;
        create collation raw.@c (provider = icu, locale = 'und-u-ks-level1', deterministic = false)
