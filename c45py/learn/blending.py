"""Fits the weights of some ensembles, and the power of their blend, to held-out cases."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles, Labels, Singles
from c45py.learn.growth import BinnedView
from c45py.models.calibration import Calibration, significant, usual_spread
from c45py.models.forest import TreeEnsemble
from c45py.workers import Workers

PRIOR = 2.0  # how firmly the logarithms are drawn to those of equal weights and the usual power
USUAL_POWER = 1.3  # since an average is more timid than its parts
LEAST_WEIGHT = 0.08  # an ensemble with less is not worth its size
STEPS = (1.0, 0.5, 0.25, 0.1, 0.03)
MOST_LOG = 3.0
MOST_CELLS = 200_000


class Blend(NamedTuple):
    weights: list[float]
    calibration: Calibration


def fit_blend(
    cases: BinnedView,
    held: Sequence[Array],
    blind: Sequence[Sequence[TreeEnsemble]],
    workers: Workers,
) -> Blend:
    """For each kind of ensemble, `blind` has one that did not see each set of held-out rows."""
    spread, totals = usual_spread(len(cases.labels), cases.n_classes), cases.class_totals()
    if not held:
        return Blend([1 / len(blind)] * len(blind), Calibration(spread=spread))
    held = [rows[: max(1, MOST_CELLS // cases.n_classes // len(held))] for rows in held]
    bins, every = [cases.bins.take(rows, axis=1) for rows in held], np.concatenate(held)

    def shares_of(ensembles: Sequence[TreeEnsemble]) -> Doubles:
        return np.concatenate(
            [
                each.shares(each.trees.totals(some, cases.n_classes, workers.stop))
                for each, some in zip(ensembles, bins, strict=True)
            ]
        )

    shares = np.array(workers.map(shares_of, blind))
    return _search(shares, cases.labels[every], cases.weights[every], totals / totals.sum(), spread)


def _search(
    shares: Doubles, labels: Labels, weights: Singles, priors: Doubles, spread: float
) -> Blend:
    """The shares are by ensemble, case and class. A low power leads back to the priors."""
    cases = np.arange(len(labels))

    def mixture(logs: Doubles) -> Doubles:
        odds = np.exp(logs[1:])
        odds[odds < LEAST_WEIGHT * odds.sum()] = 0
        mixed: Doubles = odds / odds.sum()
        return mixed

    def power(logs: Doubles) -> float:
        return significant(USUAL_POWER * math.exp(logs[0]))

    def loss(logs: Doubles) -> float:
        mixed = (mixture(logs)[:, None, None] * shares).sum(axis=0)
        ratios = mixed / priors + 1e-12
        odds = (ratios / ratios.max(axis=1, keepdims=True)) ** power(logs) * priors
        of_truth = odds[cases, labels] / odds.sum(axis=1)
        fit = -(weights * np.log(of_truth + spread / len(priors))).sum()
        return round(float(fit + PRIOR * (logs**2).sum()), 6)  # so that rounding errors tie

    logs = np.zeros(1 + len(shares))
    least = loss(logs)
    for step in STEPS:
        for move in np.vstack([np.eye(len(logs)), -np.eye(len(logs))]) * step:
            while abs(logs + move).max() <= MOST_LOG and (tried := loss(logs + move)) < least:
                logs, least = logs + move, tried
    shifts = (1 - power(logs)) * np.log(priors)
    factors = tuple(map(significant, np.exp(shifts - shifts.max()).clip(1e-90)))
    return Blend(list(map(significant, mixture(logs))), Calibration(power(logs), factors, spread))
