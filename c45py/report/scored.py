"""Scored cases on their way to being written."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles, Labels, Singles
from c45py.data.columns import column_of_meanings
from c45py.data.dataset import Cases, Dataset, View
from c45py.data.schema import Schema
from c45py.models.calibration import DECIMALS

MILLION: int = 10**DECIMALS


class Scored(NamedTuple):
    """Each array is by case, so that cases can be picked and joined. Some have no columns."""

    numbers: Array  # of the rows, from 1
    given: Array  # negative where it is not
    labels: Labels
    votes: Singles  # C5.0's confidences
    confidences: Doubles
    millionths: Array  # by case and class shown: the probabilities, as they are written
    priorities: Array  # a column of whole numbers, if the cases are to be ranked
    names: Array  # a column of text, if the cases have names
    kept: Array  # columns of the input's text
    values: Array  # a record of the tested attributes, if cases are to be explained

    @property
    def n_cases(self) -> int:
        return len(self.numbers)

    def take(self, places: Array | slice) -> Scored:
        return Scored._make(array[places] for array in self)

    def view(self, schema: Schema) -> View:
        """Of the attributes whose `values` it has."""
        columns = {
            int(field): column_of_meanings(schema.attributes[int(field)], self.values[field])
            for field in self.values.dtype.names or ()
        }
        return Dataset(Cases(schema, columns, self.n_cases), labelled=False).view()


def values_of(dataset: Dataset, attributes: Collection[int]) -> Array:
    """A number's code means nothing outside its own block, so records hold the number."""
    columns = {str(number): dataset.columns[number] for number in attributes}
    kinds = [(field, "u2" if it.values is None else "f8") for field, it in columns.items()]
    records = np.empty(len(dataset), kinds)
    for field, column in columns.items():
        records[field] = column.meanings()
    return records


def joined(parts: Sequence[Scored]) -> Scored:
    return Scored._make(map(np.concatenate, zip(*parts, strict=True)))


def in_millionths(probabilities: Doubles, first: int) -> Array:
    """They still add up. The class taken `first` is simply rounded, so it keeps its order."""
    totals = np.rint(np.roll(probabilities, -first, axis=1).cumsum(axis=1) * MILLION)
    return np.roll(np.diff(totals.astype(np.int64), axis=1, prepend=0), first, axis=1)
