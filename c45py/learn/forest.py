"""Builds a forest: extra trees and two kinds of boosted trees, blended on held-out cases."""

import math
from collections.abc import Sequence

import numpy as np

from c45py.arrays import Mask
from c45py.data.dataset import View
from c45py.data.duplicates import in_content_order
from c45py.data.splits import stratified_folds
from c45py.learn.blending import fit_blend
from c45py.learn.extra_trees import grow_extra_trees
from c45py.learn.gradient_boosting import boost_gradients
from c45py.learn.growth import BinnedView, Trained, binned_view
from c45py.learn.importance import importances
from c45py.models.classifier import recalibrated
from c45py.models.forest import Forest
from c45py.workers import Workers

FEW_CASES, N_FOLDS = 5000, 5  # so few are each held out once
HELD_OUT_SHARE, MOST_HELD_OUT = 0.1, 20_000
MOST_HELD_OUT_SHARE = 0.6
MOST_BOOSTED_CLASSES = 256  # a boosted leaf has a score for each
STAGE = "Growing the forest"


def learn_forest(view: View, seed: int, workers: Workers) -> Forest:
    cases = binned_view(in_content_order(view), workers)
    forest = _without_unused_columns(grow_forest(cases, seed, workers))
    return recalibrated(forest, costs=view.costs)


def grow_forest(
    cases: BinnedView, seed: int, workers: Workers, with_importances: bool = True
) -> Forest:
    """The cases must be in no particular order."""
    holdouts = _holdouts(cases, seed)
    trained = _train(cases, holdouts, seed, workers)
    held = [np.flatnonzero(mask) for mask in holdouts]
    weights, calibration = fit_blend(cases, held, [each.blind for each in trained], workers)
    kept = [(each, weight) for each, weight in zip(trained, weights, strict=True) if weight]
    ensembles = workers.share(lambda pair, w: pair[0].finish(w)._replace(weight=pair[1]), kept)
    found = {}
    if with_importances and held:
        workers.progress("Measuring importance", 0, 1)
        blind = [
            (rows, [each.blind[number]._replace(weight=weight) for each, weight in kept])
            for number, rows in enumerate(held)
        ]
        found = importances(cases, blind, calibration, workers)
    default = int(cases.class_totals().argmax())
    return Forest(cases.columns, tuple(ensembles), default, found, calibration)


def _holdouts(cases: BinnedView, seed: int) -> list[Mask]:
    count = len(cases.labels)
    n_groups = count if cases.groups is None else len(np.unique(cases.groups))
    if n_groups < 2 or not cases.columns:
        return []
    is_few = count <= FEW_CASES
    n_folds = N_FOLDS if is_few else math.ceil(max(1 / HELD_OUT_SHARE, count / MOST_HELD_OUT))
    n_folds = min(n_folds, n_groups)
    folds = stratified_folds(cases.labels, n_folds, seed, 1, cases.groups)[0]
    sizes: list[int] = np.bincount(folds).tolist()
    # One large group can make a fold that would leave too little to learn from.
    most = max(count * MOST_HELD_OUT_SHARE, min(sizes))
    usable = [fold for fold, size in enumerate(sizes) if size <= most]
    if not is_few:
        usable = [min(reversed(usable), key=lambda fold: abs(sizes[fold] - count // n_folds))]
    return [folds == fold for fold in usable]


def _train(
    cases: BinnedView, holdouts: Sequence[Mask], seed: int, workers: Workers
) -> list[Trained]:
    done = [0.0, 0.0]  # of each kind of boosting

    def train(number: int, threads: Workers) -> Trained:
        def progress(share: float) -> None:
            done[number] = min(share, 1)
            workers.progress(STAGE, round(100 * sum(done)), 100 * len(done))

        own_seed = 100 * (10 * seed + number)
        if number == len(done):
            return grow_extra_trees(cases, holdouts, own_seed, threads)
        trained = boost_gradients(cases, holdouts, bool(number), own_seed, threads, progress)
        progress(1)
        return trained

    workers.progress(STAGE, 0, 1)
    is_boosted = holdouts and cases.n_classes <= MOST_BOOSTED_CLASSES
    return workers.share(train, range(0 if is_boosted else len(done), len(done) + 1))


def _without_unused_columns(forest: Forest) -> Forest:
    """So that scoring asks for no attribute that it does not need."""
    is_used = np.zeros(len(forest.columns), bool)
    for each in forest.ensembles:
        is_used[each.trees.tests["column"][each.trees.tests["first_child"] > 0]] = True
    if is_used.all():
        return forest
    places, ensembles = (is_used.cumsum() - 1).clip(0), []
    for each in forest.ensembles:
        tests = each.trees.tests.copy()
        tests["column"] = places[tests["column"]]
        ensembles.append(each._replace(trees=each.trees._replace(tests=tests)))
    columns = [column for column, used in zip(forest.columns, is_used, strict=True) if used]
    return forest._replace(columns=columns, ensembles=tuple(ensembles))
