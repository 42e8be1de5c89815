# Hooks that tie nodes together where the graph does not.

- name: reset  # One hook empties a table that others fill.
  tables: [a, b]
  project: |
    on-run-start: ["drop table if exists main.@counts", "create table main.@counts (m text, n int)"]
  files:
    models/@m.sql: "{{ config(post_hook=\"insert into main.@counts select 'm', count(*) from {{ this }}\") }} select * from {{ source('raw', '@a') }}"
    models/@k.sql: "{{ config(post_hook=\"insert into main.@counts select 'k', count(*) from {{ this }}\") }} select * from {{ source('raw', '@b') }}"
    models/@other.sql: select * from {{ source('raw', '@b') }}
  steps:
    - {sql: "insert into raw.@a values (6, 60, '2026-02-01')", only: [m, k]}
    - {only: []}

- name: refill  # The same between two models.
  tables: [a]
  sql: create table main.@out (id int)
  files:
    models/@m.sql: "{{ config(post_hook=['delete from main.@out', 'insert into main.@out select id from {{ this }}']) }} select * from {{ source('raw', '@a') }}"
    models/@k.sql: |
      -- depends_on: {{ ref('@m') }}
      {{ config(materialized='view', post_hook='insert into main.@out values (0)') }} select 1 as x
  steps:
    - sql: insert into raw.@a values (6, 60, '2026-02-01')

- name: reported  # A hook applies the meta of what was built, and another edits a model until it is removed.
  tables: [a]
  sql: create table raw.@log (job text)
  project: |
    on-run-start: ["insert into raw.@log select '{{ env_var('JOB_ID', '0') }}' where false"]
    on-run-end:
      - "{{ @tag(results) }}"
      - "delete from main.@k where id = 1"
  files:
    macros/@m.sql: >
      {% macro @tag(results) %}{% for r in results if r.node.resource_type == 'model' %}
      {% for n, c in r.node.columns.items() %} comment on column {{ r.node.relation_name }}.{{ n }} is '{{ c.meta.pii }}';
      {% endfor %}{% endfor %}{% endmacro %}
    models/@m.sql: select * from {{ source('raw', '@a') }}
    models/@k.sql: select * from {{ source('raw', '@a') }}
    models/@m.yml: "models: [{name: @m, columns: [{name: v, meta: {pii: low}, data_tests: [not_null]}]}]"
  steps:
    - edit: [models/@m.yml, low, high]
    - {edit: [dbt_project.yml, '- "delete', '#'], only: [k]}
    - {env: {JOB_ID: "2"}, only: []}

- name: unhooked  # A model goes, whose hook edited another's table.
  tables: [a]
  files:
    models/@m.sql: select * from {{ source('raw', '@a') }}
    models/@k.sql: "{{ config(post_hook='delete from main.@m where id = 1') }} select 1 as x from {{ ref('@m') }} limit 1"
  steps:
    - {shell: rm models/@k.sql, reasons: {m: written_by_hook}}
    - {only: []}

- name: later_hook  # Its hook names a table only once its own exists.
  tables: [a]
  undeclared: [gone]
  sql: delete from raw.@gone
  files:
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='id', post_hook="{% if is_incremental() %}
      delete from {{ this }} where id in (select id from raw.@gone) {% endif %}") }}
      select id, ts from {{ source('raw', '@a') }} {% if is_incremental() %} where ts > (select max(ts) from {{ this }}) {% endif %}
  steps:
    - {}
    - sql: insert into raw.@gone values (1, 10, '2026-01-01')

- name: refreshed  # A hook refreshes a view whose table the project never names.
  warehouse: postgres
  undeclared: [a]
  sql: create materialized view main.@mv as select * from raw.@a
  project: |
    on-run-end: ["refresh materialized view main.@mv"]
  files:
    models/@m.sql: select 1 as x
  steps:
    - sql: insert into raw.@a values (6, 60, '2026-02-01')

- name: cleared  # One hook deletes some of the rows that others add. Those that keep to their own do not tie.
  tables: [a, b]
  sql: create table main.@counts (m text, n int); create table main.@own (m text, n int)
  project: |
    on-run-start: ["delete from main.@counts where n >= 0"]
  files:
    macros/@own.sql: >
      {% macro @own() %}delete from main.@own where m = '{{ this.name }}';
      insert into main.@own select '{{ this.name }}', count(*) from {{ this }}{% endmacro %}
    models/@m.sql: "{{ config(post_hook=\"insert into main.@counts select 'm', count(*) from {{ this }}\") }} select * from {{ source('raw', '@a') }}"
    models/@k.sql: "{{ config(post_hook=\"insert into main.@counts select 'k', count(*) from {{ this }}\") }} select * from {{ source('raw', '@b') }}"
    models/@x.sql: "{{ config(post_hook='{{ @own() }}') }} select * from {{ source('raw', '@a') }}"
    models/@y.sql: "{{ config(post_hook='{{ @own() }}') }} select * from {{ source('raw', '@b') }}"
  steps:
    - {sql: "insert into raw.@a values (6, 60, '2026-02-01')", only: [m, k, x]}
    - {only: []}

- name: logread  # A model reads the log that hooks add to, so those hooks must run every time.
  tables: [a]
  sql: create table raw.@log (name text); create table raw.@runs (n int); insert into raw.@runs values (0)
  files:
    models/@m.sql: >
      {{ config(post_hook=["delete from raw.@log where date '2999-01-01' < current_date - 30",
                           "insert into raw.@log values ('{{ this.name }}')"]) }}
      select * from {{ source('raw', '@a') }}
    models/@seen.sql: "{{ config(materialized='view', post_hook='update raw.@runs set n = n + 1') }} select 1 as x"
    models/@other.sql: select * from {{ source('raw', '@a') }}
    models/@counted.sql: |
      -- depends_on: {{ ref('@m') }} {{ ref('@seen') }}
      select (select count(*) from raw.@log) as builds, (select n from raw.@runs) as runs
  steps:
    - {only: [m, seen, counted], reasons: {m: "catching_up: .*adds to .*@log"}}
    - {only: [m, seen, counted]}

- name: logkept  # Its hooks replace their own rows, so another run would add nothing for the reader.
  tables: [a]
  sql: create table raw.@log (name text)
  files:
    models/@m.sql: >
      {{ config(post_hook=["delete from raw.@log where name = '{{ this.name }}'",
                           "insert into raw.@log values ('{{ this.name }}')"]) }}
      select * from {{ source('raw', '@a') }}
    models/@counted.sql: |
      -- depends_on: {{ ref('@m') }}
      select count(*) as builds from raw.@log
  steps: [{}, {only: []}]

- name: endlog  # Only a view reads the log that the project's last hook adds to.
  sql: create table raw.@log (n int)
  project: |
    on-run-end: ["insert into raw.@log values (1)"]
  files:
    models/@m.sql: "{{ config(materialized='view') }} select count(*) as runs from raw.@log"
  steps: [{}, {}]

- name: ownlog  # The log is an incremental model. Another hook deletes rows, but not those that it adds.
  sql: create table raw.@runs (status text)
  files:
    models/@log.sql: "{{ config(materialized='incremental', unique_key='name') }} select 'x'::text as name where false"
    models/@m.sql: >
      {{ config(post_hook="insert into {{ ref('@log') }} values ('m')") }} select 1 as x
    models/@k.sql: >
      {{ config(post_hook=["delete from raw.@runs where status = 'stale'", "insert into raw.@runs values ('ok')"]) }}
      select 1 as x
    models/@counted.sql: |
      -- depends_on: {{ ref('@k') }}
      select count(*) as builds from raw.@runs
  steps: [{}, {}]
