"""The weights that cases start with, from case weights and misclassification costs."""

import copy
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Mask, Singles
from c45py.data.costs import class_factors, costs_of_missing
from c45py.data.dataset import View
from c45py.errors import InputError


class Costs(NamedTuple):
    matrix: Singles | None = None  # matrix[predicted, true]
    # With two classes, or --balance, costs also steer growth: each class's cases get a factor.
    class_factors: Singles | None = None

    @property
    def least_factor(self) -> float:
        return 1.0 if self.class_factors is None else float(self.class_factors.min())


def weighting_costs(view: View) -> Costs:
    """The factors depend on the classes' shares, so they come from the cases being learnt."""
    matrix = view.costs
    if matrix is None:
        return Costs()
    factors = class_factors(matrix, _class_totals(view), view.dataset.is_balanced)
    return Costs(matrix, factors)


def balanced(view: View) -> View:
    """The same cases, with costs under which every class counts equally."""
    if view.dataset.is_balanced:
        return view
    if view.costs is not None:
        raise InputError(
            "--balance and the .costs file each say how much the classes count;"
            " drop --balance, or ignore the costs with -e"
        )
    totals = _class_totals(view)
    dataset = copy.copy(view.dataset)
    cost_of_missing = np.divide(totals.max(), totals, out=np.ones(len(totals)), where=totals > 0)
    dataset.costs, dataset.is_balanced = costs_of_missing(cost_of_missing), True
    return view._replace(dataset=dataset)


def _class_totals(view: View) -> Array:
    given = view.case_weights()
    weights = None if given is None else np.where(given > 0, given, 1)
    return np.bincount(view.labels, weights, len(view.schema.classes))


def initial_weights(view: View, costs: Costs) -> Singles:
    given = view.case_weights()
    weights: Array = np.ones(len(view.rows), np.float32 if given is None else np.float64)
    if given is not None and (usable := given > 0).any():
        weights[usable] = given[usable] / given[usable].mean()
    if costs.class_factors is not None:
        weights *= costs.class_factors[view.labels]
    return weights.astype(np.float32, copy=False)


def without_weightless(view: View) -> View:
    """A case of weight 0 takes no part in learning."""
    given = view.case_weights()
    if given is None or given.all():
        return view
    if not given.any():
        raise InputError("every case to learn from has a case weight of 0; give some more")
    return view.take(given != 0)


def total_weight(weights: Singles, cases: Mask) -> float:
    return float((weights * cases).sum(dtype=np.float64))
