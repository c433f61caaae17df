"""Simulated classifiers whose true measures are known, to see how often intervals cover them."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from c45py.evaluate.answers import Answers
from c45py.evaluate.assessment import assess, assess_together
from c45py.evaluate.measures import Positive, measure

WHOLE_POPULATION = 1_000_000


class Population(NamedTuple):
    shares: tuple[float, ...]  # of the classes; the last is the positive one
    separation: float = 1.0
    is_coarse: bool = False  # with few distinct probabilities, as a tree has
    group_size: int = 1  # so many cases share a class and most of their evidence

    @property
    def positive(self):
        return Positive(len(self.shares) - 1, len(self.shares) > 2)

    def draw(self, rng, count, n_classifiers=1):
        """The answers of equally good classifiers, which share some evidence. A miss costs 5."""
        n_classes, groups = len(self.shares), np.arange(count) // self.group_size
        truth = rng.choice(n_classes, count, p=self.shares).astype(np.uint16)[groups]
        shared = self.separation * np.eye(n_classes)[truth]
        shared += 0.9 * rng.normal(size=shared.shape)[groups]
        costs = 1 - np.eye(n_classes, dtype=np.float32)
        costs[:-1, -1] = 5
        groups, answers = groups if self.group_size > 1 else None, []
        for _ in range(n_classifiers):
            evidence = shared + 0.44 * rng.normal(size=shared.shape)
            odds = np.exp(self.separation * (evidence.round() if self.is_coarse else evidence))
            odds *= self.shares
            table = odds / odds.sum(axis=1, keepdims=True)
            predicted = (table @ costs.T).argmin(axis=1).astype(np.uint16)
            answers.append(Answers(truth, predicted, table, costs, groups))
        return answers


def coverage(population, count, runs, uses_groups=True):
    """For each measure, the share of its intervals that hold the population's value."""
    rng, positive = np.random.default_rng(0), population.positive
    true = measure(population.draw(rng, WHOLE_POPULATION)[0], positive).values
    covered, given = Counter(), Counter()
    for _ in range(runs):
        (answers,) = population.draw(rng, count)
        answers = answers if uses_groups else answers._replace(groups=None)
        for name, estimate in assess(answers, positive).estimates.items():
            given[name] += bool(estimate)
            covered[name] += bool(estimate and estimate.low <= true[name] <= estimate.high)
    return {name: covered[name] / given[name] for name in given}


def false_differences(population, count, runs):
    """For each measure, how often two equally good classifiers seem to differ."""
    rng, found = np.random.default_rng(0), Counter()
    for _ in range(runs):
        _, (_, difference) = assess_together(population.draw(rng, count, 2), population.positive)
        for name, estimate in difference.estimates.items():
            found[name] += bool(estimate and not estimate.low <= 0 <= estimate.high)
    return {name: number / runs for name, number in found.items()}
