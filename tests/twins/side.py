"""One copy of a dbt project, with its own warehouse."""

import contextlib
import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import duckdb
import psycopg2

from tools.postgres import HOST

NOT_COMPARED = {"stamp", "dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to"}
RELATIONS = """select nspname || '.' || relname, relkind from pg_class c join pg_namespace n on n.oid = c.relnamespace
where nspname in ('main', 'marts') and relkind in ('r', 'v', 'm')"""
KINDS = {"r": "table", "v": "view", "m": "materialized view"}


class Side:
    """A subclass gives `kind`, `COLUMN_COMMENTS`, `connect` and `hold`."""

    def __init__(self, folder, output):
        self.folder = folder
        outputs = {"prod": output | {"schema": "main"}, "dev": output | {"schema": "dev"}}
        self.write({"profiles.yml": json.dumps({"p": {"target": "prod", "outputs": outputs}})})
        self.execute("create schema raw; create schema if not exists main")

    @contextlib.contextmanager
    def cursor(self):
        with contextlib.closing(self.connect()) as connection:
            yield connection.cursor()

    def execute(self, sql):
        """Runs SQL, or this warehouse's entry in a mapping of SQL."""
        with self.cursor() as cursor:
            cursor.execute(self.own(sql))

    def own(self, sql):
        return sql[self.kind] if isinstance(sql, dict) else sql

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def change(self, step):
        if "sql" in step:
            self.execute(step["sql"])
        self.write(step.get("files", {}))
        if "edit" in step:
            name, old, new = step["edit"]
            text = (self.folder / name).read_text()
            if old not in text:
                raise ValueError(f"{name} does not hold {old!r}")
            self.write({name: text.replace(old, new)})
        if "shell" in step:
            subprocess.run(step["shell"], shell=True, cwd=self.folder, check=True)

    def relations(self):
        """The kind of each relation that dbt may have built, by its qualified name."""
        with self.cursor() as cursor:
            return self._relations(cursor)

    def contents(self):
        with self.cursor() as cursor:
            cursor.execute(self.COLUMN_COMMENTS)
            comments = sorted(cursor.fetchall())
            return {
                name: {"kind": kind, "comments": [row[1:] for row in comments if row[0] == name]}
                | self._read(cursor, name)
                for name, kind in self._relations(cursor).items()
            }

    def _relations(self, cursor):
        cursor.execute(RELATIONS)
        return {name: KINDS[kind] for name, kind in sorted(cursor.fetchall())}

    def _read(self, cursor, relation):
        try:
            cursor.execute(f"select * from {relation}")
            described, rows = cursor.description, cursor.fetchall()
        except (duckdb.Error, psycopg2.Error) as error:
            return {"error": type(error).__name__}
        compared = [at for at, column in enumerate(described) if column[0] not in NOT_COMPARED]
        return {
            "columns": [(at, described[at][0], str(described[at][1])) for at in compared],
            "rows": sorted(str([row[at] for at in compared]) for row in rows),
        }


class DuckDBSide(Side):
    kind = "duckdb"
    COLUMN_COMMENTS = """select schema_name || '.' || table_name, column_name, comment
    from duckdb_columns() where comment != '' """

    def __init__(self, folder):
        super().__init__(folder, {"type": "duckdb", "path": "wh.duckdb"})

    def connect(self):
        connection = duckdb.connect(self.folder / "wh.duckdb", config={"threads": 1})
        connection.execute(f"set global file_search_path = '{self.folder}'")
        return connection

    @contextlib.contextmanager
    def hold(self, sql):
        """Only commits: an open connection would lock dbt out."""
        self.execute(sql)
        yield


class PostgresSide(Side):
    kind = "postgres"
    COLUMN_COMMENTS = """select relnamespace::regnamespace || '.' || relname, attname, description
    from pg_description join pg_class c on c.oid = objoid and classoid = 'pg_class'::regclass
    join pg_attribute on attrelid = objoid and attnum = objsubid"""

    def __init__(self, folder, port):
        """Replaces the database of any earlier side whose folder had this name."""
        self.login = {"host": HOST, "port": port, "user": "postgres", "password": "", "dbname": folder.name}
        with contextlib.closing(self.connect(dbname="postgres")) as connection:
            connection.cursor().execute(f"drop database if exists {folder.name} with (force)")
            connection.cursor().execute(f"create database {folder.name}")
        super().__init__(folder, {"type": "postgres"} | self.login)

    def connect(self, **instead):
        connection = psycopg2.connect(**self.login | instead)
        connection.autocommit = True
        return connection

    @contextlib.contextmanager
    def hold(self, sql):
        """Commits on a session that never goes idle, and so never reports to Postgres's counters."""
        with self.cursor() as held, ThreadPoolExecutor(1) as pool:
            session = held.connection.get_backend_pid()
            busy = pool.submit(held.execute, f"begin; {self.own(sql)}\n; commit; select pg_sleep(3600)")
            try:
                with self.cursor() as watcher:
                    while not busy.done():
                        watcher.execute("select wait_event from pg_stat_activity where pid = %s", [session])
                        if watcher.fetchone() == ("PgSleep",):
                            break
                        time.sleep(0.01)
                    else:
                        busy.result()
                yield
            finally:
                held.connection.cancel()
