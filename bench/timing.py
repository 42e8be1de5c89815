"""Times whole processes side by side, and prints Markdown tables."""

import contextlib
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ENVIRONMENT = {**os.environ, "DO_NOT_TRACK": "1"}


@dataclass(frozen=True)
class Job:
    words: Sequence[str | Path]
    folder: Path | None = None
    prepare: Callable[[], object] | None = None
    statuses: tuple[int, ...] = (0,)

    def start(self, *prefix: str) -> subprocess.Popen[bytes]:
        quiet = subprocess.DEVNULL
        return subprocess.Popen(
            [*prefix, *self.words], cwd=self.folder, env=ENVIRONMENT, stdout=quiet, stderr=quiet
        )

    def finish(self, process: subprocess.Popen[bytes]) -> None:
        if process.wait() not in self.statuses:
            raise RuntimeError(f"{self.words} exited with {process.returncode}")

    def milliseconds(self) -> float:
        if self.prepare:
            self.prepare()
        started = time.perf_counter()
        self.finish(self.start())
        return (time.perf_counter() - started) * 1000

    def peak_megabytes(self) -> float:
        """The peaks of all its processes added up. GNU time alone would give only the largest."""
        if self.prepare:
            self.prepare()
        peaks: dict[str, int] = {}
        with tempfile.NamedTemporaryFile("r") as report:
            process = self.start("/usr/bin/time", "--quiet", "--format=%M", f"--output={report.name}")
            while process.poll() is None:
                _sample_children(str(process.pid), peaks)
            self.finish(process)
            largest = int(report.read())
        return (largest + sum(sorted(peaks.values())[:-1])) / 1024


def _sample_children(parent: str, peaks: dict[str, int]) -> None:
    with contextlib.suppress(OSError, IndexError):
        for child in Path(f"/proc/{parent}/task/{parent}/children").read_text().split():
            peaks[child] = int(Path(f"/proc/{child}/status").read_text().split("VmHWM:")[1].split()[0])
            _sample_children(child, peaks)


def medians(jobs: dict[str, Job], rounds: int, seconds_each: float = 6) -> dict[str, float]:
    """Jobs take turns, so that the machine's drift reaches all alike. A slow job stops after three rounds."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            if len(times[name]) < 3 or sum(times[name]) < seconds_each * 1000:
                times[name].append(job.milliseconds())
    return {name: statistics.median(taken) for name, taken in times.items()}


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 20 else f"{value:.1f}"


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
