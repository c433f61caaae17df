"""What a learner is asked for, and what it hands back."""

from typing import NamedTuple

from c45py.arrays import Mask, Singles
from c45py.models.classifier import Classifier
from c45py.models.ensemble import members_of


class Trial(NamedTuple):
    """What boosting asks of the learner of one member."""

    number: int
    weights: Singles  # by row of the view
    easy: Mask | None = None  # cases to leave out of growth, but not of pruning


class EarlyStop(NamedTuple):
    n_kept: int
    accurate: bool  # or else too inaccurate
    abandoned: bool


class Training(NamedTuple):
    classifier: Classifier
    built: tuple[Classifier, ...]  # in order, including any that boosting discarded
    boosted: bool = False
    early_stop: EarlyStop | None = None
    remarks: tuple[str, ...] = ()  # explanations of a result that would puzzle the user

    def having(self, classifier: Classifier) -> Training:
        """With a classifier that differs only in its probabilities."""
        members = members_of(classifier)
        return self._replace(classifier=classifier, built=(*members, *self.built[len(members) :]))
