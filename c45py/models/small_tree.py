"""A tree of binary tests, in which every case reaches exactly one leaf."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles
from c45py.data.dataset import View
from c45py.data.schema import UNKNOWN, Schema
from c45py.models.calibration import Calibration
from c45py.models.classifier import Consultations, Predictions
from c45py.models.probabilities import LeafOutcomes
from c45py.models.scores import settled
from c45py.models.value_sets import ValueSet
from c45py.workers import Workers


class SmallTree(NamedTuple):
    """The nodes are breadth first, and a test's first child is for the values that pass it."""

    tests: Sequence[ValueSet | None]  # None at a leaf
    counts: Doubles  # training weight by node and class
    estimates: Doubles  # by node and class
    calibration: Calibration = Calibration()

    @property
    def kind(self) -> str:
        return "small-tree"

    @property
    def unit(self) -> str:
        return "leaves"

    @property
    def size(self) -> int:
        return (len(self.tests) + 1) // 2

    @property
    def is_trivial(self) -> bool:
        return len(self.tests) == 1

    @property
    def default_class(self) -> int:
        return int(self.outcomes().labels[0])

    @property
    def tested_attributes(self) -> list[int]:
        return sorted({test.attribute for test in self.tests if test})

    @property
    def first_children(self) -> list[int]:
        """0 at a leaf."""
        is_test = np.array([test is not None for test in self.tests])
        children: list[int] = ((2 * is_test.cumsum() - 1) * is_test).tolist()
        return children

    def branches(self, schema: Schema) -> Iterator[tuple[int, int, ValueSet]]:
        """Each node but the root, its parent, and the values that lead there."""
        for parent, (test, child) in enumerate(zip(self.tests, self.first_children, strict=True)):
            if test:
                yield child, parent, test
                yield child + 1, parent, test.complement(schema)

    def outcomes(self) -> LeafOutcomes:
        table = self.estimates.copy()
        return LeafOutcomes(settled(table, self.calibration), table)

    def reached(self, view: View, start: int = 0) -> Iterator[tuple[int, Array]]:
        """The nodes that some case reaches from the start, and those cases' places in the view."""
        children, waiting = self.first_children, [(start, np.arange(len(view.rows)))]
        while waiting:
            node, places = waiting.pop()
            yield node, places
            if test := self.tests[node]:
                passes = test.holds(view.take(places))
                sides = places.compress(passes), places.compress(~passes)
                waiting += [pair for pair in enumerate(sides, children[node]) if len(pair[1])]

    def locate(self, view: View, start: int = 0) -> Array:
        """Each case's leaf."""
        leaves = np.empty(len(view.rows), np.intp)
        for node, places in self.reached(view, start):
            if not self.tests[node]:
                leaves[places] = node
        return leaves

    def predict(
        self,
        view: View,
        workers: Workers,
        consulted: Consultations | None = None,
        estimates: Doubles | None = None,
    ) -> Predictions:
        leaves, outcomes = self.locate(view), self.outcomes()
        for node, places in self.reached(view) if consulted else ():
            if consulted and (test := self.tests[node]):
                is_known = np.zeros(len(leaves), bool)
                is_known[places] = view.take(places).codes(test.attribute) != UNKNOWN
                consulted.add(test.attribute, is_known)
        if estimates is not None:
            estimates += self.estimates.take(leaves, axis=0)
        confidences = outcomes.confidences.astype(np.float32)
        return Predictions(outcomes.labels.take(leaves), confidences.take(leaves))
