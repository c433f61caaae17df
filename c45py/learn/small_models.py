"""What the learners of small trees and of scorecards share."""

import math
from typing import ClassVar

import numpy as np

from c45py.arrays import Doubles
from c45py.data.dataset import View
from c45py.data.duplicates import in_content_order
from c45py.learn.distilling import examples_for
from c45py.learn.growth import binned_view
from c45py.learn.weights import Costs, initial_weights, weighting_costs
from c45py.workers import Workers

MOST_FACTOR_RATIO = 1000


class SmallModelLearner:
    """The slow part is done once, so that models of several sizes cost little more than one."""

    n_synthetic: ClassVar[int]  # about so many cases are made up, where there are few

    def __init__(self, view: View, seed: int, workers: Workers) -> None:
        self.view, self.seed, self.workers = in_content_order(view), seed, workers
        self.real = binned_view(self.view, workers)
        self.examples = examples_for(self.real, self.n_synthetic, seed, workers)
        factors = weighting_costs(view).class_factors
        factors = np.ones(self.real.n_classes, np.float32) if factors is None else factors
        # The search goes by these, so that it spends its size where errors are dear.
        self.class_factors = factors.clip(factors.max() / MOST_FACTOR_RATIO)
        self.weighted = self.examples._replace(targets=self.examples.targets * self.class_factors)
        self.weights = np.zeros(len(view.dataset), np.float32)  # by row of the dataset
        self.weights[view.rows] = initial_weights(view, Costs())

    def gains(self, cases: View, passing: Doubles, failing: Doubles) -> Doubles:
        """Of log-likelihood by passing a test, from the true classes' probabilities either way."""
        gains: Doubles = self.weights[cases.rows] * np.log((passing + 1e-6) / (failing + 1e-6))
        return gains

    def chance_gain(self) -> float:
        """About the largest chi-squared that the search would find in noise."""
        weights = self.weighted.targets.sum(axis=1, dtype=float)
        n_tests = 100 * max(1, len(self.real.columns))
        return 2 * math.log(n_tests) * float((weights**2).sum() / weights.sum())
