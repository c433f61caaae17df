"""CSV and its kin.

They are split by c45py's own kernel, since every row must be accounted for by its line, and a stray
quote must not swallow rows. It is also quicker than loading a library.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from c45py._kernels.parse.lines import count_line_ends
from c45py._kernels.parse.table_rows import RowSplitter
from c45py.data.readings import TableSettings
from c45py.io.source import Source
from c45py.io.tables.body import Body
from c45py.io.tables.grid import Grid, grid_of_text
from c45py.io.tables.header import (
    MOST_TITLES,
    SAMPLE_ROWS,
    Layout,
    find_layout,
    n_named,
    usual_width,
)
from c45py.io.tables.table import Omissions, Table, Wanted
from c45py.io.text import Text, joined

SEPARATORS = "\t;|,"  # a comma comes last, since it is the likeliest to be part of a value
NO_SEPARATOR = "\x1f"
BLOCK_BYTES = 2 << 20
BYTES_PER_COLUMN = 2048  # so that even the widest table has some rows in each block
MOST_BLOCK_BYTES = 64 << 20
FEWEST_SAMPLE_LINES = 8


def delimited_table(source: Source, wanted: Wanted) -> tuple[Table, Layout] | None:
    """None if it is empty."""
    texts = source.chunks(BLOCK_BYTES)
    read = [next(texts)]
    while sum(count_line_ends(t.content) for t in read) < FEWEST_SAMPLE_LINES and (
        more := next(texts, None)
    ):
        read.append(more)
    opening = joined(read)
    source.resume(chain([opening], texts))
    separator = _separator(opening, wanted)
    grid = _sample(opening, separator)
    if (layout := find_layout(grid, wanted)) is None:
        return None
    width = len(layout.headings)
    size = min(max(BLOCK_BYTES, BYTES_PER_COLUMN * width), MOST_BLOCK_BYTES)
    start = 0 if layout.header_row is None else int(grid.lines[layout.header_row])
    length, first_line = usual_width(grid), int(grid.lines[: layout.first_row + 1][-1])

    def blocks(omissions: Omissions) -> Iterator[Grid]:
        grids = _split(source.chunks(size), separator, length, omissions, first_line)
        return Body(layout, wanted, table.place, omissions).blocks(grids)

    settings = TableSettings(separator.strip(NO_SEPARATOR), wanted.has_header)
    table = Table(source.name, layout.headings, blocks, settings, start, n_titles=layout.n_titles)
    return table, layout


def _split(
    texts: Iterable[Text], separator: str, width: int, omissions: Omissions, first_line: int
) -> Iterator[tuple[Grid, bool]]:
    """Each grid, and whether it is the last. The last two texts go together, so that a footer is
    in one grid; and so do those up to the `first_line` of cases, so that the header is."""
    waiting: list[Text] = []
    for text in texts:
        waiting.append(text)
        if len(waiting) > 2 and waiting[-2].first_line > first_line:
            whole, waiting = joined(waiting[:-2]), waiting[-2:]
            rows = RowSplitter(whole.content, separator, width, is_last=False)
            if rest := whole.content[rows.n_bytes :]:  # a quotation runs on
                waiting.insert(0, Text(whole.path, rest, whole.first_line + rows.n_lines))
            yield _grid(rows, whole, omissions), False
    whole = joined(waiting)
    grid = _grid(RowSplitter(whole.content, separator, width, is_last=True), whole, omissions)
    yield grid._replace(is_unterminated=whole.content[-1:] not in b"\r\n"), True


def _grid(rows: RowSplitter, text: Text, omissions: Omissions) -> Grid:
    omissions.stray_quotes += [text.first_line + n for n in rows.strays if n < rows.n_lines]
    return grid_of_text(rows, text.first_line)


def _sample(text: Text, separator: str) -> Grid:
    return grid_of_text(RowSplitter(text.content, separator, 0, True, SAMPLE_ROWS), 1)


def _separator(text: Text, wanted: Wanted) -> str:
    """The one that parts the names wanted, and gives most rows the same number of cells."""

    def merit(separator: str) -> tuple[bool, float]:
        grid = _sample(text, separator)
        grid = grid.take(grid.fills > 0)
        width, top = usual_width(grid), np.flatnonzero(grid.fills[:MOST_TITLES] > 1)
        is_named = width < 10_000 and any(n_named(grid, row, wanted) for row in top.tolist())
        return is_named, float(np.mean(grid.lengths == width)) if width > 1 else 0

    head = text.content[: 1 << 16]
    merits = {mark: merit(mark) for mark in SEPARATORS if mark.encode() in head}
    best = max(merits, key=merits.__getitem__, default=NO_SEPARATOR)
    is_named, share = merits.get(best, (False, 0))
    if is_named or share == 1:
        return best
    # Then a comma may be a decimal mark in the only column, or spaces may part the columns.
    if (
        share < 0.5
        and b" " in head
        and (spaced := merit(" "))[1] > 0.8
        and spaced[0] >= bool(wanted.keys)
    ):
        return " "
    lines = _sample(text, NO_SEPARATOR)
    is_one_column = any(
        n_named(lines, row, wanted) for row in np.flatnonzero(lines.fills)[:1].tolist()
    )
    return NO_SEPARATOR if is_one_column else best
