"""State in a bucket under plan and record, on made-up artifacts. No seal helps here.

tests/store/bucket_state_test.cpp tries many more races, without a server.
"""

import itertools
import json
import shutil
from datetime import UTC, datetime

import pytest
from harness import answer, manifest, metadata, model, ods, refusal, write

PROD = "ods/state.json.environments/prod.json"


class Runner:
    """A fresh checkout of one version of a model. `warehouse` has the version that each target's table holds."""

    count = itertools.count()

    def __init__(self, folder, bucket, warehouse, version, env="prod"):
        self.folder = folder / f"checkout-{next(self.count)}"
        self.options = {"cwd": self.folder, "env": bucket.env | {"ODS_ENV": env}}
        self.warehouse, self.version, self.env = warehouse, version, env
        self.node = model("orders") | {"compiled_code": f"select {version}", "schema": env}
        self.write_manifest()
        (self.folder / "dbt_project.yml").touch()

    def write_manifest(self):
        stamp = {"invocation_id": f"run {next(self.count)}", "generated_at": datetime.now(UTC).isoformat()}
        write(self.folder / "target/manifest.json", manifest(self.node, **stamp))
        return stamp

    def reuses(self):
        reuses = answer("plan", **self.options)["decisions"][0]["action"] == "reuse"
        assert not reuses or self.warehouse[self.env] == self.version
        return reuses

    def plan(self, status=0):
        done = ods("plan", "--json", "--write-selection", ".ods/due", status=status, **self.options)
        self.is_due = done.returncode == 0 and json.loads(done.stdout)["decisions"][0]["action"] == "build"
        return done

    def build(self):
        stamp = self.write_manifest()
        timing = [{"started_at": stamp["generated_at"], "completed_at": stamp["generated_at"]}]
        results = [{"unique_id": self.node["unique_id"], "status": "success", "timing": timing}] * self.is_due
        write(
            self.folder / "target/run_results.json",
            {"metadata": metadata("run-results/v6", **stamp), "results": results, "args": {"which": "build"}},
        )
        if self.is_due:
            self.warehouse[self.env] = self.version

    def record(self, status=0):
        return ods("record", status=status, **self.options)

    def run(self):
        self.plan()
        self.build()
        self.record()


@pytest.fixture
def runner(tmp_path, bucket):
    warehouse = {}
    return lambda version, env="prod": Runner(tmp_path, bucket, warehouse, version, env)


def test_a_lost_update_costs_a_build(runner, bucket):
    runner(1).run()
    assert runner(1).reuses()
    before = bucket.get(PROD)
    runner(2).run()
    bucket.put(PROD, before)
    assert not runner(1).reuses()
    runner(1).run()
    assert runner(1).reuses()


@pytest.mark.parametrize(
    "order", ["Ap Bp Ab Bb Br Ar", "Ap Bp Bb Ab Ar Br", "Ap Ab Bp Bb Br Ar", "Ap Bp Bb Br Ab Ar"]
)
def test_two_runners_race(runner, order):
    racers = {"A": runner(1), "B": runner(2)}
    for who, step in order.split():
        {"p": racers[who].plan, "b": racers[who].build, "r": lambda who=who: racers[who].record(None)}[step]()
    assert not runner(1).reuses() or not runner(2).reuses()
    runner(1).run()
    assert runner(1).reuses()


def test_plan_and_record_on_different_machines(runner):
    first = runner(1)
    first.plan()
    shutil.rmtree(first.folder / ".ods")
    first.build()
    first.record()
    assert runner(1).reuses()


def test_jobs_for_different_environments_keep_each_others_work(runner):
    racers = [runner(1), runner(1, "ci/pr 1")]
    for step in (Runner.plan, Runner.build, Runner.record):
        for racer in racers:
            step(racer)
    assert runner(1).reuses()
    assert runner(1, "ci/pr 1").reuses()
    listed = answer("environments", "--remove", "ci/pr 1", **racers[0].options)
    assert (listed["removed"], [each["name"] for each in listed["environments"]]) == (["ci/pr 1"], ["prod"])
    assert [
        run["environment"]
        for run in answer("history", cwd=racers[0].folder, env=racers[0].options["env"] | {"ODS_ENV": ""})[
            "runs"
        ]
    ] == ["prod"]


@pytest.mark.parametrize("kind", ["refuse", "unanswered"])
def test_a_fault_at_each_request_of_a_run(runner, bucket, kind):
    first = runner(0)
    first.run()
    outcomes = set()
    for failing in itertools.count(1):
        bucket.env["ODS_STATE_FILE"] = f"s3://{bucket.name}/{failing}/state.json"
        bucket.put(f"{failing}/state.json.environments/prod.json", bucket.get(PROD))
        first.warehouse["prod"] = 0
        bucket.requests.clear()
        hit = []

        def fault(method, path, failing=failing, hit=hit):
            counted = [each for each in bucket.requests if kind == "refuse" or each[0] in ("PUT", "POST")]
            if len(counted) == failing and not hit:
                hit.append(path)
                return kind

        bucket.fault = fault
        current = runner(failing)
        done = current.plan(None)
        if done.returncode == 0:
            current.build()
            done = current.record(None)
        bucket.heal()
        if not hit:
            break
        assert done.returncode == 0 or (done.returncode == 2 and "ACCESS_DENIED" in done.stderr), done.stderr
        is_copied = (current.folder / ".ods/unsaved/prod.json").exists()
        assert is_copied == ("could not be saved" in done.stderr)
        outcomes.add((current.is_due, done.returncode, is_copied))
        assert runner(0).reuses() + current.reuses() <= 1
    assert outcomes >= {(False, 2, False), (True, 2, True), (True, 0, False)}


def test_a_state_file_that_is_moved_to_the_address_is_used_and_a_corrupt_one_left_alone(runner, bucket):
    local = runner(1)
    local.options["env"] = {"ODS_ENV": "prod"}
    local.run()
    bucket.put("ods/state.json", (local.folder / ".ods/state.json").read_bytes())
    assert runner(1).reuses()

    bucket.put(PROD, b"{")
    assert f"{PROD} is corrupt" in refusal("plan", "--write-selection", ".ods/due", **runner(1).options)
    assert bucket.get(PROD) == b"{"


def test_a_corrupt_environment_hides_no_other_and_can_be_removed(runner, bucket):
    runner(1).run()
    bucket.put(PROD.replace("prod", "pr"), b"{")
    listing = ods("environments", "--json", **runner(1).options)
    assert [listed["name"] for listed in json.loads(listing.stdout)["environments"]] == ["prod"]
    assert "pr.json is corrupt" in listing.stderr
    assert ods("environments", "--remove", "pr", **runner(1).options).stderr == ""
