"""Tells a table's cases from its totals, notes and repeated headers, and accounts for each row."""

import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from c45py._kernels.parse.lines import positions_of
from c45py._kernels.parse.numerals import form_of
from c45py.arrays import Array
from c45py.errors import InputError, counted, quoted
from c45py.io.fields import NUMBER, folded
from c45py.io.tables.grid import Grid
from c45py.io.tables.header import Layout
from c45py.io.tables.table import Omissions, Wanted

MOST_FOOTER_ROWS = 100
TOTAL = r"(.{1,30} )?(sub-?)?totals?\b.{0,30}"
SUMMARY = r"((grand )?totals?|sum|all|overall|average|avg|mean|median|end|eof"
SUMMARY += r"|totaal|totale|gesamt|summe|somme|итого|合計|合计):?"
NOTE = r"[#*©†`]|(sources?|notes?) ?:"
SENTENCE = r"\S+ \S+ \S+"
FEWEST_COMPARED = 5  # rows, for a number to stand out


class Body:
    def __init__(
        self, layout: Layout, wanted: Wanted, place: Callable[[int], str], omissions: Omissions
    ) -> None:
        self.layout, self.wanted, self.place, self.omissions = layout, wanted, place, omissions
        self.width, self.columns = len(layout.headings), layout.columns

    def blocks(self, grids: Iterable[tuple[Grid, bool]]) -> Iterator[Grid]:
        """Each grid comes with whether it is the last. Blank rows stay, but blank lines do not."""
        start, n_rows = self.layout.first_row, 0
        for grid, is_last in grids:
            if start and (header := self.layout.header_row) is not None:
                self._leave_out(grid, header + 1 + np.flatnonzero(grid.fills[header + 1 : start]))
            grid, is_first, start = grid.take(slice(start, None)), not n_rows, 0
            if is_last:
                grid = self._without_footer(grid, is_whole=is_first)
            if self.width > 1 and not grid.lengths.all():
                grid = grid.take(grid.lengths > 0)
            if self.width == 1:  # a blank line is then a blank cell
                grid = _with_blank_cells(grid)
            grid = grid._replace(numbers=n_rows + 1 + np.arange(len(grid.lines)))
            n_rows += len(grid.lines)
            grid = self._without_headers(self._regular(grid))
            yield self._without(grid, self._subtotals(grid), "of totals")

    def _leave_out(self, grid: Grid, rows: Array, reason: str = "of further headings") -> None:
        if len(rows):
            self.omissions.add(reason, len(rows), grid.lines[rows[0]], grid.summary(int(rows[0])))

    def _without(self, grid: Grid, rows: Array, reason: str) -> Grid:
        self._leave_out(grid, rows, reason)
        return grid.take(np.delete(np.arange(len(grid.lines)), rows)) if len(rows) else grid

    def _regular(self, grid: Grid) -> Grid:
        is_ragged = (grid.lengths < self.width) | (grid.fills > self.width)
        for row in np.flatnonzero(is_ragged & (grid.fills > 0))[:1].tolist():
            length, line = int(grid.lengths[row]), grid.lines[row]
            advice = "fill in the missing ones, or leave them empty between their separators"
            if line in self.omissions.stray_quotes:
                advice = "a quote on this line is never closed"
            elif length > self.width:
                advice = "quote any value that holds the separator"
            elif grid.is_unterminated and row == len(grid.lines) - 1:
                advice = "the file may be cut short"
            raise InputError(
                f"{self.place(line)}: {quoted(grid.summary(row))} has {counted(length, 'field')},"
                f" but the table has {counted(self.width, 'column')}; {advice}"
            )
        return self._without(grid, np.flatnonzero(is_ragged), "with nothing but separators")

    def _without_headers(self, grid: Grid) -> Grid:
        """As where files were joined."""
        headings = self.layout.headings
        if self.layout.header_row is None or self.width == 1:
            return grid
        if self.columns.fits(headings):
            return grid
        starts = grid.firsts + 2 * (self.width - 1)
        is_alike = grid.edges[starts + 1] - grid.edges[starts] == len(headings[-1].encode())
        if not (is_alike.any() and any(headings)):
            return grid
        found = _rows_with(grid, max(headings, key=len).encode())
        rows = [
            row
            for row in found[is_alike[found]].tolist()
            if [cell.strip('\ufeff"') for cell in grid.cells(row)[: self.width]] == headings
        ]
        return self._without(grid, np.array(rows, np.intp), "that repeats the header")

    def _subtotals(self, grid: Grid) -> Array:
        """A word such as Total may also be a category, so most of its rows must be unlike cases."""
        found = _rows_with(grid, b"otal", b"OTAL")
        if 3 * len(found) > len(grid.lines) + 3:
            return found[:0]
        named = [r for r in found.tolist() if self._summary_word(grid, r, TOTAL) is not None]
        if not named:
            return found[:0]
        others = self._numbers(grid.take(np.delete(np.arange(len(grid.lines)), named)[:1000]))
        rows = [
            row for row in named if self._has_gaps(grid, row) or self._is_sum(grid, row, others)
        ]
        return np.array(rows if len(rows) >= 0.8 * len(named) else [], np.intp)

    def _numbers(self, grid: Grid) -> dict[int, Array]:
        """Of each numeric column, by its place among those looked at."""
        columns = enumerate(zip(self.columns.places, self.columns.is_numeric, strict=True))
        return {
            place: np.array([_number(text) for text in grid.texts(column)])
            for place, (column, is_numeric) in columns
            if is_numeric
        }

    def _is_sum(self, grid: Grid, row: int, others: dict[int, Array]) -> bool:
        """Whether half its numbers are well beyond those of the other rows."""
        cells = grid.cells(row, self.columns.places)
        beyond = [
            len(numbers) >= FEWEST_COMPARED and _number(cells[place]) > 1.5 * numbers.max() > 0
            for place, numbers in others.items()
            if cells[place]
        ]
        return 2 * sum(beyond) >= max(1, len(beyond))

    def _summary_word(self, grid: Grid, row: int, pattern: str) -> int | None:
        """Its place among the columns looked at."""
        words = map(folded, grid.cells(row, self.columns.places))
        places = (
            n
            for n, word in enumerate(words)
            if word not in self.wanted.values and re.fullmatch(pattern, word)
        )
        return next(places, None)

    def _has_gaps(self, grid: Grid, row: int) -> bool:
        """Where cases have words; or a word where they have numbers."""
        cells, columns = grid.cells(row, self.columns.places), self.columns
        kinds = zip(cells, columns.is_filled, columns.is_numeric, strict=True)
        gaps = (not cell and is_filled and not is_numeric for cell, is_filled, is_numeric in kinds)
        return any(gaps) or columns.judge(cells).words > 0

    def _without_footer(self, grid: Grid, is_whole: bool) -> Grid:
        end = len(grid.lines)
        while end and not grid.lengths[end - 1]:
            end -= 1
        padding = end
        while padding and not grid.fills[padding - 1]:
            padding -= 1
        # One blank last row may be a case, but several are what a spreadsheet leaves.
        cut, reasons = end if end - padding < 2 else padding, dict[int, str]()
        for row in np.flatnonzero(grid.fills[:padding])[: -MOST_FOOTER_ROWS - 1 : -1].tolist():
            if self._is_total(grid, row, is_whole):
                reasons[row] = "of totals"
            elif self._is_note(grid, row):
                reasons[row] = "of notes below the table"
            else:
                break
            cut = 1 + int(np.flatnonzero(grid.fills[:row]).max(initial=-1))
        for row in (cut + np.flatnonzero(grid.lengths[cut:])).tolist():
            self._leave_out(grid, np.array([row]), reasons.get(row, "of empty cells at the end"))
        return grid.take(slice(cut))

    def _is_total(self, grid: Grid, row: int, is_whole: bool) -> bool:
        columns = self.columns
        cells = grid.cells(row, columns.places)
        is_full = (grid.lengths[:row] > columns.places[-1]) & (grid.fills[:row] > 0)
        above = grid.take(np.flatnonzero(is_full))
        place = self._summary_word(grid, row, f"{SUMMARY}|{TOTAL}")
        if place is None:
            words = [cell for cell, n in zip(cells, columns.is_numeric, strict=True) if not n]
            if any(words) or not (words and is_whole and len(above.lines) >= FEWEST_COMPARED):
                return False
            pairs = [(_number(cells[n]), v) for n, v in self._numbers(above).items() if cells[n]]
            sums = [np.isclose(x, v.sum(), 1e-4) and np.count_nonzero(v) > 1 for x, v in pairs]
            return bool(sums) and all(sums)
        if cells[place] in above.texts(columns.places[place]):
            return False
        is_bare = re.fullmatch(SUMMARY, folded(cells[place])) and len(above.lines) > 1
        texts = [n for n, is_numeric in enumerate(columns.is_numeric) if not is_numeric]
        is_like_a_case = any(
            columns.counts[n][cells[n]] > 2 or folded(cells[n]) in self.wanted.values for n in texts
        )
        if is_bare and not is_like_a_case:
            return True
        return self._has_gaps(grid, row) or self._is_sum(grid, row, self._numbers(above))

    def _is_note(self, grid: Grid, row: int) -> bool:
        cells = grid.cells(row, self.columns.places)
        evidence = self.columns.judge(cells, row < self.layout.first_row + self.columns.n_rows)
        is_apart, first = not grid.fills[max(0, row - 20) : row].all(), folded(cells[0])
        is_short, is_lone = grid.lengths[row] < self.width, grid.fills[row] == 1
        if re.match(NOTE, first) and (":" in first or is_short or (is_apart and evidence.words)):
            return not evidence.recurring
        if is_short and re.fullmatch(r"\(?\d+ (rows?|records?)\b.*", first):  # as SQL adds
            return True
        if evidence.numerals or evidence.recurring or self.width == 1:
            return False
        return bool(
            is_short
            or (evidence.words and 2 * evidence.filled < len(cells))
            or (is_apart and evidence.words and (is_lone or grid.fills[row] > self.width))
            or (is_apart and is_lone and re.match(SENTENCE, first))
        )


def _number(cell: str) -> float:
    form, _, number = form_of(cell)
    return number if form & NUMBER else 0


def _rows_with(grid: Grid, *words: bytes) -> Array:
    """Or those just before the text, where its own row is no longer in the grid."""
    positions = [position for word in words for position in positions_of(word, grid.content)]
    if not positions:
        return np.zeros(0, np.intp)
    rows = np.unique(np.searchsorted(grid.edges[grid.firsts], positions, "right") - 1)
    return rows[rows >= 0]


def _with_blank_cells(grid: Grid) -> Grid:
    """Of a table with one column."""
    is_blank, n_edges = grid.lengths == 0, (grid.firsts + 2 * grid.lengths).max(initial=0)
    edges = np.concat([grid.edges[:n_edges], np.zeros(2, np.int32)])
    firsts = np.where(is_blank, n_edges, grid.firsts).astype(np.int32)
    return grid._replace(edges=edges, firsts=firsts, lengths=np.maximum(grid.lengths, 1))
