"""Two sides that get the same changes. The gate builds one, and plain dbt the other."""

import json
from concurrent.futures import ThreadPoolExecutor

from twins.runs import Gate, run_dbt

FIVE_ROWS = """select i as id, i * 10 as v, timestamp '2026-01-01' + i * interval '1 day' as ts
from generate_series(1, 5) g(i)"""
PROJECT = """name: p
profile: p
flags: {send_anonymous_usage_stats: false}
models: {p: {+materialized: table, +state: {lag_tolerance: 0s}}}
snapshots: {p: {+state: {lag_tolerance: 0s}}}
"""
# Nothing reads plain dbt's log file, which takes a sixth of its time.
UNLOGGED = {"DBT_LOG_LEVEL_FILE": "none"}


class Pair:
    def __init__(self, dbt, gated, plain, env=()):
        self.dbt, self.gated, self.plain = dbt, gated, plain
        self.sides = (gated, plain)
        self.gate = Gate(dbt, gated.folder)
        self.env, self.vars = dict(env), {}
        # A test that the gate does not run stands by the verdict of its last run.
        self.standing_verdicts = {}

    def change(self, step):
        self.env |= step.get("env", {})
        self.vars |= step.get("vars", {})
        for side in self.sides:
            side.change(step)

    def run_without_gate(self, words):
        return [run_dbt(self.dbt, side.folder, words, self.env) for side in self.sides]

    def build(self, options=(), select=None, flags=(), env=None, kill=None):
        """The gate's run and plain dbt's, which a dry run lacks. A gate that is killed runs again."""
        select = ["-s", select] if select else []
        flags = [*flags, *(["--vars", json.dumps(self.vars)] if self.vars else [])]
        env = self.env | (env or {})
        with ThreadPoolExecutor(1) as pool:
            plain = None
            if "--dry-run" not in options:
                plain = pool.submit(
                    run_dbt, self.dbt, self.plain.folder, ["build", *select, *flags], env | UNLOGGED
                )
            gated = self.gate.run(options, select, flags, env, kill)
            if kill and gated.killed:
                self.standing_verdicts |= gated.verdicts
                gated = self.gate.run(options, select, flags, env)
        self.standing_verdicts |= gated.verdicts
        return gated, plain and plain.result()

    def differing_relations(self):
        ours, theirs = self.gated.contents(), self.plain.contents()
        return {
            name: _contrast(ours.get(name), theirs.get(name))
            for name in sorted({*ours, *theirs})
            if ours.get(name) != theirs.get(name)
        }

    def differing_verdicts(self, plain):
        return {
            name: _contrast(self.standing_verdicts.get(name), verdict)
            for name, verdict in plain.verdicts.items()
            if self.standing_verdicts.get(name) != verdict
        }


def _contrast(ours, theirs):
    if isinstance(ours, dict) and isinstance(theirs, dict):
        ours, theirs = (
            {part: value for part, value in one.items() if other.get(part) != value}
            for one, other in ((ours, theirs), (theirs, ours))
        )
    return f"the gate left {ours}, and plain dbt {theirs}"
