# Random values that are matched with those of an earlier run, and ones that are not.

- name: drawn  # No row matches a key that is drawn anew. A random value beside the key changes nothing.
  tables: [a]
  files:
    models/@keyed.sql: >
      {{ config(materialized='incremental', unique_key='stamp') }}
      select random()::text as stamp, v from {{ source('raw', '@a') }}
    models/@beside.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      select md5(random()::text) as stamp, id from {{ source('raw', '@a') }}
  steps: [{only: [keyed]}, {only: [keyed]}]

- name: drawnabove  # The same where a view draws the value.
  tables: [a]
  files:
    models/@v.sql: "{{ config(materialized='view') }} select random()::text as stamp, id from {{ source('raw', '@a') }}"
    models/@w.sql: "{{ config(materialized='view') }} select * from {{ ref('@v') }}"
    models/@keyed.sql: "{{ config(materialized='incremental', unique_key='stamp') }} select * from {{ ref('@w') }}"
    models/@beside.sql: "{{ config(materialized='incremental', unique_key='id') }} select * from {{ ref('@w') }}"
  steps: [{only: [keyed]}, {only: [keyed]}]

- name: drawnintable  # Plain dbt draws a table's values anew on each run, so the tables on the way to the key are due.
  tables: [a]
  files:
    models/@t.sql: select random()::text as stamp, id from {{ source('raw', '@a') }}
    models/@v.sql: "{{ config(materialized='view') }} select * from {{ ref('@t') }}"
    models/@u.sql: select * from {{ ref('@v') }}
    models/@plain.sql: select id from {{ source('raw', '@a') }}
    models/@keyed.sql: >
      {{ config(materialized='incremental', unique_key='stamp') }}
      select u.* from {{ ref('@u') }} u join {{ ref('@plain') }} using (id)
    models/@s.sql: select random()::text as stamp, id from {{ source('raw', '@a') }}
    models/@beside.sql: "{{ config(materialized='incremental', unique_key='id') }} select * from {{ ref('@s') }}"
  steps:
    - {only: [t, v, u, keyed], reasons: {t: "catching_up: .*other random values"}}
    - {only: [t, v, u, keyed]}

- name: drawnkept  # An incremental model that loads each row once keeps what it drew. One that merges all draws again.
  tables: [a]
  files:
    models/@once.sql: >
      {{ config(materialized='incremental') }}
      select random()::text as stamp, ts from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts > (select max(ts) from {{ this }}) {% endif %}
    models/@steady.sql: "{{ config(materialized='incremental', unique_key='stamp') }} select * from {{ ref('@once') }}"
    models/@merged.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      select random()::text as stamp, id from {{ source('raw', '@a') }}
    models/@keyed.sql: "{{ config(materialized='incremental', unique_key='stamp') }} select * from {{ ref('@merged') }}"
  steps: [{only: [merged, keyed]}, {only: [merged, keyed]}]

- name: drawnoutside  # A function or a source's view draws the value.
  tables: [a]
  sql:
    duckdb: >
      create macro raw.@new_id() as random()::text;
      create view raw.@w as select random()::text as stamp, id from raw.@a
    postgres: >
      create function raw.@new_id() returns text language sql as 'select random()::text';
      create view raw.@w as select random()::text as stamp, id from raw.@a
  files:
    models/@views.yml: "sources: [{name: @views, schema: raw, tables: [{name: @w}]}]"
    models/@t.sql: select raw.@new_id() as stamp, id from {{ source('raw', '@a') }}
    models/@called.sql: "{{ config(materialized='incremental', unique_key='stamp') }} select * from {{ ref('@t') }}"
    models/@viewed.sql: "{{ config(materialized='incremental', unique_key='stamp') }} select * from {{ source('@views', '@w') }}"
    models/@copy.sql: select * from {{ source('@views', '@w') }}
  steps: [{only: [t, called, viewed]}, {only: [t, called, viewed]}]

- name: rnotin  # A filter looks for the value among the loaded rows.
  tables: [a]
  files:
    models/@s.sql: select gen_random_uuid() as stamp, id from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental') }}
      select * from {{ ref('@s') }}
      {% if is_incremental() %} where stamp not in (select stamp from {{ this }}) {% endif %}
  steps: [{}, {}, {}]

- name: rnotinkey
  tables: [a]
  files:
    models/@s.sql: >
      {{ config(materialized='view') }}
      select gen_random_uuid() as stamp, id from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='stamp') }}
      select * from {{ ref('@s') }}
      {% if is_incremental() %} where stamp not in (select stamp from {{ this }}) {% endif %}
  steps: [{}, {}, {}]

- name: rexcept
  tables: [a]
  files:
    models/@s.sql: select gen_random_uuid() as stamp, id from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental') }}
      select * from {{ ref('@s') }} {% if is_incremental() %} except select * from {{ this }} {% endif %}
  steps: [{}, {}, {}]

- name: rantijoin
  tables: [a]
  files:
    models/@s.sql: select gen_random_uuid() as stamp, id from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental') }}
      select s.* from {{ ref('@s') }} s {% if is_incremental() %} left join {{ this }} t on t.stamp=s.stamp
      where t.stamp is null {% endif %}
  steps: [{}, {}, {}]

- name: uuidexists
  tables: [a]
  files:
    models/@s.sql: select gen_random_uuid() as stamp, id from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental') }}
      select * from {{ ref('@s') }} s
      {% if is_incremental() %} where not exists (select 1 from {{ this }} t where t.stamp=s.stamp) {% endif %}
  steps: [{}, {}, {}]

- name: runion  # It reaches the key by position.
  tables: [a]
  files:
    models/@s.sql: select gen_random_uuid() as dbt_scd_id, id from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='stamp') }}
      select cast(null as uuid) as stamp, 0 as id where false union all select * from {{ ref('@s') }}
  steps: [{}, {}, {}]

- name: rhook  # A hook draws it.
  tables: [a]
  files:
    models/@s.sql: >
      {{ config(post_hook='update {{ this }} set stamp = gen_random_uuid()') }}
      select cast(null as uuid) as stamp, id from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='stamp') }}
      select * from {{ ref('@s') }}
  steps: [{}, {}, {}]

- name: rrel  # A test compares it with a stored copy.
  tables: [a]
  files:
    models/@d.sql: select gen_random_uuid() as stamp, id from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental') }}
      select a.id, a.ts, d.stamp from {{ source('raw', '@a') }} a join {{ ref('@d') }} d on d.id=a.id
      {% if is_incremental() %} where a.ts > (select max(ts) from {{ this }}) {% endif %}
    tests/@t.sql: >
      {{ config(severity='warn') }}
      select 1 as x from {{ ref('@m') }} m left join {{ ref('@d') }} d on d.stamp=m.stamp where d.id is null
  steps: [{}, {}, {}]

- name: ncount  # Counting ignores the value.
  tables: [a]
  files:
    models/@s.sql: select gen_random_uuid() as stamp, id, ts from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='ts') }}
      select ts, count(stamp) as n from {{ ref('@s') }}
      {% if is_incremental() %} where ts >= (select max(ts) from {{ this }}) {% endif %} group by 1
  steps: [{}, {}, {only: []}]

- name: nunused  # A dropped value had the key's name.
  tables: [a, b]
  files:
    models/@x.sql: >
      {{ config(materialized='ephemeral') }}
      select gen_random_uuid() as id, v from {{ source('raw', '@b') }}
    models/@d.sql: select v from {{ ref('@x') }}
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      select a.id, a.ts from {{ source('raw', '@a') }} a left join {{ ref('@d') }} d on d.v=a.v
      {% if is_incremental() %} where a.ts >= (select max(ts) from {{ this }}) {% endif %}
  steps: [{}, {}, {only: []}]
