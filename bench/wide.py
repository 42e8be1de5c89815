"""Every command, in every output format, from every kind of input, on several shapes and sizes."""

import shlex
from pathlib import Path

from bench.generate import SHAPES
from bench.inputs import ODS, gate_flags, megabytes, project, record
from bench.timing import Job, figure, medians, print_table

FORMATS = {
    "policies": "table json csv markdown",
    "explain": "table json markdown",
    "audit": "table json markdown github sarif",
    "lag": "table json markdown mermaid",
    "diff": "table json markdown",
    "plan": "table json markdown selector",
    "record": "table json",
}


def jobs_of(command: str, folder: Path) -> dict[str, Job]:
    arguments: dict[str, list[str | Path]] = {
        "explain": ["board_0"],
        "diff": [folder],
        "plan": gate_flags(folder),
    }
    jobs = {}
    for output in FORMATS[command].split():
        if command == "record":
            jobs[f"{output}, file"] = record(folder, "-o", output)
            continue
        words = [ODS, "state", command, "-o", output, *arguments.get(command, [])]
        jobs[f"{output}, file"] = Job([*words, folder])
        jobs[f"{output}, pipe"] = Job(
            ["sh", "-c", f"cat {shlex.quote(str(folder))}/manifest.json | {shlex.join(map(str, words))} -"]
        )
        if command != "plan":
            jobs[f"{output}, Parquet"] = Job([*words, folder / "tables"])
    return jobs


def row_of(shape: str, models: int) -> list[str]:
    with project(models, shape, "dbt-2.0", seed=21, with_tables=True) as folder:
        record(folder)
        cells = []
        for command in FORMATS:
            jobs = jobs_of(command, folder)
            times = medians(jobs, rounds=5 if models < 10_000 else 1)
            slowest = max(times, key=times.__getitem__)
            cells.append(
                f"{figure(min(times.values()))} to {figure(times[slowest])} ({figure(jobs[slowest].peak_megabytes())})"
            )
        return [shape, f"{models:,}", megabytes(folder), *cells]


def run(sizes: tuple[int, ...] = (30, 3_000, 30_000)) -> None:
    rows = (row_of(shape, models) for shape in SHAPES for models in sizes)
    print_table(
        "Fastest to slowest ms (peak MB of the slowest)", ["Shape", "Models", "Manifest", *FORMATS], rows
    )
