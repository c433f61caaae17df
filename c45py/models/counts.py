"""Counts of cases. Like C5.0's they are in single precision, until that would lose a case."""

import numpy as np

from c45py.arrays import Array, Doubles

LARGE = 2**24


def stored_counts(weights: Array) -> Doubles:
    stored: Doubles = np.where(
        np.less(weights, LARGE), np.float32(weights), np.rint(weights, dtype=float)
    )
    return stored


def tenths(weights: Array) -> Doubles:
    """As reports show them."""
    weights = np.maximum(weights, 0)
    rounded = np.rint(np.float32(weights) * np.float32(10)).astype(float) / 10
    shown: Doubles = np.where(weights * 10 < LARGE, rounded, np.round(np.float64(weights), 1))
    return shown
