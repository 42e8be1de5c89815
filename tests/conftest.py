import contextlib
import tempfile
from pathlib import Path

import pytest

from tools.postgres import postgres
from tools.warm_dbt import warm_dbt

pytest.register_assert_rewrite("harness", "real_dbt.warehouse")


@pytest.fixture(scope="session")
def postgres_port():
    with postgres() as port:
        yield port


@contextlib.contextmanager
def serving_dbt(**options):
    # pytest's own folders can be too deep for a socket's path.
    with (
        tempfile.TemporaryDirectory(prefix="warm-dbt-") as folder,
        warm_dbt(Path(folder), **options) as programs,
    ):
        yield programs


@pytest.fixture(scope="session")
def warm_programs():
    """A bin folder whose `dbt` is a warm dbt 1.11."""
    with serving_dbt() as programs:
        yield programs


@pytest.fixture
def warm_newest_programs():
    with serving_dbt(environment="dbt-1.12") as programs:
        yield programs


@pytest.fixture(scope="session")
def warm_programs_with_clock():
    with serving_dbt(moves_clock=True) as programs:
        yield programs
