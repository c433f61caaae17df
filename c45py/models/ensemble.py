"""Boosted classifiers: members that vote with their confidences."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from c45py.arrays import Doubles, Singles
from c45py.data.dataset import View
from c45py.models.classifier import Classifier, Consultations, Predictions, normalised
from c45py.workers import Workers


class Votes:
    """Each case's summed confidences by class, in single precision as C5.0 sums them."""

    def __init__(self, view: View) -> None:
        self._cases = np.arange(len(view.rows))
        self.by_class: Singles = np.zeros((len(view.schema.classes), len(view.rows)), np.float32)
        self.total: Singles = np.zeros(len(view.rows), np.float32)

    def add(self, predictions: Predictions) -> None:
        cells = predictions.labels.astype(np.intp) * len(self._cases) + self._cases
        self.by_class.put(cells, self.by_class.take(cells) + predictions.confidences)
        self.total += predictions.confidences

    def outcome(self, default_class: int) -> Predictions:
        """The default class wins ties, and after it the earliest."""
        total = np.maximum(self.total, np.finfo(np.float32).tiny)
        labels = np.full(len(total), default_class, np.uint16)
        best = self.by_class[default_class] / total
        for label, votes in enumerate(self.by_class):
            share = votes / total
            labels[share > best] = label
            np.maximum(best, share, out=best)
        return Predictions(labels, best)


class Ensemble(NamedTuple):
    members: tuple[Classifier, ...]

    @property
    def size(self) -> int:
        return sum(member.size for member in self.members)

    @property
    def unit(self) -> str:
        return self.members[0].unit

    @property
    def is_trivial(self) -> bool:
        return all(member.is_trivial for member in self.members)

    @property
    def default_class(self) -> int:
        return self.members[0].default_class

    @property
    def tested_attributes(self) -> list[int]:
        return sorted({number for member in self.members for number in member.tested_attributes})

    def probabilities(self, view: View, workers: Workers) -> Doubles:
        """Shares of the members' votes."""
        votes = Votes(view)
        for member in self.members:
            votes.add(member.predict(view, workers))
        return normalised(votes.by_class.T.astype(float) + np.finfo(float).tiny)

    def combine(self, view: View, predictions: Iterable[Predictions]) -> Predictions:
        votes = Votes(view)
        for of_member in predictions:
            votes.add(of_member)
        return votes.outcome(self.default_class)

    def predict(
        self, view: View, workers: Workers, consulted: Consultations | None = None
    ) -> Predictions:
        return self.combine(view, (m.predict(view, workers, consulted) for m in self.members))


def members_of(classifier: Classifier) -> tuple[Classifier, ...]:
    return classifier.members if isinstance(classifier, Ensemble) else (classifier,)
