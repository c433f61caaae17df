"""Scored cases on their way to being written."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles, Labels, Singles
from c45py.data.columns import column_of_meanings
from c45py.data.dataset import Cases, Dataset, View
from c45py.data.schema import Schema

MILLION = 1_000_000


class Scored(NamedTuple):
    """Each array is by case, so that cases can be picked and joined. Some have no columns."""

    numbers: Array  # of the rows, from 1
    given: Array  # negative where it is not
    labels: Labels
    votes: Singles  # C5.0's confidences
    confidences: Doubles
    millionths: Array  # by case and class shown: the probabilities, as they are written
    names: Array  # a column of text, if the cases have names
    kept: Array  # columns of the input's text
    values: Array  # columns for the tested attributes, if cases are to be explained

    @property
    def n_cases(self) -> int:
        return len(self.numbers)

    def take(self, places: Array | slice) -> Scored:
        return Scored._make(array[places] for array in self)

    def view(self, schema: Schema, attributes: Collection[int]) -> View:
        """Of the attributes whose `values` it has."""
        columns = {
            number: column_of_meanings(schema.attributes[number], values)
            for number, values in zip(attributes, self.values.T, strict=True)
        }
        return Dataset(Cases(schema, columns, self.n_cases), labelled=False).view()


def joined(parts: Sequence[Scored]) -> Scored:
    return Scored._make(map(np.concatenate, zip(*parts, strict=True)))


def in_millionths(probabilities: Doubles, first: int) -> Array:
    """They still add up. The class taken `first` is simply rounded, so it keeps its order."""
    totals = np.rint(np.roll(probabilities, -first, axis=1).cumsum(axis=1) * MILLION)
    return np.roll(np.diff(totals.astype(np.int64), axis=1, prepend=0), first, axis=1)
