"""Runs exported SQL and Python beside `c45py predict`."""

import contextlib
import csv
import io
import json
import random
import sqlite3
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import duckdb

from c45py.cli.main import main as c45py
from c45py.data.schema import Kind
from c45py.data.values import spell_value
from c45py.export.sql.syntax import identifier
from c45py.io.application import read_application
from c45py.workers import Workers

UNKNOWN_SHARES = (0, 0, 0.05, 0.2, 0.6)  # a case has one of these
TOLERANCE = 0.50001e-4  # predict prints four decimals


class Table(NamedTuple):
    names: list[str]
    types: list[str]
    rows: list[list]


def run(*arguments) -> str:
    """The output of a command that must succeed."""
    with tempfile.NamedTemporaryFile() as file, contextlib.redirect_stderr(io.StringIO()) as errors:
        if c45py([*map(str, arguments), "-o", file.name]):
            raise RuntimeError(errors.getvalue())
        return Path(file.name).read_bytes().decode()


def sample_cases(stem: Path, count: int, seed: int = 0) -> Table:
    """Some of the training cases, with values made unknown, N/A, or those of another case."""
    with Workers(1) as workers:
        data = read_application(str(stem), workers, lambda message: None).data
    schema, rng, table = data.schema, random.Random(seed), Table([], [], [])
    picks = [(rng.randrange(len(data)), rng.choice(UNKNOWN_SHARES)) for _ in range(count)]
    columns = []
    for number, column in sorted(data.columns.items()):
        attribute = schema.attributes[number]
        if attribute.formula or number == schema.target:
            continue
        values = list(attribute.values) if column.values is None else column.values.tolist()
        if attribute.kind not in (Kind.CONTINUOUS, Kind.DISCRETE):
            values = [spell_value(schema, number, value) for value in values]
        by_code, cells = [None, "N/A", *values], []
        for row, share in picks:
            luck = rng.random()
            code = column.codes[rng.randrange(len(data)) if luck > 0.9 else row]
            cells.append(None if luck < share else "N/A" if luck < 1.05 * share else by_code[code])
        # One numeric column in three holds text, and with it N/A.
        is_double = attribute.kind is Kind.CONTINUOUS and number % 3
        convert = (lambda cell: None if cell == "N/A" else cell) if is_double else str
        columns.append([cell if cell is None else convert(cell) for cell in cells])
        table.names.append(attribute.name)
        table.types.append("DOUBLE" if is_double else "TEXT")
    return table._replace(rows=[list(row) for row in zip(*columns, strict=True)])


def by_predict(stem: Path, table: Table) -> list[tuple]:
    path = stem.with_suffix(".cases")
    with path.open("w", newline="") as file:
        rows = ([("?" if cell is None else cell) for cell in row] for row in table.rows)
        csv.writer(file).writerows([table.names, *rows])
    lines = map(json.loads, run("predict", "-f", stem, "--format", "jsonl").splitlines())
    return [(line["predicted"], line["confidence"]) for line in lines]


def load_module(source: str):
    namespace = {"__name__": "exported"}
    exec(source, namespace)
    return namespace["predict"]


def by_python(source: str, table: Table) -> list[tuple]:
    predict = load_module(source)
    with warnings.catch_warnings(action="ignore"):
        return [predict(dict(zip(table.names, row, strict=True))) for row in table.rows]


def connect(engine: str, table: Table):
    """A database in memory, with the table as `cases`."""
    database = (
        sqlite3.connect(":memory:") if engine == "sqlite" else duckdb.connect(config={"threads": 1})
    )
    columns = zip(map(identifier, table.names), table.types, strict=True)
    database.execute(f"CREATE TABLE cases ({', '.join(map(' '.join, columns))})")
    if engine == "sqlite":
        marks = ", ".join("?" * len(table.names))
        database.executemany(f"INSERT INTO cases VALUES ({marks})", table.rows)
    else:  # row by row would take longer than the query
        cells = ", ".join(f"cells[{place}]" for place in range(1, len(table.names) + 1))
        rows = json.dumps(
            [[cell if cell is None else str(cell) for cell in row] for row in table.rows]
        )
        source = """SELECT unnest(from_json(?, '[["VARCHAR"]]')) AS cells"""
        database.execute(f"INSERT INTO cases SELECT {cells} FROM ({source})", [rows])
    return database


def by_sql(engine: str, query: str, table: Table) -> list[tuple]:
    with contextlib.closing(connect(engine, table)) as database:
        return [row[-2:] for row in database.execute(query).fetchall()]


def faults(stem: Path, table: Table, seconds: Counter | None = None) -> list[str]:
    """Against predict's four decimals, and then against each other to the last bit."""
    expected, found = by_predict(stem, table), []
    query, source = (run("export", "-f", stem, "--to", target) for target in ("sql", "python"))
    for way in ("python", "sqlite", "duckdb"):
        started = time.perf_counter()
        if way == "python":
            results = exact = by_python(source, table)
        else:
            results = by_sql(way, query, table)
        if seconds is not None:
            seconds[way] += time.perf_counter() - started
        for case, (ours, theirs, first) in enumerate(zip(results, expected, exact, strict=True)):
            if ours[0] != theirs[0] or abs(ours[1] - theirs[1]) > TOLERANCE or ours != first:
                found.append(f"case {case}: {way} {ours}, python {first}, predict {theirs}")
    return found
