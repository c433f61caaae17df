"""How a classifier does on some cases. Cases count equally here, whatever their weights."""

__lazy_modules__ = ["c45py.models.ruleset"]

from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles, Labels
from c45py.data.dataset import View
from c45py.data.schema import UNKNOWN
from c45py.evaluate.agreement import SparseConfusion, confusion_matrix
from c45py.models.classifier import Classifier, Consultations, Predictions
from c45py.models.ensemble import Ensemble, Poll
from c45py.models.ruleset import Ruleset
from c45py.workers import Workers


class Score(NamedTuple):
    size: int | None  # none for a boosted classifier
    errors: int
    mean_cost: float | None


class Evaluation(NamedTuple):
    n_cases: int
    unit: str  # what the sizes count
    score: Score
    trials: tuple[Score, ...]  # of each member of a boosted classifier
    sparse_confusion: SparseConfusion
    usage: dict[int, int] | None  # cases by attribute, the most consulted first
    bands: tuple[Score, ...] | None  # of the most useful rules alone

    @property
    def confusion(self) -> Array:
        """By true class, then predicted class."""
        return self.sparse_confusion.table()

    def rate(self, count: int) -> float:
        return count / max(1, self.n_cases)


class Tally(Poll):
    """A poll that also scores each member."""

    def __init__(self, view: View, with_usage: bool, estimates: Doubles | None = None) -> None:
        super().__init__(view, Consultations(view) if with_usage else None, estimates)
        self.scores: list[Score] = []

    def ask(self, member: Classifier, workers: Workers) -> Predictions:
        predictions = super().ask(member, workers)
        self.scores.append(_score(member.size, predictions.labels, self.view))
        return predictions


def _score(size: int | None, predicted: Labels, view: View) -> Score:
    truth, cost = view.labels, None
    if view.costs is not None:
        cost = float(view.costs[predicted, truth].sum(dtype=np.float64)) / max(1, len(truth))
    return Score(size, int(np.count_nonzero(predicted != truth)), cost)


def evaluate(
    classifier: Classifier,
    view: View,
    workers: Workers,
    *,
    bands: int | None = None,
    with_usage: bool = False,
    tally: Tally | None = None,
) -> Evaluation:
    """`tally` is one that boosting has begun. Its answers stand, since a member's classes depend
    on neither the view's attributes nor the calibration that it has had since."""
    truth, n_classes = view.labels, len(view.schema.classes)
    trials: list[Score] = []
    if isinstance(classifier, Ensemble):
        if classifier.calibration.decides:
            tally = Tally(view, with_usage, np.zeros((len(truth), n_classes)))
        elif tally is None or tally.n_asked > len(classifier.members):  # one was discarded
            tally = Tally(view, with_usage)
        size, predicted = None, classifier.conclude(tally, workers).labels
        consulted, trials = tally.consulted, tally.scores
    else:
        consulted = Consultations(view) if with_usage else None
        size, predicted = classifier.size, classifier.predict(view, workers, consulted).labels
    by_band = None
    if bands and isinstance(classifier, Ruleset) and classifier.rules:
        bands = min(bands, classifier.size)
        ends = [round(float(np.float32(classifier.size * b / bands))) for b in range(1, bands)]
        prefixes = zip(ends, classifier.predict_by_prefix(ends, view, workers), strict=True)
        by_band = tuple(_score(end, predictions.labels, view) for end, predictions in prefixes)
    return Evaluation(
        len(truth),
        classifier.unit,
        _score(size, predicted, view),
        tuple(trials),
        SparseConfusion.of(confusion_matrix(truth, predicted, n_classes)),
        _usage(view, consulted) if consulted else None,
        by_band,
    )


def _usage(view: View, consulted: Consultations) -> dict[int, int]:
    """Consulting a defined attribute consults the known values in its formula too."""
    for number, attribute in reversed(list(enumerate(view.schema.attributes))):
        for source in attribute.inputs:
            known = view.codes(source) != UNKNOWN
            consulted.add(source, consulted.cases(number) & known)
    return dict(sorted(consulted.counts().items(), key=lambda item: -item[1]))
