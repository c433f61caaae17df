"""A classifier for each learner. Their defaults are those of the learners' records."""

from typing import ClassVar

from c45py.estimators.classifier import Classifier
from c45py.estimators.rules_switch import WithRulesSwitch
from c45py.estimators.settings import record_of
from c45py.learn.parameters import (
    BayesParameters,
    C45Parameters,
    C50Parameters,
    ForestParameters,
    FuzzyParameters,
    FuzzyRoughParameters,
    LearnerParameters,
    ScorecardParameters,
    SmallTreeParameters,
)
from c45py.select.parameters import Pipeline, WinnowParameters

type _Record = type[LearnerParameters]


class _Boostable(Classifier):
    trials: int = LearnerParameters.trials
    calibrate: bool = LearnerParameters.calibrate


class _Balancing(Classifier):
    balance: bool = C50Parameters.balance


class _PrunedTree(_Boostable, _Balancing):
    min_cases: float = C50Parameters.min_cases
    confidence: float = C50Parameters.confidence


class C50Classifier(WithRulesSwitch, _PrunedTree):
    """C5.0's decision tree or ruleset, boosted if `trials` is more than 1.

    Parameters
    ----------
    trials : int, default=1
        The number of classifiers to boost.
    rules : bool, default=False
        Build rules instead of a tree.
    min_cases : float, default=2
        At least two branches of each test must have so many cases.
    confidence : float, default=25
        A percentage. A lower one prunes more.
    subsets : bool, default=False
        Group categories into branches.
    global_pruning : bool, default=True
        Prune a second time, over the whole tree.
    soft_thresholds : bool, default=False
        Send a number near a threshold down both branches.
    bands : int, optional
        Order the rules by utility, and report on so many bands of them.
    winnow : bool, default=False
        Drop unhelpful columns first.
    costs : dict, optional
        `{(predicted class, true class): cost}`. Other errors cost 1.
    balance : bool, default=False
        Make the classes count equally. Probabilities keep the true base rates.
    calibrate : bool, default=False
        Fit the probabilities on inner folds.
    n_jobs : int, optional
        The number of threads, by default one for each processor. It never changes the model.
    random_state : int, optional
        It has no effect here, since the same cases always give the same model.
    """

    _record: ClassVar[_Record] = C50Parameters

    subsets: bool = C50Parameters.subsets
    global_pruning: bool = C50Parameters.global_pruning
    soft_thresholds: bool = C50Parameters.soft_thresholds
    bands: int | None = C50Parameters.bands
    winnow: bool = False

    def _pipeline(self) -> Pipeline:
        selector = WinnowParameters() if _switch("winnow", self.winnow) else None
        return super()._pipeline()._replace(selector=selector)


class C45Classifier(_PrunedTree):
    """The decision tree of C4.5 Release 8. Its parameters are as in `C50Classifier`."""

    _record: ClassVar[_Record] = C45Parameters


class SmallTreeClassifier(_Balancing):
    """The best tree of at most `max_leaves` leaves. For the rest, see `C50Classifier`."""

    _record: ClassVar[_Record] = SmallTreeParameters

    max_leaves: int = SmallTreeParameters.max_leaves


class ScorecardClassifier(_Balancing):
    """At most `max_rules` rules, whose points add up. For the rest, see `C50Classifier`."""

    _record: ClassVar[_Record] = ScorecardParameters

    max_rules: int = ScorecardParameters.max_rules


class ForestClassifier(_Balancing):
    """The most accurate model, when it need not be read. It tunes itself on held-out cases."""

    _record: ClassVar[_Record] = ForestParameters


class NaiveBayesClassifier(_Boostable, _Balancing):
    """Naive Bayes. With `discretise`, numbers are cut into intervals, not taken as normal."""

    _record: ClassVar[_Record] = BayesParameters

    discretise: bool = BayesParameters.discretise


class FuzzyTreeClassifier(WithRulesSwitch, _Boostable):
    """Fuzzy ID3, with so many `sets` for each number, and at most `depth` tests on a path.

    With `rough`, fuzzy-rough dependency chooses the tests. For the rest, see `C50Classifier`.
    """

    sets: int = FuzzyParameters.sets
    depth: int | None = FuzzyParameters.depth
    rough: bool = False

    def _pipeline(self) -> Pipeline:
        record = FuzzyRoughParameters if _switch("rough", self.rough) else FuzzyParameters
        return Pipeline(record_of(record, self._parameters()))


def _switch(name: str, value: bool) -> bool:
    if value not in (False, True):
        raise ValueError(f"{name} must be False or True, not {value!r}")
    return value
