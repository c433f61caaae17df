"""Real databases for the exported SQL. Each server is private, and lives in a temporary folder.

    def test_scores(postgres):
        postgres.load_csv("today.csv", "customers")
        rows = postgres.records(Path("churn.sql").read_text())

The servers are reached through their own clients, as a user would, so every cell comes back as
text, or None for NULL. SQL_ENGINES chooses the engines; Spark is slow, and left out unless named.
"""

import atexit
import csv
import functools
import importlib.util
import io
import json
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import pytest

ENGINES = os.environ.get("SQL_ENGINES", "sqlite duckdb postgres mysql").split()
STARTING_SECONDS = 120
NULL = "<no value>"


class Table(NamedTuple):
    names: list[str]
    types: list[str]
    rows: list[list]


class QueryError(Exception):
    pass


class NotInstalledError(Exception):
    pass


class Database:
    """Its quoting is its own, so that a fault in the export's cannot cancel out."""

    dialect: str
    schema: str  # in which the tables are
    quote = '"'
    types: tuple[tuple[str, str], ...] = ()  # its own names for some

    def query(self, sql: str, settings: tuple[str, ...] = ()) -> tuple[list[str], list[tuple]]:
        """The names of the columns, and the rows. The settings are statements to run first."""
        raise NotImplementedError

    def records(self, sql: str) -> list[dict]:
        names, rows = self.query(sql)
        return [dict(zip(names, row, strict=True)) for row in rows]

    def identifier(self, name: str) -> str:
        return self.quote + name.replace(self.quote, 2 * self.quote) + self.quote

    def load(self, table: Table, name: str = "cases") -> None:
        """Replaces any table of that name."""
        types = [dict(self.types).get(kind, kind) for kind in table.types]
        columns = map(" ".join, zip(map(self.identifier, table.names), types, strict=True))
        self.query(f"DROP TABLE IF EXISTS {name}")
        self.query(f"CREATE TABLE {name} ({', '.join(columns)})")
        if table.rows:
            self.insert(name, table)

    def load_csv(self, path: str | Path, name: str = "cases") -> None:
        """With a header. Every column is text, and an empty cell is NULL."""
        with open(path, newline="", encoding="utf-8") as file:
            names, *rows = csv.reader(file)
        rows = [[cell or None for cell in row] for row in rows]
        self.load(Table(names, ["TEXT"] * len(names), rows), name)

    def insert(self, name: str, table: Table) -> None:
        rows = (", ".join("NULL" if c is None else self.literal(c) for c in r) for r in table.rows)
        self.query(f"INSERT INTO {name} VALUES ({'), ('.join(rows)})")

    def literal(self, cell) -> str:
        return "'" + str(cell).replace("'", "''") + "'"


def _as_text(rows) -> list[tuple]:
    return [tuple(None if cell is None else str(cell) for cell in row) for row in rows]


class Embedded(Database):
    schema = "main"

    def query(self, sql, settings=()):
        try:
            for statement in (*settings, sql):
                cursor = self.connection.execute(statement)
            return [column[0] for column in cursor.description or ()], _as_text(cursor.fetchall())
        except self.error as error:
            raise QueryError(error) from None

    def close(self):
        self.connection.close()


class SQLite(Embedded):
    dialect, error = "sqlite", sqlite3.Error

    def __init__(self):
        self.connection = sqlite3.connect(":memory:")

    def insert(self, name, table):
        marks = ", ".join("?" * len(table.names))
        self.connection.executemany(f"INSERT INTO {name} VALUES ({marks})", table.rows)


class DuckDB(Embedded):
    dialect = "duckdb"

    def __init__(self):
        import duckdb

        self.connection, self.error = duckdb.connect(config={"threads": 1}), duckdb.Error

    def insert(self, name, table):
        """Row by row would take longer than the query."""
        cells = ", ".join(f"cells[{place}]" for place in range(1, len(table.names) + 1))
        source = """SELECT unnest(from_json(?, '[["VARCHAR"]]')) AS cells"""
        rows = json.dumps(_as_text(table.rows))
        self.connection.execute(f"INSERT INTO {name} SELECT {cells} FROM ({source})", [rows])


class Server(Database):
    """It listens only on a socket in its folder, which no other user can enter."""

    def __init__(self, setup: list, server: list, client: list):
        """The commands, in which {} is the folder."""
        self.folder = Path(tempfile.mkdtemp(prefix="c45py-"))
        setup, server, self.client = (
            [word.format(self.folder) for word in command] for command in (setup, server, client)
        )
        # The user's own settings could lead a client to another server.
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder)}
        options = {"cwd": self.folder, "env": self.environment, "stderr": subprocess.STDOUT}
        if os.geteuid() == 0:  # as whom neither will run
            shutil.chown(self.folder, "nobody")
            options["user"] = "nobody"
        self.process, log = None, self.folder / "log"
        try:
            with log.open("w") as output:
                subprocess.run(setup, stdout=output, check=True, **options)
                self.process = subprocess.Popen(server, stdout=output, **options)
            self._wait()
        except (subprocess.CalledProcessError, QueryError) as error:
            error.add_note(log.read_text())
            self.close()
            raise

    def _wait(self):
        deadline = time.monotonic() + STARTING_SECONDS
        while True:
            try:
                return self.query("SELECT 1")
            except QueryError:
                if self.process.poll() is not None or time.monotonic() > deadline:
                    raise
                time.sleep(0.1)

    def query(self, sql, settings=()):
        script = ";\n".join([*settings, sql]).encode()
        done = subprocess.run(self.client, input=script, capture_output=True, env=self.environment)
        if done.returncode:
            raise QueryError(done.stderr.decode()[-1000:])
        names, *rows = self.parse(done.stdout.decode()) or [()]
        return list(names), rows

    def close(self):
        if self.process:
            self.process.terminate()
            self.process.wait()
        shutil.rmtree(self.folder)


def _programs(*names: str) -> list[str]:
    """Debian keeps servers out of a user's PATH."""
    folders = [
        *map(str, Path("/usr/lib/postgresql").glob("*/bin")),
        os.environ["PATH"],
        "/usr/sbin",
    ]
    paths = [shutil.which(name, path=os.pathsep.join(folders)) for name in names]
    if None in paths:
        raise NotInstalledError(f"{names[paths.index(None)]} is not installed")
    return paths


class PostgreSQL(Server):
    dialect, schema, types = "postgres", "public", (("DOUBLE", "DOUBLE PRECISION"),)

    def __init__(self):
        initdb, postgres, psql = _programs("initdb", "postgres", "psql")
        setup = "-D {}/data -U tests -A trust -E UTF8 --no-locale --no-sync"
        server = "-D {}/data -k {} -F -c listen_addresses= -c timezone=UTC -c jit=off"
        client = "-X -q --csv -v ON_ERROR_STOP=1 -h {} -U tests"
        super().__init__(
            [initdb, *setup.split()],
            [postgres, *server.split()],
            [psql, *client.split(), "-P", f"null={NULL}", "dbname=postgres client_encoding=UTF8"],
        )

    def parse(self, output):
        rows = csv.reader(io.StringIO(output, newline=""))
        return [tuple(None if cell == NULL else cell for cell in row) for row in rows]


class MariaDB(Server):
    dialect, schema, quote, types = "mysql", "test", "`", (("TIMESTAMP", "DATETIME"),)

    def __init__(self):
        install, mariadbd, mariadb = _programs("mariadb-install-db", "mariadbd", "mariadb")
        shared = "--no-defaults --datadir={}/data --tmpdir={} --innodb-log-file-size=8M"
        shared += " --character-set-server=utf8mb4 --default-time-zone=+00:00"
        client = "--no-defaults --socket={}/socket -u root --batch --default-character-set=utf8mb4"
        shared, client = (f"{each} --max-allowed-packet=256M" for each in (shared, client))
        super().__init__(
            [install, *shared.split(), "--auth-root-authentication-method=normal"],
            [mariadbd, *shared.split(), "--socket={}/socket", "--skip-networking"],
            [mariadb, *client.split(), "--comments", "--skip-print-query-on-error", self.schema],
        )
        self.query(f"ALTER DATABASE {self.schema} CHARACTER SET utf8mb4")

    def literal(self, cell):
        if isinstance(cell, bool):
            return str(cell)
        return f"CONVERT(x'{str(cell).encode().hex()}' USING utf8mb4)"

    def parse(self, output):
        """The heading is not escaped. NULL cannot be told from the text NULL."""

        def cell(text):
            escapes = {"n": "\n", "t": "\t", "0": "\0", "\\": "\\"}
            return None if text == "NULL" else re.sub(r"\\(.)", lambda m: escapes[m[1]], text)

        lines = [line.split("\t") for line in output.split("\n")[:-1]]
        return lines[:1] + [tuple(map(cell, line)) for line in lines[1:]]


class Spark(Database):
    dialect, schema, quote, types = "spark", "default", "`", (("TEXT", "STRING"),)

    def __init__(self):
        if not importlib.util.find_spec("pyspark"):
            raise NotInstalledError("pyspark is not installed")
        from pyspark.sql import SparkSession

        self.folder = tempfile.TemporaryDirectory(prefix="c45py-")
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        settings = {
            "spark.master": "local[1]",
            "spark.driver.memory": "3g",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.session.timeZone": "UTC",
            "spark.sql.warehouse.dir": self.folder.name,
        }
        self.session = SparkSession.builder.config(map=settings).getOrCreate()
        self.session.sparkContext.setLogLevel("OFF")

    def query(self, sql, settings=()):
        from pyspark.errors import PySparkException

        try:
            for statement in (*settings, sql):
                result = self.session.sql(statement)
            return result.columns, _as_text(result.collect())
        except PySparkException as error:
            raise QueryError(str(error)[:1000]) from None

    def insert(self, name, table):
        types = [dict(self.types).get(kind, kind) for kind in table.types]
        cells = ", ".join(f"CAST(cells[{n}] AS {kind})" for n, kind in enumerate(types))
        rows = json.dumps(_as_text(table.rows)).encode().hex()
        source = f"SELECT explode(from_json(string(x'{rows}'), 'array<array<string>>')) AS cells"
        self.query(f"INSERT INTO {name} SELECT {cells} FROM ({source})")

    def close(self):
        self.session.stop()
        self.folder.cleanup()


@functools.cache
def started(engine: str) -> Database:
    """It lasts until Python exits."""
    kinds = {kind.dialect: kind for kind in (SQLite, DuckDB, PostgreSQL, MariaDB, Spark)}
    running = kinds[engine]()
    atexit.register(running.close)
    return running


def _started_or_skipped(engine: str) -> Database:
    try:
        return started(engine)
    except NotInstalledError as error:
        pytest.skip(str(error))


@pytest.fixture(params=ENGINES)
def database(request) -> Database:
    return _started_or_skipped(request.param)


@pytest.fixture(params=["python", *ENGINES])
def scorer(request) -> Database | None:
    """Each database, and None for the exported Python."""
    return None if request.param == "python" else _started_or_skipped(request.param)


@pytest.fixture
def postgres() -> Database:
    return _started_or_skipped("postgres")
