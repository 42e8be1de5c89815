# Stamps that matter below the model that makes them, and stamps that do not.

- name: stampdaytable  # Its date is part of a key.
  tables: [a]
  files:
    models/@s.sql: select id, v, current_timestamp as stamp from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key=['id', 'day']) }}
      select id, v, cast(stamp as date) as day from {{ ref('@s') }}
    models/@t.sql: select id, cast(stamp as date) as day from {{ ref('@s') }}
  steps: [{days: 1}]

- name: stamprenamed  # It is a key by another name.
  tables: [a]
  files:
    models/@s.sql: select id, now() as dbt_updated_at from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key=['id', 'stamp']) }}
      select id, dbt_updated_at as stamp from {{ ref('@s') }}
  steps: [{}, {}, {}]

- name: stampsnaprenamed  # It is a snapshot's `updated_at` by another name.
  tables: [a]
  files:
    models/@s.sql: >
      select id, cast(current_timestamp as timestamp) as dbt_valid_from from {{ source('raw', '@a') }}
    snapshots/@n.sql: >
      {% snapshot @n %}{{ config(strategy='timestamp', updated_at='stamp', unique_key='id') }} select id,
      dbt_valid_from as stamp from {{ ref('@s') }}{% endsnapshot %}
  steps: [{}, {}, {}]

- name: stampvarcol  # Jinja names the column of the filter.
  tables: [a]
  files:
    models/@s.sql: select current_timestamp as stamp, id from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental') }}
      {% set c = 'stamp' %}select * from {{ ref('@s') }}
      {% if is_incremental() %} where {{ c }} > (select max({{ c }}) from {{ this }}) {% endif %}
  steps: [{}, {}, {}]

- name: nwindow  # These settle, though each build renews a stamp.
  tables: [a]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      select id, ts, lag(v) over (partition by id order by ts) as p, current_timestamp as stamp from {{
      source('raw', '@a') }}
      {% if is_incremental() %} where ts >= (select max(ts) from {{ this }}) - interval '3 days' {% endif %}
    models/@r.sql: select id, p from {{ ref('@m') }}
  steps: [{}, {}, {only: []}]

- name: groupstamp
  tables: [a]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      select id, max(ts) as ts, sum(v) as v, current_timestamp as stamp from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts >= (select max(ts) from {{ this }}) - interval '3 days' {% endif %}
      group by 1
  steps: [{}, {}, {only: []}]

- name: dedupstamp
  tables: [a]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      select distinct on (id) id, v, ts, current_timestamp as stamp from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts >= (select max(ts) from {{ this }}) {% endif %} order by id, v desc
  steps: [{}, {}, {only: []}]

- name: nkeysin
  tables: [a]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      select id, max(ts) as ts, sum(v) as v, current_timestamp as stamp from {{ source('raw', '@a') }}
      {% if is_incremental() %} where id in (select id from {{ source('raw', '@a') }} where ts >= (select
      max(ts) from {{ this }})) {% endif %} group by id
  steps: [{}, {}, {only: []}]

- name: nsoftdel
  tables: [a]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='id', post_hook='delete from {{ this }} where v = 10') }}
      select id, v, ts, current_timestamp as stamp from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts >= (select max(ts) from {{ this }}) {% endif %}
  steps: [{}, {}, {only: []}]

- name: idstamp
  tables: [a]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      select id, ts, '{{ invocation_id }}' as stamp, lag(v) over (order by ts) as p from {{ source('raw', '@a')
      }}
      {% if is_incremental() %} where ts >= (select max(ts) from {{ this }}) - interval '3 days' {% endif %}
  steps:
    - sql: insert into raw.@a values (6,60,'2026-03-01'),(7,70,'2026-03-20')
    - {}
    - {}
    - {only: []}

- name: uuidwindow
  tables: [a]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      select gen_random_uuid() as stamp, id, ts, sum(v) over (partition by id) as v from {{ source('raw', '@a')
      }}
      {% if is_incremental() %} where ts >= (select max(ts) from {{ this }}) {% endif %}
  steps: [{}, {}, {only: []}]

- name: ndropped  # A star cannot stand for a stamp that was dropped, or is added later.
  tables: [a, b]
  files:
    models/@s.sql: select id, v, current_timestamp as stamp from {{ source('raw', '@a') }}
    models/@t.sql: select id, v from {{ ref('@s') }}
    models/@m.sql: >
      select * from {{ ref('@t') }} union all select id, v from {{ source('raw', '@b') }} union all select *
      from {{ ref('@t') }}
  steps: [{}, {}, {only: []}]

- name: finalunion
  tables: [a]
  files:
    models/@s.sql: select id, v, current_timestamp as stamp from {{ source('raw', '@a') }}
    models/@m.sql: >
      with x as (select id, v from {{ ref('@s') }} where v<30), y as (select id, v from {{ ref('@s') }} where
      v>=30) select * from x union all select * from y
  steps: [{}, {}, {only: []}]

- name: ownunion
  tables: [a, b]
  files:
    models/@m.sql: >
      with u as (select * from {{ source('raw', '@a') }} union all select * from {{ source('raw', '@b') }}),
      final as (select id, v, current_timestamp as stamp from u) select * from final
  steps: [{}, {}, {only: []}]

- name: stamprel
  tables: [a]
  files:
    models/@s.sql: select id, v, current_timestamp as stamp from {{ source('raw', '@a') }}
    models/@t.sql: select id from {{ ref('@s') }}
    tests/@eq.sql: select * from {{ ref('@t') }} except select id from {{ source('raw', '@a') }}
  steps: [{}, {}, {only: []}]

- name: ctenamed  # A CTE and a column have one name.
  tables: [a]
  files:
    models/@s.sql: select id, v, current_timestamp as stamp from {{ source('raw', '@a') }}
    models/@t.sql: select id, v from {{ ref('@s') }}
    models/@m.sql: >
      with orders as (select id, count(*) as orders from {{ ref('@t') }} group by 1) select id, orders from
      orders
  steps: [{}, {}, {only: []}]

- name: stampmax  # The latest stamp is a stamp.
  tables: [a]
  files:
    models/@s.sql: select id, v, current_timestamp as stamp from {{ source('raw', '@a') }}
    models/@m.sql: select id, max(stamp) as stamp from {{ ref('@s') }} group by 1
  steps: [{}, {}, {only: []}]

- name: nage  # `age` counts from midnight.
  tables: [a]
  files:
    models/@m.sql: select id, extract(year from age(ts)) as years from {{ source('raw', '@a') }}
  steps: [{}, {}, {only: []}]

- name: newreader  # A test of recency is added above an old stamp.
  tables: [a]
  files:
    models/@t.sql: select id, now() as stamp from {{ source('raw', '@a') }}
  steps:
    - sql: create table raw.@mark as select now() as stamp
      files:
        models/@m.sql: select count(*) as n from {{ ref('@t') }} where stamp > (select stamp from raw.@mark)
    - {}

- name: newcompared  # A snapshot starts to compare all columns, one of which is a parent's stamp.
  tables: [a]
  files:
    models/@t.sql: select id, v, now() as stamp from {{ source('raw', '@a') }}
    snapshots/@m.sql: >
      {% snapshot @m %}{{ config(target_schema='main', unique_key='id', strategy='check', check_cols=['v']) }}
      select * from {{ ref('@t') }} {% endsnapshot %}
  steps: [{edit: [snapshots/@m.sql, "['v']", "'all'"]}, {}]

- name: newmark  # An edit makes a parent's stamp the watermark.
  tables: [a]
  files:
    models/@t.sql: select id, ts, now() as stamp from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental') }} select * from {{ ref('@t') }}
      {% if is_incremental() %} where ts > (select max(ts) from {{ this }}) {% endif %}
  steps: [{edit: [models/@m.sql, "ts > (select max(ts)", "stamp > (select max(stamp)"]}, {}]

- name: newtests  # Tests that compute with a stamp are added after its table was built.
  tables: [a]
  files:
    models/@t.sql: select id, now() as stamp from {{ source('raw', '@a') }}
    models/@u.sql: select id, now() as stamp from {{ source('raw', '@a') }}
  steps:
    - sql: create table raw.@mark as select now() as at_least
      files:
        tests/@fresh.sql: select id from {{ ref('@t') }} where stamp < (select at_least from raw.@mark)
        tests/generic/@recent.sql: >
          {% test @recent(model, field) %}
          select * from {{ model }} where {{ field }} < (select at_least from raw.@mark) {% endtest %}
        models/@u.yml: "models: [{name: @u, data_tests: [{@recent: {arguments: {field: stamp}}}]}]"
    - {}

- name: newcarrier  # A new model and test that do not compute with it leave its table alone.
  tables: [a]
  files:
    models/@t.sql: select id, now() as stamp from {{ source('raw', '@a') }}
  steps:
    - files:
        models/@m.sql: select id, stamp from {{ ref('@t') }}
        models/@m.yml: "models: [{name: @m, columns: [{name: id, data_tests: [unique]}]}]"
      only: [m]
    - only: []
