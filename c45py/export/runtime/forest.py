"""Classifies one case with a forest, as models/forest.py does."""

import base64
import bisect
import sys
import zlib
from array import array
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from c45py.export.runtime.basics import NOT_APPLICABLE, Decision, Value, softmax, undecided


class NumberBins(NamedTuple):
    """Bin 0 is for unknown, 1 for N/A, and the rest are for numbers."""

    attribute: str
    edges: Sequence[float]  # the highest number in each bin but the last

    def of(self, value: Value) -> int:
        if isinstance(value, float):
            return 2 + bisect.bisect_left(self.edges, value)
        return int(value == NOT_APPLICABLE)


class CategoryBins(NamedTuple):
    attribute: str
    bins: Mapping[Value, int]
    unknown: int

    def of(self, value: Value) -> int:
        return self.bins.get(value, self.unknown)


def unpacked(text: str, kind: str) -> "array[Any]":
    numbers = array(kind, zlib.decompress(base64.b64decode(text)))
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers


class Ensemble:
    """Trees that follow one another, each breadth first. The arrays are packed as text."""

    def __init__(self, weight: float, biases: Sequence[float] | None, **packed: str) -> None:
        self.weight, self.biases = weight, biases
        self.is_test = unpacked(packed["is_test"], "B")  # by node
        self.tests_before = array("i", accumulate(self.is_test, initial=0))
        self.columns, self.tests = unpacked(packed["columns"], "i"), unpacked(packed["tests"], "i")
        self.bin_sets = unpacked(packed["bin_sets"], "B")  # 32 bytes each
        self.starts = array("i", accumulate(unpacked(packed["n_scores"], "H"), initial=0))
        self.labels, self.scores = unpacked(packed["classes"], "H"), unpacked(packed["scores"], "f")
        self.roots = list(self.find_roots())

    def find_roots(self) -> Iterator[int]:
        """A tree ends where the nodes so far have no children further on."""
        end = n_trees = 0
        while end < len(self.is_test):
            yield end
            n_trees += 1
            while end < (children_end := 2 * self.tests_before[end] + n_trees):
                end = children_end

    def leaves(self, bins: Sequence[int]) -> Iterator[int]:
        """The one that a case reaches in each tree, numbered among the leaves."""
        for n_trees, node in enumerate(self.roots, 1):
            while self.is_test[node]:
                test = self.tests_before[node]
                byte, bit = divmod(bins[self.columns[test]], 8)
                passes = self.bin_sets[32 * self.tests[test] + byte] >> bit & 1
                node = 2 * test + n_trees + 1 - passes
            yield node - self.tests_before[node]

    def shares(self, bins: Sequence[int], n_classes: int) -> list[float]:
        """With biases, the scores add to log-odds. Without, they add up to probabilities."""
        totals = array("f", [0] * n_classes)  # c45py adds them in single precision
        for leaf in self.leaves(bins):
            for entry in range(self.starts[leaf], self.starts[leaf + 1]):
                totals[1 if n_classes == 2 else self.labels[entry]] += self.scores[entry]
        if self.biases is not None:
            return softmax([total + bias for total, bias in zip(totals, self.biases, strict=True)])
        return [max(x, 0) for x in ([1 - totals[1], totals[1]] if n_classes == 2 else totals)]


class Forest(NamedTuple):
    columns: Sequence[NumberBins | CategoryBins]
    ensembles: Sequence[Ensemble]

    def classify(self, values: Mapping[str, Value], classes: Sequence[str]) -> Decision:
        bins = [column.of(values[column.attribute]) for column in self.columns]
        blend = [0.0] * len(classes)
        for ensemble in self.ensembles:
            for label, share in enumerate(ensemble.shares(bins, len(classes))):
                blend[label] += ensemble.weight * share
        return undecided(blend)
