"""Boosted classifiers: members that vote with their confidences, and whose estimates add up."""

import math
from collections.abc import Sequence
from operator import methodcaller
from typing import Any, NamedTuple

import numpy as np

from c45py._kernels.predict.boosting import Votes
from c45py._kernels.predict.calibration import Calibrator
from c45py.arrays import Doubles
from c45py.data.dataset import View
from c45py.models.calibration import ByClass, Calibration, significant
from c45py.models.classifier import Classifier, Consultations, Predictions, recalibrated
from c45py.workers import Workers

MEMBER_SHRINKAGE = 2.0  # averaging does the rest
SHARPENING = {"tree": 1.6, "rules": 1.9}
MOST_POWER = 4.0
CELLS_PER_LEAF = 10  # of a table, whose work is about that of estimating its classes


class Poll:
    """What the members that have been asked so far say of some cases."""

    def __init__(
        self, view: View, consulted: Consultations | None = None, estimates: Doubles | None = None
    ) -> None:
        self.view, self.consulted, self.estimates = view, consulted, estimates
        self.votes, self.n_asked = Votes(len(view.rows), len(view.schema.classes)), 0

    def ask(self, member: Classifier, workers: Workers) -> Predictions:
        predictions = member.predict(self.view, workers, self.consulted, self.estimates)
        self.votes.add(*predictions)
        self.n_asked += 1
        return predictions


class Ensemble(NamedTuple):
    members: tuple[Classifier, ...]
    calibration: Calibration = Calibration()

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

    def predict(
        self,
        view: View,
        workers: Workers,
        consulted: Consultations | None = None,
        estimates: Doubles | None = None,
    ) -> Predictions:
        if self.calibration.decides and estimates is None:
            estimates = np.zeros((len(view.rows), len(view.schema.classes)))
        return self.conclude(Poll(view, consulted, estimates), workers)

    def conclude(self, poll: Poll, workers: Workers) -> Predictions:
        """Ask the members that are left. If the calibration decides, the poll needs estimates."""
        for member in self.members[poll.n_asked :]:
            poll.ask(member, workers)
        if self.calibration.decides:
            assert poll.estimates is not None
            calibrator = Calibrator(self.calibration, poll.estimates.shape[1])
            return Predictions(*calibrator.cheapest(poll.estimates))
        return Predictions(*poll.votes.outcome(self.default_class))


def ensemble_of(
    trials: Sequence[Classifier], class_factors: ByClass | None, workers: Workers
) -> Ensemble:
    """`class_factors` are those by which costs weighted the cases.

    Later trials leave those weights behind, so on average the estimates keep about half of them.
    """
    members = tuple(
        recalibrated(trial, shrinkage=MEMBER_SHRINKAGE, count_factors=class_factors)
        for trial in trials
    )
    factors = class_factors and tuple(factor**-0.5 for factor in class_factors)
    return Ensemble(members, Calibration(_power(members, workers), factors))


def _power(members: Sequence[Any], workers: Workers) -> float:
    """Later trials see harder cases than are usual, which makes the average too timid.

    The power takes the mean of their expected errors down to the first trial's, and a bit further.
    """
    if members[0].kind not in SHARPENING:
        return 1.0
    threads = workers.for_cells(CELLS_PER_LEAF * sum(member.size for member in members))
    errors = np.clip(threads.map(methodcaller("expected_error"), members), 1e-6, 1 - 1e-6)
    power = SHARPENING[members[0].kind] * math.log(errors[0]) / math.log(errors.mean())
    return significant(min(max(power, 1.0), MOST_POWER))


def members_of(classifier: Classifier) -> tuple[Classifier, ...]:
    return classifier.members if isinstance(classifier, Ensemble) else (classifier,)
