"""`ods state build` beside the Rust tool's, with real dbt, when nothing has changed."""

import shutil
import tempfile
from pathlib import Path

from bench.inputs import ODS, rust
from bench.timing import Job, figure, medians, print_table
from tools.environments import ROOT, programs_of

# Each of these makes one tool or both build on every run.
ALWAYS_DUE = ["models/reports/payments_today.sql", "models/reports/_reports.yml"]


def settled(folder: Path, program: str | Path) -> Job:
    """A copy of the fixture, built until nothing is due, with a dbt that logs its calls."""
    shutil.copytree(ROOT / "fixtures/jaffle-ods-state", folder, ignore=shutil.ignore_patterns("artifacts"))
    for name in ALWAYS_DUE:
        (folder / name).unlink()
    dbt = folder / "logging-dbt"
    dbt.write_text(f'#!/bin/sh\necho "$1" >> calls\nexec "{programs_of("dbt-1.11")}/dbt" "$@"\n')
    dbt.chmod(0o755)
    Job([dbt, "run-operation", "load_landing"], folder).milliseconds()
    job = Job([program, "state", "build", "--dbt", dbt], folder, prepare=(folder / "calls").unlink)
    for _ in range(3):
        job.milliseconds()
    return job


def run() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = {"ods": Path(scratch, "ours"), "the Rust tool": Path(scratch, "theirs")}
        programs = {"ods": ODS, "the Rust tool": rust().words[0]}
        times = medians({name: settled(folders[name], programs[name]) for name in folders}, rounds=3)
        calls = {name: (folder / "calls").read_text().split() for name, folder in folders.items()}
    rows = [[name, figure(times[name]), f"{len(calls[name])}: {', '.join(calls[name])}"] for name in folders]
    print_table("`ods state build` with no change", ["", "ms", "dbt calls"], rows)
