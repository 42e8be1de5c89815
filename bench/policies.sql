-- The baseline for the Information Schema: the main policy rules in DuckDB's SQL, run in the tables' folder.
.mode json
with settings as materialized (
    select unique_id, json_extract(config, ['$.materialized', '$.state', '$.freshness.build_after']) as parts
    from (
        select unique_id, config, enabled from 'dbt.models.parquet'
        union all select unique_id, config, enabled from 'dbt.snapshots.parquet'
        union all select unique_id, config, enabled from 'dbt.seeds.parquet'
        union all select unique_id, config, enabled from 'dbt.data_tests.parquet'
    )
    where enabled
),
seconds as (select map {'second': 1, 'minute': 60, 'hour': 3600, 'day': 86400} as per)
select
    unique_id,
    parts[1] ->> '$' as materialized,
    coalesce(
        (parts[2] ->> '$.lag_tolerance.count')::int * per[parts[2] ->> '$.lag_tolerance.period'],
        (parts[3] ->> '$.count')::int * per[parts[3] ->> '$.period'],
        (select if(bool_or(json_type(parts[2]) = 'OBJECT' or json_type(parts[3]) = 'OBJECT'), 2700, 0) from settings)
    ) as lag_tolerance_secs,
    coalesce(parts[2] ->> '$.require_fresh_data_from', parts[3] ->> '$.updates_on', 'any') as quorum
from settings, seconds
where unique_id like 'model.%' or unique_id like 'snapshot.%'
order by unique_id;

select unique_id, loaded_at_query, loaded_at_field from 'dbt.sources.parquet' where enabled order by unique_id;
