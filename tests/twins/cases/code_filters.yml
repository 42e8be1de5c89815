# Filters of incremental models that seem to skip every loaded row, and do not.

- name: notfuture  # The watermark leaves out rows dated in the future.
  tables: [a]
  sql: insert into raw.@a values (6, 60, timestamp '2099-01-01')
  files:
    models/@m.sql: >
      {{ config(materialized='incremental') }} select * from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts > (select max(ts) from {{ this }} where ts <= current_date) {% endif %}
  steps: [{}, {}]

- name: onlydone  # The lookup of the watermark has a filter of its own.
  tables: [a]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental') }}
      select id, ts, case when id in (1, 2, 3) then 'done' else 'open' end as status from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts > (select max(ts) from {{ this }} where status = 'done') {% endif %}
  steps: [{}, {}]

- name: joinedstar  # `select *` from a later CTE hides which table's time is stored.
  tables: [a, b]
  sql: update raw.@b set ts = ts - interval '400 days'
  files:
    models/@m.sql: >
      {{ config(materialized='incremental') }}
      with items as (select * from {{ source('raw', '@a') }}
        {% if is_incremental() %} where ts > (select max(ts) from {{ this }}) {% endif %}),
      orders as (select * from {{ source('raw', '@b') }}),
      final as (select orders.*, items.v as item_v from items join orders on items.id = orders.id)
      select * from final
  steps: [{}, {}]

- name: joinedtime  # The filtered CTE is joined, and the stored time is the other table's.
  tables: [a, b]
  sql: update raw.@b set ts = ts - interval '400 days'
  files:
    models/@m.sql: >
      {{ config(materialized='incremental') }}
      with o as (select * from {{ source('raw', '@a') }}
        {% if is_incremental() %} where ts > (select max(ts) from {{ this }}) {% endif %})
      select o.id, c.ts from o join {{ source('raw', '@b') }} c on o.id = c.id
  steps: [{}, {}]

- name: branched  # A var takes the branch without the watermark.
  tables: [a]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental') }} select * from {{ source('raw', '@a') }}
      {% if is_incremental() %}
      {% if var('@from', none) %} where id >= {{ var('@from') }}
      {% else %} where id > (select max(id) from {{ this }}) {% endif %}
      {% endif %}
  steps: [{vars: {"@from": 4}}, {}]

- name: guarded  # The filter is for another target.
  tables: [a]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental') }} select * from {{ source('raw', '@a') }}
      {% if is_incremental() and target.name == 'elsewhere' %} where ts > (select max(ts) from {{ this }}) {% endif %}
  steps: [{}, {}]

- name: macrotime  # A macro converts the stored time, and the filter is unqualified.
  tables: [a]
  files:
    macros/@local.sql: "{% macro @local(c) %}{{ c }} - interval '400 days' as {{ c }}{% endmacro %}"
    models/@m.sql: >
      {{ config(materialized='incremental') }} select id, {{ @local('ts') }} from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts > (select max(ts) from {{ this }}) {% endif %}
  steps: [{}, {}]

- name: inlinedstamp  # An ephemeral parent's stamp is the watermark.
  tables: [a]
  files:
    models/@e.sql: >
      {{ config(materialized='ephemeral') }} select id, now() as stamp from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental') }} select * from {{ ref('@e') }}
      {% if is_incremental() %} where stamp > (select max(stamp) from {{ this }}) {% endif %}
  steps: [{}, {}]

- name: joinedown  # The stored time is the filtered table's, so nothing is left for the next run.
  tables: [a, b]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental') }}
      with o as (select * from {{ source('raw', '@a') }}
        {% if is_incremental() %} where ts > (select max(ts) from {{ this }}) {% endif %})
      select o.id, o.ts, c.v from o join {{ source('raw', '@b') }} c on o.id = c.id
  steps: [{only: []}, {only: []}]

- name: secondfails  # Only the code for later builds is broken, so plain dbt fails from the second build on.
  alone: true
  tables: [a, b]
  files:
    models/@keyless.sql: >
      {{ config(materialized='incremental', unique_key='order_id') }} select id, v, ts from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts > (select max(ts) from {{ this }}) {% endif %}
    models/@ambiguous.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      select a.id, a.ts from {{ source('raw', '@a') }} a join {{ source('raw', '@b') }} b on a.id = b.id
      {% if is_incremental() %} where ts > (select max(ts) from {{ this }}) {% endif %}
  steps: [{reasons: {keyless: catching_up, ambiguous: catching_up}}]
