"""What a classifier said of some cases, beside the truth. Every measure is made from this."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles, Labels, Singles
from c45py.data.dataset import View
from c45py.models.classifier import Classifier
from c45py.models.node_tables import with_node_tables
from c45py.models.probabilities import CELLS_AT_ONCE, probabilities_of
from c45py.workers import Workers

MOST_CLASSES_KEPT = 64  # with more, a block is predicted again whenever it is needed


class Blocks(NamedTuple):
    """A table of probabilities, some rows at a time. A block is kept, or made when needed."""

    n_classes: int
    parts: Sequence[Doubles | Callable[[Workers], Doubles]]


class Answers(NamedTuple):
    truth: Labels
    predicted: Labels
    probabilities: Doubles | Blocks  # by case and class
    costs: Singles | None = None  # costs[predicted, true]
    groups: Array | None = None  # a whole number for each case, shared by those that are related

    @property
    def table(self) -> Blocks:
        whole = self.probabilities
        return whole if isinstance(whole, Blocks) else Blocks(whole.shape[1], [whole])

    @property
    def class_counts(self) -> Array:
        return np.bincount(self.truth, minlength=self.table.n_classes)

    def blocks(self, workers: Workers) -> Iterator[tuple[slice, Doubles]]:
        start = 0
        for part in self.table.parts:
            block = part(workers) if callable(part) else np.ascontiguousarray(part, float)
            yield slice(start, start + len(block)), block
            start += len(block)


def answers_of(
    classifier: Classifier, view: View, workers: Workers, order: Array | None = None
) -> Answers:
    """Of at least one case. With many classes, memory does not grow with cases times classes.

    `order` lists the classifier's classes in the order that the probabilities are to have.
    """
    n_classes = len(view.schema.classes)
    if order is not None and (order[1:] > order[:-1]).all():
        order = None
    step, predicted = CELLS_AT_ONCE // n_classes, []
    if len(view.rows) > step:
        classifier = with_node_tables(classifier)
    parts: list[Doubles | Callable[[Workers], Doubles]] = []
    for start in range(0, len(view.rows), step):
        part = view._replace(rows=view.rows[start : start + step])
        labels, table = _predict(classifier, part, order, workers)
        predicted.append(labels)
        again = partial(_predict_again, classifier, part, order)
        parts.append(table if n_classes <= MOST_CLASSES_KEPT else again)
    blocks = Blocks(n_classes, parts)
    return Answers(view.labels, np.concatenate(predicted), blocks, view.costs, view.groups)


def _predict(
    classifier: Classifier, view: View, order: Array | None, workers: Workers
) -> tuple[Labels, Doubles]:
    predictions, table = probabilities_of(classifier, view, workers)
    return predictions.labels, table if order is None else np.ascontiguousarray(table[:, order])


def _predict_again(
    classifier: Classifier, view: View, order: Array | None, workers: Workers
) -> Doubles:
    return _predict(classifier, view, order, workers)[1]


def joined(several: Sequence[Answers]) -> Answers:
    first = several[0]
    groups = [each.groups for each in several if each.groups is not None]
    return Answers(
        np.concatenate([each.truth for each in several]),
        np.concatenate([each.predicted for each in several]),
        Blocks(first.table.n_classes, [part for each in several for part in each.table.parts]),
        first.costs,
        np.concatenate(groups) if groups else None,
    )
