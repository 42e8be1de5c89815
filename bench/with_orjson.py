"""The baseline in Python: prints the fields that a policy is made from."""

import sys
from pathlib import Path

import orjson

manifest = orjson.loads(Path(sys.argv[1]).read_bytes())
nodes = {
    unique_id: [node["config"].get(key) for key in ("materialized", "state", "freshness", "meta")]
    for unique_id, node in manifest["nodes"].items()
    if node["resource_type"] in ("model", "snapshot")
}
sources = {
    unique_id: [source.get("loaded_at_query"), source.get("loaded_at_field")]
    for unique_id, source in manifest["sources"].items()
}
sys.stdout.buffer.write(orjson.dumps([nodes, sources]))
