import pytest

from tools.warm_dbt.clock import days_ahead
from twins.pair import Pair
from twins.side import DuckDBSide, PostgresSide


@pytest.fixture
def pair(kind, request, tmp_path):
    """Empty twins on the warehouse that the test's `kind` parameter names."""
    folders = [tmp_path / "gated", tmp_path / "plain"]
    if kind == "postgres":
        sides = [PostgresSide(folder, request.getfixturevalue("postgres_port")) for folder in folders]
    else:
        sides = [DuckDBSide(folder) for folder in folders]
    if not request.node.get_closest_marker("moves_clock"):
        return Pair(request.getfixturevalue("warm_programs") / "dbt", *sides)
    return Pair(request.getfixturevalue("warm_programs_with_clock") / "dbt", *sides, env=days_ahead(0))
