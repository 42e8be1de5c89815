"""The work that every dbt 1.x call repeats, and that depends on no project, flag or environment."""

import contextlib
import functools
import hashlib
import importlib
import json
import marshal
import os
import re
import shutil
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import dbt.include
import duckdb
import parsedatetime
from dbt.cli.main import cli
from dbt.clients.jinja_static import statically_extract_macro_calls
from dbt.contracts.graph.nodes import Macro
from dbt.mp_context import get_mp_context
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients import jinja
from dbt_common.clients.agate_helper import table_from_data_flat
from dbt_common.dataclass_schema import dbtClassMixin
from dbt_common.events.functions import reset_metadata_vars
from dbt_common.invocation import reset_invocation_id
from dbt_common.tests import enable_test_caching
from mashumaro import DataClassDictMixin

LATE_IMPORTS = """babel.dates daff dbt.adapters.duckdb.environments.local dbt.adapters.postgres dbt.compilation
dbt.task.build dbt.task.freshness dbt.task.list dbt.task.run_operation
google.protobuf.descriptor_pb2 multiprocessing.dummy multiprocessing.pool multiprocessing.synchronize sqlparse""".split()
OFTEN_VALIDATED = re.compile(
    r"Unparsed.*|.*(Config|Project|Credentials|Update)|Project.*|Profile.*|"
    r"Configuration|SelectorFile|Contract|TestResultData|(Model|Seed|Hook|.*Test|Snapshot)Node"
)

_connections: list[Any] = []


def _descendants(parent: Any) -> Iterator[Any]:
    for child in parent.__subclasses__():
        yield child
        yield from _descendants(child)


def _codecs(records: Iterable[Any]) -> Iterator[tuple[Any, str]]:
    for record in records:
        for name in vars(record):
            if name.startswith("__mashumaro_") and name.endswith(("dict__", "msgpack__")):
                yield record, name


def _generate_codecs_and_schemas() -> None:
    # dbt's own cache is too small to hold them all.
    cached: Any = functools.cache(dbtClassMixin.json_schema.__wrapped__)
    dbtClassMixin.json_schema = classmethod(cached)
    records = dict.fromkeys(_descendants(DataClassDictMixin))
    # mashumaro generates a method when it is first called, and leaves stubs on the records inside.
    generated: set[tuple[Any, str]] = set()
    while stubs := [stub for stub in _codecs(records) if stub not in generated]:
        generated.update(stubs)
        for record, name in stubs:
            with contextlib.suppress(Exception):
                getattr(record, name)(object.__new__(record))
    for record in records:
        if OFTEN_VALIDATED.fullmatch(record.__name__):
            with contextlib.suppress(Exception):
                record.json_schema()


def _dump_at_once(value: Any, file: Any, **options: Any) -> None:
    """Writes what `json.dump` does, which never uses the encoder that is written in C."""
    file.write(json.dumps(value, **options))


def _parse_dbts_macros() -> None:
    """Fills the caches, keyed by a macro's text, that dbt keeps for its own test suite."""
    enable_test_caching()
    kinds = {"macro", "materialization", "test", "data_test"}
    for path in (path for folder in dbt.include.__path__ for path in Path(folder).rglob("*.sql")):
        text = path.read_text().strip()
        for block in jinja.extract_toplevel_blocks(text, allowed_blocks=kinds, collect_raw_data=False):
            jinja.parse(block.full_block)
            # It parses first, and only then needs the adapter that is left out here.
            with contextlib.suppress(AttributeError):
                statically_extract_macro_calls(block.full_block, {})


def _share_compiled_templates(folder: Path) -> None:
    """Keeps the bytecode of each template text on disk, where later calls find it."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    compile_afresh = jinja.MacroFuzzEnvironment.compile

    def compile_once(environment: Any, source: Any, *more: Any, **named: Any) -> Any:
        if not isinstance(source, str) or more or named:
            return compile_afresh(environment, source, *more, **named)
        key = repr((type(environment).__name__, environment.undefined.__qualname__, source))
        path = folder / hashlib.sha256(key.encode()).hexdigest()
        with contextlib.suppress(FileNotFoundError):
            return marshal.loads(path.read_bytes())
        code = compile_afresh(environment, source)
        draft = folder / f"draft-{threading.get_native_id()}"
        draft.write_bytes(marshal.dumps(code))
        os.replace(draft, path)
        return code

    jinja.MacroFuzzEnvironment.compile = compile_once


def _connect_and_note(*words: Any, connect: Any = duckdb.connect, **options: Any) -> Any:
    connection = connect(*words, **options)
    _connections.append(connection)
    return connection


def close_databases() -> None:
    """DuckDB writes its log into the file as it closes. Collecting all garbage would do that too, slowly."""
    while _connections:
        _connections.pop().close()


def warm(templates: Path) -> None:
    for module in LATE_IMPORTS:
        with contextlib.suppress(ModuleNotFoundError):
            importlib.import_module(module)
    # dbt takes only locks from it, and those of "spawn" start a second interpreter to track them.
    get_mp_context()._name = "fork"
    _generate_codecs_and_schemas()
    _parse_dbts_macros()
    _share_compiled_templates(templates)
    json.dump = _dump_at_once  # type: ignore[assignment]
    # To write a manifest, dbt first copies each macro into a class with the same fields.
    Macro.to_resource = lambda macro: macro
    duckdb.connect = _connect_and_note
    # agate builds these tables of words again for every query's answer.
    parsedatetime.Constants = functools.cache(parsedatetime.Constants)
    table_from_data_flat([{"column": "text"}], ["column"])
    # Each adapter inspects its whole stack, only to name its module in a warning.
    BehaviorFlagRendered._default_source = staticmethod(lambda: "the adapter")


def run_afresh() -> None:
    reset_invocation_id()
    reset_metadata_vars()
    cli(prog_name="dbt")
