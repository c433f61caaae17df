"""What one pass over a table shows of each column."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from c45py._kernels.parse.column_counts import ColumnCounts
from c45py._kernels.parse.forms import Form
from c45py._kernels.parse.numerals import form_of
from c45py.arrays import Array
from c45py.data.schema import Kind
from c45py.io.fields import NUMBER, plain_characters
from c45py.io.tables.table import RowBlock

TYPED_FORMS = {
    Kind.CONTINUOUS: int(Form.TYPED | NUMBER),
    Kind.TIME: int(Form.TYPED | Form.CLOCKED),
    Kind.TIMESTAMP: int(Form.TYPED | Form.DATED),
}


class Style(NamedTuple):
    """Numerals that are written alike."""

    form: int
    unit: str
    n_cells: int
    example: str
    line: int


class Entry(NamedTuple):
    """Cells with the same text."""

    text: str
    n_cells: int
    line: int  # of the first
    is_word: bool


class Profile:
    def __init__(self, keeps_numerals: bool) -> None:
        """Numerals are counted by their text only if `keeps_numerals`, as they can be countless."""
        self.counts, self.keeps_numerals = ColumnCounts(keeps_numerals), keeps_numerals
        self._places: list[Array] | None = []

    def add(self, block: RowBlock, column: int) -> None:
        typed = block.typed(column)
        form = TYPED_FORMS[typed.kind] if typed else 0
        has_texts = not typed or typed.has_text or self.keeps_numerals
        texts = block.texts(column) if has_texts else None
        places = self.counts.add(texts, typed and typed.values, form, block.lines)
        if places is None:
            self._places = None
        elif self._places is not None:
            self._places.append(places)

    @property
    def places(self) -> Array | None:
        """Each row's among the entries, if every row has one."""
        return None if self._places is None else np.concat(self._places)

    @cached_property
    def entries(self) -> list[Entry]:
        return list(map(Entry._make, self.counts.texts()))

    @cached_property
    def styles(self) -> list[Style]:
        return list(map(Style._make, self.counts.numeral_styles()))

    def odd_styles(self) -> Iterator[tuple[Entry, Style]]:
        """Words that are numerals once their characters are made plain."""
        for entry in self.entries:
            if entry.is_word and not entry.text.isascii():
                form, unit, _ = form_of(plain_characters(entry.text))
                if form:
                    yield entry, Style(form, unit, entry.n_cells, entry.text, entry.line)
