"""`plan` on projects of extreme shapes, each at two sizes, to show how its time and memory grow."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bench.inputs import ODS, gate_flags, project, record
from bench.timing import Job, figure, medians, print_table

SIZES = (3_000, 30_000)
Sections = dict[str, dict[str, Any]]


def _model(number: int, parents: range = range(0), **config: object) -> tuple[str, dict[str, Any]]:
    return f"model.p.m{number}", {
        "resource_type": "model",
        "schema": "main",
        "alias": f"m{number}",
        "raw_code": "select 1",
        "compiled_code": "select 1",
        "config": {"materialized": "table"} | config,
        "depends_on": {"nodes": [f"model.p.m{parent}" for parent in parents]},
    }


def _many_parents(size: int) -> Sections:
    return {"nodes": dict([*map(_model, range(size)), _model(size, range(size))])}


def _ephemerals(size: int) -> Sections:
    chain = [_model(at, range(max(at - 1, 0), at), materialized="ephemeral") for at in range(size)]
    readers = [_model(size + at, range(at, at + 1)) for at in range(size)]
    return {"nodes": dict(chain + readers)}


def _hook_macros(size: int) -> Sections:
    calls = [f"{{{{ h{at}() }}}}" for at in range(size)]
    return {
        "nodes": dict(_model(at, post_hook=[{"sql": call}]) for at, call in enumerate(calls)),
        "macros": {f"macro.p.h{at}": {"macro_sql": body} for at, body in enumerate([*calls[1:], "analyze"])},
    }


SHAPES: dict[str, Callable[[int], Sections]] = {
    "one model with that many parents": _many_parents,
    "a chain of ephemerals, with a table on each": _ephemerals,
    "a chain of hook macros, with a model on each": _hook_macros,
}


def _write(folder: Path, sections: Sections) -> None:
    def metadata(schema: str) -> dict[str, str]:
        return {
            "dbt_schema_version": f"https://schemas.getdbt.com/dbt/{schema}.json",
            "project_name": "p",
            "invocation_id": "made-up",
            "generated_at": "2027-01-01T09:20:00Z",
        }

    results = [{"status": "success", "unique_id": name} for name in sections["nodes"]]
    (folder / "manifest.json").write_text(json.dumps({"metadata": metadata("manifest/v12")} | sections))
    (folder / "run_results.json").write_text(
        json.dumps({"metadata": metadata("run-results/v6"), "args": {"which": "build"}, "results": results})
    )


def _plan(folder: Path, state: str = "state.json") -> str:
    job = Job([ODS, "state", "plan", "--json", folder, *gate_flags(folder, state)])
    return f"{figure(medians({'plan': job}, 5)['plan'])} ({figure(job.peak_megabytes())})"


def run() -> None:
    rows: dict[str, list[str]] = {}
    for size in SIZES:
        with project(size, "mostly-tests", seed=14) as folder:
            record(folder)
            rows.setdefault("14 tests to a model", []).append(_plan(folder))
            rows.setdefault("the same with no state", []).append(_plan(folder, "none.json"))
        for shape, make in SHAPES.items():
            with tempfile.TemporaryDirectory() as scratch:
                _write(Path(scratch), make(size))
                record(Path(scratch))
                rows.setdefault(shape, []).append(_plan(Path(scratch)))
    print_table(
        "`plan` with every node recorded: ms (peak MB)",
        ["", *(f"{size:,}" for size in SIZES)],
        ([shape, *cells] for shape, cells in rows.items()),
    )
