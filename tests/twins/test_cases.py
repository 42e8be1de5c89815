"""Every case in cases/, beside plain dbt."""

import os

import pytest

from twins.case_files import projects, read_cases
from twins.player import play

NAMED = set(os.environ.get("ODS_TWINS_CASES", "").replace(",", " ").split())
CASES = [case for case in read_cases() if not NAMED or NAMED & {case["name"], case["file"]}]
if not CASES:
    raise ValueError(f"No case or case file is named {sorted(NAMED)}")
PROJECTS = [
    pytest.param(kind, cases, id=f"{kind}-{name}", marks=[pytest.mark.moves_clock] * cases[0]["moves_clock"])
    for kind in ("duckdb", "postgres")
    for name, cases in projects(
        CASES, kind, everything=bool(NAMED or os.environ.get("ODS_TWINS_ALL"))
    ).items()
]


@pytest.mark.parametrize(("kind", "cases"), PROJECTS)
def test_the_gate_leaves_what_dbt_leaves(pair, cases, tmp_path):
    if faults := play(pair, cases):
        pytest.fail("\n".join([*faults, f"Both sides and their logs are in {tmp_path}"]), pytrace=False)
