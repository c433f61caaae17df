"""The weights that cases start with, from case weights and misclassification costs."""

from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles, Mask, Singles
from c45py.data.dataset import View
from c45py.errors import InputError


class Costs(NamedTuple):
    matrix: Singles | None = None  # matrix[predicted, true]
    # With two classes, costs also steer growth: each class's cases are weighted by a factor.
    class_factors: Singles | None = None

    @property
    def least_factor(self) -> float:
        return 1.0 if self.class_factors is None else float(self.class_factors.min())


def weighting_costs(view: View) -> Costs:
    """The factors depend on the classes' shares, so they come from the cases being learnt."""
    matrix = view.costs
    # A zero cost would erase a class, so then costs only choose the leaves' classes.
    if matrix is None or len(matrix) != 2 or not (matrix[0, 1] and matrix[1, 0]):
        return Costs(matrix)
    given = _given_weights(view)
    counts = np.bincount(view.labels, None if given is None else np.where(given > 0, given, 1), 2)
    cost_of_missing = np.array([matrix[1, 0], matrix[0, 1]])
    mean = np.float32((counts * cost_of_missing).sum() / counts.sum())
    return Costs(matrix, cost_of_missing / mean)


def initial_weights(view: View, costs: Costs) -> Singles:
    given = _given_weights(view)
    weights: Array = np.ones(len(view.rows), np.float32 if given is None else np.float64)
    if given is not None and (usable := given > 0).any():
        weights[usable] = given[usable] / given[usable].mean()
    if costs.class_factors is not None:
        weights *= costs.class_factors[view.labels]
    return weights.astype(np.float32, copy=False)


def without_weightless(view: View) -> View:
    """A case of weight 0 takes no part in learning."""
    given = _given_weights(view)
    if given is None or given.all():
        return view
    if not given.any():
        raise InputError("every case to learn from has a case weight of 0; give some more")
    return view.take(given != 0)


def total_weight(weights: Singles, cases: Mask) -> float:
    return float((weights * cases).sum(dtype=np.float64))


def _given_weights(view: View) -> Doubles | None:
    attribute = view.schema.case_weight
    if attribute is None:
        return None
    return view.dataset.columns[attribute].numbers(view.rows).astype(np.float32).astype(np.float64)
