"""Plain tables with aligned columns."""

__lazy_modules__ = ["textwrap"]

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

UNDEFINED = "-"
NOTE_WIDTH = 96


class Table(NamedTuple):
    """What the text report and a page both draw."""

    name: str  # one word, by which a page knows it
    title: str
    note: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]  # the first cell of each names it
    marks: Mapping[int, str] = {}  # a word for each row that stands out


def table_text(table: Table) -> str:
    heading, *lines = aligned([table.headings, *table.rows], indent="  ")
    for place, mark in table.marks.items():
        lines[place] = f"{lines[place][:-1]}  <- {mark}\n"
    note = textwrap.wrap(table.note, NOTE_WIDTH, break_on_hyphens=False)
    return "\n".join(["", table.title, *note, "", heading + "".join(lines)])


def aligned(rows: Sequence[Sequence[str]], left: int = 1, indent: str = "") -> Iterator[str]:
    """The first `left` columns are aligned on the left, and the others on the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = [
            cell.ljust(width) if place < left else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        yield (indent + "  ".join(cells)).rstrip() + "\n"


def csv_cell(text: str) -> str:
    """Quoted if need be, and marked as text if a spreadsheet would run it as a formula."""
    text = defused(text)
    needs_quotes = "," in text or '"' in text or "\n" in text or "\r" in text  # a regex is slower
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def defused(text: str) -> str:
    """A sign or @ before only letters, digits, spaces, points and hyphens can call nothing."""
    is_formula = text.startswith(("=", "+", "-", "@", "\t", "\r"))
    return "'" + text if is_formula and not re.fullmatch(r"[-+@][-\w .,%]*", text) else text
