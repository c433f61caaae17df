"""The parameters of each learner."""

from dataclasses import replace
from typing import ClassVar, Self

from c45py.parameters import Parameters, real, whole


class LearnerParameters(Parameters):
    # These are fields only of the learners that take them.
    trials = 1
    calibrate = False

    @property
    def kind(self) -> str:
        """Of the classifier that is built, or of its members if it is boosted."""
        raise NotImplementedError

    @property
    def utility_bands(self) -> int | None:
        return None

    @property
    def is_balanced(self) -> bool:
        return False

    @property
    def is_overconfident(self) -> bool:
        """Whether its probabilities are too poor to use unless they are fitted on inner folds."""
        return False

    @property
    def has_inner_folds(self) -> bool:
        return self.calibrate or self.is_overconfident

    def simplest(self) -> LearnerParameters:
        """Without the extras that would only slow a selector's inner cross-validation."""
        raise NotImplementedError


class _BoostableParameters(LearnerParameters):
    trials: int = whole(1, least=1)  # more than one boosts
    calibrate: bool = False

    def simplest(self) -> LearnerParameters:
        return replace(self, trials=1)


class _BalancingParameters(LearnerParameters):
    balance: bool = False

    @property
    def is_balanced(self) -> bool:
        return self.balance


class _PrunedTreeParameters(_BalancingParameters, _BoostableParameters):
    min_cases: float = real(2, 1, 1_000_000)
    confidence: float = real(25, 0, 100)  # percent


class C50Parameters(_PrunedTreeParameters):
    name = "c5.0"
    release_8: ClassVar[bool] = False

    subsets: bool = False
    global_pruning: bool = True
    soft_thresholds: bool = False
    rules: bool = False
    bands: int | None = whole(None, 2, 10_000)  # if given, rules are ordered by utility

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.bands and not self.rules:
            raise ValueError(f"{self.name}: bands are of rules, so rules must be True")

    @property
    def kind(self) -> str:
        return "rules" if self.rules else "tree"

    @property
    def utility_bands(self) -> int | None:
        return self.bands

    def simplest(self) -> Self:
        return replace(self, trials=1, rules=False, bands=None, soft_thresholds=False)


class C45Parameters(_PrunedTreeParameters):
    """Release 8, which was the last, and lacks the later options."""

    name = "c4.5"
    kind = "tree"
    release_8 = True
    subsets = global_pruning = soft_thresholds = rules = False


class BayesParameters(_BalancingParameters, _BoostableParameters):
    name = "naive-bayes"
    kind = "naive-bayes"
    is_overconfident = True

    discretise: bool = False


class FuzzyParameters(_BoostableParameters):
    name = "fuzzy-id3"
    is_rough: ClassVar[bool] = False

    sets: int = whole(3, 2, 20)
    depth: int | None = whole(None, least=1)
    rules: bool = False

    @property
    def kind(self) -> str:
        return "fuzzy-rules" if self.rules else "fuzzy-tree"


class FuzzyRoughParameters(FuzzyParameters):
    name = "fuzzy-rough-id3"
    is_rough = True


class _BinnedParameters(_BalancingParameters):
    has_inner_folds = True

    seed: int = whole(0, least=0, most=2**32 - 1)

    @property
    def kind(self) -> str:
        return self.name

    def simplest(self) -> LearnerParameters:
        """A forest for each subset of the attributes would take hours."""
        return C50Parameters(balance=self.balance)


class SmallTreeParameters(_BinnedParameters):
    name = "small-tree"

    max_leaves: int = whole(16, 1, 1000)


class ScorecardParameters(_BinnedParameters):
    name = "scorecard"

    max_rules: int = whole(16, 1, 200)


class ForestParameters(_BinnedParameters):
    name = "forest"


type TreeParameters = C50Parameters | C45Parameters

LEARNERS: dict[str, type[LearnerParameters]] = {
    each.name: each
    for each in (
        C50Parameters,
        C45Parameters,
        SmallTreeParameters,
        ScorecardParameters,
        ForestParameters,
        BayesParameters,
        FuzzyParameters,
        FuzzyRoughParameters,
    )
}
