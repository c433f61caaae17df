"""Excel's and OpenDocument's workbooks."""

import contextlib
import datetime
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from c45py.data.readings import TableSettings
from c45py.data.schema import Kind
from c45py.errors import InputError, did_you_mean, quoted
from c45py.io.headers import name_key
from c45py.io.source import Source
from c45py.io.tables.body import Body
from c45py.io.tables.grid import Grid, grid_of_rows
from c45py.io.tables.header import SAMPLE_ROWS, Layout, find_layout
from c45py.io.tables.table import EPOCH_SECONDS, Omissions, Table, Typed, Wanted

MOST_CELLS = 200_000_000
KINDS = {
    int: Kind.CONTINUOUS,
    float: Kind.CONTINUOUS,
    datetime.timedelta: Kind.CONTINUOUS,
    datetime.time: Kind.TIME,
    datetime.date: Kind.TIMESTAMP,
    datetime.datetime: Kind.TIMESTAMP,
}


def workbook_table(
    source: Source, wanted: Wanted, sheet: str, usual_sheet: str = ""
) -> tuple[Table, Layout] | None:
    """None if it is empty. `usual_sheet` is chosen if there is one of that name."""
    try:
        book = CalamineWorkbook.from_filelike(source.stream())
        names = _candidates(book, source.name, sheet, usual_sheet)
        if len(names) > 1:
            names = _with_wanted_columns(book, names, wanted)
        if len(names) > 1:
            raise InputError(
                f"{source.name} has the sheets {', '.join(map(quoted, names[:10]))};"
                " choose one with --sheet"
            )
        found = _read(book, names[0], wanted) if names else None
    except CalamineError as error:
        raise InputError(f"cannot read {source.name} as a workbook: {error}") from None
    if found is None:
        return None
    grid, layout = found

    def blocks(omissions: Omissions) -> Iterator[Grid]:
        return Body(layout, wanted, table.place, omissions).blocks([(grid, True)])

    start = 0 if layout.header_row is None else int(grid.lines[layout.header_row])
    settings = TableSettings(header=wanted.has_header, sheet=names[0])
    name = f"{source.name}, sheet {quoted(names[0])}"
    table = Table(name, layout.headings, blocks, settings, start, "row", n_titles=layout.n_titles)
    return table, layout


def _candidates(book: CalamineWorkbook, path: str, sheet: str, usual_sheet: str) -> list[str]:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    if chosen := [name for name in names if name.casefold() == (sheet or usual_sheet).casefold()]:
        return chosen[:1]
    if sheet:
        raise InputError(
            f"{path} has no sheet {quoted(sheet)}{did_you_mean(sheet, names)};"
            f" it has {', '.join(map(quoted, names[:10]))}"
        )
    return [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]


def _with_wanted_columns(book: CalamineWorkbook, names: list[str], wanted: Wanted) -> list[str]:
    sheets = ((name, book.get_sheet_by_name(name, load_merged_cells=False)) for name in names)
    layouts = {n: find_layout(_grid(s, _rows(s, SAMPLE_ROWS)), wanted) for n, s in sheets}
    headed = {name: layout for name, layout in layouts.items() if layout}
    enough = [n for n, each in headed.items() if wanted.needed <= set(map(name_key, each.headings))]
    if wanted.needed and enough:
        return enough
    counts = {name: layout.n_wanted for name, layout in headed.items()}
    return [name for name, count in counts.items() if count == max(counts.values())]


def _read(book: CalamineWorkbook, name: str, wanted: Wanted) -> tuple[Grid, Layout] | None:
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    grid = _grid(sheet, rows := _rows(sheet))
    if (layout := find_layout(grid, wanted)) is None:
        return None
    return _grid(sheet, rows) if _fill_merged(sheet, rows, layout.first_row) else grid, layout


def _rows(sheet: CalamineSheet, most: int | None = None) -> list[list[Any]]:
    if sheet.height * sheet.width > MOST_CELLS:
        raise InputError(
            f"sheet {quoted(sheet.name)} spans over {MOST_CELLS} cells; save it as CSV"
        )
    return sheet.to_python(nrows=most, preserve_errors=True)


def _grid(sheet: CalamineSheet, rows: list[list[Any]]) -> Grid:
    lines = (sheet.start or (0, 0))[0] + 1 + np.arange(len(rows))
    grid = grid_of_rows([list(map(_printed, row)) for row in rows], lines)
    typed = {n: _typed(column) for n, column in enumerate(zip(*rows, strict=True))}
    return grid._replace(typed_columns={n: column for n, column in typed.items() if column})


def _fill_merged(sheet: CalamineSheet, rows: list[list[Any]], first_case: int) -> bool:
    """A merged cell is seen in each of its rows, but stored once. Say whether cases have any."""
    (first_row, first_column), has_any = sheet.start or (0, 0), False
    with contextlib.suppress(MergedCellsNotSupported):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            start, column = top - first_row, left - first_column
            if start >= first_case and 0 <= column < sheet.width:
                for row in rows[start + 1 : bottom - first_row + 1]:
                    row[column], has_any = rows[start][column], True
    return has_any


def _printed(cell: Any) -> str:
    """For finding the header, and for columns of labels or categories."""
    if type(cell) is str:
        return cell.strip()
    if type(cell) is float:
        return repr(cell).removesuffix(".0")
    if type(cell) is bool:
        return str(cell).lower()
    if type(cell) is datetime.timedelta:
        return _printed(cell.total_seconds())
    return str(getattr(cell, "value", cell))  # an error has one, such as #DIV/0!


def _typed(cells: tuple[Any, ...]) -> Typed | None:
    """Cells of any but the commonest type are left to be read as text."""
    kinds = list(map(KINDS.get, map(type, cells)))
    if not (counts := Counter(filter(None, kinds))):
        return None
    usual = counts.most_common(1)[0][0]
    values = [_value(c) if kind is usual else np.nan for c, kind in zip(cells, kinds, strict=True)]
    return Typed(np.array(values, float), usual, has_text=True)


def _value(cell: Any) -> float:
    match cell:
        case float() | int():
            return cell
        case datetime.timedelta():
            return cell.total_seconds()
        case datetime.time():
            return 3600 * cell.hour + 60 * cell.minute + cell.second
        case datetime.datetime():
            return _value(cell.date()) + _value(cell.time())
    return float(EPOCH_SECONDS + 86_400 * (cell - datetime.date(1970, 1, 1)).days)
