# More changes to the warehouse alone.

- name: busy  # A load has committed on a connection that is still open, into a table too large to always scan.
  warehouse: postgres
  sql: create table raw.@a as select i as id from generate_series(1, 100000) g(i)
  files:
    models/@s.yml: "sources: [{name: raw, tables: [{name: @a}]}]"
    models/@m.sql: select sum(id) as total from {{ source('raw', '@a') }}
  steps:
    - only: []
    - held_sql: update raw.@a set id = 0 where id = 5

- name: body  # A function reads a table, and a view under a source view reads another.
  tables: [a]
  undeclared: [rates, deep]
  sql:
    duckdb: >
      create macro raw.@f(x) as x * (select max(v) from raw.@rates);
      create view raw.@inner as select * from raw.@deep; create view raw.@outer as select * from raw.@inner
    postgres: >
      create function raw.@f(x int) returns int language sql as 'select x * (select max(v) from raw.@rates)';
      create view raw.@inner as select * from raw.@deep; create view raw.@outer as select * from raw.@inner
  files:
    models/@m.sql: select raw.@f(v) as v from {{ source('raw', '@a') }}
    models/@n.sql: select * from raw.@outer
  steps:
    - only: []
    - {sql: update raw.@rates set v = 1, only: [m]}
    - {sql: update raw.@deep set v = 1, only: [n], reasons: {n: "new_data: .*raw.@deep"}}

- name: trimmed  # Someone comments on a model's column, and drops a seed's table.
  tables: [a]
  files:
    models/@m.sql: select * from {{ source('raw', '@a') }}
    models/@below.sql: select * from {{ ref('@m') }}
    seeds/@codes.csv: "code\n1\n"
  steps:
    - {sql: "comment on column main.@m.v is 'mine'", only: [m], reasons: {m: modified_outside}}
    - sql: drop table main.@codes

- name: broken  # One source's query fails. It is named, and the rest is still reused, in one call.
  tables: [a]
  undeclared: [b]
  files:
    models/@s.yml: "sources: [{name: raw, tables: [{name: @b, config: {loaded_at_query: 'select max(nope) from {{ this }}'}}]}]"
    models/@m.sql: select * from {{ source('raw', '@a') }}
    models/@typo.sql: select * from {{ source('raw', '@b') }}
  steps:
    - {only: [typo], calls: 3, stderr: "raw.@b: .*nope", reasons: {typo: "loaded_at_query failed: .*nope"}}

- name: login  # Another user runs dbt, and a template lists the roles.
  alone: true
  warehouse: postgres
  tables: [a]
  sql: |
    do $$ begin create role @second superuser login; exception when duplicate_object then null; end $$;
    create view raw.@mine as select session_user::text as who
  files:
    models/@asked.sql: select current_user::text as who
    models/@role.sql: select current_role::text as who
    models/@through.sql: select * from raw.@mine
    models/@other.sql: select * from {{ source('raw', '@a') }}
  steps:
    - only: []
    - {edit: [profiles.yml, '"user": "postgres"', '"user": "@second"'], only: [asked, role, through]}
    - files:
        models/@roles.sql: >
          {% set found = run_query("select count(*) from pg_roles where rolname = '@' || current_database()") %}
          select {{ found.rows[0][0] if execute else 0 }} as n
    - sql: do $$ begin execute format('create role %I', '@' || current_database()); end $$
