# Incremental filters that leave work for the next run.

- name: lookbackjoin  # The bound moves past the right side of an outer join.
  tables: [a, b]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      with o as (select * from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts > (select max(ts) from {{ this }}) - interval '3 days' {% endif %} ), p
      as (select * from {{ source('raw', '@b') }}
      {% if is_incremental() %} where ts > (select max(ts) from {{ this }}) - interval '3 days' {% endif %} )
      select o.id, o.ts, p.v as paid from o left join p on p.id=o.id
  steps:
    - sql: insert into raw.@a values (6,60,'2026-03-20'); insert into raw.@b values (6,61,'2026-03-01')
    - {}
    - {}

- name: twofilters
  tables: [a, b]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      with o as (select * from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts >= (select max(ts) from {{ this }}) {% endif %} ), p as (select * from
      {{ source('raw', '@b') }}
      {% if is_incremental() %} where ts >= (select max(ts) from {{ this }}) {% endif %} ) select o.id, o.ts,
      p.v as paid from o left join p on p.id=o.id
  steps:
    - sql: insert into raw.@a values (6,60,'2026-03-20'); insert into raw.@b values (6,61,'2026-03-01')
    - {}
    - {}

- name: rightside
  tables: [a, b]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      with p as (select * from {{ source('raw', '@b') }}
      {% if is_incremental() %} where ts > (select max(ts) from {{ this }}) {% endif %} ) select a.id, p.ts, p.v
      from {{ source('raw', '@a') }} a left join p on p.id=a.id
  steps: [{sql: 'update raw.@b set ts=''2026-03-01'', v=99 where id=1'}, {}, {}]

- name: selfjoin
  tables: [a]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      with e as (select * from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts >= (select max(ts) from {{ this }}) - interval '3 days' {% endif %} )
      select e.id, e.ts, p.v as before from e left join e as p on p.id=e.id-1
  steps: [{sql: 'insert into raw.@a values (6,60,''2026-03-01''),(7,70,''2026-03-20'')'}, {}, {}]

- name: scalar  # A total over the filtered rows.
  tables: [a]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='id') }}
      with e as (select * from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts >= (select max(ts) from {{ this }}) {% endif %} ) select id, ts,
      v*1.0/(select sum(v) from e) as share from e
  steps: [{sql: 'insert into raw.@a values (6,60,''2026-03-01''),(7,70,''2026-03-20'')'}, {}, {}]

- name: twogroups  # One `group by` is safe, and the other is not.
  tables: [a]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental', unique_key='day') }}
      with e as (select * from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts >= (select max(day) from {{ this }}) {% endif %} ), f as (select id,
      min(ts) as began from e group by 1) select cast(e.ts as date) as day, count(*) as n, count(case when
      e.ts=f.began then 1 end) as new_users from e join f on f.id=e.id group by 1
  steps: [{sql: 'insert into raw.@a values (6,60,''2026-03-01''),(6,70,''2026-03-20'')'}, {}, {}]

- name: notincase  # What is stored is not what is compared.
  tables: [a]
  sql: alter table raw.@a add column email text; update raw.@a set email='u'||id
  files:
    models/@m.sql: >
      {{ config(materialized='incremental') }}
      select id, lower(email) as email from {{ source('raw', '@a') }}
      {% if is_incremental() %} where email not in (select email from {{ this }}) {% endif %}
  steps: [{sql: 'insert into raw.@a values (6,60,''2026-03-01'',''Bob'')'}, {}, {}]

- name: othercol
  tables: [a, b]
  files:
    models/@m.sql: >
      {{ config(materialized='incremental') }}
      select a.id, b.ts from {{ source('raw', '@a') }} a join {{ source('raw', '@b') }} b on a.id=b.id
      {% if is_incremental() %} where a.ts > (select max(ts) from {{ this }}) {% endif %}
  steps:
    - sql: insert into raw.@a values (6,60,'2026-03-20'); insert into raw.@b values (6,61,'2026-03-01')
    - {}
    - {}

- name: retyped
  tables: [a]
  sql: alter table raw.@a alter ts type date
  files:
    models/@m.sql: >
      {{ config(materialized='incremental') }}
      select * from {{ source('raw', '@a') }}
      {% if is_incremental() %} where ts > (select max(ts) from {{ this }}) {% endif %}
  steps:
    - sql: alter table raw.@a alter ts type timestamp
    - sql: insert into raw.@a values (6,60,'2026-03-20 10:00')
    - {}
