"""What a small model is fitted to: a sample of many cases, or a forest's opinion of few.

A few cases cannot show where a small model's tests belong. A forest learns more from them, and
can label any number of synthetic cases, so the model is fitted to those.
"""

from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Singles
from c45py.data.schema import FIRST_VALUE, UNKNOWN
from c45py.learn.forest import FEW_CASES, grow_forest
from c45py.learn.growth import BinnedView
from c45py.models.binning import attributes_of
from c45py.models.scores import settled
from c45py.workers import Workers

MOST_PER_CASE = 60  # synthetic cases
EXCHANGED = 0.5  # the share of a synthetic case's values that come from another case
OWN_CLASS = 0.8  # how often that is of its own class; otherwise it may be of any
MANY_VALUES = 12
LEAST_CASES = 2  # real ones, in a leaf or under a rule
MOST_CASES, MOST_CELLS = 60_000, 8_000_000  # of a sample


class Examples(NamedTuple):
    cases: BinnedView  # whose labels and weights give way to the targets
    targets: Singles  # by case and class; in all, they weigh as much as the real cases
    n_real: int  # they come first

    @property
    def is_distilled(self) -> bool:
        return self.n_real < len(self.targets)


def examples_for(cases: BinnedView, n_synthetic: int, seed: int, workers: Workers) -> Examples:
    """The cases must be in no particular order."""
    count, most = len(cases.labels), min(MOST_CASES, MOST_CELLS // cases.n_classes)
    if count <= min(FEW_CASES, most // 2) and cases.columns:
        return _distilled(cases, n_synthetic, seed, workers)
    rows, weights = cases.sample(np.arange(count), most)
    targets = np.zeros((len(rows), cases.n_classes), np.float32)
    targets[np.arange(len(rows)), cases.labels[rows]] = weights
    return Examples(cases._replace(bins=cases.bins.take(rows, axis=1)), targets, len(rows))


def _distilled(cases: BinnedView, n_synthetic: int, seed: int, workers: Workers) -> Examples:
    many_valued = [
        place
        for place, column in enumerate(cases.columns)
        if not column.is_ordered and column.size > FIRST_VALUE + MANY_VALUES
    ]
    forest = grow_forest(cases, seed, workers, with_importances=bool(many_valued))
    copies = min(max(1, n_synthetic // len(cases.labels)), MOST_PER_CASE)
    bins = np.hstack([cases.bins, _mixtures(cases, copies, seed)])
    shares = forest.blend(bins, cases.n_classes, workers)
    settled(shares, forest.calibration)
    shares *= np.tile(cases.weights / (1 + copies), 1 + copies)[:, None]
    # A subset of many values can fit any labels, so such an attribute must first prove its worth.
    bins[[p for p in many_valued if cases.columns[p].attribute not in forest.importances]] = UNKNOWN
    return Examples(cases._replace(bins=bins), shares.astype(np.float32), len(cases.labels))


def _mixtures(cases: BinnedView, copies: int, seed: int) -> Array:
    """Copies of every case, each with some attributes' values from a random other."""
    rng, count = np.random.default_rng(seed), len(cases.labels)
    labels, by_class = np.tile(cases.labels, copies), cases.labels.argsort(kind="stable")
    starts = cases.labels[by_class].searchsorted(np.arange(cases.n_classes + 1))
    of_own_class = by_class[rng.integers(starts[labels], starts[1:][labels])]
    of_any = rng.integers(count, size=len(labels))
    others = cases.bins.take(
        np.where(rng.random(len(labels)) < OWN_CLASS, of_own_class, of_any), axis=1
    )
    places = attributes_of(cases.columns)[1]
    draws = rng.integers(256, size=(places.max() + 1, copies * count), dtype=np.uint8)
    return np.where(draws[places] < 256 * EXCHANGED, others, np.tile(cases.bins, copies))
