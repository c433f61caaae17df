"""Gradient-boosted trees, which stop when their held-out cases no longer gain."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from c45py._kernels.binned.gradient_boosting import Booster
from c45py._kernels.binned.grower import Grower
from c45py._kernels.binned.tree_list import TreeList
from c45py.arrays import Mask
from c45py.learn.growth import BinnedView, Growth, Trained, collected, quads_for
from c45py.models.binned_trees import joined
from c45py.models.calibration import significant
from c45py.models.forest import TreeEnsemble
from c45py.workers import Workers

MOST_ROUNDS, ROUNDS_PER_CHECK = 1000, 10
LEAST_GAIN, LEAST_RELATIVE_GAIN = 1e-5, 5e-4  # in log loss, for a check to count as better
MOST_OUTPUTS = 7  # with more classes, tests are chosen on a sketch of the gradients
LARGEST_CHANCE = 0.8  # that a case is in a tree's sample
MOST_SAMPLED = 60_000
LAST_ROUNDS = 0.25  # a lone holdout joins in for so many more, as a share of the rounds


class _Settings(NamedTuple):
    growth: Growth
    rate: float
    sample: float  # the number of cases that a tree's chances aim at
    patience: float  # how far to go past the best round, as a share of it


def _settings(cases: BinnedView, is_random: bool, is_bagged: bool) -> _Settings:
    count, n_columns = len(cases.labels), len(cases.columns)
    leaves = min(max(math.sqrt(count) / 3, 8), 24)
    if is_bagged:  # averaging the folds' trees undoes some overfitting
        share, rate, sample, patience = 0.3, 0.1, 2.0 * count, 0.4
    else:
        leaves *= math.sqrt(math.log2(max(cases.n_classes, 2)))
        share, rate = 0.3 if is_random else 0.6, 0.06 if cases.n_classes == 2 else 0.15
        sample, patience = min(0.6 * count, MOST_SAMPLED), 0.0
    columns = math.ceil(min(share * n_columns, 6 * math.sqrt(n_columns)))
    scale = max(1, LARGEST_CHANCE * count / sample)  # by which a sample's weights are inflated
    growth = Growth(
        min(round(leaves), 128),
        columns,
        is_random,
        ridge=scale,
        least_weight=0.05,
        least_gain=1e-9,
        category_cost=0.3 * scale,
    )
    return _Settings(growth, rate, sample, patience)


class _Boosting:
    """Of the cases outside one holdout."""

    def __init__(
        self, cases: BinnedView, held: Mask, settings: _Settings, seed: int, workers: Workers
    ) -> None:
        self.cases, self.settings, self.workers = cases, settings, workers
        self.held = np.flatnonzero(held).astype(np.uint32)
        weights, table = cases.weights * ~held, cases.native()
        self.biases = np.array([significant(b) for b in np.log(cases.class_totals(weights))])
        self.booster = Booster(table, cases.labels, weights, self.biases)
        width = quads_for(min(cases.n_classes, MOST_OUTPUTS))
        self.grower = Grower(table, settings.growth, len(weights), width, seed)
        self.trees = TreeList()
        self._update([])

    def _update(self, lists: list[TreeList]) -> None:
        count = len(self.cases.labels)
        self.workers.map_ranges(lambda a, b: self.booster.update(lists, a, b), count)

    def add_trees(self, count: int) -> None:
        (growth, rate, sample, _), booster, stop = self.settings, self.booster, self.workers.stop
        for _ in range(count):
            if stop[0]:
                return
            sampling = sample / float(np.sum(booster.needs))
            booster.grow(self.trees, self.grower, sampling, LARGEST_CHANCE, rate, growth.ridge, stop)
            self._update([self.trees])

    def loss(self) -> float:
        return self.booster.loss(self.held, self.cases.weights)

    def ensemble(self) -> TreeEnsemble:
        method = "boosted random tests" if self.settings.growth.is_random else "boosted best tests"
        return TreeEnsemble(method, collected(self.trees), tuple(self.biases.tolist()))


def boost_gradients(
    cases: BinnedView,
    holdouts: Sequence[Mask],
    is_random: bool,
    seed: int,
    workers: Workers,
    progress: Callable[[int], None],
) -> Trained:
    """There is a sequence of trees for each holdout. They stop together, and are averaged."""
    settings = _settings(cases, is_random, len(holdouts) > 1)
    threads = workers if workers.count > 1 else workers.alone()
    runs = [_Boosting(cases, held, settings, seed + n, threads) for n, held in enumerate(holdouts)]
    held_weight = sum(float(cases.weights[held].sum()) for held in holdouts)
    least_loss, best, rounds = math.inf, 0, 0
    while rounds < min(MOST_ROUNDS, best + 2 * ROUNDS_PER_CHECK + settings.patience * best):
        for run in runs:
            run.add_trees(ROUNDS_PER_CHECK)
        rounds += ROUNDS_PER_CHECK
        progress(rounds)
        loss = sum(run.loss() for run in runs) / held_weight
        if loss < least_loss * (1 - LEAST_RELATIVE_GAIN) - LEAST_GAIN:
            least_loss, best = loss, rounds
    blind = [run.ensemble() for run in runs]
    if len(runs) == 1:
        runs[0].booster.weights = cases.weights
        runs[0].add_trees(math.ceil(LAST_ROUNDS * rounds))
        return Trained(runs[0].ensemble(), blind)
    trees = joined([each.trees for each in blind], [1 / len(runs)] * len(runs))
    biases = tuple(map(significant, np.mean([run.biases for run in runs], axis=0)))
    return Trained(blind[0]._replace(trees=trees, biases=biases), blind)
