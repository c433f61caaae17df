"""Gradient-boosted trees, which stop when their held-out cases no longer gain."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from c45py._kernels.binned.gradient_boosting import Booster
from c45py._kernels.binned.grower import Grower
from c45py.arrays import Mask
from c45py.learn.growth import BinnedView, Growth, Trained, collected, quads_for
from c45py.models.binned_trees import joined
from c45py.models.calibration import significant
from c45py.models.forest import TreeEnsemble
from c45py.workers import Stopped, Workers

ROUNDS_PER_CHECK = 10
MOST_ROUNDS, MOST_SCORES = 600, 8000  # there are fewer rounds where each has many scores
LEAST_GAIN, LEAST_RELATIVE_GAIN = 1e-5, 2.5e-4  # in log loss, for a check to count as better
MOST_OUTPUTS = 7  # with more classes, tests are chosen on a sketch of the gradients
LARGEST_CHANCE = 0.8  # that a case is in a tree's sample
MOST_SAMPLED, MANY_CASES = 60_000, 200_000
MOST_LEAVES = 96
LEAST_NEED = 0.003
LAST_ROUNDS = 0.2  # a lone holdout joins in for so many more, as a share of the rounds


class _Settings(NamedTuple):
    growth: Growth
    rounds: int  # at most
    rate: float
    sample: float  # the number of cases that a tree's chances aim at
    patience: float  # how far to go past the best round, as a share of it


def _settings(cases: BinnedView, is_random: bool, is_bagged: bool) -> _Settings:
    count, n_columns = len(cases.labels), len(cases.columns)
    leaves = min(max(math.sqrt(count) / 3, 8), 24)
    columns = min(0.3 * n_columns, 6 * math.sqrt(n_columns))
    if is_bagged:  # averaging the folds' trees undoes some overfitting
        rounds, rate = (400, 0.1) if count < 1000 else (250, 0.15)
        sample, patience, ridge, category_cost, least_share = 2.0 * count, 0.4, 1.0, 0.3, 0.0
    else:
        scale = min(count / MANY_CASES, 1)  # many cases can fill larger trees, and larger leaves
        leaves *= (1 + (1.3 if is_random else 0.7) * scale) * math.log2(
            max(cases.n_classes, 2)
        ) ** 0.5
        least_share = 0.001 * scale
        columns = max(columns, 5) * (1 if is_random else 2)
        rounds = min(MOST_ROUNDS, max(100, MOST_SCORES // cases.n_classes))
        rate = 0.055 if cases.n_classes == 2 else min(max(0.15, 45 / rounds), 0.3)
        sample, patience = min(0.6 * count, MOST_SAMPLED), 0.0
        inflation = LARGEST_CHANCE * count / sample  # of the weights in a sample
        ridge, category_cost = 0.3 * inflation, 0.5 * inflation
    growth = Growth(
        min(round(leaves), MOST_LEAVES),
        math.ceil(columns),
        is_random,
        ridge=ridge,
        least_weight=0.02,
        least_share=least_share,
        least_gain=1e-9,
        category_cost=category_cost,
    )
    return _Settings(growth, rounds, rate, sample, patience)


class _Boosting:
    """Of the cases outside one holdout."""

    def __init__(
        self, cases: BinnedView, held: Mask, settings: _Settings, seed: int, workers: Workers
    ) -> None:
        self.cases, self.held, self.settings, self.workers = cases, held, settings, workers
        self.weights, table = cases.weights * ~held, cases.native()
        self.biases = np.array(list(map(significant, np.log(cases.class_totals(self.weights)))))
        width = quads_for(min(cases.n_classes, MOST_OUTPUTS))
        grower = Grower(table, settings.growth, len(held), width, seed)
        self.booster = Booster(table, grower, cases.labels, self.biases)
        self.shares_of_truth = np.empty(len(held), np.float32)
        self._score()

    def _score(self) -> None:
        fill = partial(self.booster.fill_shares_of_truth, self.shares_of_truth)
        self.workers.map_ranges(fill, len(self.held))

    def add_trees(self) -> None:
        """Cases that are further from right are likelier to be sampled, and then weigh less."""
        needs = self.weights * np.sqrt(np.maximum(1 - self.shares_of_truth, LEAST_NEED**2))
        chances = np.minimum(needs * (self.settings.sample / needs.sum()), LARGEST_CHANCE)
        weights = self.weights * LARGEST_CHANCE / np.maximum(chances, 1e-30)
        for _ in range(ROUNDS_PER_CHECK):
            self.booster.grow(chances, weights, self.settings.rate, self.workers.stop)
            self.workers.map_ranges(self.booster.add_last_tree, len(chances))
            if self.workers.stop[0]:
                raise Stopped
        self._score()

    def loss(self) -> float:
        logs = np.log(self.shares_of_truth[self.held] + 1e-6, dtype=float)
        return -float((self.cases.weights[self.held] * logs).sum())

    def ensemble(self) -> TreeEnsemble:
        method = "boosted random tests" if self.settings.growth.is_random else "boosted best tests"
        return TreeEnsemble(method, collected(self.booster.trees), tuple(self.biases.tolist()))


def boost_gradients(
    cases: BinnedView,
    holdouts: Sequence[Mask],
    is_random: bool,
    seed: int,
    workers: Workers,
    progress: Callable[[float], None],
) -> Trained:
    """There is a sequence of trees for each holdout. They stop together, and are averaged."""
    settings = _settings(cases, is_random, len(holdouts) > 1)
    runs = [_Boosting(cases, held, settings, seed + n, workers) for n, held in enumerate(holdouts)]
    held_weight = sum(float(cases.weights[held].sum()) for held in holdouts)
    least_loss, best, rounds = math.inf, 0, 0
    while rounds < min(settings.rounds, best + 2 * ROUNDS_PER_CHECK + settings.patience * best):
        for run in runs:
            run.add_trees()
        rounds += ROUNDS_PER_CHECK
        progress(rounds / settings.rounds)
        loss = sum(run.loss() for run in runs) / held_weight
        if loss < least_loss * (1 - LEAST_RELATIVE_GAIN) - LEAST_GAIN:
            least_loss, best = loss, rounds
    blind = [run.ensemble() for run in runs]

    def finish(threads: Workers) -> TreeEnsemble:
        if len(runs) > 1:
            trees = joined([each.trees for each in blind], [1 / len(runs)] * len(runs))
            biases = tuple(map(significant, np.mean([run.biases for run in runs], axis=0)))
            return blind[0]._replace(trees=trees, biases=biases)
        runs[0].weights, runs[0].workers = cases.weights, threads
        for _ in range(math.ceil(LAST_ROUNDS * rounds / ROUNDS_PER_CHECK)):
            runs[0].add_trees()
        return runs[0].ensemble()

    return Trained(blind, finish)
