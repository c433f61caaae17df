"""Runs exported SQL and Python beside `c45py predict`."""

import contextlib
import csv
import io
import random
import tempfile
import warnings
from pathlib import Path

from c45py.cli.main import main as c45py
from c45py.data.schema import Kind
from c45py.data.values import spell_value
from c45py.io.application import read_application
from c45py.io.scoring import Request, Scoring
from c45py.kinds.table import KINDS, find_model, load_model
from c45py.models.probabilities import probabilities_of
from c45py.workers import Workers
from support.databases import Database, Table

UNKNOWN_SHARES = (0, 0, 0.05, 0.2, 0.6)  # a case has one of these
TOLERANCE, FOREST_TOLERANCE = 1e-9, 1e-5


def ignore(message: str) -> None:
    pass


def run(*arguments) -> str:
    """The output of a command that must succeed."""
    with tempfile.NamedTemporaryFile() as file, contextlib.redirect_stderr(io.StringIO()) as errors:
        if c45py([*map(str, arguments), "-o", file.name]):
            raise RuntimeError(errors.getvalue())
        return Path(file.name).read_bytes().decode()


def train(names: str, rows: list[str], *options: str) -> None:
    """On the stem t, in the current folder."""
    Path("t.names").write_bytes(names.encode())
    Path("t.data").write_bytes("".join(row + "\n" for row in rows).encode())
    run("-f", "t", *options)


def texts(**columns: list) -> Table:
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return Table(list(columns), ["TEXT"] * len(columns), rows)


def sample_cases(stem: Path, count: int, seed: int = 0) -> Table:
    """Some of the training cases, with values made unknown, N/A, or those of another case."""
    with Workers(1) as workers:
        data = read_application(str(stem), workers, ignore).data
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
    """The class, its probability, and every class's, with the digits that predict leaves out."""
    path, results = stem.with_suffix(".cases"), []
    with path.open("w", newline="") as file:
        rows = ([("?" if cell is None else cell) for cell in row] for row in table.rows)
        csv.writer(file).writerows([table.names, *rows])
    model = load_model(find_model(str(stem), False, ignore), str(stem), ignore)
    reading = Scoring(model.schema, model.classifier.tested_attributes, Request(), ignore)
    with Workers(1) as workers:
        for parser in reading.parsers(str(path)):
            view = reading.batch(parser, workers).dataset.view()
            (labels, _), shares = probabilities_of(model.classifier, view, workers)
            for label, row in zip(labels.tolist(), shares.tolist(), strict=True):
                results.append((model.schema.classes[label], row[label], *row))
    return results


def load_module(source: str, function: str = "predict"):
    namespace = {"__name__": "exported"}
    exec(source, namespace)
    return namespace[function]


def by_python(source: str, table: Table, function: str = "predict") -> list:
    score = load_module(source, function)
    with warnings.catch_warnings(action="ignore"):
        return [score(dict(zip(table.names, row, strict=True))) for row in table.rows]


def rows_by_sql(database: Database, query: str, table: Table, settings=()) -> list[tuple]:
    """The columns that the query adds. The table gains one, as not all engines keep its order."""
    rows = [[*row, place] for place, row in enumerate(table.rows)]
    database.load(Table([*table.names, "row number"], [*table.types, "INTEGER"], rows))
    scored = sorted(
        (row[len(table.names) :] for row in database.query(query, settings)[1]),
        key=lambda row: int(row[0]),
    )
    assert [int(row[0]) for row in scored] == list(range(len(rows)))
    return [(predicted, *(x and float(x) for x in shares)) for _, predicted, *shares in scored]


def by_sql(database: Database, stem: Path, table: Table, *options: str, settings=()) -> list[tuple]:
    query = run("export", "-f", stem, "--to", "sql", "--dialect", database.dialect, *options)
    return rows_by_sql(database, query, table, settings)


def scores_by(scorer: Database | None, stem: Path, table: Table) -> list[tuple]:
    """As `by_predict` gives them. Without a database, they are the exported Python's."""
    if scorer:
        return by_sql(scorer, stem, table, "--probabilities")
    source = run("export", "-f", stem, "--to", "python")
    pairs = zip(by_python(source, table), by_python(source, table, "probabilities"), strict=True)
    return [(*prediction, *shares.values()) for prediction, shares in pairs]


def differences(results: list[tuple], expected: list[tuple], tolerance=TOLERANCE) -> list[str]:
    found = []
    for case, (ours, theirs) in enumerate(zip(results, expected, strict=True)):
        gaps = (abs(a - b) for a, b in zip(ours[1:], theirs[1:], strict=True))
        if ours[0] != theirs[0] or not all(gap <= tolerance for gap in gaps):
            found.append(f"case {case}: {ours}, but predict gives {theirs}")
    return found


def tolerance_for(scorer: Database | None, stem: Path) -> float:
    """SQL does not add up a forest's scores in single precision, as predict does."""
    is_forest = find_model(str(stem), False, ignore).endswith(KINDS["forest"].suffix)
    return FOREST_TOLERANCE if scorer and is_forest else TOLERANCE


def faults(scorer: Database | None, stem: Path, table: Table) -> list[str]:
    """The cases for which an export's class or probabilities are not predict's."""
    results, expected = scores_by(scorer, stem, table), by_predict(stem, table)
    return differences(results, expected, tolerance_for(scorer, stem))
