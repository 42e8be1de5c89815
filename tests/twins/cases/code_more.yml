# More changes that compiled SQL does not show, or that need no build.

- name: named  # A reason names the macro, var or columns that changed.
  tables: [a]
  files:
    macros/@m.sql: "{% macro @twice(x) %}{{ x }} * 2{% endmacro %}"
    models/@m.sql: select {{ @twice('v') }} as v from {{ source('raw', '@a') }}
    models/@k.sql: select {{ var('@k', 1) }} as k
  steps:
    - {edit: [macros/@m.sql, "* 2", "* 3"], reasons: {m: "sql_changed: macro @twice changed"}, only: [m]}
    - {vars: {"@k": 2}, reasons: {k: "sql_changed: var @k changed"}, only: [k]}
    - {sql: alter table raw.@a add column extra int, reasons: {m: "columns_changed: .*raw.@a.*extra added"}}

- name: refactored  # A macro is rewritten, and gives the same SQL.
  tables: [a]
  files:
    macros/@m.sql: "{% macro @twice(x) %}{{ x }} * 2{% endmacro %}"
    models/@e.sql: "{{ config(materialized='ephemeral') }} select {{ @twice('v') }} as v from {{ source('raw', '@a') }}"
    models/@m.sql: select * from {{ ref('@e') }}
  steps:
    - {edit: [macros/@m.sql, "{{ x }} * 2", "{{ x ~ ' * ' ~ 2 }}"], only: []}
    - {edit: [macros/@m.sql, "~ 2", "~ 5"]}

- name: pivoted  # A view's template queries the values that become its columns.
  tables: [a]
  files:
    models/@wide.sql: >
      {{ config(materialized='view') }} {% set from = source('raw', '@a') %}
      select 0 as zero {% for row in (run_query('select id from ' ~ from ~ ' order by 1') if execute else []) %}
      , {{ row[0] }} as c{{ row[0] }} {% endfor %}
    models/@top.sql: "{{ config(materialized='view') }} select * from {{ ref('@wide') }}"
  steps:
    - only: []
    - sql: insert into raw.@a values (6, 60, '2026-02-01')

- name: lookup  # A template asks the catalog for a table that no node declares.
  tables: [a]
  files:
    models/@m.sql: >
      {% set late = adapter.get_relation(target.database, 'raw', '@late') %}
      select id from {{ late or source('raw', '@a') }}
  steps:
    - only: []
    - sql: create table raw.@late as select 9 as id
    - sql: update raw.@late set id = 10

- name: appended  # An incremental model with no filter and no key adds its rows again on every run.
  tables: [a]
  files:
    models/@m.sql: "{{ config(materialized='incremental') }} select id from {{ source('raw', '@a') }}"
    models/@counter.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      select id, {% if is_incremental() %} (select max(n) + 1 from {{ this }}) {% else %} 0 {% endif %} as n
      from {{ source('raw', '@a') }}
  steps: [{}, {}]

- name: audited  # Hooks of two models write to one log. Building one does not make the other due.
  tables: [a, b]
  sql: create table raw.@log (name text)
  files:
    models/@one.sql: >
      {{ config(post_hook="insert into raw.@log values ('{{ this.name }}')") }} select * from {{ source('raw', '@a') }}
    models/@two.sql: >
      {{ config(post_hook="insert into raw.@log values ('{{ this.name }}')") }} select * from {{ source('raw', '@b') }}
  steps:
    - {sql: "insert into raw.@a values (6, 60, '2026-02-01')", only: [one]}
    - only: []

- name: sideways  # A model's hook changes its parent, and another model reads that parent without ref.
  tables: [a]
  files:
    models/@base.sql: select * from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(post_hook="update main.@base set v = v + 1") }} select id, {{ var('@k', 1) }} as k from {{ ref('@base') }}
  steps:
    - vars: {"@k": 2}
    - sql: update main.@base set v = 0
    - only: []

- name: recent  # A test computes with a stamp, so the stamp is no longer only a stamp.
  tables: [a]
  files:
    models/@m.sql: select id, now() as stamp from {{ source('raw', '@a') }}
    models/@idle.sql: select id, now() as stamp from {{ source('raw', '@a') }}
    tests/@fresh.sql: select * from {{ ref('@m') }} where stamp < timestamp '2020-01-01'
    models/@m.yml: "models: [{name: @idle, columns: [{name: stamp, data_tests: [not_null]}]}]"
  steps:
    - {only: [m], reasons: {m: reads_clock}}

- name: unrendered  # The user asks for the template alone to be compared, and for outside writes to be left.
  tables: [a]
  files:
    models/@m.sql: >
      {{ config(state={'compare_unrendered_code': true, 'ignore_external_modifications': true, 'lag_tolerance': '0s'}) }}
      select id, '{{ env_var("@RUN", "a") }}' as stamp from {{ source('raw', '@a') }}
  steps:
    - {env: {"@RUN": b}, only: []}
    - {sql: "update main.@m set stamp = 'c'", only: []}
    - {edit: [models/@m.sql, "id,", "id + 1 as id,"]}

- name: functions  # on-run-start creates a function on every run, and on-run-end changes a model's table.
  tables: [a, b]
  warehouse: duckdb
  project: |
    on-run-start: ["create or replace macro main.@f(x) as x * 2"]
    on-run-end: ["update main.@changed set v = v + 1"]
  files:
    models/@m.sql: select main.@f(v) as v from {{ source('raw', '@a') }}
    models/@changed.sql: select v from {{ source('raw', '@a') }}
    models/@other.sql: select * from {{ source('raw', '@b') }}
  steps:
    - {only: [], calls: 1}
    - {sql: "insert into raw.@b values (6, 60, '2026-02-01')", only: [other, changed]}
    - sql: drop macro main.@f

- name: as_of  # A view keeps the time that was printed into it, and a reader filters on that.
  tables: [a]
  files:
    models/@v.sql: "{{ config(materialized='view') }} select '{{ run_started_at }}'::timestamp as stamp"
    models/@m.sql: select id from {{ source('raw', '@a') }}, {{ ref('@v') }} where ts <= stamp
  steps:
    - sql: insert into raw.@a values (6, 60, now()::timestamp)

- name: asked_stamp  # A template's query computes with a stamp.
  tables: [a, b]
  files:
    models/@m.sql: select id, now() as stamp from {{ source('raw', '@a') }}
    models/@k.sql: >
      {% set m = ref('@m') %}
      {% set t = run_query("select max(stamp)::timestamp from " ~ m).rows[0][0] if execute else '2000-01-01' %}
      select id from {{ source('raw', '@b') }} where ts <= '{{ t }}'
  steps:
    - sql: insert into raw.@b values (6, 60, now()::timestamp)

- name: second_build  # Incremental models whose second build gives other rows than their first.
  tables: [a]
  files:
    macros/@m.sql: "{% macro @kind() %}{{ 1 if is_incremental() else 0 }}{% endmacro %}"
    models/@by_macro.sql: "{{ config(materialized='incremental', unique_key='id') }} select id, {{ @kind() }} as k from {{ source('raw', '@a') }}"
    models/@by_window.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      select id, ts, sum(v) over (order by id) as total from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts >= (select max(ts) - interval '1 day' from {{ this }}) {% endif %}
    models/@by_rank.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      select id, ts, row_number() over (order by ts) as n from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts >= (select max(ts) from {{ this }}) {% endif %}
    models/@by_fixed_bound.sql: >
      {{ config(materialized='incremental', unique_key='k') }}
      select id % 2 as k, sum(v) as v from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts >= '2026-01-04' {% endif %} group by 1
    models/@by_shared_key.sql: >
      {{ config(materialized='incremental', unique_key='k') }} select id % 2 as k, ts from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts >= (select max(ts) from {{ this }}) {% endif %}
    models/@by_else.sql: >
      {{ config(materialized='incremental', unique_key='id') }} select * from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts > (select max(ts) from {{ this }}) {% else %} where id < 3 {% endif %}
  steps: [{}, {}, {only: []}]

- name: refreshed_fully
  tables: [a]
  files:
    models/@m.sql: "{{ config(materialized='incremental', unique_key='id') }} select id, {% if is_incremental() %} 1 {% else %} 0 {% endif %} as k from {{ source('raw', '@a') }}"
  steps: [{}, {flags: [--full-refresh]}, {}]

- name: found  # Templates find the project's own tables without a ref. Which is built first is up to dbt.
  alone: true
  files:
    models/@part_1.sql: select 1 as id
    models/@apart.sql: select 1 as id
    models/@width.sql: >
      {% set found = adapter.get_relation(this.database, this.schema, '@part_1') %}
      select {{ (adapter.get_columns_in_relation(found) | length) if found else 0 }} as n
    models/@all.sql: >
      {% set query = "select table_name from information_schema.tables where table_name like '@part_%' and table_name not like '%dbt%'" %}
      select 0 as id {% for row in (run_query(query) if execute else []) %} union all select id from main.{{ row[0] }} {% endfor %}
  steps:
    - {}
    - {edit: [models/@part_1.sql, "1 as id", "1 as id, 2 as b"], files: {models/@part_2.sql: select 2 as id}, compare: false}
    - {}
    - {edit: [models/@apart.sql, "1 as id", "1 as id, 2 as b"], only: [apart]}
    - {only: []}

- name: by_subscript  # No name shows which macro is called, so it must not be rendered.
  warehouse: duckdb
  sql: create table main.@log (i int)
  files:
    macros/@m.sql: "{% macro @w() %}{% if execute %}{% do run_query('insert into main.@log values (1)') %}{% endif %}{% endmacro %}"
    models/@m.sql: "{{ p['@w']() }} select 1 as x"
  steps:
    - dry_run: true

- name: plugged  # dbt-duckdb loads this source while it renders the model.
  warehouse: duckdb
  alone: true
  files:
    data.txt: "1"
    profiles.yml: '{"p": {"target": "prod", "outputs": {"prod": {"type": "duckdb", "path": "wh.duckdb", "schema": "main", "module_paths": ["."], "plugins": [{"module": "from_text", "alias": "text"}]}}}}'
    from_text.py: |
      from pathlib import Path
      from dbt.adapters.duckdb.plugins import BasePlugin

      class Plugin(BasePlugin):
          def configure_cursor(self, cursor):
              self.cursor = cursor

          def load(self, source_config):
              return self.cursor.sql(f"select {Path('data.txt').read_text()} as x")
    models/@s.yml: "sources: [{name: raw, meta: {plugin: text}, tables: [{name: @t}]}]"
    models/@m.sql: select * from {{ source('raw', '@t') }}
  steps:
    - {}
    - {files: {data.txt: "2"}, reasons: {m: plugin}}

- name: made_up  # No quoted word is the name of the table that these find.
  alone: true
  files:
    models/@ab.sql: select 1 as id
    models/@width.sql: >
      {% set found = adapter.get_relation(this.database, this.schema, '_ab'.join(['@'[:-1], ''])) %}
      select {{ (adapter.get_columns_in_relation(found) | length) if found else 0 }} as n
    models/@asked.sql: >
      {% set wanted = run_query("select '@' || 'ab'").rows[0][0] if execute else 'none' %}
      {% set found = adapter.get_relation(this.database, this.schema, wanted) %}
      select {{ (adapter.get_columns_in_relation(found) | length) if found else 0 }} as n
  steps:
    - {}
    - {edit: [models/@ab.sql, "1 as id", "1 as id, 2 as b"], compare: false}
    - {}
    - {only: []}

- name: cut  # The lookback starts inside a day, so the next run counts only a part of that day.
  sql: >
    create table raw.@a as select * from (values (timestamp '2026-01-01 01:00:00'), (timestamp '2026-01-01 02:00:00')) as t(ts)
  files:
    models/@s.yml: "sources: [{name: @raw, schema: raw, tables: [{name: @a}]}]"
    models/@cut.sql: >
      {{ config(materialized='incremental', unique_key='d') }}
      select ts::date as d, count(*) as n, max(ts) as latest from {{ source('@raw', '@a') }}
      {% if is_incremental() %} where ts >= (select max(latest) from {{ this }}) {% endif %} group by 1
    models/@whole.sql: >
      {{ config(materialized='incremental', unique_key='d') }}
      select ts::date as d, count(*) as n from {{ source('@raw', '@a') }}
      {% if is_incremental() %} where ts >= (select max(d) - interval '2 days' from {{ this }}) {% endif %} group by 1
  steps:
    - {only: [cut]}
    - {sql: "insert into raw.@a values ('2026-01-01 03:00:00')"}
    - {only: [cut]}
