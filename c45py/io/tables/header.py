"""Finds a table's header among titles, rows of units and cases."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from c45py._kernels.parse.numerals import form_of
from c45py.arrays import Array
from c45py.io.fields import ERROR_CELLS, WORDS_FOR_UNKNOWN
from c45py.io.headers import name_key
from c45py.io.tables.grid import Grid
from c45py.io.tables.table import Wanted

SAMPLE_ROWS = 300
MOST_TITLES = 100
MOST_EXTRA_HEADERS = 3
COLUMNS_AT_EACH_END = 30  # of a wide table; they are enough to tell a case by
BLANKS = frozenset((*WORDS_FOR_UNKNOWN, *ERROR_CELLS, "n/a"))


class Columns:
    """What some rows show of some of the columns."""

    def __init__(self, grid: Grid, rows: list[int], width: int) -> None:
        places = np.arange(width)
        self.places: Array = places[np.minimum(places, places[::-1]) < COLUMNS_AT_EACH_END]
        cells = [grid.cells(row, self.places) for row in rows]
        self.n_rows = len(rows)
        self.counts = [Counter(row[n] for row in cells) for n in range(len(self.places))]
        self.is_numeric = [_is_numeric(counts) for counts in self.counts]
        self.is_categorical = [
            not is_numeric and 2 * len(counts) <= len(rows)
            for counts, is_numeric in zip(self.counts, self.is_numeric, strict=True)
        ]
        self.is_filled = [10 * (counts[""] - 1) < len(rows) for counts in self.counts]

    def fits(self, row: list[str]) -> bool:
        """Whether a whole row of digits could be a case, going by the others' numbers."""
        cells = (cell for counts in self.counts for cell in counts if cell.lower() not in BLANKS)
        return all(map(str.isdecimal, row)) and not any(re.search(r"[.,]\d", c) for c in cells)

    def judge(self, cells: list[str], is_counted: bool = False) -> Evidence:
        """`cells` are those at `places`. `is_counted` says that they are among the rows seen."""
        numerals = words = recurring = novel = 0
        for place, cell in enumerate(cells):
            if cell.lower() in BLANKS:
                continue
            if self.is_numeric[place]:
                is_numeral = bool(form_of(cell)[0])
                numerals, words = numerals + is_numeral, words + (not is_numeral)
            elif self.counts[place][cell] > is_counted:
                recurring += 1
            else:
                novel += self.is_categorical[place]
        return Evidence(numerals, words, recurring, novel, sum(map(bool, cells)))


class Evidence(NamedTuple):
    """How many of a row's cells are of each kind."""

    numerals: int  # in numeric columns
    words: int  # likewise
    recurring: int  # in other columns
    novel: int  # in columns of few values
    filled: int

    @property
    def is_case(self) -> bool:
        return not self.words and self.numerals + self.recurring > 2 * self.novel


class Layout(NamedTuple):
    headings: list[str]
    header_row: int | None
    first_row: int
    columns: Columns
    n_titles: int
    n_wanted: int = 0  # names in the header
    starts_with_case: bool = False  # so that what was taken for the header is none


def _is_numeric(counts: Counter[str]) -> bool:
    known = {cell: count for cell, count in counts.items() if cell.lower() not in BLANKS}
    return 2 * sum(count for cell, count in known.items() if form_of(cell)[0]) > sum(known.values())


def usual_width(grid: Grid) -> int:
    """That of the rows which hold most of the cells. A later one wins a tie."""
    weights = np.where(grid.fills > 1, grid.fills, 0) * np.linspace(1, 1.5, len(grid.fills))
    if not weights.any():
        weights = grid.fills
    return int(np.bincount(grid.lengths, weights, 1).argmax())


def n_named(grid: Grid, row: int, wanted: Wanted) -> int:
    words = (cell for cell in grid.cells(row) if cell) if wanted.keys else ()
    return len(wanted.keys.intersection(map(name_key, words)))


def find_layout(grid: Grid, wanted: Wanted) -> Layout | None:
    """None if it has no cells at all."""
    rows = np.flatnonzero(grid.fills)[:SAMPLE_ROWS].tolist()
    if not rows:
        return None
    width = usual_width(grid.take(np.array(rows)))
    full = [row for row in rows if grid.lengths[row] == width]
    body = full[1:][-100:]
    columns = Columns(grid, body, width)
    evidence = {row: columns.judge(grid.cells(row, columns.places), row in body) for row in rows}
    usual_fill = np.median([evidence[row].filled for row in body or rows[-1:]])
    candidates = [row for row in rows[:MOST_TITLES] if 2 * evidence[row].filled > usual_fill]
    candidates = candidates or rows[:1]
    if not wanted.has_header:
        first = next((row for row in candidates if row in full), full[0])
        return Layout([""] * width, None, first, columns, rows.index(first))

    # A case may hold a column's name too, as `spam` does in a column of that name.
    unlike_cases = [row for row in candidates[1:] if not evidence[row].is_case]
    counts = {row: n_named(grid, row, wanted) for row in [candidates[0], *unlike_cases]}
    header = max(counts, key=lambda row: (counts[row], -row))
    if not counts[header]:
        header = next((row for row in candidates if grid.lengths[row] >= width - 1), header)
    below = [row for row in full if row > header]
    columns = Columns(grid, below[-100:], width)
    headings, cells = grid.cells(header), grid.cells(header, columns.places)
    is_named = any(
        name_key(cell) in wanted.keys and not seen[cell]
        for cell, seen in zip(cells, columns.counts, strict=True)
    )
    is_counting = headings[1:] in ([str(n + k) for n in range(width - 1)] for k in (0, 1, 2))
    is_case = (columns.judge(cells).is_case or "?" in cells) and not (
        is_named or (is_counting and width > 2)
    )
    first = header + 1
    for row in below[:MOST_EXTRA_HEADERS]:
        lower = grid.cells(row, columns.places)
        has_dashes = not any(
            len(cell) > 1 and columns.is_numeric[n] for n, cell in enumerate(lower)
        )
        if not _is_extra_header(columns.judge(lower, True), len(below) > 10 and not has_dashes):
            break
        first = row + 1
        if len(headings) == width:
            headings = [
                upper or name for upper, name in zip(headings, grid.cells(row), strict=True)
            ]
    headings = _fitted(headings, grid, header, [row for row in below if row >= first], width)
    return Layout(
        headings, header, first, columns, rows.index(header), counts.get(header, 0), is_case
    )


def _is_extra_header(evidence: Evidence, may_be_full: bool) -> bool:
    """Such as a row of units."""
    if evidence.numerals or evidence.recurring or not evidence.words:
        return False
    return evidence.filled == evidence.words or (evidence.words > 1 and may_be_full)


def _fitted(headings: list[str], grid: Grid, header: int, rows: list[int], width: int) -> list[str]:
    """With a heading for R's row names, and none for empty last columns."""
    fill = int(max(grid.fills[header], grid.fills[rows].max(initial=0)))
    if rows and len(headings) == width - 1 and fill == width:
        names = [grid.cells(row, np.arange(1))[0] for row in rows]
        start = grid.edges[grid.firsts[rows[0]]]
        # Otherwise they may be the whole parts of numbers with unquoted decimal commas.
        is_plain = grid.content[start - 1 : start] == b'"' or not "".join(names).isdigit()
        if len(set(names)) == len(names) and (is_plain or names[:2] in (["0", "1"], ["1", "2"])):
            return ["", *headings]
    return headings[:fill]
