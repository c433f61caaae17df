"""Rules that give points to classes. The totals give the probabilities."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles, Labels, Mask
from c45py.data.dataset import View
from c45py.data.schema import UNKNOWN
from c45py.models.calibration import Calibration
from c45py.models.classifier import Consultations, Predictions
from c45py.models.scores import from_logs, predict_from_estimates, settled
from c45py.models.value_sets import ValueSet
from c45py.workers import Workers

POINTS_PER_DOUBLING = 5  # of a class's odds
LOG_ODDS_PER_POINT = math.log(2) / POINTS_PER_DOUBLING


class PointsRule(NamedTuple):
    conditions: Sequence[ValueSet]
    points: Array  # whole numbers, by class
    counts: Doubles  # the training weight of each class that it covers

    @property
    def favoured(self) -> int:
        """The class with the most points, and of those, the most cases."""
        return int(np.lexsort((self.counts, self.points))[-1])

    def covers(self, view: View) -> Mask:
        covered = np.ones(len(view.rows), bool)
        for condition in self.conditions:
            covered &= condition.holds(view)
        return covered


class Scorecard(NamedTuple):
    """With two classes, only the rarer gets points."""

    start: PointsRule  # it has no conditions
    rules: Sequence[PointsRule]
    calibration: Calibration = Calibration()

    @property
    def kind(self) -> str:
        return "scorecard"

    @property
    def unit(self) -> str:
        return "rules"

    @property
    def size(self) -> int:
        return len(self.rules)

    @property
    def is_trivial(self) -> bool:
        return not self.rules

    @property
    def default_class(self) -> int:
        return int(self.start.counts.argmax())

    @property
    def tested_attributes(self) -> list[int]:
        return sorted({each.attribute for rule in self.rules for each in rule.conditions})

    @property
    def scored_class(self) -> int:
        """Of two, the one that gets the points."""
        return 1 - self.default_class

    def outcomes(self) -> tuple[Array, Labels, Doubles]:
        """For two classes: every total, its class, and the scored class's probability."""
        scored = self.scored_class
        points = np.array([rule.points[scored] for rule in self.rules], int)
        totals = self.start.points[scored] + np.arange(
            points.clip(max=0).sum(), points.clip(0).sum() + 1
        )
        table = shares_of(np.outer(totals, np.arange(2) == scored))
        labels = settled(table, self.calibration)
        return totals, labels, table[:, scored]

    def totals(self, view: View) -> Doubles:
        """By case and class."""
        rules = (self.start, *self.rules)
        covers = np.array([rule.covers(view) for rule in rules], np.float32)
        # Sums of whole numbers are exact in any order.
        totals: Doubles = covers.T @ np.array([rule.points for rule in rules], np.float32)
        return totals.astype(float)

    def predict(
        self,
        view: View,
        workers: Workers,
        consulted: Consultations | None = None,
        estimates: Doubles | None = None,
    ) -> Predictions:
        for rule in self.rules if consulted else ():
            covered = rule.covers(view)
            for attribute, *_ in rule.conditions:
                assert consulted
                consulted.add(attribute, covered & (view.codes(attribute) != UNKNOWN))

        def shares(part: slice) -> Doubles:
            return shares_of(self.totals(view._replace(rows=view.rows[part])))

        return predict_from_estimates(shares, view, self.calibration, estimates)


def shares_of(totals: Array) -> Doubles:
    return from_logs(totals * LOG_ODDS_PER_POINT)
