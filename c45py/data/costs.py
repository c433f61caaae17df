"""Misclassification costs: a matrix, by predicted class and then true class."""

from collections.abc import Mapping

import numpy as np

from c45py.arrays import Array, Singles

# Beyond these, products and ratios of costs leave single precision.
LEAST_COST, GREATEST_COST = 1e-12, 1e12

type Entries = Mapping[tuple[int, int], float]


def cost_matrix(entries: Entries, n_classes: int) -> Singles | None:
    """None if every error costs 1, as those do that have no entry. Right answers are free."""
    errors = {pair: cost for pair, cost in entries.items() if pair[0] != pair[1]}
    listed = np.array(list(errors.values()), np.float32)
    if (listed == 1).all():
        return None
    costs = np.ones((n_classes, n_classes), np.float32)
    np.fill_diagonal(costs, 0)
    costs[tuple(np.transpose(list(errors)))] = listed
    return costs


def cost_entries(costs: Singles | None) -> Entries:
    if costs is None:
        return {}
    return {(a, b): float(costs[a, b]) for a, b in np.argwhere(costs != 1).tolist() if a != b}


def costs_of_missing(by_class: Array) -> Singles:
    """Costs that depend only on the true class."""
    costs = np.tile(by_class.astype(np.float32), (len(by_class), 1))
    np.fill_diagonal(costs, 0)
    return costs


def class_factors(costs: Singles, totals: Array, is_balanced: bool = False) -> Singles | None:
    """By which each class's cases are weighted, given the classes' totals; or None if by none."""
    cost_of_missing: Singles = costs.max(axis=0)
    # A zero cost would erase a class, so then costs only choose the leaves' classes.
    if not (is_balanced or (len(costs) == 2 and cost_of_missing.all())):
        return None
    mean = np.float32((totals * cost_of_missing).sum() / totals.sum())
    factors: Singles = cost_of_missing / mean
    return factors
