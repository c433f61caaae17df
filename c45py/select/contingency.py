"""The attributes of a view as discrete columns, and measures of association between them."""

import math
from typing import NamedTuple

import numpy as np

from c45py._kernels.select.association import associate
from c45py.arrays import Doubles, Labels
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE
from c45py.learn.discretising import mdl_cuts, three_state_cuts
from c45py.learn.weights import Costs, initial_weights
from c45py.models.bayes import interval_codes
from c45py.workers import Workers

SIGNIFICANCE = 0.02
CELLS_PER_JOB = 1 << 19


class Association(NamedTuple):
    """Of each attribute with one other column, in bits."""

    information: Doubles
    entropy: Doubles
    other_entropy: Doubles


class ContingencyTables:
    """Attributes are addressed by their position in the view."""

    def __init__(
        self, view: View, workers: Workers, *, spread_unknowns: bool, three_states: bool = False
    ) -> None:
        self._workers, self._spread = workers, spread_unknowns
        self._labels = labels = view.labels
        self._n_classes = len(view.schema.classes)
        self._weights = weights = initial_weights(view, Costs())
        self._columns = np.empty((len(view.attributes), len(labels)), np.uint16)
        self._sizes = np.empty(len(view.attributes), np.int32)

        def fill(span: tuple[int, int]) -> None:
            for position in range(*span):
                number = view.attributes[position]
                attribute = view.schema.attributes[number]
                if not attribute.is_numeric:
                    codes, n_values = view.codes(number), len(attribute.values)
                else:
                    if three_states:
                        cuts = three_state_cuts(view, number)
                    else:
                        cuts = mdl_cuts(view, number, labels, weights)
                    codes, n_values = interval_codes(view, number, cuts), len(cuts) + 1
                self._columns[position], self._sizes[position] = codes, FIRST_VALUE + n_values

        workers.map(fill, self._spans())
        # A constant column is associated with nothing, and most columns of wide data are.
        self._varied = np.flatnonzero(np.ptp(self._columns, axis=1))
        self._places = {position: place for place, position in enumerate(self._varied.tolist())}
        self._count = len(self._columns)
        self._columns, self._sizes = self._columns[self._varied], self._sizes[self._varied]

    def _spans(self) -> list[tuple[int, int]]:
        step = max(1, CELLS_PER_JOB // len(self._labels))
        count = len(self._columns)
        return [(start, min(start + step, count)) for start in range(0, count, step)]

    def _against(self, other: Labels, size: int, n_measures: int, own: int = -1) -> Doubles:
        """The column at `own` is left out: its table with itself could be vast."""
        found = np.zeros((len(self._columns), n_measures))

        def measure(span: tuple[int, int]) -> None:
            part, stop = slice(*span), self._workers.stop
            columns, sizes = self._columns[part], self._sizes[part]
            associate(columns, sizes, other, size, self._weights, self._spread, found[part], stop)

        sides = (
            side for a, b in self._spans() for side in ((a, min(b, own)), (max(a, own + 1), b))
        )
        self._workers.map(measure, [(start, stop) for start, stop in sides if start < stop])
        results = np.zeros((n_measures, self._count))
        results[:, self._varied] = np.maximum(found.T, 0)
        return results

    def has_relevant_attribute(self) -> bool:
        """By a G test of each, combined by Simes's method, so that many weak signs add up."""
        n_classes = np.count_nonzero(np.bincount(self._labels))
        n_values = np.array([np.count_nonzero(np.bincount(column)) for column in self._columns])
        degrees = np.maximum((n_values - 1) * (n_classes - 1), 1)
        statistics = (
            2 * math.log(2) * len(self._labels) * self.with_class().information[self._varied]
        )
        spread = 2 / (9 * degrees)  # Wilson and Hilferty's approximation to chi-squared
        deviates = (np.cbrt(statistics / degrees) - 1 + spread) / np.sqrt(spread)
        chances = sorted(math.erfc(deviate / math.sqrt(2)) / 2 for deviate in deviates.tolist())
        return any(p <= rank * SIGNIFICANCE / self._count for rank, p in enumerate(chances, 1))

    def with_class(self) -> Association:
        return Association(*self._against(self._labels + 1, self._n_classes + 1, 3))

    def with_attribute(self, position: int) -> Association:
        if (place := self._places.get(position)) is None:
            return Association(*np.zeros((3, self._count)))
        return Association(*self._against(self._columns[place], int(self._sizes[place]), 3, place))

    def chi_squared(self) -> Doubles:
        scores: Doubles = self._against(self._labels + 1, self._n_classes + 1, 4)[3]
        return scores
