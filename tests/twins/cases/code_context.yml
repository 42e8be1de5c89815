# What Jinja can read that no SQL shows, and what it only seems to read.

- name: refreshing
  alone: true
  tables: [a]
  files:
    models/@m.sql: select * from {{ source('raw', '@a') }} {% if not should_full_refresh() %} where id > 3 {% endif %}
    models/@hooked.sql: >
      {{ config(post_hook="{% if not should_full_refresh() %} delete from {{ this }} where id < 3 {% endif %}") }}
      select * from {{ source('raw', '@a') }}
  steps: [{flags: [--full-refresh]}, {}, {only: []}]

- name: describing
  alone: true
  warehouse: duckdb
  undeclared: [b]
  files:
    models/@m.sql: select {{ run_query('describe raw.@b').rows | length if execute else 0 }} as n
    models/@p.sql: |
      {% set query %}select * from pragma_table_info('raw.@b'){% endset %}
      select {{ run_query(query).rows | length if execute else 0 }} as n
  steps: [{only: []}, {sql: alter table raw.@b add column z int}]

- name: prefixed  # As dbt_utils tells whether a `ref` is ephemeral.
  tables: [a]
  files:
    models/@up.sql: select * from {{ source('raw', '@a') }}
    models/@m.sql: >
      {% set prefix = api.Relation.add_ephemeral_prefix('') %}
      select {{ adapter.get_columns_in_relation(ref('@up')) | length }} as n
  steps: [{sql: create table raw.@unrelated (id int), only: []}]

- name: grouped
  alone: true
  files:
    models/@m.sql: >
      select 'x' as owner {% for group in (graph.groups.values() if execute else []) %} union all select '{{ group.owner.name }}' {% endfor %}
    models/@.yml: "groups: [{name: @team, owner: {name: finance}}]"
  steps: [{edit: [models/@.yml, finance, sales]}]

- name: repointed  # The version that a `ref` gives changes, and the parents do not.
  tables: [a]
  files:
    models/@d_v1.sql: select 1 as k
    models/@d_v2.sql: select 2 as k
    models/@.yml: "models: [{name: @d, latest_version: 1, versions: [{v: 1}, {v: 2}]}]"
    models/@m.sql: select * from {{ ref('@d') }} -- {{ ref('@d', v=1) }} {{ ref('@d', v=2) }}
    models/@hooked.sql: |
      {{ config(post_hook="delete from {{ this }} where id in (select k from {{ ref('@d') }})") }}
      select * from {{ source('raw', '@a') }} -- {{ ref('@d', v=1) }} {{ ref('@d', v=2) }}
  steps: [{edit: [models/@.yml, "latest_version: 1", "latest_version: 2"]}]

- name: spaced  # dbt's checksum leaves out the end of a seed.
  files:
    seeds/@s.csv: "id,name\n1,a\n2,b \n"
  steps:
    - files: {seeds/@s.csv: "id,name\n1,a\n2,b\n"}
    - {files: {seeds/@s.csv: "id,name\n1,a\n2,b"}, only: []}

- name: located  # The materialization renders this setting.
  warehouse: duckdb
  files:
    models/@m.sql: |
      {{ config(materialized='external', location="{{ var('@file', 'one') }}.parquet") }} select 1 as id
  steps:
    - only: []
    - {vars: {"@file": two}, reasons: {m: var @file changed}}

- name: hashed  # A hook reads the compiled SQL, comments and all.
  files:
    models/@m.sql: |
      {{ config(post_hook="comment on column {{ this }}.id is '{{ local_md5(model.compiled_code or \"\") }}'") }}
      select 1 as id -- one
  steps: [{edit: [models/@m.sql, one, two]}]

- name: sorted  # A start hook takes a setting from the graph.
  alone: true
  warehouse: duckdb
  project: |
    on-run-start: ["{{ @set_order() }}"]
  files:
    macros/@.sql: |
      {% macro @set_order() %}{% for source in (graph.sources.values() if execute else []) %}
      set global default_null_order = '{{ source.config.meta.nulls }}';{% endfor %}{% endmacro %}
    models/@.yml: "sources: [{name: s, schema: raw, tables: [{name: @b, config: {meta: {nulls: nulls_last}}}]}]"
    models/@m.sql: select x from (values (1), (null)) as t(x) order by x limit 1
  steps: [{edit: [models/@.yml, nulls_last, nulls_first]}]

- name: daily  # These need only the date, or only print the time.
  tables: [a]
  files:
    models/@shifted.sql: >
      select * from {{ source('raw', '@a') }}
      where ts < '{{ (run_started_at - modules.datetime.timedelta(days=1)).strftime("%Y-%m-%d") }}'
    models/@year.sql: select {{ run_started_at.year }} as y
    models/@cast.sql: select * from {{ source('raw', '@a') }} where ts < cast('{{ run_started_at }}' as date)
    models/@zoned.sql: select '{{ run_started_at.astimezone(modules.pytz.timezone("America/New_York")) }}' as stamp
  steps: [{only: []}]
