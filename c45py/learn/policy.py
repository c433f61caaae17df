"""Turns settings into the constants that the tree kernels follow (Policy in csrc/problem.pxd)."""

from typing import Any

import numpy as np

from c45py.data.dataset import View
from c45py.learn.settings import Settings

single = np.float32

# Normal deviates for one-tailed confidence levels, between which C4.5 and C5.0 interpolate.
LEVELS = np.array([0, 0.001, 0.005, 0.01, 0.05, 0.10, 0.20, 0.40, 1], single)
DEVIATES = np.array([4, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0], single)

FEW_VALUES = 5


def growth_policy(view: View, settings: Settings) -> dict[str, Any]:
    level = single(settings.confidence) / single(100)
    above = max(1, int(np.searchsorted(LEVELS, level)))
    (low, high), (at_low, at_high) = LEVELS[above - 1 : above + 1], DEVIATES[above - 1 : above + 1]
    deviate = at_low + (at_high - at_low) * (level - low) / (high - low)
    # With more cases per class, a test must beat the cost of naming it rather than the mean gain.
    plenty = float(single((len(view.rows) // len(view.schema.classes) - 500) / 500).clip(0, 1))
    factors = settings.costs.class_factors
    return {
        "min_cases": least_cases(settings),
        "confidence": max(level, 1e-6),
        "deviate_squared": deviate * deviate,
        "mean_gain_factor": 1 - plenty,
        "coding_cost_factor": 0.9 * plenty,
        "leaves_per_case": 0,
        "subsets": settings.subsets,
        "regrow": True,
        "cost_weighted": factors is not None,
        "class_factors": [1, 1] if factors is None else factors.tolist(),
    }


def least_cases(settings: Settings) -> float:
    return float(single(settings.min_cases) * single(settings.costs.least_factor))


def many_valued(view: View, settings: Settings) -> set[int]:
    """Discrete attributes with so many values, for these cases, that testing them is rote."""
    attributes = view.schema.attributes

    def has_many(number: int, n_cases: int) -> bool:
        attribute = attributes[number]
        return not attribute.is_numeric and len(attribute.values) + 1 >= 0.3 * n_cases

    if settings.subsets or all(has_many(a, len(view.dataset)) for a in view.schema.testable):
        return set()
    return {
        number
        for number in view.attributes
        if len(attributes[number].values) > FEW_VALUES and has_many(number, len(view.rows))
    }
