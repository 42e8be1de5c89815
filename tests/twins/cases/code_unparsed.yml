# What a template can reach at run time that dbt's parse does not show.

- name: latesource  # dbt lists no parent for a source in a branch that parsing skips.
  undeclared: [a, b]
  sql: update raw.@b set v = v + 1
  files:
    models/@s.yml: "sources: [{name: @s, schema: raw, tables: [{name: t, identifier: @a}, {name: @optional}]}]"
    models/@top.sql: >
      select {{ run_query('select max(v) from ' ~ source('@s', 't')).rows[0][0] if execute }} as top
    models/@all.sql: >
      select 1 as id
      {% if execute and load_relation(source('@s', '@optional')) %} union all select 2 {% endif %}
  steps:
    - edit: [models/@s.yml, "identifier: @a", "identifier: @b"]
    - sql: create table raw.@optional as select 1 as id

- name: firsttime  # The second build takes another branch, without `is_incremental()`.
  tables: [a]
  files:
    models/@m.sql: >
      select id, {{ 'false' if load_relation(this) else 'true' }} as is_new from {{ source('raw', '@a') }}
  steps:
    - {}
    - only: []

- name: backup  # A pre-hook copies what the last build left.
  tables: [a]
  files:
    macros/@copy.sql: |
      {% macro @copy() %}{% if load_relation(this) %}
      drop table if exists {{ this.schema }}.@previous; create table {{ this.schema }}.@previous as select * from {{ this }}
      {% endif %}{% endmacro %}
    models/@m.sql: "{{ config(pre_hook='{{ @copy() }}') }} select * from {{ source('raw', '@a') }}"
  steps:
    - sql: delete from raw.@a where id = 1
    - {}
    - only: []

- name: handed  # dbt hands the node to a strategy, which reads its `meta`.
  tables: [a]
  files:
    macros/@s.sql: |
      {% macro snapshot_@watch_strategy(node, old, new, model_config, target_exists) %}
      {% set changed %}(false {% for c in node.config.meta.watch %} or {{ old }}.{{ c }} != {{ new }}.{{ c }}{% endfor %}){% endset %}
      {% do return({"unique_key": "id", "updated_at": snapshot_get_time(), "row_changed": changed,
                    "scd_id": snapshot_hash_arguments(["id", snapshot_get_time()]), "hard_deletes": "ignore"}) %}
      {% endmacro %}
    snapshots/@s.yml: >
      snapshots: [{name: @s, relation: "source('raw', '@a')", config: {strategy: @watch, unique_key: id, meta: {watch: [ts]}}}]
  steps:
    - sql: update raw.@a set v = 0 where id = 1
    - edit: [snapshots/@s.yml, "[ts]", "[ts, v]"]

- name: textflag  # To Jinja, the text "false" is true.
  files:
    models/@m.sql: select 1 as id
    models/@m.yml: >
      models: [{name: @m, config: {persist_docs: {columns: "false"}}, columns: [{name: id, description: first}]}]
  steps:
    - edit: [models/@m.yml, first, second]

- name: fromgraph  # One hook makes a function from the graph, and another gives `schemas` a new value.
  warehouse: duckdb
  undeclared: [a]
  project: |
    vars: {reader: ann}
    on-run-start: ["{{ @create() }}"]
    on-run-end: ["{{ @grant() }}"]
  files:
    macros/@hooks.sql: |
      {% macro generate_schema_name(custom, node) %}{{ custom or target.schema }}{% endmacro %}
      {% macro @create() %}{% for s in (graph.sources.values() if execute else []) %}
      create or replace macro main.scaled(x) as x * {{ s.config.meta.scale }};{% endfor %}{% endmacro %}
      {% macro @grant() %}{% if execute %}{% set schemas = schemas | sort %}{% for s in schemas %}
      create or replace view {{ s }}.@{{ s }}_access as select '{{ var('reader') }}' as who;{% endfor %}{% endif %}{% endmacro %}
    models/@s.yml: "sources: [{name: s, schema: raw, tables: [{name: @a, config: {meta: {scale: 10}}}]}]"
    models/@m.sql: select main.scaled(v) as v from {{ source('s', '@a') }}
    models/@n.sql: "{{ config(schema='marts') }} select main.scaled(id) as v from {{ source('s', '@a') }}"
  steps:
    - edit: [models/@s.yml, "scale: 10", "scale: 100"]
    - edit: [dbt_project.yml, "reader: ann", "reader: bob"]
