# Nodes whose next build depends on what their last one left.

- name: selfnamed  # It finds its own table without `this`.
  alone: true
  tables: [a]
  files:
    models/@model.sql: >
      select {{ 1 if adapter.get_relation(model.database, model.schema, model.alias) else 0 }} as existed
  steps: [{}, {only: []}]

- name: selflisted
  alone: true
  files:
    models/@m.sql: >
      {% set query %}select count(*) from information_schema.tables where table_name = '{{ this.name }}'{% endset %}
      select {{ run_query(query).rows[0][0] if execute else 0 }} as existed
  steps: [{}, {only: []}]

- name: selfview
  files:
    models/@m.sql: "{{ config(materialized='view') }} select {{ 1 if load_relation(this) else 0 }} as existed"
  steps: [{}, {only: []}]

- name: selfcolumns  # An edit adds a column, which the next run's Jinja finds.
  tables: [a]
  files:
    models/@m.sql: |
      {{ config(materialized='incremental', unique_key='id', on_schema_change='append_new_columns') }}
      {% set have = adapter.get_columns_in_relation(this) | map(attribute='name') | list %}
      select id, v {% if 'w' in have %} + 1 {% endif %} as v /*more*/ from {{ source('raw', '@a') }}
  steps: [{}, {edit: [models/@m.sql, "/*more*/", ", 1 as w"]}, {}, {only: []}]

- name: previous  # A pre-hook keeps the rows from before the build.
  tables: [a]
  files:
    models/@m.sql: |
      {{ config(materialized='incremental', unique_key='id', pre_hook="
        {% if is_incremental() %}drop table if exists main.@old; create table main.@old as select * from {{ this }}{% endif %}") }}
      select * from {{ source('raw', '@a') }}
  steps: [{}, {sql: update raw.@a set v = 0}, {}, {only: []}]

- name: nullkey  # A null key matches no row, so dbt adds that row on every run.
  tables: [a]
  files:
    models/@m.sql: "{{ config(materialized='incremental', unique_key=['id', 'v']) }} select * from {{ source('raw', '@a') }}"
    snapshots/@s.yml: |
      snapshots: [{name: @s, relation: "source('raw', '@a')", config: {strategy: check, check_cols: [v], unique_key: id}}]
  steps: [{only: []}, {sql: update raw.@a set id = null where id = 5}, {}, {}]

- name: twice  # A snapshot's query gives a key twice, so dbt closes a row and adds the other again.
  tables: [a, b]
  sql: insert into raw.@a values (1, 11, '2026-02-01')
  files:
    snapshots/@s.yml: |
      snapshots:
        - {name: @timed, relation: "source('raw', '@a')", config: {strategy: timestamp, updated_at: ts, unique_key: id}}
        - {name: @checked, relation: "source('raw', '@b')", config: {strategy: check, check_cols: [v], unique_key: id}}
  steps: [{only: [timed]}, {sql: "insert into raw.@b values (1, 11, '2026-02-01')"}, {only: [checked]}]

- name: trailing  # A strict bound lets loaded rows through again.
  tables: [a]
  files:
    models/@sessions.sql: >
      {{ config(materialized='incremental', unique_key='k') }}
      select id > 9 as k, min(ts) as began, count(*) as n from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts > (select max(began) from {{ this }}) {% endif %} group by 1
    models/@unjoined.sql: >
      {{ config(materialized='incremental') }} select * from (select nullif(id, 1) as id from {{ source('raw', '@a') }}) as s
      {% if is_incremental() %} where not exists (select 1 from {{ this }} as t where t.id = s.id) {% endif %}
  steps: [{}]

- name: renumbered  # A template's query counts on from the last build.
  tables: [a]
  files:
    models/@table.sql: >
      select {{ run_query('select max(n) + 1 from ' ~ this).rows[0][0] if execute and load_relation(this) else 0 }} as n
    models/@batched.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      select id, {{ run_query('select max(n) + 1 from ' ~ this).rows[0][0] if is_incremental() else 0 }} as n
      from {{ source('raw', '@a') }}
  steps: [{}, {}]

- name: watermarked  # Its hook moves a mark that its SQL reads.
  tables: [a]
  sql:
    duckdb: create table raw.@mark as select 0 as id
    postgres: |
      create table raw.@mark as select 0 as id; create table raw.@far as select 0 as id;
      create function raw.@move() returns void language sql as 'update raw.@far set id = 3 where id < 3'
  files:
    models/@m.sql: >
      {{ config(post_hook="update raw.@mark set id = 3 where id < 3") }}
      select * from {{ source('raw', '@a') }} where id > (select id from raw.@mark)
    models/@called.sql: >
      {{ config(enabled=target.type == 'postgres', post_hook="select raw.@move()") }} select id from raw.@far
  steps: [{}, {only: []}]

- name: restamped  # A hook fills a column with a stamp, and only a later build of its reader compares it.
  files:
    models/@m.sql: >
      {{ config(post_hook="update {{ this }} set stamp = now()") }} select null::timestamptz as stamp
    models/@log.sql: >
      {{ config(materialized='incremental') }} select stamp from {{ ref('@m') }}
      {% if is_incremental() %} where stamp > (select max(stamp) from {{ this }}) {% endif %}
  steps: [{}, {}]

- name: predicated  # Rows outside the predicates are not deleted, and are added again.
  tables: [a]
  undeclared: [b]
  files:
    models/@narrow.sql: >
      {{ config(materialized='incremental', unique_key='id', incremental_strategy='delete+insert',
                incremental_predicates=['v > 20']) }} select * from {{ source('raw', '@a') }}
    models/@listed.sql: >
      {{ config(materialized='incremental', unique_key='id', incremental_strategy='delete+insert',
                predicates=['v in (select v from raw.@b)']) }} select * from {{ source('raw', '@a') }}
  steps: [{}, {only: [narrow]}, {sql: delete from raw.@b where id = 1}]

- name: counted
  warehouse: duckdb
  tables: [a]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='id', incremental_strategy='merge',
                merge_update_set_expressions={'n': 'DBT_INTERNAL_DEST.n + 1'}) }}
      select id, 1 as n from {{ source('raw', '@a') }}
  steps: [{}, {}]

- name: unmatched  # Stamps that no key or snapshot compares.
  tables: [a]
  files:
    models/@keyed.sql: >
      {{ config(materialized='incremental', unique_key='stamp_id') }}
      select id as stamp_id, now() as stamp from {{ source('raw', '@a') }}
    models/@up.sql: select id, v, now() as stamp from {{ source('raw', '@a') }}
    snapshots/@s.yml: |
      snapshots: [{name: @s, relation: "ref('@up')", config: {strategy: check, check_cols: [v], unique_key: id}}]
  steps: [{only: []}, {sql: update raw.@a set v = 0 where id = 1}, {only: [s]}, {only: []}]
