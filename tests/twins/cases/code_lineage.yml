# Stamps and random values that reach a model without a `ref`. In each case `@after` only orders the builds.

- name: namedstamp  # A table's stamp is a watermark for a model that names the table.
  tables: [a]
  files:
    models/@t.sql: select id, now() as stamp from {{ source('raw', '@a') }}
    models/@after.sql: select count(*) as n from {{ ref('@t') }}
    models/@m.sql: >
      {{ config(materialized='incremental') }}
      select t.* from main.@t t, {{ ref('@after') }}
      {% if is_incremental() %} where stamp > (select max(stamp) from {{ this }}) {% endif %}
  steps: [{}, {}, {}]

- name: namedidle  # Named, but nothing computes with the stamp or the random value.
  tables: [a]
  files:
    models/@t.sql: select id, now() as stamp from {{ source('raw', '@a') }}
    models/@r.sql: select id, random() as stamp from {{ source('raw', '@a') }}
    models/@after.sql: select count(*) as n from {{ ref('@t') }} join {{ ref('@r') }} using (id)
    models/@m.sql: select t.* from main.@t t, {{ ref('@after') }}
    models/@k.sql: >
      {{ config(materialized='incremental', unique_key='id') }} select r.* from main.@r r, {{ ref('@after') }}
  steps: [{}, {only: []}, {only: []}]

- name: nameddraw  # Two names, one after the other, lead to a key.
  tables: [a]
  files:
    models/@t.sql: select id, random()::text as stamp from {{ source('raw', '@a') }}
    models/@after.sql: select count(*) as n from {{ ref('@t') }}
    models/@u.sql: select t.* from main.@t t, {{ ref('@after') }}
    models/@later.sql: select count(*) as n from {{ ref('@u') }}
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='stamp') }} select u.* from main.@u u, {{ ref('@later') }}
  steps: [{}, {}, {}]

- name: sourcedstamp  # The table is also declared as a source.
  tables: [a]
  files:
    models/@t.sql: select id, now() as stamp from {{ source('raw', '@a') }}
    models/@after.sql: select count(*) as n from {{ ref('@t') }}
    models/@own.yml: "sources: [{name: @own, schema: main, tables: [{name: @t}]}]"
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='stamp') }}
      select t.* from {{ source('@own', '@t') }} t, {{ ref('@after') }}
  steps: [{}, {}, {}]

- name: viewedstamp  # A view of the warehouse's own lies between, and has its own name for the column.
  tables: [a]
  files:
    models/@t.sql: >
      {{ config(materialized='incremental', unique_key='id') }} select id, now() as stamp from {{ source('raw', '@a') }}
    models/@after.sql: select count(*) as n from {{ ref('@t') }}
  steps:
    - sql: create view raw.@w as select id, stamp as dbt_updated_at from main.@t
      files:
        models/@m.sql: >
          {{ config(materialized='incremental', unique_key='dbt_updated_at') }} select w.* from raw.@w w, {{ ref('@after') }}
    - {}
    - {}

- name: hookstamp  # A hook fills a table afresh, with a stamp that a model takes for its key.
  tables: [a]
  sql: create table raw.@runs as select now() as stamp
  files:
    models/@t.sql: >
      {{ config(post_hook=['delete from raw.@runs', 'insert into raw.@runs select now()']) }}
      select id from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='stamp') }}
      select stamp, count(*) as n from raw.@runs, {{ ref('@t') }} group by stamp
  steps: [{}, {}, {}]

- name: hookdraw  # A hook adds a row with a random key to its own table.
  tables: [a]
  files:
    models/@t.sql: >
      {{ config(post_hook='insert into {{ this }} (stamp) select gen_random_uuid()::text') }}
      select id, id::text as stamp from {{ source('raw', '@a') }}
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='stamp') }} select * from {{ ref('@t') }}
  steps: [{}, {}, {}]

- name: hookcopy  # A hook publishes a copy of a stamped table.
  tables: [a]
  sql: create table raw.@pub as select 1 as id, now() as stamp
  files:
    models/@t.sql: >
      {{ config(post_hook=['delete from raw.@pub', 'insert into raw.@pub select * from {{ this }}']) }}
      select id, now() as stamp from {{ source('raw', '@a') }}
    models/@after.sql: select count(*) as n from {{ ref('@t') }}
    models/@m.sql: >
      {{ config(materialized='incremental') }} select p.* from raw.@pub p, {{ ref('@after') }}
      {% if is_incremental() %} where stamp > (select max(stamp) from {{ this }}) {% endif %}
  steps: [{}, {}]

- name: hookview  # A hook keeps a view on a stamped table.
  tables: [a]
  files:
    models/@t.sql: >
      {{ config(post_hook='create or replace view raw.@latest as select * from {{ this }}') }}
      select id, now() as stamp from {{ source('raw', '@a') }}
    models/@after.sql: select count(*) as n from {{ ref('@t') }}
    models/@m.sql: >
      {{ config(materialized='incremental') }} select p.* from raw.@latest p, {{ ref('@after') }}
      {% if is_incremental() %} where stamp > (select max(stamp) from {{ this }}) {% endif %}
  steps: [{}, {}]
