"""Fuzzy-rough QuickReduct, in the similarity form of Jensen and Shen (2009): add attributes until
they set the classes as far apart as all the attributes do."""

import numpy as np

from c45py._kernels.select.discernibility import separations
from c45py.arrays import Array, Doubles
from c45py.data.dataset import View
from c45py.data.schema import UNKNOWN
from c45py.errors import InputError
from c45py.learn.parameters import LearnerParameters
from c45py.learn.weights import Costs, initial_weights
from c45py.select.contingency import ContingencyTables
from c45py.select.kd_tree import kd_tree
from c45py.select.parameters import QuickReductParameters
from c45py.select.selection import PathStep, Selection, selection_of
from c45py.workers import Workers

MOST_CASES = 50_000  # at worst, the time grows with their square
CASES_PER_JOB = 256
FEW_CASES = 1000
TIE = 1e-9


def fuzzy_rough(
    view: View, parameters: QuickReductParameters, learner: LearnerParameters, workers: Workers
) -> Selection:
    if len(view.rows) > MOST_CASES:
        raise InputError(
            f"fuzzy-rough selection may compare every pair of cases, and {len(view.rows)} are"
            f" more than its limit of {MOST_CASES}; take a sample, as with"
            f" -S {int(1000 * MOST_CASES / len(view.dataset)) / 10:g}"
        )
    table = np.stack([_scaled(view, number) for number in view.attributes], axis=1)
    labels, weights = view.labels, initial_weights(view, Costs()).astype(float)
    weights /= weights.sum()
    gains = (
        ContingencyTables(view, workers, spread_unknowns=True).with_class().information.round(12)
    )
    nothing = np.zeros((len(labels), 1))
    unsettled = np.arange(len(labels))

    def search(points: Doubles, others: Doubles, stage: str) -> Doubles:
        order, bounds, boxes = kd_tree(points)
        rows = [np.ascontiguousarray(each[order]) for each in (points, others, labels)]
        places = order.argsort()[unsettled]
        in_turn = places.argsort()  # neighbours visit the same leaves
        parts = workers.share(
            lambda cases, _: separations(
                rows[0], rows[1], rows[2], boxes, bounds, cases, workers.stop
            ),
            np.array_split(places[in_turn], len(places) // CASES_PER_JOB + 1),
            stage,
        )
        nearest = np.empty((len(places), others.shape[1]))
        nearest[in_turn] = np.concatenate(parts)
        return nearest

    def distances(chosen: list[int], others: Doubles, stage: str) -> Doubles:
        if chosen or len(labels) <= FEW_CASES:
            return search(table[:, chosen] if chosen else nothing, others, stage)
        # Nothing is chosen that would narrow the search, so each of the others does so alone.
        return np.hstack([search(one[:, None], nothing, stage) for one in others.T])

    def dependency(nearest: Doubles) -> Array:
        shortfalls: Array = (weights[unsettled, None] * (1 - nearest)).sum(axis=0)
        return 1 - shortfalls

    left, chosen = list(range(len(gains))), list[int]()
    goal = dependency(distances(left, nothing, "Measuring all the attributes"))[0]
    path = [PathStep(frozenset(), float(labels.min() == labels.max()))]
    while left and path[-1].score < goal - TIE:
        nearest = distances(chosen, table[:, left], f"Choosing attribute {len(chosen) + 1}")
        scores = dependency(nearest)
        best = int(np.where(scores > scores.max() - TIE, gains[left], -1).argmax())
        chosen.append(left.pop(best))
        path.append(PathStep(frozenset(chosen), round(float(scores[best]), 10)))
        unsettled = unsettled[nearest[:, best] < 1]
    return selection_of("fuzzy-rough", view, *path[-1], path)


def _scaled(view: View, attribute: int) -> Doubles:
    """So that a difference of 1 tells two cases apart entirely. Unknown values are NaN."""
    column = view.dataset.columns[attribute]
    if column.values is None:
        codes = view.codes(attribute)
        return np.where(codes == UNKNOWN, np.nan, codes)
    numbers = column.numbers(view.rows)
    known = numbers[np.isfinite(numbers)]
    if len(known) < 2 or known.min() == known.max():
        return np.zeros(len(numbers))
    scaled = (numbers - known.min()) / (known.std(ddof=1) or np.inf)
    return np.where(np.isfinite(numbers), scaled, np.nan)
