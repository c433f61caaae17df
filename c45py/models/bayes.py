"""A naive Bayes classifier, with Weka's estimates."""

import math
from typing import NamedTuple

import numpy as np

from c45py._kernels.predict.bayes import log_normal_masses
from c45py.arrays import Array, Doubles, Singles
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE, NOT_APPLICABLE, UNKNOWN
from c45py.models.calibration import Calibration
from c45py.models.classifier import Consultations, Predictions
from c45py.models.scores import predict_from_scores
from c45py.workers import Workers

LEAST_PROBABILITY = 1e-75


def interval_codes(view: View, attribute: int, cuts: tuple[float, ...]) -> Array:
    """A numeric attribute's codes with intervals for values. A value at a cut goes below it."""
    values = view.dataset.columns[attribute].values
    assert values is not None
    by_code = np.arange(FIRST_VALUE + len(values), dtype=np.uint16)
    by_code[FIRST_VALUE:] = FIRST_VALUE + np.searchsorted(cuts, values) if cuts else FIRST_VALUE
    return by_code.take(view.codes(attribute))


class Frequencies(NamedTuple):
    """A discrete attribute's factor, or a numeric one's if it has `cuts`."""

    attribute: int
    counts: Doubles  # by code and class; unknown values are not counted
    cuts: tuple[float, ...] | None = None
    is_open: bool = False  # as `discrete N` is: then its values are those that training met

    @property
    def first_code(self) -> int:
        """N/A is a value only if training met it."""
        return NOT_APPLICABLE if self.counts[NOT_APPLICABLE].any() else FIRST_VALUE

    def probabilities(self) -> Doubles:
        """By code and class, with Laplace's correction. What is not a value has 1."""
        is_value: Array = self.counts.sum(axis=1) > 0
        is_value[FIRST_VALUE:] |= not self.is_open
        counts, table = self.counts[is_value], np.ones_like(self.counts)
        table[is_value] = (counts + 1) / (counts.sum(axis=0) + len(counts))
        return table

    def log_likelihoods(self, view: View) -> Doubles:
        cuts, number = self.cuts, self.attribute
        codes = view.codes(number) if cuts is None else interval_codes(view, number, cuts)
        return np.log(self.probabilities()).take(codes, axis=0)


class Normal(NamedTuple):
    attribute: int
    step: float  # values are rounded to multiples of this
    means: Doubles
    deviations: Doubles

    def log_likelihoods(self, view: View) -> Doubles:
        values, codes = view.dataset.columns[self.attribute].values, view.codes(self.attribute)
        assert values is not None
        met, places = np.unique(codes, return_inverse=True)
        numeric = met >= FIRST_VALUE
        table = np.zeros((len(met), len(self.means)))
        table[numeric] = log_normal_masses(
            values[met[numeric] - FIRST_VALUE], *self[1:], LEAST_PROBABILITY
        )
        return table.take(places, axis=0)


class NaiveBayes(NamedTuple):
    class_weights: Doubles
    factors: tuple[Frequencies | Normal, ...]
    costs: Singles | None = None
    calibration: Calibration = Calibration()

    @property
    def size(self) -> int:
        return len(self.factors)

    @property
    def kind(self) -> str:
        return "naive-bayes"

    @property
    def unit(self) -> str:
        return "attributes"

    @property
    def is_trivial(self) -> bool:
        return not self.factors

    @property
    def default_class(self) -> int:
        return int(self.class_weights.argmax())

    @property
    def priors(self) -> Doubles:
        return (self.class_weights + 1) / float(self.class_weights.sum() + len(self.class_weights))

    def log_scores(self, view: View) -> Doubles:
        scores = np.tile(np.log(self.priors), (len(view.rows), 1))
        for factor in self.factors:
            scores += factor.log_likelihoods(view)
        return scores

    @property
    def tested_attributes(self) -> list[int]:
        return [factor.attribute for factor in self.factors]

    @property
    def temperature(self) -> float:
        """Attributes repeat each other's evidence, so the log-scores are divided by this."""
        return max(1.0, math.sqrt(self.size) / 2)

    def predict(
        self,
        view: View,
        workers: Workers,
        consulted: Consultations | None = None,
        estimates: Doubles | None = None,
    ) -> Predictions:
        for factor in self.factors:
            if consulted:
                consulted.add(factor.attribute, view.codes(factor.attribute) != UNKNOWN)

        def log_scores(part: slice) -> Doubles:
            return self.log_scores(view._replace(rows=view.rows[part]))

        return predict_from_scores(
            log_scores,
            len(view.rows),
            self.costs,
            self.calibration,
            workers,
            estimates,
            self.temperature,
        )
