"""Classifies one case with a scorecard, as models/scorecard.py does."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from c45py.export.runtime.basics import Decision, Value, softmax, undecided
from c45py.export.runtime.value_sets import Test


class Rule(NamedTuple):
    points: Mapping[str, int]  # by class
    conditions: Sequence[Test]


class Scorecard(NamedTuple):
    points_per_doubling: int  # of a class's odds
    rules: Sequence[Rule]  # the first has the points that every case starts with

    def classify(self, values: Mapping[str, Value], classes: Sequence[str]) -> Decision:
        met = [rule for rule in self.rules if all(test.holds(values) for test in rule.conditions)]
        totals = [sum(rule.points.get(name, 0) for rule in met) for name in classes]
        per_point = math.log(2) / self.points_per_doubling
        return undecided(softmax([total * per_point for total in totals]))
