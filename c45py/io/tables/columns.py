"""Gives a table's cells their meanings, by their columns' readings."""

from collections import Counter
from collections.abc import Callable, Mapping

import numpy as np

from c45py._kernels.parse.vocabulary import Vocabulary
from c45py.arrays import Array, Doubles
from c45py.data.schema import LARGEST_NUMBER, Kind
from c45py.errors import InputError, quoted
from c45py.io.batches import Forgives
from c45py.io.fields import Field
from c45py.io.last_line import ROWS_COMPARED, check_last_value
from c45py.io.tables.table import RowBlock, Table, Typed

LONGEST_WORD = 10_000  # no value is longer


class ColumnReader:
    """Any number of threads may use it at once."""

    def __init__(
        self,
        table: Table,
        fields: Mapping[int, Field],
        forgives: Forgives,
        advice: Callable[[Field, str], str] = lambda field, cell: "",
    ) -> None:
        """`fields` are by column. `advice` adds to the complaint about a cell."""
        self.table, self.fields, self.forgives, self.advice = table, fields, forgives, advice
        self._vocabulary = Vocabulary()
        for column, field in fields.items():
            for word, meaning in ({"": field.unknown} | field.spellings | field.meanings).items():
                self._vocabulary.add(column, word, meaning)

    def read(self, block: RowBlock, column: int) -> tuple[Doubles, int]:
        """The meanings, and how many cells were forgiven for having none."""
        field = self.fields[column]
        typed = block.typed(column) if field.attribute.is_numeric else None
        rows = None
        if typed:
            meanings = _converted(typed, field)
            is_unread = np.isnan(meanings) & (typed.has_text | ~np.isnan(typed.values))
            rows = np.flatnonzero(is_unread)
        n_forgiven = 0
        if rows is None:
            meanings, n_forgiven = self._read_texts(block, column, slice(None))
        elif len(rows):
            meanings[rows], n_forgiven = self._read_texts(block, column, rows)
        if field.attribute.kind is Kind.CONTINUOUS and field.reading.unknown:
            meanings[np.isin(meanings, field.unknown_numbers)] = np.nan
        return meanings, n_forgiven

    def _read_texts(self, block: RowBlock, column: int, rows: Array | slice) -> tuple[Doubles, int]:
        field, texts = self.fields[column], block.texts(column).take(rows)
        meanings, misfits = texts.read(field.format, self._vocabulary, column)
        if not len(misfits):
            return meanings, 0
        cells = list(texts.take(misfits))
        found, n_forgiven = {}, 0
        for cell, count in Counter(cells).items():
            meaning = field.meaning(cell[:LONGEST_WORD])
            if meaning is None and not self.forgives(field, cell):
                place = self.table.place(block.lines[rows][misfits[cells.index(cell)]])
                raise InputError(
                    f"{place}: attribute {quoted(field.attribute.name)}: {quoted(cell)}"
                    f" {field.complaint(cell)}{self.advice(field, cell)}"
                )
            found[cell] = field.unknown if meaning is None else meaning
            n_forgiven += count * (meaning is None)
        meanings[misfits] = [found[cell] for cell in cells]
        return meanings, n_forgiven


def _converted(typed: Typed, field: Field) -> Doubles:
    """NaN where a cell does not suit the attribute, so that its text gives the error."""
    kind, format = field.attribute.kind, field.format
    if typed.kind is not (Kind.TIMESTAMP if kind is Kind.DATE else kind) or field.needs_unit:
        return np.full(len(typed.values), np.nan)
    if kind is Kind.CONTINUOUS:
        return np.where(np.abs(typed.values) <= LARGEST_NUMBER, typed.values, np.nan)
    assert format
    return format.count(typed.values)


def check_end(table: Table, block: RowBlock, warn: Callable[[str], None], mark: str = "") -> None:
    if block.is_unterminated:
        *above, last = block.texts(len(table.headings) - 1).take(slice(-ROWS_COMPARED, None))
        check_last_value(table.place(block.lines[-1]), last, above, warn, mark)
