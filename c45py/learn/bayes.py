"""Fits naive Bayes."""

import numpy as np

from c45py.arrays import Array, Doubles, Labels, Singles
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE, UNKNOWN
from c45py.learn.discretising import mdl_cuts
from c45py.learn.parameters import BayesParameters
from c45py.learn.training import Trial
from c45py.learn.weights import Costs
from c45py.models.bayes import Frequencies, NaiveBayes, Normal, interval_codes
from c45py.workers import Workers

DEFAULT_STEP = 0.01


class BayesLearner:
    def __init__(self, view: View, parameters: BayesParameters, workers: Workers) -> None:
        self.view, self.parameters, self.workers = view, parameters, workers
        self.costs = Costs(view.costs)  # they act only on decisions
        self.labels = view.labels
        self.n_classes = len(view.schema.classes)
        self.remarks: list[str] = []

    def build(self, trial: Trial) -> NaiveBayes:
        weights = trial.weights
        factors = self.workers.map(
            lambda number: self.factor(number, weights), self.view.attributes
        )
        if not factors and trial.number == 0:
            self.remarks.append("no attribute is available, so every case gets the same class")
        class_weights = np.bincount(self.labels, weights, self.n_classes).astype(float)
        return NaiveBayes(class_weights, tuple(factors), self.costs.matrix)

    def factor(self, number: int, weights: Singles) -> Frequencies | Normal:
        view, attribute, cuts = self.view, self.view.schema.attributes[number], None
        if not attribute.is_numeric:
            codes, n_values = view.codes(number), len(attribute.values)
        elif self.parameters.discretise:
            cuts = mdl_cuts(view, number, self.labels, weights)
            codes, n_values = interval_codes(view, number, cuts), len(cuts) + 1
        else:
            return self._normal(number, weights)
        counts = count_by_class(codes, FIRST_VALUE + n_values, self.labels, self.n_classes, weights)
        counts[UNKNOWN] = 0
        return Frequencies(number, counts, cuts, attribute.most_values > 0)

    def _normal(self, number: int, weights: Singles) -> Normal:
        values, codes = self.view.dataset.columns[number].values, self.view.codes(number)
        assert values is not None
        known = codes >= FIRST_VALUE
        places, labels, weights = codes[known] - FIRST_VALUE, self.labels[known], weights[known]
        distinct = values[np.flatnonzero(np.bincount(places))]
        if len(distinct) < 2:  # it must favour no class
            means = np.full(self.n_classes, distinct.sum())
            return Normal(number, DEFAULT_STEP, means, np.full(self.n_classes, DEFAULT_STEP / 6))
        step = float(np.ptp(distinct)) / (len(distinct) - 1)
        if (
            distinct / step % 1 == 0.5
        ).all():  # Weka would round -1 and 1, or 3 and 5, to one value
            step /= 2
        numbers = np.rint(values[places] / step) * step
        totals = np.maximum(np.bincount(labels, weights, self.n_classes), np.finfo(float).tiny)
        means = np.bincount(labels, weights * numbers, self.n_classes) / totals
        squares = np.bincount(labels, weights * (numbers - means[labels]) ** 2, self.n_classes)
        deviations = np.sqrt(squares / totals)
        # A class without values gets everyone's curve. Weka's spike at zero would attract cases.
        absent = totals <= np.finfo(float).tiny
        if absent.any():
            means[absent], deviations[absent] = numbers.mean(), numbers.std()
        return Normal(number, step, means, np.maximum(deviations, step / 6))


def count_by_class(
    codes: Array, n_codes: int, labels: Labels, n_classes: int, weights: Singles
) -> Doubles:
    cells = np.bincount(codes.astype(np.intp) * n_classes + labels, weights, n_codes * n_classes)
    return cells.astype(float, copy=False).reshape(n_codes, n_classes)
