"""Turns a table into the files of an application."""

import datetime
import io
import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array
from c45py.data.schema import Conventions, Kind, Schema
from c45py.data.splits import stratified_holdout
from c45py.errors import InputError, counted, did_you_mean, quoted
from c45py.io.cases.fields import WORDS_FOR_UNKNOWN, folded
from c45py.io.names.grammar import conventions_comment, escaped, parse_names
from c45py.io.tables.cells import Cells
from c45py.io.tables.inference import Decision, Inference, TextColumn
from c45py.io.tables.sources import Table, read_table
from c45py.io.text import Text

ROWS_AT_ONCE = 1024


class Request(NamedTuple):
    target: str
    types: Mapping[str, str]
    cuts: Sequence[float] = ()
    conventions: Conventions = Conventions()
    test_percent: float | None = None
    seed: int = 0


class Imported(NamedTuple):
    files: dict[str, bytes]  # by suffix
    decisions: list[Decision]
    n_cases: dict[str, int]


def import_table(path: str, request: Request, warn: Callable[[str], None]) -> Imported:
    table = read_table(path, request.target)
    if table.n_skipped:
        warn(f"{path}: skipped {counted(table.n_skipped, 'line')} above the header")
    target = _find(table, request.target, path)
    types = {_find(table, name, path): kind for name, kind in request.types.items()}
    # Rows without a target teach nothing, and are often totals or notes.
    blank = {
        c
        for c in table.columns[target].texts
        if folded(c) in (*WORDS_FOR_UNKNOWN, "n/a") and c != "NA"
    }
    rows = np.flatnonzero(~table.columns[target].rows_with(blank))
    if n_left_out := len(table.columns[target].places) - len(rows):
        warn(f"{path}: left out {counted(n_left_out, 'row')} with no {quoted(table.names[target])}")
    last = table.columns[0].text_at(int(rows[-1])) if len(rows) else ""
    is_total = re.fullmatch(r"(grand )?totals?:?|sum", folded(last))
    if is_total and table.columns[0].rows_with({last}).sum() == 1:
        warn(f"{path}: left out the last row, {quoted(last)}")
        rows = rows[:-1]
    cells = [column.take(rows) for column in table.columns]

    def place(column: Cells) -> Callable[[str], str]:
        return lambda cell: f"{path}, row {column.rows_with({cell}).argmax() + 1} below the header"

    columns = [
        TextColumn(name, kept.counts(), place(whole))
        for name, kept, whole in zip(table.names, cells, table.columns, strict=True)
    ]
    schema = Schema((), (), datetime.date.today(), conventions=request.conventions)
    inference = Inference(columns, schema, table.separator)
    decisions = [
        inference.decide_target(column, bool(request.cuts), table.declared.get(column.name, ()))
        if number == target
        else inference.decide(
            column,
            types.get(number),
            () if number in types else table.declared.get(column.name, ()),
        )
        for number, column in enumerate(columns)
    ]
    labels = [n for n, decision in enumerate(decisions) if decision.attribute.kind is Kind.LABEL]
    for number in sorted(labels, key=lambda n: n not in types)[1:]:  # one names the cases
        ignored = decisions[number].attribute._replace(kind=Kind.IGNORE)
        decisions[number] = decisions[number]._replace(attribute=ignored)

    names = _names_file(os.path.basename(path), decisions, target, request.cuts)
    names = conventions_comment(inference.conventions).encode() + names
    parse_names(Text(f"the declarations made from {path}", names), warn)
    written = [
        _written(decision, column) for decision, column in zip(decisions, cells, strict=True)
    ]
    parts = {".data": np.arange(len(rows))}
    if request.test_percent:
        strata = _strata(written[target], request.cuts)
        held_out = stratified_holdout(strata, request.test_percent, request.seed)
        parts = {".data": np.flatnonzero(~held_out), ".test": np.flatnonzero(held_out)}
    if not all(map(len, parts.values())):
        raise InputError(f"{path} has too few rows for --test {request.test_percent:g}")
    files = {suffix: _case_file(written, part) for suffix, part in parts.items()}
    return Imported({".names": names} | files, decisions, {s: len(p) for s, p in parts.items()})


def _find(table: Table, name: str, path: str) -> int:
    alike = [n for n, other in enumerate(table.names) if folded(other) == folded(name)]
    if name in table.names:
        return table.names.index(name)
    if len(alike) == 1:
        return alike[0]
    raise InputError(
        f"{path} has no column {quoted(name)}{did_you_mean(name, table.names)}; its header was read"
        f" as {quoted(', '.join(table.names))}"
    )


def _written(decision: Decision, cells: Cells) -> Cells:
    words = [decision.spellings.get(cell, "?") for cell in cells.texts]
    return cells._replace(texts=words if decision.attribute.is_numeric else [*map(escaped, words)])


def _case_file(columns: list[Cells], rows: Array) -> bytes:
    content, words = io.BytesIO(), [np.array(column.texts, object) for column in columns]
    for start in range(0, len(rows), ROWS_AT_ONCE):
        some = rows[start : start + ROWS_AT_ONCE]
        fields = [w[column.places[some]].tolist() for w, column in zip(words, columns, strict=True)]
        content.write(("\n".join(map(",".join, zip(*fields, strict=True))) + "\n").encode())
    return content.getvalue()


def _names_file(
    source: str, decisions: list[Decision], target: int, cuts: Sequence[float]
) -> bytes:
    thresholds = ": " + ", ".join(map(repr, cuts)) if cuts else ""
    lines = [
        f"| Made by c45py import from {source!a}. Keep this order.",
        "",
        f"{escaped(decisions[target].attribute.name)}{thresholds}.  | the target",
        "",
    ]
    for attribute, reason, _, n_unknown in decisions:
        declaration = ", ".join(map(escaped, attribute.values)) or attribute.kind.value
        comment = ", ".join(filter(None, [reason, f"{n_unknown} unknown" * bool(n_unknown)]))
        lines.append(f"{escaped(attribute.name)}: {declaration}.{'  | ' * bool(comment)}{comment}")
    return "\n".join([*lines, ""]).encode()


def _strata(target: Cells, cuts: Sequence[float]) -> Array:
    classes: Array = np.array(target.texts)[target.places]
    return np.searchsorted(cuts, classes.astype(float)) if cuts else classes
