"""Fits the weights of some ensembles, and the power of their blend, to held-out cases."""

import math
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles, Labels, Singles
from c45py.models.calibration import Calibration, significant

PRIOR = 2.0  # how firmly the logarithms are drawn to those of equal weights, and a power of 1
LEAST_WEIGHT = 0.08  # an ensemble with less is not worth its size
STEPS = (1.0, 0.5, 0.25, 0.1, 0.03)
MOST_LOG = 4.0


class Blend(NamedTuple):
    weights: list[float]
    calibration: Calibration


def sharpened(shares: Array, power: float, priors: Doubles) -> Array:
    """A low power leads back to the priors. The last axis is by class."""
    odds = (shares / priors + 1e-12) ** power * priors
    result: Array = odds / odds.sum(axis=-1, keepdims=True)
    return result


def fit_blend(
    shares: Doubles, labels: Labels, weights: Singles, priors: Doubles, spread: float
) -> Blend:
    """The shares are by ensemble, case and class."""
    cases = np.arange(len(labels))

    def mixture(logs: Doubles) -> Doubles:
        odds = np.exp(logs[1:])
        odds[odds < LEAST_WEIGHT * odds.sum()] = 0
        mixed: Doubles = odds / odds.sum()
        return mixed

    def loss(logs: Doubles) -> float:
        mixed = (mixture(logs)[:, None, None] * shares).sum(axis=0)
        of_truth = sharpened(mixed, math.exp(logs[0]), priors)[cases, labels]
        fit = -(weights * np.log(of_truth + spread / len(priors))).sum()
        return round(float(fit + PRIOR * (logs**2).sum()), 6)  # so that rounding errors tie

    logs = np.zeros(1 + len(shares))
    least = loss(logs)
    for step in STEPS:
        for move in np.vstack([np.eye(len(logs)), -np.eye(len(logs))]) * step:
            while abs(logs + move).max() <= MOST_LOG and (tried := loss(logs + move)) < least:
                logs, least = logs + move, tried
    power = significant(math.exp(logs[0]))
    factors = (1 - power) * np.log(priors)
    factors = tuple(map(significant, np.exp(factors - factors.max()).clip(1e-90)))
    return Blend(list(map(significant, mixture(logs))), Calibration(power, factors, spread))
