"""Opens a table by its format."""

__lazy_modules__ = [
    "c45py.io.tables.arff",
    "c45py.io.tables.arrow",
    "c45py.io.tables.workbook",
]

import re
from collections.abc import Callable
from itertools import chain

from c45py.data.readings import TableSettings
from c45py.errors import InputError
from c45py.io.cases.dialect import starts_with_case
from c45py.io.fields import Field, folded
from c45py.io.headers import name_key
from c45py.io.source import Source
from c45py.io.tables.arff import arff_table
from c45py.io.tables.arrow import parquet_table
from c45py.io.tables.delimited import BLOCK_BYTES, delimited_table
from c45py.io.tables.header import Layout
from c45py.io.tables.table import Table, Wanted
from c45py.io.tables.workbook import workbook_table
from c45py.io.text import Text

ARFF = re.compile(rb"(?i)(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s")


def open_table(
    source: Source,
    wanted: Wanted,
    sheet: str = "",
    usual_sheet: str = "",
    for_learning: bool = True,
) -> tuple[Table, Layout | None]:
    """A format that names its own columns has no layout."""
    if sheet and not source.is_workbook:
        raise InputError(f"{source.name} is not a workbook, so it has no --sheet")
    if source.is_parquet:
        return parquet_table(source), None
    if source.is_workbook:
        found = workbook_table(source, wanted, sheet, usual_sheet)
    else:
        texts = source.chunks(BLOCK_BYTES)
        first = next(texts)
        source.resume(chain([first], texts))
        if ARFF.match(first.content):
            return arff_table(source, for_learning), None
        found = delimited_table(source, wanted)
    if found is None:
        raise InputError(f"{source.name} is empty")
    return found


def table_to_score(
    source: Source,
    first: Text | None,
    fields: list[Field],
    usual: TableSettings,
    sheet: str,
    seeks_class: bool,
    warn: Callable[[str], None],
) -> Table | None:
    """None if it is laid out as a .data file is. `first` is its opening, if it is text."""
    layouts = fields, [field for field in fields if not field.is_class]
    if first and b"\\," in first.content and not sheet:  # which a table would split wrongly
        checked = (each for each in layouts if any(field.is_checked for field in each))
        if any(starts_with_case(first, each) for each in checked):
            return None
    keys = frozenset(name_key(field.attribute.name) for field in fields)
    needed = frozenset(name_key(field.attribute.name) for field in fields if not field.is_optional)
    values = frozenset(folded(value) for field in fields for value in field.attribute.values)
    sought = {name_key(field.attribute.name) for field in fields if field.is_class and seeks_class}
    wanted = Wanted(keys, True, values, needed | sought)
    table, layout = open_table(source, wanted, sheet, usual.sheet, for_learning=False)
    if layout is None:
        return table
    if usual.header and (headed := _with_numbered_header(table, layout, layouts[1], values, warn)):
        return headed
    named = keys.intersection(map(name_key, table.headings))
    is_comment = table.headings[0].startswith("|") or (
        table.settings.separator == "|" and not table.headings[0] and len(table.headings) == 2
    )
    if (
        named
        and (len(named) > 1 or needed <= named)
        and not (is_comment or layout.starts_with_case)
    ):
        return table
    if usual.header or (first and b"\\" in first.content):
        return None if first else table
    table, _ = open_table(source, wanted._replace(has_header=False), sheet, usual.sheet)
    for columns in layouts:
        if len(columns) == len(table.headings):
            return table._replace(headings=[field.attribute.name for field in columns])
    return None if first else table


def _with_numbered_header(
    table: Table,
    layout: Layout,
    fields: list[Field],
    values: frozenset[str],
    warn: Callable[[str], None],
) -> Table | None:
    """Numbers look like a case, but may be the attributes' names, or pandas' for unnamed ones."""
    names, headings = [field.attribute.name for field in fields], table.headings
    numbers = [heading for heading in headings if heading.isdecimal()]
    words = {folded(heading) for heading in headings if not heading.isdecimal()}
    if len(names) < 2 or "?" in words or not words.isdisjoint(values):
        return None
    place = table.place(table.header_line)
    is_doubtful = (
        bool(headings[0]) and not any(words) and (len(names) == 2 or layout.columns.fits(numbers))
    )
    if sorted(numbers) == sorted(names):
        if is_doubtful:
            warn(f"{place}: took this row for a header, since its numbers name the columns")
        return table
    if [f"x{number}" for number in numbers] != names or numbers != [*map(str, range(len(names)))]:
        return None
    if is_doubtful:
        warn(f"{place}: took this row for a case; if it is pandas' header, leave it out")
        return None
    return table._replace(headings=[f"x{h}" if h.isdecimal() else h for h in headings])
