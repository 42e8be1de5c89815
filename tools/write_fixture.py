"""Has real dbt write the fixture's artifacts, then derives its Information Schemas.

$(python3 -m tools.environments test)/python -m tools.write_fixture
"""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tools.environments import ROOT, programs_of
from tools.info_schema import derive

FIXTURE = ROOT / "fixtures/jaffle-ods-state"
ARTIFACTS = FIXTURE / "artifacts"

# With the dbt-state plugin every command but `parse` calls a hosted service, and v2 would download a driver.
STEPS = {
    "dbt-1.10": ["run-operation load_landing", "build", "compile"],
    "dbt-1.11-state": ["parse"],
    "dbt-2.0": ["parse"],
}


def write_manifest(name: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch).resolve() / FIXTURE.name
        shutil.copytree(FIXTURE, project, ignore=shutil.ignore_patterns("artifacts", "target", "*.duckdb"))
        for step in STEPS[name]:
            command = [str(programs_of(name) / "dbt"), *step.split()]
            subprocess.run(command, cwd=project, env={**os.environ, "DO_NOT_TRACK": "1"}, check=True)
        text = (project / "target/manifest.json").read_text().replace(str(project), ".")
    (ARTIFACTS / name).mkdir(parents=True, exist_ok=True)
    (ARTIFACTS / name / "manifest.json").write_text(text)


def main() -> None:
    for name in STEPS:
        write_manifest(name)
    manifest = json.loads((ARTIFACTS / "dbt-2.0/manifest.json").read_bytes())
    for writer in ("duckdb", "arrow"):
        derive(manifest, ARTIFACTS / f"derived-{writer}", writer)


if __name__ == "__main__":
    main()
