"""What `ods state build` sees that artifacts alone cannot."""

import shutil
import signal
import subprocess
import time

import pytest
from harness import CLEAN_ENV, answer, by_name, command, ods, parse_answer, refusal

from real_dbt.warehouse import FILES, Warehouse

BELOW_ORDERS = {"orders", "unique_orders_id", "totals", "totals_view", "report", "history"}


def build(warehouse, *words, **options):
    """The reason for each node that was due."""
    decisions = answer("build", "--dbt", warehouse.dbt_program, *words, cwd=warehouse.folder, **options)[
        "decisions"
    ]
    return {d["unique_id"].split(".")[2]: d["reason"] for d in decisions if d["action"] == "build"}


@pytest.fixture
def warehouse(tmp_path):
    """Without thresholds on its sources, and without the incremental model that takes a run to settle."""
    made = Warehouse(tmp_path)
    made.write(
        "models/sources.yml",
        FILES["models/sources.yml"].replace(
            "freshness: {warn_after: {count: 1, period: day}}", "enabled: true"
        ),
    )
    made.write("models/payments.sql", "select id, amount from {{ source('raw', 'payments') }}")
    return made


def test_no_change_costs_two_dbt_calls_and_plan_agrees(warehouse):
    warehouse.write("seeds/large.csv", "text\n" + ("x" * 999 + "\n") * 1100)
    build(warehouse)
    assert {d["action"] for d in answer("plan", "--env", "dev", cwd=warehouse.folder)["decisions"]} == {
        "reuse"
    }

    warehouse.write("counting-dbt", f'#!/bin/sh\necho "$1" >> calls\nexec {warehouse.dbt_program} "$@"')
    (warehouse.folder / "counting-dbt").chmod(0o755)
    assert build(warehouse, "--dbt", "./counting-dbt") == {}
    assert (warehouse.folder / "calls").read_text().split() == ["compile", "compile"]

    warehouse.write("seeds/large.csv", "text\n" + ("y" * 999 + "\n") * 1100)
    state = (warehouse.folder / ".ods/state.json").read_bytes()
    assert build(warehouse, "--dry-run") == {"large": "content_changed"}
    assert (
        answer("explain", "large", "--env", "dev", cwd=warehouse.folder)["decision"]["reason"]
        == "content_changed"
    )
    assert (warehouse.folder / ".ods/state.json").read_bytes() == state
    assert build(warehouse, "--force", "-s", "large", "kinds") == {"large": "forced", "kinds": "forced"}


def test_deleted_late_and_same_second_rows_are_new_data(warehouse):
    warehouse.load("orders")
    build(warehouse)
    for change in (
        lambda: warehouse.sql("delete from raw.orders where id = 1"),
        lambda: warehouse.load("orders", at="2020-01-01"),
        lambda: warehouse.sql(
            "update raw.orders set amount = 99, loaded_at = loaded_at + interval 1 microsecond where id = 2"
        ),
    ):
        change()
        assert set(build(warehouse)) == BELOW_ORDERS
    warehouse.sql(
        "delete from main_history.history where id = 1", ["dev"]
    )  # The reference never saw that row.
    warehouse.assert_as_if_fully_built()
    assert build(warehouse) == {}


def test_a_hard_coded_table_is_never_reused_and_a_dropped_one_is_rebuilt(warehouse):
    warehouse.write("models/direct.sql", "select p.* from raw.payments as p, {{ ref('kinds') }}")
    build(warehouse)
    warehouse.sql("drop table hooked", ["dev"])
    assert build(warehouse) == {
        "direct": "undeclared_table",
        "hooked": "relation_missing",
        "report": "new_data",
    }
    warehouse.assert_as_if_fully_built()


def test_an_empty_warehouse_is_built_though_compiling_fails(warehouse):
    query = "{% set kinds = ref('kinds') %}{% set n = run_query('select count(*) from ' ~ kinds)[0][0] if execute else 0 %}"
    warehouse.write("models/asks.sql", query + "select {{ n }} as n")
    first = ods("build", "--dbt", warehouse.dbt_program, cwd=warehouse.folder)
    assert "dbt compile failed" in first.stderr
    assert "Completed successfully" in first.stdout
    assert build(warehouse) == {}
    shutil.copy(warehouse.folder / "other.duckdb", warehouse.folder / "dev.duckdb")
    assert build(warehouse)["asks"] == "relation_missing"
    warehouse.assert_as_if_fully_built()


def test_each_target_and_warehouse_has_its_own_state(warehouse):
    everything = set(build(warehouse))
    warehouse.edit("models/report.sql")
    assert build(warehouse, "--", "--target", "other") == dict.fromkeys(everything, "never_built")
    assert build(warehouse) == {"report": "sql_changed"}
    assert "--target prod" in refusal(
        "build", "--json", "--dbt", warehouse.dbt_program, "--env", "prod", cwd=warehouse.folder
    )

    (warehouse.folder / "copy").mkdir()
    shutil.copy(warehouse.folder / "dev.duckdb", warehouse.folder / "copy")
    assert build(warehouse, env={"DEV_FOLDER": "copy"}) == dict.fromkeys(everything, "warehouse_changed")
    assert build(warehouse, env={"DEV_FOLDER": "copy"}) == {}


def test_a_failed_probe_says_why_and_builds_everything(warehouse):
    everything = set(build(warehouse))
    sources = warehouse.files["models/sources.yml"]
    warehouse.write(
        "models/sources.yml", sources.replace("loaded_at_field: loaded_at", "loaded_at_field: no_such_column")
    )
    done = ods("build", "--json", "--dbt", warehouse.dbt_program, cwd=warehouse.folder)
    assert "no_such_column" in done.stderr
    assert len(parse_answer("build", done.stdout)["result"]["built"]) == len(everything)
    warehouse.write("models/sources.yml", sources)
    assert build(warehouse)["orders"] == "inputs_unrecorded"
    assert build(warehouse) == {}


def test_a_source_without_a_field_is_measured_by_metadata_where_the_adapter_has_it(warehouse):
    warehouse.write(
        "models/sources.yml", warehouse.files["models/sources.yml"].replace("loaded_at_field: loaded_at", "")
    )
    build(warehouse)
    assert build(warehouse, "--dry-run")["orders"] == "source_unmeasured"
    warehouse.write(
        "macros/last_modified.sql",
        """{% macro duckdb__get_relation_last_modified(information_schema, relations) %}
        {% call statement('last_modified', fetch_result=True) %}
          select 'RAW' as schema, 'orders' as identifier, max(loaded_at) as last_modified from {{ relations[0] }}
        {% endcall %}{{ return(load_result('last_modified')) }}{% endmacro %}""",
    )
    build(warehouse)
    assert build(warehouse) == {}
    warehouse.load("orders")
    assert set(build(warehouse)) == BELOW_ORDERS


def test_many_sources_are_measured_in_batches(warehouse):
    names = [f"s{n}" for n in range(230)]
    tables = "".join(f"\n      - {{name: {name}, identifier: orders}}" for name in names)
    warehouse.write(
        "models/many.yml",
        f"version: 2\nsources:\n  - name: many\n    schema: raw\n    config: {{loaded_at_field: loaded_at}}\n    tables:{tables}",
    )
    warehouse.write(
        "models/wide.sql",
        " union all ".join(f"select id from {{{{ source('many', '{name}') }}}}" for name in names),
    )
    build(warehouse, "-s", "wide")
    assert (warehouse.folder / "logs/dbt.log").read_text().count(") as newest_1,") == 3
    assert build(warehouse, "-s", "wide") == {}


def test_an_interrupted_build_records_what_succeeded_and_blocks_a_second_build(warehouse):
    wait = "{{ config(pre_hook=\"select * from read_csv('hold', header=false, columns={'a': 'int'})\") }}"
    warehouse.write("models/report.sql", wait + FILES["models/report.sql"])
    subprocess.run(["mkfifo", warehouse.folder / "hold"], check=True)
    running = subprocess.Popen(
        command("build", "--json", "--dbt", warehouse.dbt_program),
        cwd=warehouse.folder,
        env=CLEAN_ENV,
        stdout=subprocess.PIPE,
        text=True,
    )
    with open(warehouse.folder / "hold", "w"):  # Returns once dbt has reached the last model.
        assert "another ods state build" in refusal(
            "build", "--dbt", warehouse.dbt_program, cwd=warehouse.folder
        )
        running.send_signal(signal.SIGTERM)
        time.sleep(1)
        (warehouse.folder / "hold").unlink()
    result = parse_answer("build", running.communicate(timeout=120)[0])["result"]
    assert running.returncode == result["dbt_status"] != 0
    assert "totals" in by_name({"unique_id": built} for built in result["built"])

    warehouse.write("models/report.sql", FILES["models/report.sql"])
    assert list(build(warehouse)) == ["report"]
    warehouse.assert_as_if_fully_built()


def test_an_unread_source_is_not_measured_and_a_newer_freshness_check_replaces_the_probe(warehouse):
    warehouse.write(
        "models/unread.yml",
        "version: 2\nsources: [{name: gone, tables: [{name: t, config: {loaded_at_field: x}}]}]",
    )
    build(warehouse)
    warehouse.load("orders")
    warehouse.dbt("source", "freshness")
    warehouse.dbt("compile")
    decisions = by_name(answer("plan", "--env", "dev", cwd=warehouse.folder)["decisions"])
    assert (decisions["orders"]["reason"], decisions["kinds"]["reason"]) == ("source_unmeasured", "unchanged")
    assert set(build(warehouse)) == BELOW_ORDERS


def test_a_default_selector_must_be_restated(warehouse):
    warehouse.write("selectors.yml", "selectors: [{name: few, default: true, definition: kinds}]")
    assert "default selector" in refusal(
        "build", "--json", "--dbt", warehouse.dbt_program, cwd=warehouse.folder
    )
    assert "orders" in build(warehouse, "--exclude", "report")
    assert build(warehouse, "--exclude", "report") == {}


def test_two_targets_that_lead_to_the_same_tables_do_not_trust_each_other(warehouse):
    warehouse.write("profiles.yml", FILES["profiles.yml"].replace("other.duckdb", "./dev.duckdb"))
    build(warehouse)
    warehouse.edit("models/report.sql")
    build(warehouse, "-s", "report", "--", "--target", "other")
    warehouse.write("models/report.sql", FILES["models/report.sql"])
    assert list(build(warehouse)) == ["report"]


def test_usage_errors_come_before_dbt_runs(warehouse):
    assert "with -s" in refusal("build", "--", "--select", "orders", cwd=warehouse.folder)
    assert "--dbt" in refusal("build", "--dbt", "./missing", cwd=warehouse.folder)
