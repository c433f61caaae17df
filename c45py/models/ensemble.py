"""Boosted classifiers: members that vote with their confidences."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from c45py._kernels.predict.boosting import Votes
from c45py.arrays import Doubles
from c45py.data.dataset import View
from c45py.models.classifier import Classifier, Consultations, Predictions, normalised
from c45py.workers import Workers


class Ensemble(NamedTuple):
    members: tuple[Classifier, ...]

    @property
    def size(self) -> int:
        return sum(member.size for member in self.members)

    @property
    def kind(self) -> str:
        return self.members[0].kind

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
        votes = _votes(view, (member.predict(view, workers) for member in self.members))
        return normalised(votes.by_case.astype(float) + np.finfo(float).tiny)

    def combine(self, view: View, predictions: Iterable[Predictions]) -> Predictions:
        return Predictions(*_votes(view, predictions).outcome(self.default_class))

    def predict(
        self, view: View, workers: Workers, consulted: Consultations | None = None
    ) -> Predictions:
        return self.combine(view, (m.predict(view, workers, consulted) for m in self.members))


def _votes(view: View, predictions: Iterable[Predictions]) -> Votes:
    votes = Votes(len(view.rows), len(view.schema.classes))
    for of_member in predictions:
        votes.add(*of_member)
    return votes


def members_of(classifier: Classifier) -> tuple[Classifier, ...]:
    return classifier.members if isinstance(classifier, Ensemble) else (classifier,)
