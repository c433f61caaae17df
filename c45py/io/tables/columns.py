"""Gives a table's cells their meanings, by their columns' readings."""

__lazy_modules__ = ["c45py.io.tables.arrow"]

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from c45py._kernels.parse.texts import read_together
from c45py._kernels.parse.tokens import LONGEST_TOKEN
from c45py._kernels.parse.vocabulary import Vocabulary
from c45py.arrays import Array, Doubles
from c45py.data.schema import LARGEST_NUMBER, Kind
from c45py.errors import InputError, quoted
from c45py.io.batches import Forgives
from c45py.io.fields import Field
from c45py.io.last_line import ROWS_COMPARED, check_last_value
from c45py.io.tables.arrow import undo_widening
from c45py.io.tables.table import RowBlock, Table, Typed

BLANKS = ("", "NA", "NaN", "nan", "NULL")  # among numbers; so common that Python must not see them
SECONDS = frozenset(("s", "sec", "secs", "second", "seconds"))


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
        self._formats = {column: field.format for column, field in fields.items()}
        for column, field in fields.items():
            blanks = dict.fromkeys(BLANKS if field.attribute.is_numeric else [""], field.unknown)
            for word, meaning in (blanks | field.spellings | field.meanings).items():
                self._vocabulary.add(column, word, meaning)

    def read(
        self, block: RowBlock, columns: Iterable[int]
    ) -> tuple[dict[int, Doubles], Counter[int]]:
        """By column: the meanings, and how many cells were forgiven for having none."""
        fields = {column: self.fields[column] for column in columns}
        typed = {n: block.typed(n) for n, field in fields.items() if field.attribute.is_numeric}
        texts = [(block.texts(n), self._formats[n], n) for n in fields if not typed.get(n)]
        found, is_misfit = read_together(texts, self._vocabulary, len(block.lines))
        meanings, n_forgiven = (
            dict(zip([n for _, _, n in texts], found, strict=True)),
            Counter[int](),
        )
        misfits = {
            texts[n][2]: np.flatnonzero(is_misfit[n]) for n in np.flatnonzero(is_misfit.any(axis=1))
        }
        for column, cells in typed.items():
            if cells:
                self._check_units(cells, fields[column])
                meanings[column] = values = _converted(cells, fields[column])
                rows = np.flatnonzero(np.isnan(values) & (cells.has_text | ~np.isnan(cells.values)))
                if len(rows):
                    unread = block.texts(column).take(rows)
                    values[rows], places = unread.read(
                        self._formats[column], self._vocabulary, column
                    )
                    misfits[column] = rows[places]
        for column, rows in sorted(misfits.items()):
            meanings[column][rows], n_forgiven[column] = self._interpret(block, column, rows)
        for column, field in fields.items():
            if field.was_single:
                undo_widening(meanings[column])
            if field.reading.unknown and field.attribute.kind is Kind.CONTINUOUS:
                meanings[column][np.isin(meanings[column], field.unknown_numbers)] = np.nan
        return meanings, +n_forgiven

    def _check_units(self, cells: Typed, field: Field) -> None:
        if cells.is_duration and not SECONDS.issuperset(map(str.lower, field.reading.units)):
            raise InputError(
                f"{self.table.name}: attribute {quoted(field.attribute.name)} was learnt in"
                f" {quoted(field.reading.units[0])}, but has durations here; make them numbers"
                " in that unit"
            )

    def _interpret(self, block: RowBlock, column: int, rows: Array) -> tuple[Doubles, int]:
        field, (cells, places) = self.fields[column], block.texts(column).take(rows).distinct()
        found, is_forgiven = np.full(len(cells), field.unknown, float), np.zeros(len(cells), bool)
        for place, cell in enumerate(cells):
            if (meaning := field.meaning(cell[:LONGEST_TOKEN])) is not None:
                found[place] = meaning
            elif self.forgives(field, cell):
                is_forgiven[place] = True
            else:
                line = block.lines[rows[np.argmax(places == place)]]
                raise InputError(
                    f"{self.table.place(line)}: attribute {quoted(field.attribute.name)}:"
                    f" {quoted(cell)} {field.complaint(cell)}{self.advice(field, cell)}"
                )
        return found[places], int(np.count_nonzero(is_forgiven[places]))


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
