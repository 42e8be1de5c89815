"""The gate's main paths on each line of dbt that it supports. 1.7 and v2 start afresh for each call."""

import json
import subprocess

import pytest

from tools.duckdb_driver import driver_environment
from tools.environments import programs_of
from twins.runs import Gate

V2 = "dbt-2.0"
WARM = {"dbt-1.11": "warm_programs", "dbt-1.12": "warm_newest_programs"}
FILES = {
    "dbt_project.yml": """name: p
profile: p
config-version: 2
on-run-start: ["create table if not exists main.started as select 1 as k"]
on-run-end: ["create table if not exists main.ended as select 1 as k"]
""",
    "profiles.yml": "p: {target: prod, outputs: {prod: {type: duckdb, path: wh.duckdb, schema: main}}}\n",
    "models/sources.yml": "version: 2\nsources: [{name: raw, tables: [{name: orders}]}]\n",
    "models/staged.sql": "{{ config(materialized='view') }} select v from {{ source('raw', 'orders') }}\n",
    "models/total.sql": "{{ config(materialized='table') }} select sum(v)::int as total from {{ ref('staged') }}\n",
    "tests/positive.sql": "select * from {{ ref('total') }} where total <= 0\n",
}
# Each dbt has its own DuckDB, and an older one cannot open a newer one's file.
RUN_SQL = (
    "import duckdb, json, sys; print(json.dumps(duckdb.connect('wh.duckdb').execute(sys.argv[1]).fetchall()))"
)


class Project:
    def __init__(self, folder, version, programs=None):
        self.folder, self.programs = folder, programs or programs_of(version)
        self.env = driver_environment() if version == V2 else {}
        for name, text in FILES.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        self.gate = Gate(self.programs / "dbt", folder)

    def sql(self, statement):
        return json.loads(
            subprocess.check_output([self.programs / "python", "-c", RUN_SQL, statement], cwd=self.folder)
        )

    def edit_total(self, old, new):
        path = self.folder / "models/total.sql"
        path.write_text(path.read_text().replace(old, new))

    def relations(self):
        return {name for (name,) in self.sql("select table_name from information_schema.tables")}

    def build(self, *options):
        run = self.gate.run(options, env=self.env)
        assert run.status == 0, run.output
        assert "warning" not in run.output.lower(), run.output
        return run


@pytest.mark.parametrize("version", ["dbt-1.7", "dbt-1.11", "dbt-1.12", V2])
def test_build_reuse_and_dry_run(version, tmp_path, request):
    warm = request.getfixturevalue(WARM[version]) if version in WARM else None
    project = Project(tmp_path / "project", version, warm)
    project.sql("create schema raw; create table raw.orders as select 10 as v")

    first = project.build()
    assert (first.built, first.verdicts) == ({"staged", "total"}, {"positive": "pass"})
    assert project.sql("from total") == [[10]]
    assert project.relations() == {"orders", "staged", "total", "started", "ended"}

    reuse = project.build()
    assert (reuse.built, len(reuse.calls)) == (set(), 1), reuse.calls
    assert json.loads((project.folder / "target/run_results.json").read_text())["results"] == []

    # Only rendering shows that the SQL is the same, and v2 cannot render without running the project's hooks.
    project.edit_total("select", "-- all orders\nselect")
    assert project.build().built == ({"total"} if version == V2 else set())

    project.sql("insert into raw.orders values (5)")
    loaded = project.build()
    assert ("total" in loaded.built, loaded.verdicts) == (True, {"positive": "pass"})
    assert project.sql("from total") == [[15]]

    project.sql("drop table started; drop table ended; insert into raw.orders values (1)")
    project.edit_total("sum(v)", "sum(v) * 2")
    project.build("--dry-run")
    assert project.relations() == {"orders", "staged", "total"}
    assert project.sql("from total") == [[15]]


def test_v2_can_look_for_a_null_key(tmp_path):
    project = Project(tmp_path / "project", V2)
    project.edit_total("materialized='table'", "materialized='incremental', unique_key='total'")
    project.edit_total(" as total", " as total, now() as stamp")
    (project.folder / "tests/positive.sql").unlink()
    project.sql("create schema raw; create table raw.orders as select 10 as v")
    project.build()
    assert project.build().built == set()

    project.sql("update raw.orders set v = null")
    project.build()
    assert "total" in project.build().built
    assert project.sql("select count(*) from total where total is null") == [[2]]
