"""Derives a dbt v2 Information Schema from a manifest. dbt did not write these files.

python -m tools.info_schema MANIFEST FOLDER duckdb|arrow
"""

import json
import sys
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

Json = dict[str, Any]

# A column's type follows its name: [] list, ? boolean, # integer, ~ double, @ timestamp, {} JSON text.
NODE = "unique_id name resource_type package_name original_file_path fqn[]"
RELATION = "database_name schema_name relation_name identifier enabled?"
GRAIN = "grain[] grain_declared[] grain_tested[] grain_inferred[]"
HOOKS = "persist_docs{} pre_hook{} post_hook{} grants{} config{}"
COLUMNS = {
    "models": f"{NODE} alias description node_language raw_code {RELATION} materialized incremental_strategy "
    f"on_schema_change unique_key full_refresh? {HOOKS} access group contract_enforced? version latest_version "
    "deprecation_date constraints{} primary_key[] docs_show? properties_yml_file_path time_spine{} tags[] "
    f"classifiers[] meta{{}} compiled_code compiled_path {GRAIN}",
    "snapshots": f"{NODE} alias description node_language raw_code {RELATION} unique_key {HOOKS} group docs_show? "
    f"properties_yml_file_path tags[] meta{{}} compiled_code compiled_path {GRAIN}",
    "seeds": f"{NODE} alias description {RELATION} full_refresh? {HOOKS} group docs_show? "
    f"properties_yml_file_path tags[] meta{{}} {GRAIN}",
    "sources": f"{NODE} description {RELATION} config{{}} tags[] meta{{}} {GRAIN} source_name source_description "
    "loader loaded_at_field loaded_at_query freshness{} external{} quoting{}",
    "data_tests": "unique_id name package_name original_file_path raw_code fqn[] description database_name "
    "schema_name relation_name enabled? materialized config{} tags[] meta{} group properties_yml_file_path "
    "compiled_code compiled_path test_name test_definition_package arguments{} column_name node_unique_id "
    "severity warn_if error_if fail_calc store_failures? store_failures_as where limit#",
    "exposures": "unique_id name exposure_type label owner_name owner_email url maturity description package_name "
    "original_file_path fqn[] depends_on[] tags[] meta{} config{} created_at~",
    "macros": "unique_id name package_name original_file_path macro_sql description depends_on_macros[] "
    "arguments{} docs_show? properties_yml_file_path meta{}",
    "node_columns": "node_unique_id column_name column_index# data_type data_type_declared data_type_inferred data_type_actual description",
    "column_lineage": "parent_node_unique_id parent_column_name child_node_unique_id child_column_name evolution",
    "unit_tests": "unique_id name model description package_name original_file_path fqn[] config{}",
    "edges": "parent_unique_id child_unique_id",
    "dag_nodes": "unique_id resource_type",
    "project": "schema_version# project_name dbt_version adapter_type quoting{} git_sha git_branch "
    "git_uncommitted_changes? last_full_parse_at@",
}
TYPES = {
    "[]": pa.list_(pa.string()),
    "?": pa.bool_(),
    "#": pa.int64(),
    "~": pa.float64(),
    "@": pa.timestamp("us", "UTC"),
}
TABLE_OF = {"test": "data_tests"}
ADAPTER_KEYS = ("file_format", "partition_by", "cluster_by", "indexes")


def _internal_config(config: Json) -> Json:
    """The shape of dbt's own struct: other hook keys, explicit nulls, and adapter keys set apart."""
    internal = {key.replace("-", "_"): value for key, value in config.items() if key not in ADAPTER_KEYS}
    adapter = {key: config.get(key) for key in ADAPTER_KEYS}
    return {"freshness": None, "state": None, **internal, "__warehouse_specific_config__": adapter}


def _row(node: Json) -> Json:
    config = _internal_config(node.get("config") or {})
    depends_on = node.get("depends_on") or {}
    test = node.get("test_metadata") or {}
    return {
        **config,
        **node,
        "config": config,
        "database_name": node.get("database"),
        "schema_name": node.get("schema"),
        "identifier": node.get("identifier", node.get("alias")),
        "node_language": node.get("language"),
        "properties_yml_file_path": (node.get("patch_path") or "").partition("://")[2] or None,
        "exposure_type": node.get("type"),
        "depends_on": depends_on.get("nodes"),
        "depends_on_macros": depends_on.get("macros"),
        "test_name": test.get("name"),
        "node_unique_id": node.get("attached_node"),
    }


def _nodes(manifest: Json) -> Iterator[Json]:
    for section in (
        "nodes",
        "sources",
        "exposures",
        "macros",
        "unit_tests",
        "functions",
        "metrics",
        "semantic_models",
    ):
        yield from (manifest.get(section) or {}).values()
    for copies in (manifest.get("disabled") or {}).values():
        yield from copies


def rows_of(manifest: Json) -> dict[str, list[Json]]:
    metadata = manifest["metadata"]
    parsed_at = datetime.fromisoformat(metadata["generated_at"])
    rows: dict[str, list[Json]] = {table: [] for table in COLUMNS}
    rows["project"].append({**metadata, "schema_version": 1, "last_full_parse_at": parsed_at})
    for node in _nodes(manifest):
        row = _row(node)
        kind = node["resource_type"]
        rows.get(TABLE_OF.get(kind, f"{kind}s"), []).append(row)
        if row.get("enabled", True) and kind != "macro":
            rows["dag_nodes"].append(row)
        for index, column in enumerate((node.get("columns") or {}).values()):
            place = {
                "node_unique_id": node["unique_id"],
                "column_name": column["name"],
                "column_index": index,
            }
            rows["node_columns"].append({**column, **place})
        parents = row["depends_on_macros"] if kind == "macro" else row["depends_on"]
        rows["edges"] += [
            {"parent_unique_id": p, "child_unique_id": node["unique_id"]} for p in parents or []
        ]
    for table in rows.values():
        for row in table:
            row["ingested_at"] = parsed_at
    return rows


def _cell(value: Any, mark: str) -> Any:
    if value is None or mark in TYPES or (isinstance(value, str) and not mark):
        return value
    return json.dumps(value, separators=(",", ":"))


def to_table(name: str, rows: list[Json]) -> pa.Table:
    columns = {}
    for spec in [*COLUMNS[name].split(), "ingested_at@"]:
        column = spec.rstrip("[]{}?#~@")
        mark = spec.removeprefix(column)
        columns[column] = pa.array(
            [_cell(row.get(column), mark) for row in rows], TYPES.get(mark, pa.string())
        )
    return pa.table(columns)


def write_table(table: pa.Table, file: Path, writer: str, version: str = "1") -> None:
    if writer == "duckdb":
        with duckdb.connect() as connection:
            connection.register("derived", table)
            options = f"format parquet, compression zstd, compression_level 1, kv_metadata {{'dbt:info-schema-version': '{version}'}}"
            connection.execute(f"copy derived to ? ({options})", [str(file)])
    else:
        stamped = table.replace_schema_metadata({"dbt:info-schema-version": version})
        pq.write_table(
            stamped, file, compression="zstd", compression_level=1, use_compliant_nested_type=False
        )


def derive(manifest: Json, folder: Path, writer: str) -> Path:
    """Writes FOLDER/info_schema/v1 and returns it."""
    tables = folder / "info_schema/v1"
    tables.mkdir(parents=True, exist_ok=True)
    for name, rows in rows_of(manifest).items():
        write_table(to_table(name, rows), tables / f"dbt.{name}.parquet", writer)
    views = [f"create view dbt.{name} as select * from 'dbt.{name}.parquet';\n" for name in COLUMNS]
    (tables / "views.sql").write_text("".join(["-- Derived from a manifest.\ncreate schema dbt;\n", *views]))
    return tables


if __name__ == "__main__":
    derive(json.loads(Path(sys.argv[1]).read_bytes()), Path(sys.argv[2]), sys.argv[3])
