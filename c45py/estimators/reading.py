"""Gives the cells of Arrow's columns their meanings, as the reader of Parquet does."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import types

from c45py.arrays import Array, Doubles
from c45py.data.schema import UNKNOWN
from c45py.io.fields import Field
from c45py.io.tables.arrow import ArrowBlock
from c45py.io.tables.columns import ColumnReader
from c45py.io.tables.table import Table, Typed


class _Batch:
    """Stands for a batch of which only one column will be asked for."""

    def __init__(self, array: Any) -> None:
        self._array = array

    def column(self, place: int) -> Any:
        return self._array

    def field(self, place: int) -> Any:
        return pa.field("", self._array.type)


def typed(array: Any) -> Typed | None:
    return ArrowBlock(_Batch(array), np.empty(0)).typed(0)


class CellReader:
    """Any number of threads may use it at once."""

    def __init__(self, fields: Sequence[Field]) -> None:
        self._fields = fields
        table = Table("X", [], lambda omissions: iter(()), unit="row")
        self._reader = ColumnReader(table, dict(enumerate(fields)), Field.is_unseen)

    def read(self, place: int, array: Any, lines: Array) -> tuple[Doubles, bool]:
        """For one of the fields; and whether any value was new to it, and so read as unknown."""
        if self._fields[place].attribute.is_numeric or not types.is_dictionary(array.type):
            return self._read(place, array, lines)
        size = len(array.dictionary)
        if size > len(array):
            return self._read(place, array, lines)
        by_index, has_unseen = self._read(place, array.dictionary, np.zeros(size, int))
        indices = array.indices
        if indices.null_count:
            indices = indices.cast("int32").fill_null(size)
        if has_unseen:  # but perhaps no row has it
            has_unseen = self._read(place, array.unique(), lines[: len(array.unique())])[1]
        return np.append(by_index, UNKNOWN).take(indices.to_numpy()), has_unseen

    def _read(self, place: int, array: Any, lines: Array) -> tuple[Doubles, bool]:
        if not len(array):
            return np.empty(0), False
        meanings, n_unseen = self._reader.read(ArrowBlock(_Batch(array), lines), [place])
        return meanings[place], bool(n_unseen)
