"""Rows of cells as they stand in a text file or on a sheet, before anything is known of them."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from c45py._kernels.parse.table_rows import RowSplitter
from c45py._kernels.parse.texts import Texts
from c45py.arrays import Array
from c45py.io.tables.table import Typed


class Grid(NamedTuple):
    """A RowBlock, once every row is known to have enough cells."""

    content: bytes | bytearray
    edges: Array  # in pairs, one for each cell
    firsts: Array  # by row: its first edge
    lengths: Array  # its number of cells; a blank line has none
    fills: Array  # its number of cells up to the last that has text
    lines: Array
    numbers: Array
    typed_columns: dict[int, Typed]
    is_unterminated: bool = False

    def texts(self, column: int) -> Texts:
        return Texts(self.content, self.edges, self.firsts, 2 * column)

    def typed(self, column: int) -> Typed | None:
        return self.typed_columns.get(column)

    def take(self, rows: Array | slice) -> Self:
        lines = self.lines[rows]
        return self._replace(
            firsts=self.firsts[rows],
            lengths=self.lengths[rows],
            fills=self.fills[rows],
            lines=lines,
            numbers=self.numbers[rows],
            typed_columns={
                column: typed._replace(values=typed.values[rows])
                for column, typed in self.typed_columns.items()
            },
            is_unterminated=self.is_unterminated and self.lines[-1] in lines[-1:],
        )

    def cells(self, row: int, columns: Array | None = None) -> list[str]:
        """Those of `columns` that the row lacks are empty."""
        wanted = np.arange(self.lengths[row]) if columns is None else columns
        present = wanted[wanted < self.lengths[row]]
        firsts = (self.firsts[row] + 2 * present).astype(np.int32)
        return [*Texts(self.content, self.edges, firsts), *[""] * (len(wanted) - len(present))]

    def summary(self, row: int) -> str:
        return ", ".join(filter(None, self.cells(row, np.arange(20))))


def grid_of_text(rows: RowSplitter, first_line: int) -> Grid:
    lines = rows.lines.astype(np.int64) + first_line
    return Grid(rows.content, rows.edges, rows.firsts, rows.lengths, rows.fills, lines, lines, {})


def grid_of_rows(rows: Sequence[Sequence[str]], lines: Array) -> Grid:
    cells = [cell.encode(errors="replace") for cell in chain.from_iterable(rows)]
    sizes = np.fromiter(map(len, cells), np.int32, len(cells))
    ends = sizes.cumsum(dtype=np.int32)
    lengths = np.fromiter(map(len, rows), np.int32, len(rows))
    firsts = lengths.cumsum(dtype=np.int32) - lengths
    owners, filled = np.repeat(np.arange(len(rows)), lengths), np.flatnonzero(sizes)
    fills = np.zeros(len(rows), np.int32)
    np.maximum.at(fills, owners[filled], (filled - firsts[owners[filled]] + 1).astype(np.int32))
    edges = np.stack([ends - sizes, ends], axis=1).ravel()
    return Grid(b"".join(cells) + bytes(8), edges, 2 * firsts, lengths, fills, lines, lines, {})
