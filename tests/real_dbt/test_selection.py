import json
import shutil
import subprocess
from pathlib import Path

from harness import CLEAN_ENV, FIXTURE, answer, ods

from tools.environments import programs_of

SELECTORS = """
orders|stg_orders|customers|customers.v1|customers_v2|customers.v3|marts|staging|jaffle_ods|jaffle_ods.marts
jaffle_ods.marts.orders|marts.orders|marts.customers|marts.customers.v2|other.customers.v1|order_history|countries
*|stg_*|*orders|order?|marts.*|*.marts.*|jaffle_ods.*.stg_*|marts.order[s]|marts.customers.v[12]|[op]*|fqn:reports
legacy_revenue|landing|revenue_dashboard|no_negative_payments|statuses_are_counted|unique_*|orders.*
tag:finance|tag:st*|tag:hourly|tag:core|tag:none|group:finance|group:f*|package:this|package:jaffle_*|package:dbt
path:models|path:models/marts|models/staging/|models/marts/orders.sql|path:models/*/stg_*.sql|path:models/*.sql
path:models/marts/_marts.yml|path:models/staging/_sources.yml|path:**/orders.sql|./seeds|path:snapshots|path:*
orders.sql|file:orders|file:stg_*.sql|countries.csv|file:_sources.yml|file:customers_v1
source:landing|source:landing.orders|source:jaffle_ods.landing.pay*|source:*|source:this.landing.orders|source:orders
exposure:revenue_dashboard|+exposure:revenue_dashboard|1+exposure:jaffle_ods.rev*|+exposure:*
resource_type:model|resource_type:snapshot|resource_type:source|resource_type:seed+|resource_type:test|resource_type:unit_test
config.materialized:table|config.materialized:ephemeral|config.schema:marts|config.tags:finance|config.meta.tier:gold
config.state.lag_tolerance:4h|config.state.evaluate_volatile_sql:TRUE|config.unique_key:payment_id|config.severity:error
config.check_cols:status|config.loaded_at_field:_loaded_at|config.nothing:x
+orders|orders+|+orders+|1+orders|2+orders|orders+1|stg_payments+2|1+orders+1|0+orders|@orders|@stg_customers|@countries
source:landing.payments+|source:landing+1|+tag:finance|+no_negative_payments|+resource_type:test|@source:landing.customers
tag:finance,config.materialized:table|+customer_value,staging|stg_orders+,stg_payments+|orders payments|marts,tag:core reports
"""
EXCLUSIONS = [
    ["-s", "marts", "--exclude", "customers"],
    ["--exclude", "staging+1"],
    ["-s", "+orders", "-s", "reports", "--exclude", "source:*", "--exclude", "orders"],
]


def listed_by_ods(project, flags):
    """Between them, policies, lag and plan list every kind of node."""
    ids = set()
    for words, lists in (
        (["policies"], ["nodes", "sources"]),
        (["lag"], ["nodes"]),
        (["plan", "--env", "e"], ["decisions"]),
    ):
        done = ods(*words, project, "--json", *flags, status=None, env={"DBT_INDIRECT_SELECTION": "empty"})
        assert done.returncode == 0 or "matches no" in done.stderr
        ids |= {
            entry["unique_id"] for name in lists for entry in json.loads(done.stdout or "{}").get(name, [])
        }
    return ids


def listed_by_dbt(project, flag_lists, modes=("empty",)):
    flag_lists = [["--indirect-selection", mode, *flags] for mode in modes for flags in flag_lists]
    script = [programs_of("dbt-1.11") / "python", Path(__file__).with_name("list_nodes.py")]
    done = subprocess.run(
        script, input=json.dumps(flag_lists), cwd=project, env=CLEAN_ENV, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return [set(ids) for ids in json.loads(done.stdout.splitlines()[-1])]


def test_selectors_mean_what_they_mean_to_dbt(tmp_path):
    project = shutil.copytree(FIXTURE, tmp_path / "project", ignore=shutil.ignore_patterns("artifacts"))
    flag_lists = [
        ["-s", selector] for line in SELECTORS.strip().splitlines() for selector in line.split("|")
    ] + EXCLUSIONS
    expected = listed_by_dbt(project, flag_lists)
    assert sum(map(bool, expected)) >= 100
    assert {" ".join(flags): listed_by_ods(project, flags) for flags in flag_lists} == dict(
        zip(map(" ".join, flag_lists), expected, strict=True)
    )

    plans = [
        ["-s", selector]
        for selector in ("*", "customers.v1", "orders", "order_history resource_type:unit_test")
    ]
    pinned = [
        ["-s", ods("plan", project, "--env", "e", "-o", "selector", *flags).stdout.strip()] for flags in plans
    ]
    due = [
        {decision["unique_id"] for decision in answer("plan", project, "--env", "e", *flags)["decisions"]}
        for flags in plans
    ]
    assert listed_by_dbt(project, pinned) == due


TESTS = {
    "two_marts": ["orders", "payments"],
    "mart_and_its_parent": ["orders", "stg_orders"],
    "three_models": ["orders", "customer_value", "countries"],
}
WITH_TESTS = """
orders|orders payments|orders,tag:finance|stg_orders+1|+orders|marts|staging|source:landing|source:landing.orders+
order_statuses|order_totals|countries|@stg_payments|tag:finance|resource_type:test,orders|customers stg_customers
+orders,+payments|orders customer_value countries|config.materialized:table,orders payments
"""


def test_tests_are_selected_as_dbt_selects_them_in_each_indirect_mode(tmp_path):
    project = shutil.copytree(FIXTURE, tmp_path / "project", ignore=shutil.ignore_patterns("artifacts"))
    for name, models in TESTS.items():
        refs = ", ".join(f"{{{{ ref('{model}') }}}}" for model in models)
        (project / f"tests/{name}.sql").write_text(f"select 1 from {refs}")
    (project / "tests/with_source.sql").write_text(
        "select 1 from {{ ref('payments') }}, {{ source('landing', 'orders') }}"
    )
    flag_lists = [
        ["-s", selector] for line in WITH_TESTS.strip().splitlines() for selector in line.split("|")
    ]
    flag_lists += [
        *EXCLUSIONS,
        ["-s", "marts", "--exclude", "payments"],
        ["--exclude", "orders", "stg_orders"],
    ]

    seen = []
    modes = ("eager", "cautious", "buildable", "empty")
    answers = iter(listed_by_dbt(project, flag_lists, modes))
    gated = {d["unique_id"] for d in answer("plan", project, "--env", "e")["decisions"]}
    for mode in modes:
        listed = [next(answers) for _ in flag_lists]
        for flags, expected in zip(flag_lists, listed, strict=True):
            done = ods(
                "plan",
                project,
                "--env",
                "e",
                "--json",
                "--",
                *flags,
                "--indirect-selection",
                mode,
                status=None,
            )
            planned = {d["unique_id"] for d in json.loads(done.stdout or "{}").get("decisions", [])}
            assert planned == expected & gated, (mode, flags, done.stderr)
        assert listed not in seen
        seen.append(listed)
