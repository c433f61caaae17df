"""Every way of dividing cases: samples, folds and hold-outs."""

import numpy as np

from c45py._kernels.core.random import draws, fill_quota, shuffle_by_class, unseeded_draws
from c45py.arrays import Array, Labels, Mask
from c45py.data.dataset import View


def sample(view: View, percent: float, seed: int) -> tuple[View, View]:
    """C5.0's training cases, and as many test cases at most, from a view of a whole dataset."""
    kept = view.dataset.kept  # cases of unknown class take part in the draw
    share = np.float32(percent) / np.float32(100)
    quota = int(float(np.float32(len(kept)) * share) + 0.5)
    chosen = fill_quota(draws(seed, len(kept)), quota)
    others = ~chosen
    if share < 0.5:
        others[~chosen] = fill_quota(unseeded_draws(len(kept) - quota), quota)
    return view.take(chosen[kept]), view.take(others[kept])


def c50_folds(labels: Labels, n_folds: int, seed: int) -> Array:
    """The fold in which C5.0 holds out each case: stratified, the smaller folds first."""
    order = shuffle_by_class(labels, draws(seed, len(labels)))
    return n_folds - 1 - _ranks(order) % n_folds


def stratified_folds(labels: Labels, n_folds: int, seed: int, repeats: int = 1) -> Array:
    """Each case's fold, in each repeat."""
    return _stratified_ranks(labels, seed, repeats) % n_folds


def stratified_holdout(strata: Array, percent: float, seed: int) -> Mask:
    """Every so-manyth case of a shuffle sorted by stratum."""
    quotas = np.floor(np.arange(len(strata) + 1) * percent / 100 + 0.5)
    held_out: Mask = (np.diff(quotas) > 0)[_stratified_ranks(strata, seed, 1)[0]]
    return held_out


def random_subsets(n_cases: int, size: int, seed: int, repeats: int = 1) -> Mask:
    """Which cases are chosen, in each repeat."""
    return _stratified_ranks(np.zeros(n_cases, np.uint8), seed, repeats) < size


def alternate_halves(labels: Labels) -> tuple[Array, Array]:
    """The positions of alternate cases of each class, in the order that C5.0 winnows with."""
    by_class = np.argsort(labels, kind="stable")
    class_starts = np.searchsorted(labels[by_class], labels[by_class])
    is_even = np.empty(len(labels), bool)
    is_even[by_class] = (np.arange(len(labels)) - class_starts) % 2
    order = np.concatenate([np.flatnonzero(~is_even), np.flatnonzero(is_even)[::-1]])
    return order[: len(labels) // 2], order[len(labels) // 2 :]


def _stratified_ranks(strata: Array, seed: int, repeats: int) -> Array:
    shuffles = draws(seed, repeats * len(strata)).reshape(repeats, len(strata))
    return np.stack([_ranks(np.lexsort((keys, strata))) for keys in shuffles])


def _ranks(order: Array) -> Array:
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return ranks
