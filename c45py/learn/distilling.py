"""The cases from which a small model learns: the real ones, or more of them, labelled by a forest."""

from typing import NamedTuple

import numpy as np

from c45py._kernels.predict.calibration import Calibrator
from c45py.arrays import Array, Singles
from c45py.learn.forest import grow_forest
from c45py.learn.growth import BinnedView
from c45py.workers import Workers

SYNTH=6000; SWAP=.3; RIVALS=8; REAL=.0; MULT=20; SAME=0


class Lessons(NamedTuple):
    cases: BinnedView  # whose labels and weights are not to be used
    targets: Singles  # by case and class. They sum to the weight of the real cases.
    is_distilled: bool


def lessons_from(cases: BinnedView, seed: int, workers: Workers, teacher=None) -> Lessons:
    count = len(cases.labels)
    if count > 5000:
        targets = np.zeros((count, cases.n_classes), np.float32)
        targets[np.arange(count), cases.labels] = cases.weights
        return Lessons(cases, targets, False)
    teacher = teacher or grow_forest(cases, seed, workers, with_importances=False)
    rng = np.random.default_rng(seed)
    copies = max(1, min(MULT, SYNTH // count))
    bases = np.tile(np.arange(count), copies)
    rivals = rng.integers(count, size=(len(bases), RIVALS))
    distances = np.zeros(rivals.shape, np.float32)
    for column, bins in zip(cases.columns, cases.bins):
        a, b = bins[bases, None].astype(np.int16), bins[rivals]
        distances += abs(a - b) * np.float32(2 / max(column.count - 3, 2)) if column.is_ordered else a != b
    distances += SAME * (cases.labels[bases, None] != cases.labels[rivals])
    partners = rivals[np.arange(len(bases)), distances.argmin(axis=1)]
    swaps = rng.random((len(cases.columns), len(bases)), np.float32) < SWAP
    bins = np.hstack([cases.bins, np.where(swaps, cases.bins[:, partners], cases.bins[:, bases])])
    bins = np.ascontiguousarray(bins)
    shares = teacher.blend(bins, cases.n_classes, workers)
    Calibrator(teacher.calibration, cases.n_classes).apply(shares, shares.argmax(axis=1).astype(np.uint16))
    weights = np.tile(cases.weights, copies + 1) / (copies + 1) * (1 - REAL)
    targets = (shares * weights[:, None]).astype(np.float32)
    targets[np.arange(count), cases.labels] += REAL * cases.weights
    return Lessons(cases._replace(bins=bins), targets, True)
