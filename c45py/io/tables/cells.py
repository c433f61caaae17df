"""A table's column of text, with each distinct cell held once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from c45py.arrays import Array


class Cells(NamedTuple):
    texts: list[str]  # in order of arrival; an empty cell is ""
    places: Array  # each row's, in `texts`

    def text_at(self, row: int) -> str:
        return self.texts[int(self.places[row])]

    def rows_with(self, texts: set[str]) -> Array:
        is_wanted: Array = np.array([text in texts for text in self.texts], bool)[self.places]
        return is_wanted

    def counts(self) -> dict[str, int]:
        """Of the texts that occur, in order of arrival."""
        met, firsts, counts = np.unique(self.places, return_index=True, return_counts=True)
        order = firsts.argsort()
        texts = map(self.texts.__getitem__, met[order].tolist())
        return dict(zip(texts, counts[order].tolist(), strict=True))

    def take(self, rows: Array) -> Cells:
        return self._replace(places=self.places[rows])


def gather_cells(batches: Iterable[Sequence[Sequence[Any]]], n_columns: int) -> list[Cells]:
    """The columns of some batches of rows, with white space tidied and without empty rows."""
    numberings = [_numbering() for _ in range(n_columns)]
    parts: list[list[Array]] = [[np.empty(0, np.uint32)] for _ in range(n_columns)]
    for rows in batches:
        for numbering, places, cells in zip(
            numberings, parts, zip(*rows, strict=True), strict=False
        ):
            places.append(np.fromiter(map(numbering.__getitem__, cells), np.uint32, len(cells)))
    columns = list(map(_tidied, numberings, parts, strict=True))
    is_empty = np.logical_and.reduce([column.rows_with({""}) for column in columns])
    return [column.take(~is_empty) for column in columns] if is_empty.any() else columns


def _numbering() -> defaultdict[Any, int]:
    return defaultdict(count().__next__)


def _tidied(numbering: dict[Any, int], parts: list[Array]) -> Cells:
    tidy = _numbering()
    places = [tidy[" ".join(("" if cell is None else str(cell)).split())] for cell in numbering]
    column = Cells(list(tidy), np.array(places, np.uint32)[np.concatenate(parts)])
    numbering.clear()
    parts.clear()
    return column
