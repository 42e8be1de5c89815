"""Reads cases/*.yml, and packs the cases into projects. README.md has the format."""

import datetime
import json
from pathlib import Path

import yaml

CASE_KEYS = set("name tables undeclared files sql warehouse alone project steps".split())
# These act on the whole run, or judge it, so a case that uses one cannot share a project.
WHOLE_RUN_KEYS = set("flags select days dry_run before calls".split())
STEP_KEYS = WHOLE_RUN_KEYS | set(
    "sql held_sql files edit shell env vars compare only tests reasons stderr".split()
)


def parse_cases(text):
    today = datetime.datetime.now(datetime.UTC).date().isoformat()
    for written in yaml.safe_load(text):
        case = json.loads(json.dumps(written).replace("@", written["name"] + "_").replace("TODAY", today))
        step_keys = {key for step in case["steps"] for key in step}
        if unknown := (set(case) - CASE_KEYS) | (step_keys - STEP_KEYS):
            raise ValueError(f"Case {case['name']} has unknown keys: {sorted(unknown)}")
        is_alone = bool(case.get("alone") or "project" in case or step_keys & WHOLE_RUN_KEYS)
        yield case | {"alone": is_alone, "moves_clock": "days" in step_keys}


def read_cases():
    cases = [
        case | {"file": path.stem}
        for path in sorted(Path(__file__).with_name("cases").glob("*.yml"))
        for case in parse_cases(path.read_text())
    ]
    names = [case["name"] for case in cases]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise ValueError(f"More than one case is named {sorted(repeated)}")
    return cases


def depends_on_warehouse(case):
    return (
        case["file"].startswith("warehouse")
        or "warehouse" in case
        or any("held_sql" in step or isinstance(step.get("sql"), dict) for step in [case, *case["steps"]])
    )


def projects(cases, kind, everything):
    """The cases of each project, by its name. Unless `everything`, Postgres skips what DuckDB shows as well."""
    packed = {}
    for case in cases:
        wanted = everything or kind == "duckdb" or not case["alone"] or depends_on_warehouse(case)
        if wanted and case.get("warehouse", kind) == kind:
            # Beside a longer case, one that is over would still be built at every step.
            name = case["name"] if case["alone"] else f"shared-{len(case['steps'])}"
            packed.setdefault(name, []).append(case)
    return packed
