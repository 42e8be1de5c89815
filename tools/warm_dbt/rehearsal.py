"""Runs dbt on a small project, so that Python's and dbt's lazy caches are full before the first fork."""

import contextlib
import itertools
import shutil
import sys
import threading
from pathlib import Path

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.adapters.factory import reset_adapters
from dbt.flags import get_flags, set_flags
from dbt_common.events.event_manager_client import cleanup_event_logger

from dbt import deprecations
from tools.warm_dbt import warming

FILES = {
    "dbt_project.yml": "name: p\nprofile: p\nflags: {send_anonymous_usage_stats: false}\n",
    "profiles.yml": "p: {target: prod, outputs: {prod: {type: duckdb, path: wh.duckdb}}}\n",
    "models/schema.yml": """
sources: [{name: raw, schema: information_schema, tables: [{name: tables}]}]
models: [{name: kept, columns: [{name: id, data_tests: [unique]}]}]
""",
    "models/viewed.sql": "select 1 as id -- {{ source('raw', 'tables') }}",
    "models/copied.sql": "{{ config(materialized='table') }} select * from {{ ref('viewed') }}",
    "models/kept.sql": "{{ config(materialized='incremental', unique_key='id') }} select * from {{ ref('copied') }}",
    "macros/ask.sql": "{% macro ask() %}{% do run_query('select 1') %}{% endmacro %}",
}
COMMANDS = (["build"], ["build"], ["run-operation", "ask"])


def rehearse(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    flags = get_flags()
    with contextlib.chdir(folder), contextlib.redirect_stdout(sys.stderr):
        for words in COMMANDS:
            # The static parser starts threads that never end.
            sys.argv = ["dbt", *words, "--log-level", "error", "--no-static-parser"]
            try:
                warming.run_afresh()
            except SystemExit as stop:
                if stop.code:
                    raise RuntimeError(f"dbt {words[0]} failed in {folder}") from stop
    # What a command leaves behind, which a fresh process would not have.
    DuckDBConnectionManager.close_all_connections()
    warming.close_databases()
    reset_adapters()
    cleanup_event_logger()
    deprecations.reset_deprecations()
    set_flags(flags)
    vars(threading)["_counter"] = itertools.count(1).__next__  # It numbers the threads in dbt's log.
