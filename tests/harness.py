"""Runs the real binary, and makes up small artifacts for it. ODS_PROGRAM names another build to test."""

import functools
import json
import os
import subprocess
from pathlib import Path

import jsonschema
import referencing

ROOT = Path(__file__).resolve().parent.parent
ODS = Path(os.environ.get("ODS_PROGRAM", ROOT / "build/ods")).resolve()
FIXTURE = ROOT / "fixtures/jaffle-ods-state"
REPLACING, MERGING, V2 = (FIXTURE / "artifacts" / name for name in ("dbt-1.10", "dbt-1.11-state", "dbt-2.0"))
SHARED = ROOT.parent / "shared"
# The rest could change what ods or dbt does, and dbt searches all of it for secrets on each line that it logs.
INHERITED = ("PATH", "HOME", "TMPDIR", "LANG", "LD_LIBRARY_PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS")
CLEAN_ENV = {name: os.environ[name] for name in INHERITED if name in os.environ} | {"DO_NOT_TRACK": "1"}


def command(*words):
    return [str(word) for word in (ODS, "state", *words)]


def ods(*words, status=0, env=None, **options):
    """Runs `ods state WORDS` and checks its exit status, unless that is None."""
    done = subprocess.run(
        command(*words), capture_output=True, text=True, env=CLEAN_ENV | (env or {}), **options
    )
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done


def refusal(*words, **options):
    """The message of a command that must give no answer."""
    done = ods(*words, status=2, **options)
    assert done.stdout == ""
    return done.stderr


@functools.cache
def _validator(name):
    def load(file):
        return referencing.Resource.from_contents(json.loads((ROOT / "schemas" / file).read_text()))

    registry = referencing.Registry(retrieve=load)
    return jsonschema.Draft202012Validator(load(f"{name}.json").contents, registry=registry)


def parse_answer(name, text):
    def not_json(constant):
        raise ValueError(f"{constant} is not JSON")

    document = json.loads(text, parse_constant=not_json)
    _validator("plan" if name == "build" else name).validate(document)
    return document


def answer(name, *words, **options):
    """A command's JSON, validated against its schema."""
    return parse_answer(name, ods(name, "--json", *words, **options).stdout)


def by_name(entries):
    return {entry["unique_id"].split(".", 2)[2]: entry for entry in entries}


def metadata(kind, **more):
    return {
        "dbt_schema_version": f"https://schemas.getdbt.com/dbt/{kind}.json",
        "dbt_version": "1.11.0",
        **more,
    }


def node(unique_id, parents=(), config=None, **more):
    kind, package, *_, name = [*unique_id.split("."), unique_id.split(".")[-1]]
    return {
        "unique_id": unique_id,
        "resource_type": kind,
        "name": name,
        "alias": name,
        "fqn": [package, name],
        "original_file_path": f"models/{name}.sql",
        "compiled_code": "select 1",
        "depends_on": {"nodes": list(parents)},
        "config": {"materialized": "table" if kind == "model" else kind, **(config or {})},
        **more,
    }


def model(name, parents=(), **config):
    return node(f"model.shop.{name}", parents, config)


def manifest(*nodes, **more_metadata):
    sections = {"nodes": {}, "sources": {}, "exposures": {}}
    for entry in nodes:
        sections.get(entry["resource_type"] + "s", sections["nodes"])[entry["unique_id"]] = entry
    described = {"project_name": "shop", "generated_at": "2027-01-01T00:00:00Z", **more_metadata}
    return {"metadata": metadata("manifest/v12", **described), **sections}


def write(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document))
    return path


def load(folder):
    return json.loads((folder / "manifest.json").read_bytes())
