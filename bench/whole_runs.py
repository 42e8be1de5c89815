"""Whole runs of `ods state build` with real dbt 1.12, beside plain dbt and two other gates."""

import json
import os
import shlex
import statistics
import tempfile
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from bench import gated_project
from bench.inputs import ODS
from bench.timing import Job, print_table
from tools.environments import programs_of

SIZES = (1000, 3000)
ROUNDS = int(os.environ.get("ODS_BENCH_ROUNDS", "1"))
FIRST, UNCHANGED, NEW_ROW = RUNS = ("everything due", "no change", "one new row")
PLAIN = "plain dbt"
# A network namespace with no interfaces, so that no program can contact anything.
OFFLINE = ("unshare", "--net", "--map-root-user")


@dataclass(frozen=True)
class Tool:
    dbt_environment: str
    words: list[str | Path]


@dataclass(frozen=True)
class Measurement:
    seconds: float
    calls: list[str]
    models_built: int


def _tools() -> dict[str, Tool]:
    gate = ["state", "build", "--dbt", "./timed-dbt"]
    return {
        "ods": Tool("dbt-1.12", [Path(os.environ.get("ODS_PROGRAM", ODS)).resolve(), *gate]),
        PLAIN: Tool("dbt-1.12", ["./timed-dbt", "build"]),
        "dbt-hodor": Tool("hodor", ["env", "HODOR_MODE=on", "HODOR_STORE=duckdb", "./timed-dbt", "build"]),
        "opendatasuite": Tool("dbt-1.12", [programs_of("rust-peer") / "ods", *gate]),
    }


def _prepare(folder: Path, tool: Tool, models: int) -> None:
    gated_project.generate(folder, models)
    calls, dbt = (
        shlex.quote(str(path)) for path in (folder / "calls", programs_of(tool.dbt_environment) / "dbt")
    )
    timer = f'/usr/bin/time --quiet --append --output {calls} --format "$1 %e"'
    (folder / "timed-dbt").write_text(f'#!/bin/sh\nexec {timer} {dbt} "$@"\n')
    (folder / "timed-dbt").chmod(0o755)


def _models_built(results: Path) -> int:
    run = json.loads(results.read_bytes()) if results.exists() else {}
    if run.get("args", {}).get("which") != "build":
        return 0
    return sum(row["unique_id"].startswith("model.") and row["status"] == "success" for row in run["results"])


def _measure(folder: Path, tool: Tool) -> Measurement:
    calls, results = folder / "calls", folder / "target/run_results.json"
    calls.write_text("")
    results.unlink(missing_ok=True)
    seconds = Job([*OFFLINE, *tool.words], folder).milliseconds() / 1000
    return Measurement(seconds, calls.read_text().splitlines(), _models_built(results))


def _one_round(tools: dict[str, Tool], models: int) -> dict[tuple[str, str], Measurement]:
    """Tools take turns at each run, so that the machine's drift reaches all alike."""
    measured = {}
    with tempfile.TemporaryDirectory() as scratch:
        folders = {name: Path(scratch, str(at)) for at, name in enumerate(tools)}
        for name, tool in tools.items():
            _prepare(folders[name], tool, models)
        for kind in RUNS:
            for name, tool in tools.items():
                if kind == NEW_ROW:
                    gated_project.add_row(folders[name])
                measured[kind, name] = _measure(folders[name], tool)
            counts = {name: gated_project.row_counts(folder, models) for name, folder in folders.items()}
            if wrong := [name for name in tools if counts[name] != counts[PLAIN]]:
                raise RuntimeError(f"After {kind!r}, {', '.join(wrong)} left other rows than plain dbt")
        shadow = replace(tools["ods"], words=[*tools["ods"].words, "--shadow"])
        measured["no change, with --shadow", "ods"] = _measure(folders["ods"], shadow)
    return measured


def run(*sizes: int) -> None:
    tools = _tools()
    for models in sizes or SIZES:
        rounds: dict[tuple[str, str], list[Measurement]] = defaultdict(list)
        for _ in range(ROUNDS):
            for key, measurement in _one_round(tools, models).items():
                rounds[key].append(measurement)
        seconds = {key: statistics.median(one.seconds for one in taken) for key, taken in rounds.items()}
        rows = [
            [
                f"{kind}: {name}",
                f"{seconds[kind, name]:.1f}",
                f"{seconds[kind, name] / seconds[kind, 'ods']:.2f}",
                ", ".join(taken[-1].calls),
                f"{taken[-1].models_built:,}",
            ]
            for (kind, name), taken in rounds.items()
        ]
        print_table(
            f"Whole runs, {models:,} models",
            ["", "s", "times ods", "dbt calls, with seconds", "models built"],
            rows,
        )
