"""How much a forest's held-out log loss rises when one attribute is shuffled."""

import math
from collections.abc import Sequence

import numpy as np

from c45py._kernels.binned.scoring import Scorer
from c45py.arrays import Array, Doubles
from c45py.learn.growth import BinnedView
from c45py.models.binning import attributes_of
from c45py.models.calibration import Calibration, significant
from c45py.models.forest import TreeEnsemble
from c45py.models.scores import settled
from c45py.workers import Workers

MOST_CASES, MOST_CELLS, CELLS_AT_ONCE = 3000, 20_000_000, 500_000
CASES_AT_ONCE = 500
FALSE_ALARMS = 0.05  # roughly, the chance that any useless attribute is given some importance


def importances(
    cases: BinnedView,
    blind: Sequence[tuple[Array, Sequence[TreeEnsemble]]],
    calibration: Calibration,
    workers: Workers,
) -> dict[int, float]:
    """`blind` has some held-out rows, and ensembles that did not see them.

    A rise that chance could explain is left out.
    """
    attributes, places = attributes_of(cases.columns)
    cells = (len(attributes) + 1) * cases.n_classes
    most = max(2, min(MOST_CASES, MOST_CELLS // cells) // len(blind))
    step = min(max(1, CELLS_AT_ONCE // cells), CASES_AT_ONCE)
    samples = [cases.sample(held, most) for held, _ in blind]
    jobs = []
    for (rows, _), (held, ensembles) in zip(samples, blind, strict=True):
        others = np.random.default_rng(0).choice(held, len(rows))
        parts = (slice(at, at + step) for at in range(0, len(rows), step))
        jobs += [(rows[part], others[part], ensembles) for part in parts]

    def rises(job: tuple[Array, Array, Sequence[TreeEnsemble]]) -> Doubles:
        return _rises(cases, *job, places, calibration, workers)

    table = np.concatenate(workers.map(rises, jobs))
    rows, weights = map(np.concatenate, zip(*samples, strict=True))
    weights /= weights.sum()
    means = (table * weights[:, None]).sum(axis=0)
    deviations = (table - means) * weights[:, None]
    if cases.groups is not None:
        groups = np.unique(cases.groups[rows], return_inverse=True)[1]
        deviations, by_case = np.zeros_like(deviations), deviations
        np.add.at(deviations, groups, by_case)
    least = math.sqrt(2 * math.log(len(attributes) / FALSE_ALARMS))
    is_real = means > least * np.sqrt((deviations**2).sum(axis=0)) + 1e-6
    found = zip(attributes[is_real].tolist(), map(significant, means[is_real]), strict=True)
    return dict(sorted(found, key=lambda item: -item[1]))


def _rises(
    cases: BinnedView,
    rows: Array,
    others: Array,
    ensembles: Sequence[TreeEnsemble],
    places: Array,
    calibration: Calibration,
    workers: Workers,
) -> Doubles:
    """By case and attribute, when the case has that attribute's value from the other case."""
    bins = cases.bins.take(rows, axis=1)
    by_case, of_others = bins.T.copy(), cases.bins.take(others, axis=1).T.copy()
    shape = len(rows), int(places.max()) + 2, cases.n_classes  # the last is with no change
    shares = np.zeros(shape)
    for each in ensembles:
        totals = np.zeros(shape, np.float32)
        Scorer(each.trees).add_exchanges(by_case, of_others, places, totals)
        totals += each.trees.totals(bins, cases.n_classes, workers.stop)[:, None]
        shares += each.weight * each.shares(totals)
    settled(shares.reshape(-1, cases.n_classes), calibration)
    logs = np.log(shares[np.arange(len(rows)), :, cases.labels[rows]])
    rises: Doubles = logs[:, -1:] - logs[:, :-1]
    return rises
