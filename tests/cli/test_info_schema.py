import json
import os
import random
import shutil
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import FIXTURE, MERGING, V2, answer, by_name, load, manifest, model, node, ods, refusal

from tools.info_schema import derive, write_table

DERIVED = [FIXTURE / "artifacts/derived-duckdb", FIXTURE / "artifacts/derived-arrow"]
NEEDS_WRITTEN_TEXT = ["replaced-state-block", "unportable-setting", "always-rebuilt"]


@pytest.fixture
def tables(tmp_path):
    return shutil.copytree(DERIVED[0] / "info_schema/v1", tmp_path / "info_schema/v1")


def rewrite(file, change, version="1"):
    write_table(change(pq.read_table(file)), file, "arrow", version)


def without_artifact(document):
    return {key: value for key, value in document.items() if key != "artifact"}


@pytest.mark.parametrize("derived", DERIVED, ids=lambda folder: folder.name)
class TestSameAnswersAsTheManifest:
    @pytest.mark.parametrize(
        "words",
        [
            ["policies"],
            ["policies", "-s", "+exposure:revenue_dashboard", "--exclude", "tag:staging"],
            [
                "policies",
                "-s",
                "@stg_customers group:finance config.meta.tier:gold models/marts/_marts.yml customers_v1",
            ],
            ["lag", "--run-every", "1h"],
            ["diff", MERGING],
        ],
    )
    def test_command(self, derived, words):
        document = answer(*words, derived)
        assert document["artifact"]["format"] == "information_schema"
        assert without_artifact(document) == without_artifact(answer(*words, V2))

    @pytest.mark.parametrize("name", ["orders", "customers.v2", "order_history", "landing.payments"])
    def test_explain(self, derived, name):
        from_tables, from_manifest = (answer("explain", name, artifact)["node"] for artifact in (derived, V2))
        for explained in (from_tables, from_manifest):
            for stated in explained.get("stated", []):
                del stated["written"]  # Only a manifest keeps the text.
        assert from_tables == from_manifest

    def test_audit(self, derived):
        document = answer("audit", derived)
        assert document["skipped_rules"] == NEEDS_WRITTEN_TEXT
        assert document["findings"] == [
            f for f in answer("audit", V2)["findings"] if f["rule"] not in NEEDS_WRITTEN_TEXT
        ]


@pytest.mark.parametrize("writer", ["duckdb", "arrow"])
def test_many_batches_disabled_rows_and_links_read_as_in_the_manifest(writer, tmp_path):
    models = [
        model(
            f"m{n}",
            [f"model.shop.m{n - 1}"] * (n % 9 > 0),
            state={"lag_tolerance": n},
            file_format=f"f{n % 2}",
        )
        for n in range(6000)
    ]
    whole = manifest(*models, node("exposure.shop.e", ["metric.shop.k"]))
    whole |= {
        "metrics": {"metric.shop.k": node("metric.shop.k", ["model.shop.m8"])},
        "disabled": {"x": [model("x", ["model.shop.m1"], enabled=False)]},
    }
    derive(whole, tmp_path, writer)
    for words in (["lag"], ["policies", "-s", "config.file_format:f1,shop.m1*"]):
        assert answer(*words, tmp_path)["nodes"] == answer(*words, "-", input=json.dumps(whole))["nodes"]


def test_of_many_damaged_rows_the_first_is_named(tables):
    configs = [f'{{"alias": "{"a" * 300}{n}"{"}" * (n < 3000)}' for n in range(6000)]
    models = pa.table({"unique_id": [f"model.p.m{n}" for n in range(6000)], "config": configs})
    rewrite(tables / "dbt.models.parquet", lambda table: models)
    assert "model.p.m3000 is not readable" in refusal("policies", tables)


def test_a_folder_with_both_formats_reads_the_manifest_unless_it_is_left_over(tables, tmp_path):
    shutil.copy(V2 / "manifest.json", tmp_path)

    def format_when_tables_are_newer_by(seconds, *words):
        os.utime(tmp_path / "manifest.json", (1e9, 1e9))
        os.utime(tables / "views.sql", (1e9 + seconds, 1e9 + seconds))
        return answer("policies", tmp_path, *words)["artifact"]["format"]

    assert format_when_tables_are_newer_by(-3600) == format_when_tables_are_newer_by(60) == "manifest"
    assert format_when_tables_are_newer_by(61) == "information_schema"
    assert format_when_tables_are_newer_by(61, "--artifacts", "manifest") == "manifest"
    assert answer("plan", tmp_path, "--env", "e")["artifact"]["format"] == "manifest"
    assert format_when_tables_are_newer_by(0, "--artifacts", "info-schema") == "information_schema"
    assert answer("policies", tables)["nodes"] == answer("policies", tables.parent)["nodes"]
    assert "manifest.json" in refusal("plan", tables, "--env", "e")


def test_source_columns_fall_back_to_the_config(tables):
    rewrite(
        tables / "dbt.sources.parquet",
        lambda table: table.drop_columns(["loaded_at_field", "loaded_at_query"]),
    )
    assert answer("policies", tables)["sources"] == answer("policies", V2)["sources"]


@pytest.mark.parametrize("unit", ["ms", "us", "ns"])
def test_a_timestamp_is_read_in_any_unit(tables, unit):
    parsed_at = pa.array([datetime(2027, 1, 2, tzinfo=UTC)], pa.timestamp(unit, "UTC"))
    rewrite(tables / "dbt.project.parquet", lambda table: pa.table({"last_full_parse_at": parsed_at}))
    assert answer("policies", tables)["artifact"]["generated_at"] == "2027-01-02T00:00:00Z"


@pytest.mark.parametrize("writer", ["duckdb", "arrow"])
def test_rows_that_repeat_a_config_each_count(writer, tmp_path):
    configs = [
        {},
        {},
        {"state": {"typo": 1}},
        {"state": {"typo": 1}},
        {},
        {"lag_tolerance": "1h"},
        {"lag_tolerance": "1h"},
    ]
    derive(
        manifest(model("a"), *(node(f"test.shop.t{n}", config=c) for n, c in enumerate(configs))),
        tmp_path,
        writer,
    )
    assert list(by_name(answer("audit", tmp_path, status=1)["findings"])) == ["t2", "t3", "t5", "t6"]


def test_long_configs_that_differ_anywhere_read_as_in_the_manifest(tmp_path):
    choose = random.Random(1)
    words = ["", "a", "a" * 16, "ab" * 40, "b" * 300]
    models = [
        model(
            f"m{n:04}",
            alias=choose.choice(words),
            state=choose.choice([None, {"lag_tolerance": n % 3}, {"lag_tolerance": n}]),
            schema=choose.choice(words),
        )
        for n in range(3000)
    ]
    whole = manifest(*models)
    derive(whole, tmp_path, "duckdb")
    assert answer("policies", tmp_path)["nodes"] == answer("policies", "-", input=json.dumps(whole))["nodes"]


def test_a_test_can_decide_the_default(tmp_path):
    derive(
        manifest(model("a"), node("test.shop.t", config={"state": {"require_fresh_data_from": "all"}})),
        tmp_path,
        "arrow",
    )
    assert by_name(answer("policies", tmp_path)["nodes"])["a"]["lag_tolerance_secs"] == 2700


def with_config(text):
    return lambda table: table.drop_columns("config").append_column("config", [[text] * len(table)])


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("dbt.seeds.parquet", lambda file: file.unlink(), "missing"),
        ("dbt.edges.parquet", lambda file: file.write_text("junk"), "not a readable table"),
        ("views.sql", lambda file: file.unlink(), "missing"),
        (
            "dbt.models.parquet",
            lambda file: file.write_bytes(file.read_bytes()[:-99]),
            "not a readable table",
        ),
        (
            "dbt.models.parquet",
            lambda file: file.write_bytes(b"PAR1" + b"\xff" * 200 + file.read_bytes()[204:]),
            "not a readable table",
        ),
        (
            "dbt.models.parquet",
            lambda file: rewrite(file, lambda table: table.drop_columns("config")),
            "no column named config",
        ),
        ("dbt.models.parquet", lambda file: rewrite(file, with_config('{"a": 1},')), "not readable JSON"),
        ("dbt.snapshots.parquet", lambda file: rewrite(file, with_config("[]")), "not an object"),
        (
            "dbt.sources.parquet",
            lambda file: rewrite(file, lambda table: table.drop_columns("unique_id"), "2"),
            "version 2",
        ),
    ],
)
def test_damage_is_refused_with_the_file_and_cause(tables, name, damage, cause):
    damage(tables / name)
    message = refusal("policies", tables)
    assert name in message
    assert cause in message


def test_the_derived_files_are_what_the_script_writes(tmp_path):
    for table in derive(load(V2), tmp_path, "arrow").glob("*.parquet"):
        for derived in DERIVED:
            assert (
                pq.read_table(derived / "info_schema/v1" / table.name).to_pylist()
                == pq.read_table(table).to_pylist()
            )


def test_no_library_is_loaded_from_the_current_folder(tmp_path):
    (tmp_path / "libstdc++.so.6").write_text("not a library")
    assert answer("policies", DERIVED[0], cwd=tmp_path)["nodes"]


def test_arrow_is_loaded_only_for_parquet():
    def loaded(artifact):
        return ods("policies", artifact, env={"LD_DEBUG": "files"}).stderr

    assert "libparquet" in loaded(DERIVED[0])
    assert "libparquet" not in loaded(V2)
    assert "libarrow" not in loaded(V2)
