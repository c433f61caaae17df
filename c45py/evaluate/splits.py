"""Samples and folds. For the same seed they are C5.0's."""

import numpy as np

from c45py._kernels.drawing import draws, fill_quota, shuffle_by_class, unseeded_draws
from c45py.arrays import Array
from c45py.data.dataset import View

SEEDS = 4096


def sample(view: View, percent: float, seed: int) -> tuple[View, View]:
    """Training cases, and as many test cases at most, from a view of a whole dataset."""
    kept = view.dataset.kept  # cases of unknown class take part in the draw
    share = np.float32(percent) / np.float32(100)
    quota = int(float(np.float32(len(kept)) * share) + 0.5)
    chosen = fill_quota(draws(seed, len(kept)), quota)
    others = ~chosen
    if share < 0.5:
        others[~chosen] = fill_quota(unseeded_draws(len(kept) - quota), quota)
    return view.take(chosen[kept]), view.take(others[kept])


def deal_folds(view: View, n_folds: int, seed: int) -> Array:
    """The fold that holds out each case. The folds are stratified, the smaller ones first."""
    order = shuffle_by_class(view.labels, draws(seed, len(view.rows)))
    folds = np.empty(len(order), np.int32)
    folds[order] = n_folds - 1 - np.arange(len(order)) % n_folds
    return folds
