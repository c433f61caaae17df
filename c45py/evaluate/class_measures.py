"""The measures of the predicted classes. One that would divide by zero is None."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from c45py.arrays import Array, Doubles
from c45py.evaluate.agreement import confusion_matrix, kappa
from c45py.evaluate.answers import Answers
from c45py.evaluate.intervals import Estimate, Sampling, Statistic

# Each divides a class's right answers by a mix of its cases and of those given it.
SHARE_OF_CASES = {"precision": 0.0, "recall": 1.0, "f1": 0.5}

# From true classes, predicted classes and whether they agree.
type Effect = Callable[[Array, Array, Array], Array]


class ClassMeasures:
    def __init__(self, answers: Answers) -> None:
        self.answers, self.count = answers, len(answers.truth)
        self.confusion = confusion_matrix(answers.truth, answers.predicted, answers.table.n_classes)
        self.cases, self.given = self.confusion.sum(axis=1), self.confusion.sum(axis=0)
        self.right = self.confusion.diagonal()

    def statistics(self, weights: Doubles, is_averaged: bool) -> dict[str, Statistic | None]:
        """`weights` pick the positive class, or share 1 among the classes to be averaged."""
        is_present = self.cases > 0
        ratios = {
            name: self._mean_ratio(share, weights, is_averaged)
            for name, share in SHARE_OF_CASES.items()
        }
        balanced = self._mean_ratio(1, is_present / is_present.sum(), True)
        is_varied = is_present.sum() > 1
        return ratios | {
            "error_rate": self._error_rate(),
            "mean_cost": self._mean_cost(),
            "balanced_accuracy": balanced if is_varied else None,
            "mcc": self._correlation() if is_varied else None,
            "kappa": self._kappa(),
        }

    def by_class(self, sampling: Sampling) -> dict[str, list[Estimate | None]]:
        """An error has two entries: one for its own class, and one for the class given."""
        truth, predicted = self.answers.truth, self.answers.predicted
        is_right = truth == predicted
        wrong = np.flatnonzero(~is_right)
        keys = np.concatenate([truth, predicted[wrong]], dtype=np.intp)
        cases = np.concatenate([np.arange(self.count), wrong])
        parts = np.concatenate([is_right, np.zeros(len(wrong))])
        estimates = {}
        for name, share in SHARE_OF_CASES.items():
            wholes = share + (1 - share) * parts
            wholes[self.count :] = 1 - share
            estimates[name] = sampling.ratios(keys, parts, wholes, len(self.cases), cases)
        return estimates

    @cached_property
    def _cells(self) -> tuple[Array, Array, Array]:
        """The true and predicted class of each cell that has cases, and each case's cell."""
        truth, predicted = np.nonzero(self.confusion)
        numbers = np.zeros(self.confusion.shape, np.int32)
        numbers[truth, predicted] = np.arange(len(truth))
        return truth, predicted, numbers[self.answers.truth, self.answers.predicted].astype(np.intp)

    def _by_case(self, effect: Effect) -> Callable[[], Doubles]:
        def effects() -> Doubles:
            truth, predicted, cells = self._cells
            return effect(truth, predicted, truth == predicted).take(cells)

        return effects

    def _error_rate(self) -> Statistic:
        effects = self._by_case(lambda truth, given, is_right: ~is_right / self.count)
        rate = (self.count - int(self.right.sum())) / self.count
        return Statistic(rate, effects, self.count, 1 / self.count)

    def _mean_cost(self) -> Statistic | None:
        if (costs := self.answers.costs) is None:
            return None
        total = float(costs[self.answers.predicted, self.answers.truth].sum(dtype=float))
        effects = self._by_case(
            lambda truth, given, _: costs[given, truth] / np.float64(self.count)
        )
        most = float(costs.max()) or 1
        step = most / self.count
        return Statistic(total / self.count, effects, self.count, step, step / 2, most)

    def _mean_ratio(self, share: float, weights: Doubles, is_averaged: bool) -> Statistic | None:
        """In an average, a class that is never given has a precision of 0."""
        totals = share * self.cases + (1 - share) * self.given
        if not (is_averaged or totals @ weights):
            return None
        totals = np.where(totals, totals, 1)
        ratios, slopes = self.right / totals, weights / totals

        def effect(truth: Array, given: Array, is_right: Array) -> Array:
            falls = slopes * ratios
            fall = share * falls[truth] + (1 - share) * falls[given]
            change: Array = is_right * slopes[truth] - fall
            return change

        value, step = float(ratios @ weights), float(slopes.max())
        return Statistic(value, self._by_case(effect), 1 / step, step, is_averaged * step / 2)

    def _kappa(self) -> Statistic | None:
        if (value := kappa(self.confusion)) is None:
            return None
        cases, given = self.cases / self.count, self.given / self.count
        scale = self.count * (1 - cases @ given)
        effects = self._by_case(
            lambda t, p, is_right: (is_right - (1 - value) * (given[t] + cases[p])) / scale
        )
        return Statistic(value, effects, scale, 1 / scale)

    def _correlation(self) -> Statistic:
        """Matthews's, in Gorodkin's form for any number of classes. One answer for all scores 0."""
        cases, given = self.cases / self.count, self.given / self.count
        spreads = 1 - cases @ cases, 1 - given @ given
        if self.given.max() == self.count:
            return Statistic(0.0, lambda: np.zeros(self.count), self.count)
        scale = self.count * math.sqrt(spreads[0] * spreads[1])
        value = float(self.right.sum() - self.cases @ given) / scale

        def effect(t: Array, p: Array, is_right: Array) -> Array:
            narrowing = (cases[t] / spreads[0] + given[p] / spreads[1]) / self.count
            change: Array = (is_right - given[t] - cases[p]) / scale + value * narrowing
            return change

        return Statistic(min(max(value, -1.0), 1.0), self._by_case(effect), scale, 1 / scale)
