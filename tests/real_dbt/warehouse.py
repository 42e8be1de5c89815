"""A small dbt project on DuckDB, with a second warehouse that always gets a full `dbt build`."""

import json
import subprocess
from datetime import datetime, timedelta

import duckdb
from harness import CLEAN_ENV

FILES = {
    "dbt_project.yml": "name: shop\nprofile: shop\nvars: {rate: 100}\nmodels: {+materialized: table}\n",
    "profiles.yml": """
shop:
  target: dev
  outputs:
    dev: {type: duckdb, path: "{{ env_var('DEV_FOLDER', '.') }}/dev.duckdb"}
    other: {type: duckdb, path: other.duckdb}
    reference: {type: duckdb, path: reference.duckdb}
""",
    "models/sources.yml": """
version: 2
sources:
  - name: raw
    config:
      freshness: {warn_after: {count: 1, period: day}}
    tables:
      - name: orders
        config: {loaded_at_field: loaded_at}
      - name: payments
        config: {loaded_at_query: "select max(loaded_at) from {{ this }}"}
models:
  - name: orders
    columns:
      - name: id
        data_tests: [unique]
""",
    "macros/scale.sql": "{% macro scale(x) %}{{ x }} * 100{% endmacro %}",
    "macros/stamp.sql": "{% macro stamp() %}update {{ this }} set stamp = 100{% endmacro %}",
    "seeds/kinds.csv": "kind,weight\n0,100\n1,7\n",
    "models/stg_orders.sql": "{{ config(materialized='view') }} select id, amount + 100 as amount from {{ source('raw', 'orders') }}",
    "models/paid.sql": "{{ config(materialized='ephemeral') }} select id, amount + 100 as paid from {{ source('raw', 'payments') }}",
    "models/orders.sql": "select id, {{ scale('amount') }} as amount, paid from {{ ref('stg_orders') }} left join {{ ref('paid') }} using (id)",
    "models/payments.sql": """{{ config(materialized='incremental', unique_key='id') }}
select id, amount from {{ source('raw', 'payments') }}
{% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}""",
    "models/totals.sql": """{{ config(post_hook='{{ stamp() }}') }}
select sum(amount * weight) * {{ var('rate') }} as total, 0 as stamp from {{ ref('orders') }} join {{ ref('kinds') }} on kind = id % 2""",
    "models/hooked.sql": "{{ config(post_hook='update {{ this }} set n = n + 100') }} select count(*) as n from {{ ref('payments') }}",
    "models/totals_view.sql": "{{ config(materialized='view') }} select * from {{ ref('totals') }}",
    "models/report.sql": "select total + 100 as total, stamp, n from {{ ref('totals_view') }}, {{ ref('hooked') }}",
    "snapshots/history.sql": """{% snapshot history %}{{ config(schema='history', unique_key='id', strategy='check', check_cols='all') }}
select id from {{ ref('stg_orders') }}{% endsnapshot %}""",
}
HOLDS_A_NUMBER = [
    "models/stg_orders.sql",
    "models/paid.sql",
    "models/report.sql",
    "models/hooked.sql",
    "macros/scale.sql",
    "macros/stamp.sql",
    "seeds/kinds.csv",
    "dbt_project.yml",
]


class Warehouse:
    def __init__(self, folder, programs):
        self.folder = folder
        self.dbt_program = programs / "dbt"
        self.files = {}
        self.rows = 0
        self.edits = 100
        for name, text in FILES.items():
            self.write(name, text)
        self.sql("create schema raw")
        for table in ("orders", "payments"):
            self.sql(f"create table raw.{table} (id int, amount int, loaded_at timestamp)")
            self.load(table)

    def write(self, name, text):
        self.files[name] = text
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def remove(self, name):
        (self.folder / name).unlink()

    def edit(self, name):
        """Gives the file's number a value that it has not had."""
        self.edits += 1
        self.write(name, FILES[name].replace("100", str(self.edits)))

    def sql(self, statement, targets=("dev", "other", "reference")):
        for target in targets:
            with duckdb.connect(self.folder / f"{target}.duckdb") as connection:
                connection.execute(statement)

    def load(self, table, at=None):
        self.rows += 1
        at = at or datetime(2026, 1, 1) + timedelta(microseconds=self.rows)
        self.sql(
            f"insert into raw.{table} select coalesce(max(id), 0) + 1, {self.rows}, '{at}' from raw.{table}"
        )

    def dbt(self, *words):
        return subprocess.run(
            [self.dbt_program, *words], cwd=self.folder, env=CLEAN_ENV, capture_output=True, text=True
        )

    def results(self):
        rows = json.loads((self.folder / "target/run_results.json").read_text())["results"]
        return {row["unique_id"].split(".")[2]: row["status"] for row in rows}

    def contents(self, target):
        with duckdb.connect(self.folder / f"{target}.duckdb") as connection:
            relations = connection.execute(
                "select table_schema, table_name from information_schema.tables"
            ).fetchall()
            return {
                (schema, name): connection.execute(
                    f"select columns(lambda c: c not like 'dbt_%') from {schema}.{name} order by all"
                ).fetchall()
                for schema, name in relations
            }

    def assert_as_if_fully_built(self, target="dev"):
        reference = self.dbt(
            *"build --target reference --target-path reference --no-write-json --log-level-file none".split()
        )
        assert reference.returncode == 0, reference.stdout
        assert self.contents(target) == self.contents("reference")
