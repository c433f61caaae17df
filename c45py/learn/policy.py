"""The constants that the tree kernels follow (Policy in csrc/tree/problem.pxd)."""

__lazy_modules__ = ["statistics"]

import math
from statistics import NormalDist
from typing import Any

import numpy as np

from c45py.data.dataset import View
from c45py.learn.parameters import TreeParameters
from c45py.learn.weights import Costs

single = np.float32

# Normal deviates for one-tailed confidence levels, between which C5.0 interpolates.
LEVELS = np.array([0, 0.001, 0.005, 0.01, 0.05, 0.10, 0.20, 0.40, 1], single)
DEVIATES = np.array([4, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0], single)

FEW_VALUES = 5


def growth_policy(view: View, parameters: TreeParameters, costs: Costs) -> dict[str, Any]:
    level = single(parameters.confidence) / single(100)
    deviate = _exact_deviate(level) if parameters.release_8 else _interpolated_deviate(level)
    # With more cases per class, a test must beat the cost of naming it rather than the mean gain.
    plenty = float(single((len(view.rows) // len(view.schema.classes) - 500) / 500).clip(0, 1))
    release_8 = parameters.release_8
    factors = costs.class_factors if len(view.schema.classes) == 2 else None  # the kernels take two
    return {
        "min_cases": least_cases(parameters, costs),
        "confidence": max(level, 1e-6),
        "deviate_squared": deviate * deviate,
        "mean_gain_factor": 1 - plenty,
        "coding_cost_factor": 0.9 * plenty,
        "leaves_per_case": 0,
        "purity": 1 - 1e-7 if release_8 else 0.999,
        "least_branch": 1e-6 if release_8 else 0.05,
        "many_values": math.inf if _all_many_valued(view, len(view.rows)) else 0.3 * len(view.rows),
        "release_8": release_8,
        "screens_gains": not release_8,
        "subsets": parameters.subsets,
        "regrow": not release_8,
        "cost_weighted": factors is not None,
        "class_factors": [1, 1] if factors is None else factors.tolist(),
    }


def _interpolated_deviate(level: np.float32) -> np.float32:
    above = max(1, int(np.searchsorted(LEVELS, level)))
    (low, high), (at_low, at_high) = LEVELS[above - 1 : above + 1], DEVIATES[above - 1 : above + 1]
    return single(at_low + (at_high - at_low) * (level - low) / (high - low))


def _exact_deviate(level: np.float32) -> np.float32:
    """As in J48, the one implementation of C4.5 that can be freely run and compared."""
    return single(-NormalDist().inv_cdf(min(max(float(level), 1e-6), 0.5)))


def least_cases(parameters: TreeParameters, costs: Costs) -> float:
    return float(single(parameters.min_cases) * single(costs.least_factor))


def many_valued(view: View, parameters: TreeParameters) -> set[int]:
    """Discrete attributes with so many values, for these cases, that testing them is rote."""
    if parameters.subsets or parameters.release_8 or _all_many_valued(view, len(view.dataset), 1):
        return set()
    counts = {number: len(view.schema.attributes[number].values) for number in view.attributes}
    return {a for a, n in counts.items() if n > FEW_VALUES and n + 1 >= 0.3 * len(view.rows)}


def _all_many_valued(view: View, n_cases: int, extra_values: int = 0) -> bool:
    attributes = (view.schema.attributes[number] for number in view.schema.testable)
    return all(
        not a.is_numeric and len(a.values) + extra_values >= 0.3 * n_cases for a in attributes
    )
