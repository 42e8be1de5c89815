"""Plays the cases that share a project, step by step, and collects their faults."""

import contextlib
import json
import re
import shlex

from harness import parse_answer

from tools.warm_dbt.clock import days_ahead
from twins.pair import FIVE_ROWS, PROJECT
from twins.runs import DBT_STANDS_IN

SOURCE_CONFIG = {"loaded_at_field": "ts", "freshness": {"warn_after": {"count": 9999, "period": "day"}}}


def _tables(case):
    return case.get("tables", []) + case.get("undeclared", [])


def _stage(pair, case):
    name, declared = case["name"], case.get("tables", [])
    if declared:
        source = {
            "name": "raw",
            "tables": [{"name": f"{name}_{t}", "config": SOURCE_CONFIG} for t in declared],
        }
        pair.change({"files": {f"models/{name}_sources.yml": json.dumps({"sources": [source]})}})
    pair.change(case)


def _run(pair, steps):
    """Only a case that is alone has keys for the whole run."""
    whole = steps[0]
    options = ["--dry-run"] if whole.get("dry_run") else []
    if any("reasons" in step for step in steps):
        options.append("--json")
    for step in steps:
        pair.change(step)
        if "before" in step:
            pair.run_without_gate(shlex.split(step["before"]))
    with contextlib.ExitStack() as held:
        for sql in (step["held_sql"] for step in steps if "held_sql" in step):
            pair.plain.execute(sql)
            held.enter_context(pair.gated.hold(sql))
        clock = days_ahead(whole["days"]) if "days" in whole else {}
        return pair.build(options, whole.get("select"), whole.get("flags", []), clock)


def _owners(item, names):
    """The cases whose name is in the item's. What names none of them concerns them all."""
    return [name for name in names if f"_{name}_" in f"_{item}".replace(".", "_")] or names


def _spellings(node):
    """An id can add a hash to a test's name, a model to a unit test's, or a version to a model's."""
    return {node, *node.split(".")}


def _wrong_reasons(name, expected, run):
    if not run.stdout:
        yield "no JSON was printed"
        return
    given = {
        entry["unique_id"].split(".", 2)[2]: f"{entry['reason']}: {entry['message']}"
        for entry in parse_answer("build", run.stdout)["decisions"]
    }
    for node, pattern in expected.items():
        wanted = {node, f"{name}_{node}"}
        found = [text for key, text in given.items() if wanted & _spellings(key)]
        if not found or not all(re.search(pattern, text) for text in found):
            yield f"the reason for {node} is {found}, which does not match {pattern!r}"


def unmet_expectations(name, step, run, names):
    """What the step asks of the gate besides leaving what plain dbt leaves."""
    for key, verb, nodes in (("only", "built", run.built), ("tests", "ran", run.tested)):
        if key in step:
            allowed = {*step[key], *(f"{name}_{node}" for node in step[key])}
            own = [node for node in nodes if name in _owners(node, names)]
            if needless := sorted(node for node in own if not allowed & _spellings(node)):
                yield f"needless: {verb} {', '.join(needless)}"
    if "calls" in step and len(run.calls) > step["calls"]:
        yield f"more than {step['calls']} dbt calls: {', '.join(run.calls)}"
    if "stderr" in step and not re.search(step["stderr"], run.stderr):
        yield f"stderr does not match {step['stderr']!r}"
    if "reasons" in step:
        yield from _wrong_reasons(name, step["reasons"], run)


def play(pair, cases):
    """Gives a line for each fault. The output of each run is kept beside the two sides."""
    pair.change({"files": {"dbt_project.yml": PROJECT + cases[0].get("project", "")}})
    if tables := [f"{case['name']}_{name}" for case in cases for name in _tables(case)]:
        pair.change({"sql": ";".join(f"create table raw.{table} as {FIVE_ROWS}" for table in tables)})
    for case in cases:
        _stage(pair, case)

    names = [case["name"] for case in cases]
    faults = []
    for number in range(max(len(case["steps"]) for case in cases) + 1):
        steps = {case["name"]: [{}, *case["steps"]][number] for case in cases if number <= len(case["steps"])}
        gated, plain = _run(pair, list(steps.values()))
        (pair.gated.folder.parent / f"gated-{number}.log").write_text(gated.output)
        differences = pair.differing_relations()
        if plain:
            (pair.plain.folder.parent / f"plain-{number}.log").write_text(plain.output)
            if plain.status != 0 and (number == 0 or len(cases) > 1):
                raise ValueError(f"Plain dbt cannot build step {number}:\n{plain.output[-3000:]}")
            differences |= pair.differing_verdicts(plain)

        expected_status = plain.status if plain else 0
        if gated.status != expected_status and any(step.get("compare", True) for step in steps.values()):
            faults.append(
                f"step {number}: wrong: exit {gated.status}, not {expected_status}\n{gated.output[-1500:]}"
            )
        for name, step in steps.items():
            found = [
                f"wrong: {item}: {contrast}"
                for item, contrast in differences.items()
                if step.get("compare", True) and name in _owners(item, names)
            ]
            if not DBT_STANDS_IN:
                found += unmet_expectations(name, step, gated, names)
            faults += [f"{name}, step {number}: {fault}" for fault in found]
    return faults
