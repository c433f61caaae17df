"""Classifies one case with a small tree, as models/small_tree.py does."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from c45py.export.runtime.basics import Decision, Value, undecided
from c45py.export.runtime.value_sets import Test


class Fork(NamedTuple):
    test: Test
    yes: int  # the node for the cases that pass
    no: int


class Leaf(NamedTuple):
    estimates: Sequence[float]  # by class


class SmallTree(NamedTuple):
    nodes: Mapping[int, Fork | Leaf]  # the root is 0

    def classify(self, values: Mapping[str, Value], classes: Sequence[str]) -> Decision:
        node = self.nodes[0]
        while isinstance(node, Fork):
            node = self.nodes[node.yes if node.test.holds(values) else node.no]
        return undecided(node.estimates)
