"""Every way of dividing cases: samples, folds and hold-outs.

Cases that share one of the `groups` stay together. The groups are then divided as cases would be,
each with the class of its first case.
"""

from collections.abc import Callable

import numpy as np

from c45py._kernels.core.random import draws, fill_quota, shuffle_by_class, unseeded_draws
from c45py.arrays import Array, Labels, Mask
from c45py.data.dataset import View


def sample(view: View, percent: float, seed: int) -> tuple[View, View]:
    """C5.0's training cases, and as many test cases at most, from a view of a whole dataset."""
    if (groups := view.groups) is not None:
        size = int(len(groups) * percent / 100 + 0.5)
        inside = random_subsets(len(groups), size, seed, groups=groups)[0]
        rest = view.take(~inside)
        return view.take(inside), rest.take(random_subsets(len(rest.rows), size, seed)[0])
    kept = view.dataset.kept  # cases of unknown class take part in the draw
    share = np.float32(percent) / np.float32(100)
    quota = int(float(np.float32(len(kept)) * share) + 0.5)
    chosen = fill_quota(draws(seed, len(kept)), quota)
    others = ~chosen
    if share < 0.5:
        others[~chosen] = fill_quota(unseeded_draws(len(kept) - quota), quota)
    return view.take(chosen[kept]), view.take(others[kept])


def c50_folds(labels: Labels, n_folds: int, seed: int, groups: Array | None = None) -> Array:
    """The fold in which C5.0 holds out each case: stratified, the smaller folds first."""
    if groups is not None:
        return _by_group(lambda strata: c50_folds(strata, n_folds, seed), labels, groups)
    order = shuffle_by_class(labels, draws(seed, len(labels)))
    return n_folds - 1 - _ranks(order) % n_folds


def stratified_folds(
    labels: Labels, n_folds: int, seed: int, repeats: int = 1, groups: Array | None = None
) -> Array:
    """Each case's fold, in each repeat."""
    if groups is not None:
        return _by_group(lambda s: stratified_folds(s, n_folds, seed, repeats), labels, groups)
    return _stratified_ranks(labels, seed, repeats) % n_folds


def stratified_holdout(
    strata: Array, percent: float, seed: int, groups: Array | None = None
) -> Mask:
    """Every so-manyth case of a shuffle sorted by stratum."""
    if groups is not None:
        return _by_group(lambda firsts: stratified_holdout(firsts, percent, seed), strata, groups)
    quotas = np.floor(np.arange(len(strata) + 1) * percent / 100 + 0.5)
    held_out: Mask = (np.diff(quotas) > 0)[_stratified_ranks(strata, seed, 1)[0]]
    return held_out


def random_subsets(
    n_cases: int, size: int, seed: int, repeats: int = 1, groups: Array | None = None
) -> Mask:
    """Which cases are chosen, in each repeat. With groups, about so many are, but never all."""
    if groups is not None:
        ranks = _by_group(lambda s: _stratified_ranks(s, seed, repeats), np.zeros(n_cases), groups)
        limits = np.sort(ranks)[:, max(0, size - 1), None]
        chosen: Mask = ranks <= np.minimum(limits, ranks.max() - 1)
        return chosen
    return _stratified_ranks(np.zeros(n_cases, np.uint8), seed, repeats) < size


def alternate_halves(labels: Labels, groups: Array | None = None) -> tuple[Array, Array]:
    """The positions of alternate cases of each class, in the order that C5.0 winnows with."""
    if groups is not None:
        is_first = _by_group(
            lambda s: np.isin(np.arange(len(s)), alternate_halves(s)[0]), labels, groups
        )
        return np.flatnonzero(is_first), np.flatnonzero(~is_first)
    by_class = np.argsort(labels, kind="stable")
    class_starts = np.searchsorted(labels[by_class], labels[by_class])
    is_even = np.empty(len(labels), bool)
    is_even[by_class] = (np.arange(len(labels)) - class_starts) % 2
    order = np.concatenate([np.flatnonzero(~is_even), np.flatnonzero(is_even)[::-1]])
    return order[: len(labels) // 2], order[len(labels) // 2 :]


def _by_group(divide: Callable[[Array], Array], strata: Array, groups: Array) -> Array:
    """Groups are taken in the order of their first cases, so that their numbers do not matter."""
    _, firsts, members = np.unique(groups, return_index=True, return_inverse=True)
    order = firsts.argsort()
    return divide(strata[firsts[order]])[..., _ranks(order)[members]]


def _stratified_ranks(strata: Array, seed: int, repeats: int) -> Array:
    shuffles = draws(seed, repeats * len(strata)).reshape(repeats, len(strata))
    return np.stack([_ranks(np.lexsort((keys, strata))) for keys in shuffles])


def _ranks(order: Array) -> Array:
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return ranks
