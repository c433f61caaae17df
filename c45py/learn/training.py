"""What a learner is asked for, and what it hands back."""

from typing import NamedTuple

from c45py.arrays import Mask, Singles
from c45py.models.classifier import Classifier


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
