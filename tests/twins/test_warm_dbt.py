"""The warm dbt must pass for a fresh one, or the twins prove nothing."""

import contextlib
import json
import os
import signal
import subprocess
import time

import pytest
from harness import CLEAN_ENV

from tools.environments import programs_of
from tools.warm_dbt.clock import days_ahead
from twins.runs import run_dbt
from twins.side import DuckDBSide

MACROS = """
{% macro describe() %}{{ print(tojson({'id': invocation_id, 'began': run_started_at.timestamp(), 'target': target.name,
    'note': env_var('NOTE', 'none'), 'project': project_name})) }}{% endmacro %}
{% macro clocks() %}{{ print(run_started_at.timestamp() ~ ' ' ~ run_query('select epoch(now())').rows[0][0]) }}{% endmacro %}
{% macro spin() %}{% do run_query('select 1') %}{{ log('spinning', info=true) }}
{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}{% endmacro %}
"""


def project(folder):
    side = DuckDBSide(folder)
    side.write({"dbt_project.yml": f"name: {folder.name}\nprofile: p\n", "macros/all.sql": MACROS})
    return side


@contextlib.contextmanager
def spinning(dbt, folder):
    words = [dbt, "run-operation", "spin"]
    with subprocess.Popen(words, cwd=folder, env=CLEAN_ENV, stdout=subprocess.PIPE, text=True) as client:
        try:
            assert any("spinning" in line for line in client.stdout)
            yield client
        finally:
            client.kill()


def test_a_call_inherits_nothing_from_the_one_before(warm_programs, tmp_path):
    def describe(name, env):
        before = time.time()
        words = ["run-operation", "describe", "--quiet"]
        seen = json.loads(run_dbt(warm_programs / "dbt", project(tmp_path / name).folder, words, env).stdout)
        assert before <= seen.pop("began") <= time.time()
        return seen

    first, second = describe("one", {"NOTE": "set", "DBT_TARGET": "dev"}), describe("two", {})
    assert first.pop("id") != second.pop("id")
    assert first == {"target": "dev", "note": "set", "project": "one"}
    assert second == {"target": "prod", "note": "none", "project": "two"}


def test_the_manifest_is_a_fresh_dbts(warm_programs, tmp_path):
    side = project(tmp_path / "p")
    side.write({"models/m.sql": "{{ config(materialized='table') }} select {{ dbt.hash(1) }} as id"})

    def manifest_of(dbt):
        assert run_dbt(dbt, side.folder, ["build", "--no-partial-parse"], {}).built == {"m"}
        text = (side.folder / "target/manifest.json").read_text()
        timeless = json.loads(text, object_hook=lambda entry: entry | {"created_at": None})
        return timeless | {"metadata": sorted(timeless["metadata"])}

    assert manifest_of(warm_programs / "dbt") == manifest_of(programs_of("dbt-1.11") / "dbt")


def test_a_call_sets_the_clock_of_dbt_and_of_duckdb(warm_programs_with_clock, tmp_path):
    dbt, folder = warm_programs_with_clock / "dbt", project(tmp_path / "p").folder
    for days in (3, 0):
        clocks = run_dbt(dbt, folder, ["run-operation", "clocks", "--quiet"], days_ahead(days)).stdout.split()
        assert [round((float(clock) - time.time()) / 86400) for clock in clocks] == [days, days]


def test_statuses_and_streams_are_dbts(warm_programs, tmp_path):
    side = project(tmp_path / "p")
    side.write({"models/broken.sql": "select nope"})
    failed = run_dbt(warm_programs / "dbt", side.folder, ["build"], {})
    assert (failed.status, "nope" in failed.stdout, failed.stderr) == (1, True, "")
    misused = run_dbt(warm_programs / "dbt", side.folder, ["build", "--nope"], {})
    assert (misused.status, misused.stdout, "--nope" in misused.stderr) == (2, "", True)


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 2), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_signal_to_the_client_ends_dbt(warm_programs, tmp_path, sent, status):
    with spinning(warm_programs / "dbt", project(tmp_path / "p").folder) as client:
        os.kill(client.pid, sent)
        # The output ends only when the forked dbt, which holds it too, has gone.
        client.communicate(timeout=30)
        assert client.returncode == status
