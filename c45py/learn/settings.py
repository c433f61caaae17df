"""The choices that shape a classifier, and what a learner hands back."""

from typing import NamedTuple

from c45py.arrays import Mask, Singles
from c45py.learn.weights import Costs
from c45py.models.classifier import Classifier


class Settings(NamedTuple):
    learner: str = "c5.0"
    min_cases: float = 2
    confidence: float = 25  # percent
    subsets: bool = False
    global_pruning: bool = True
    soft_thresholds: bool = False
    rules: bool = False
    bands: int = 0  # if not zero, rules are ordered by utility
    discretise: bool = False
    fuzzy_sets: int = 3
    depth: int | None = None
    trials: int = 1
    costs: Costs = Costs()

    @property
    def release_8(self) -> bool:
        """Whether trees follow C4.5, whose last release that was."""
        return self.learner == "c4.5"


class Trial(NamedTuple):
    """What boosting asks of the learner of one member."""

    number: int
    weights: Singles  # by row of the view
    resting: "Mask | None" = None  # cases to leave out of growth, but not of pruning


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
