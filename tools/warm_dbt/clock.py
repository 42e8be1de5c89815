"""Moves the clock of a process, with libfaketime."""

import subprocess
from pathlib import Path

from tools.environments import ROOT


def days_ahead(days: int) -> dict[str, str]:
    """The environment for it. A process that starts with one follows a later change to another."""
    subprocess.run([ROOT / "scripts/install-packages", "libfaketime"], check=True)
    return {
        "LD_PRELOAD": str(next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))),
        "FAKETIME": f"+{days}d",
        "FAKETIME_NO_CACHE": "1",
        "DONT_FAKE_MONOTONIC": "1",
        "NO_FAKE_STAT": "1",
    }
