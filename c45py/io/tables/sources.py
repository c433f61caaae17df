"""Reads a table of any common kind as columns of text."""

__lazy_modules__ = ["arff", "duckdb"]

import contextlib
import csv
import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import arff  # type: ignore[import-untyped]
import duckdb

from c45py.errors import InputError, quoted
from c45py.io.cases.fields import folded
from c45py.io.tables.cells import Cells, gather_cells
from c45py.io.text import read_text

SEPARATORS = ",;\t|"
MOST_TITLE_LINES = 50
CELLS_AT_ONCE = 1 << 16
LEAST_ROWS_AT_ONCE = 100


class Table(NamedTuple):
    names: list[str]
    columns: list[Cells]
    declared: dict[str, list[str]]  # the values of columns that the file itself calls nominal
    n_skipped: int = 0  # lines above the header
    separator: str = ""


def read_table(path: str, known_column: str) -> Table:
    suffix = os.path.splitext(path)[1].lower()
    if suffix in (".xls", ".xlsx", ".ods"):
        raise InputError(f"{path} is a workbook; save the sheet as CSV first")
    if suffix == ".arff":
        table = _read_arff(path)
    else:
        table = _read_parquet(path) if suffix == ".parquet" else _read_delimited(path, known_column)
    if not table.columns or not len(table.columns[0].places):
        raise InputError(f"{path} has no rows below a header")
    return table


def _from_result(names: list[str], result: Any) -> Table:
    size = max(LEAST_ROWS_AT_ONCE, CELLS_AT_ONCE // len(names))
    return _from_rows(names, iter(lambda: result.fetchmany(size), []), {})


def _from_rows(
    names: list[str], batches: Iterable[list[Any]], declared: dict[str, list[str]]
) -> Table:
    columns = gather_cells(batches, len(names))
    names = [" ".join(name.split()) or f"column {n}" for n, name in enumerate(names, 1)]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"two columns are named {quoted(twice[0])}; rename one")
    return Table(names, columns, declared)


def _read_arff(path: str) -> Table:
    try:
        loaded = arff.loads(
            read_text(path).content.decode().replace("\r\n", "\n").replace("\r", "\n")
        )
    except (arff.ArffException, ValueError) as error:
        raise InputError(f"{path} is not valid ARFF: {error}") from None
    declared = {name: kind for name, kind in loaded["attributes"] if isinstance(kind, list)}
    return _from_rows([name for name, _ in loaded["attributes"]], [loaded["data"]], declared)


@contextlib.contextmanager
def _database(path: str) -> Iterator[tuple[Any, str]]:
    """DuckDB, and a plain name to give it: it would take a user's path for a pattern or a URL."""
    settings: dict[str, Any] = {"autoinstall_known_extensions": False}
    with tempfile.TemporaryDirectory() as folder, duckdb.connect(config=settings) as database:
        try:
            yield database, os.path.join(folder, "table")
        except duckdb.Error as error:
            message = str(error).replace(os.path.join(folder, "table"), path)
            ragged = re.search(r"Line: (\d+)(?s:.*?)Number of Columns: (\d+) Found: (\d+)", message)
            if ragged:
                line, expected, found = ragged.groups()
                amount = "many" if int(found) > int(expected) else "few"
                raise InputError(
                    f"{path}, line {line}: too {amount} fields for the header's {expected};"
                    " quote any value that holds the separator"
                ) from None
            raise InputError(f"cannot read {path}: {'; '.join(message.splitlines()[:3])}") from None


def _read_parquet(path: str) -> Table:
    with _database(path) as (database, alias):
        os.symlink(os.path.abspath(path), alias)
        result = database.execute("select columns(*)::varchar from read_parquet(?)", [alias])
        return _from_result([column[0] for column in result.description], result)


def _read_delimited(path: str, known_column: str) -> Table:
    lines = read_text(path).content.splitlines()
    n_skipped, separator, names = _find_header(lines, known_column, path)
    options = {
        "delim": separator,
        "columns": {f"c{number}": "varchar" for number in range(len(names))},
        "header": False,
        "auto_detect": False,
        "quote": '"',
        "escape": '"',
    }
    # Lines that are no rows are emptied rather than removed, so that errors keep their numbers.
    body = (b"" if line.strip() in (b"", b"```") else line for line in lines[n_skipped + 1 :])
    with _database(path) as (database, copy):
        with open(copy, "wb") as file:
            file.write(b"\n" * (n_skipped + 1))
            file.writelines(line + b"\n" for line in body)
        n_titles = sum(bool(line.strip(b' \t,;"')) for line in lines[:n_skipped])
        del lines
        arguments = ", ".join(f"{name} = ${name}" for name in options)
        result = database.execute(f"from read_csv($copy, {arguments})", options | {"copy": copy})
        return _from_result(names, result)._replace(n_skipped=n_titles, separator=separator)


def _find_header(lines: list[bytes], column: str, path: str) -> tuple[int, str, list[str]]:
    """The fullest line that names the column, or failing that the fullest of all.

    DuckDB's own guess takes a padded title for the header, and one ragged row defeats it.
    """
    csv.field_size_limit(sys.maxsize)
    splits = [
        (number, mark, next(csv.reader([line.decode()], delimiter=mark, skipinitialspace=True)))
        for number, line in enumerate(lines[:MOST_TITLE_LINES])
        for mark in SEPARATORS
    ]
    if not any(cells for _, _, cells in splits):
        raise InputError(f"{path} is empty")
    return max(
        splits,
        key=lambda s: (len(s[2]) > 1 and folded(column) in map(folded, s[2]), sum(map(bool, s[2]))),
    )
