"""The generated projects, and the command lines that several benchmarks share."""

import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from bench.generate import PLANNED_AT, generate
from bench.timing import Job
from tools.environments import ROOT, programs_of
from tools.info_schema import derive

BUILD = ROOT / "build"
ODS = BUILD / "ods"


def _write(folder: Path, models: int, shape: str, engine: str, seed: int, with_tables: bool) -> None:
    manifest = generate(folder, models, shape, engine, seed)
    if with_tables:
        derive(manifest, folder / "tables", "duckdb")


@contextmanager
def project(
    models: int, shape: str = "typical", engine: str = "dbt-1.10", seed: int = 1, with_tables: bool = False
) -> Iterator[Path]:
    """A target folder. Its Information Schema, if asked for, is under `tables`."""
    folder = BUILD / "bench-data"
    # In a process of its own: a parent that has grown large is slower to start others.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(_write, folder, models, shape, engine, seed, with_tables).result()
    try:
        yield folder
    finally:
        shutil.rmtree(folder)


def megabytes(folder: Path) -> str:
    return f"{(folder / 'manifest.json').stat().st_size / 1e6:,.1f} MB"


def rust(*words: str | Path) -> Job:
    return Job([programs_of("rust-peer") / "ods", "state", *words])


def whole_file(folder: Path) -> Job:
    return Job([BUILD / "bench-whole-file", folder / "manifest.json"])


def in_library(call: str, folder: Path) -> float:
    """Milliseconds."""
    return float(
        subprocess.run([BUILD / "bench-library", call, folder], capture_output=True, check=True).stdout
    )


def gate_flags(folder: Path, state: str = "state.json") -> list[str | Path]:
    return ["--env", "prod", "--state-file", folder / state, "--now", PLANNED_AT]


def write_earlier_state(folder: Path) -> None:
    """A copy of state.json in which an earlier run recorded every node."""
    recorded = (folder / "state.json").read_bytes()
    (folder / "earlier.json").write_bytes(recorded.replace(b'"last_run": "', b'"last_run": "x', 1))


def record(folder: Path, *words: str | Path) -> Job:
    """Records the generated run over a state in which every node is recorded already."""
    if not (folder / "state.json").exists():
        Job([ODS, "state", "record", folder, *gate_flags(folder)]).milliseconds()
    return Job(
        [ODS, "state", "record", folder, *gate_flags(folder, "earlier.json"), *words],
        prepare=lambda: write_earlier_state(folder),
    )
