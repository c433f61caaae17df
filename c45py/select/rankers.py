"""Scores for single attributes. A ranker may add a second row of scores to break ties."""

from collections.abc import Callable

import numpy as np

from c45py._kernels.fuzzy.measures import significance
from c45py._kernels.select.one_rule import bucket_classes
from c45py._kernels.select.relief import weigh_attributes
from c45py.arrays import Array, Doubles
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE, UNKNOWN
from c45py.data.splits import random_subsets, stratified_folds
from c45py.learn.bayes import count_by_class
from c45py.learn.fuzzy_sets import fuzzify, whole_members
from c45py.learn.weights import Costs, initial_weights, without_weightless
from c45py.select.contingency import ContingencyTables
from c45py.select.parameters import RankParameters
from c45py.workers import Workers

ONE_RULE_FOLDS = 10
MOST_RELIEF_CASES = 5000  # each is compared with every case
RELIEF_CASES_PER_JOB = 64


def rank(view: View, parameters: RankParameters, workers: Workers) -> dict[int, float]:
    """Scores by attribute number, the best first."""
    if not view.attributes:
        return {}
    view = without_weightless(view)
    keys = np.atleast_2d(RANKERS[parameters.method](view, parameters, workers)).round(12)
    return {view.attributes[place]: float(keys[0, place]) for place in np.lexsort(-keys[::-1])}


def _tables(view: View, parameters: RankParameters, workers: Workers) -> ContingencyTables:
    return ContingencyTables(view, workers, spread_unknowns=not parameters.separate_unknowns)


def _gain(view: View, parameters: RankParameters, workers: Workers) -> Doubles:
    return _tables(view, parameters, workers).with_class().information


def _gain_ratio(view: View, parameters: RankParameters, workers: Workers) -> Doubles:
    gain, entropy, _ = _tables(view, parameters, workers).with_class()
    return np.where(entropy > 1e-9, gain / np.maximum(entropy, 1e-9), 0)


def _chi_squared(view: View, parameters: RankParameters, workers: Workers) -> Doubles:
    return _tables(view, parameters, workers).chi_squared()


def _relief(view: View, parameters: RankParameters, workers: Workers) -> Doubles:
    values = np.empty((len(view.attributes), len(view.rows)), np.float32)
    unknowns = np.full(len(view.attributes), -1, np.float32)
    for position, number in enumerate(view.attributes):
        attribute, column = view.schema.attributes[number], view.dataset.columns[number]
        if attribute.is_numeric:
            numbers = column.numbers(view.rows)
            known = np.isfinite(numbers)
            low, span = (numbers[known].min(), np.ptp(numbers[known])) if known.any() else (0, 1)
            values[position] = np.where(known, (numbers - low) / (span or 1), np.nan)
        else:
            codes = view.codes(number)
            values[position] = np.where(codes == UNKNOWN, np.nan, codes)
            unknowns[position] = 1 - 1 / max(1, len(attribute.values) + column.has_not_applicable)
    labels, weights = view.labels, initial_weights(view, Costs())
    priors = np.bincount(labels, weights, len(view.schema.classes)) / weights.sum(dtype=float)
    queries = np.flatnonzero(random_subsets(len(labels), MOST_RELIEF_CASES, parameters.seed)[0])
    # The jobs do not depend on the threads, so neither does the order of the sums.
    sums = workers.share(
        lambda part, _: weigh_attributes(
            values, unknowns, labels, weights, priors.astype(float), part, workers.stop
        ),
        np.array_split(queries, len(queries) // RELIEF_CASES_PER_JOB + 1),
        "Ranking",
    )
    scores: Doubles = np.sum(sums, axis=0) / weights[queries].sum(dtype=float)
    return scores


def _fuzzy_rough(view: View, parameters: RankParameters, workers: Workers) -> Doubles:
    sets, weights = fuzzify(view, parameters.sets, workers), initial_weights(view, Costs())
    members, n_classes = whole_members(view, weights > 0), len(view.schema.classes)
    found = workers.map(
        lambda column: significance(members, weights, n_classes, *column),
        zip(sets.positions, sets.n_sets, strict=True),
    )
    gains, dependencies = np.array(found).T
    return np.stack([dependencies.round(9), gains])  # it is often 0 for every attribute


def _one_rule(view: View, parameters: RankParameters, workers: Workers) -> Doubles:
    labels, weights = view.labels, initial_weights(view, Costs())
    folds, n_classes = (
        stratified_folds(view.labels, ONE_RULE_FOLDS, parameters.seed, groups=view.groups)[0],
        len(view.schema.classes),
    )

    def accuracy(number: int) -> float:
        codes, values = view.codes(number), view.dataset.columns[number].values
        right = 0.0
        for fold in range(folds.max() + 1):
            held_out = folds == fold
            counts = count_by_class(
                codes,
                max(int(codes.max()) + 1, FIRST_VALUE),
                labels,
                n_classes,
                weights * ~held_out,
            )
            predicted = _rule(counts, values)[codes[held_out]]
            right += weights[held_out][predicted == labels[held_out]].sum(dtype=float)
        return right / len(labels)

    return np.array(workers.map(accuracy, view.attributes))


def _rule(counts: Doubles, values: Doubles | None) -> Array:
    """The class for each code. One that training never met gets its bucket's, or the majority."""
    met: Array = counts.sum(axis=1) > 0
    classes: Array = np.where(met, counts.argmax(axis=1), counts.sum(axis=0).argmax())
    if values is not None and (numeric := np.flatnonzero(met[FIRST_VALUE:])).size:
        midpoints = (values[numeric[:-1]] + values[numeric[1:]]) / 2
        nearest = np.searchsorted(midpoints, values[: len(counts) - FIRST_VALUE])
        classes[FIRST_VALUE:] = bucket_classes(counts[FIRST_VALUE + numeric])[nearest]
    return classes


RANKERS: dict[str, Callable[[View, RankParameters, Workers], Doubles]] = {
    "gain": _gain,
    "gain-ratio": _gain_ratio,
    "chi2": _chi_squared,
    "relief": _relief,
    "oner": _one_rule,
    "fuzzy-rough": _fuzzy_rough,
}
