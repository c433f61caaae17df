"""The one way in to learning: a view and parameters give a classifier."""

__lazy_modules__ = [
    "c45py.learn.bayes",
    "c45py.learn.forest",
    "c45py.learn.fuzzy",
    "c45py.learn.rules",
    "c45py.learn.scorecard",
    "c45py.learn.small_tree",
]

from typing import Protocol

from c45py.data.dataset import View
from c45py.learn.bayes import BayesLearner
from c45py.learn.boosting import boost
from c45py.learn.calibrating import with_usual_calibration
from c45py.learn.forest import learn_forest
from c45py.learn.fuzzy import FuzzyLearner
from c45py.learn.parameters import (
    BayesParameters,
    C45Parameters,
    C50Parameters,
    ForestParameters,
    FuzzyParameters,
    LearnerParameters,
    ScorecardParameters,
    SmallTreeParameters,
)
from c45py.learn.rules import RuleLearner
from c45py.learn.scorecard import ScorecardLearner
from c45py.learn.small_tree import SmallTreeLearner
from c45py.learn.training import Training, Trial
from c45py.learn.trees import TreeLearner
from c45py.learn.weights import Costs, balanced, initial_weights, without_weightless
from c45py.models.classifier import Classifier
from c45py.models.ensemble import Poll
from c45py.workers import Workers

NO_TESTS = "the classifier has no tests, so it gives every case the same class"


class Learner(Protocol):
    costs: Costs
    remarks: list[str]

    def build(self, trial: Trial) -> Classifier: ...


def learn(
    view: View, parameters: LearnerParameters, workers: Workers, poll: Poll | None = None
) -> Training:
    """Boosting fills in any `poll` of just its cases, which spares evaluation from asking again."""
    workers.progress("Building the classifier", 0, 1)
    view = prepared(view, parameters)
    if classifier := _from_bins(view, parameters, workers):
        remarks = (NO_TESTS,) if classifier.is_trivial else ()
        return Training(classifier, (classifier,), remarks=remarks)
    learner = _learner(view, parameters, workers)
    if parameters.trials > 1:
        if poll is None or poll.view.rows is not view.rows:
            poll = Poll(view)
        training = boost(poll, parameters.trials, learner.costs, learner.build, workers)
    else:
        classifier = learner.build(Trial(0, initial_weights(view, learner.costs)))
        training = Training(classifier, (classifier,))
    training = training.having(with_usual_calibration(training.classifier, view, workers))
    return training._replace(remarks=(*learner.remarks, *training.remarks))


def prepared(view: View, parameters: LearnerParameters) -> View:
    """The cases and costs that learning, and any selection for it, goes by."""
    view = without_weightless(view)
    return balanced(view) if parameters.is_balanced else view


def _from_bins(view: View, parameters: LearnerParameters, workers: Workers) -> Classifier | None:
    """These are never boosted, and come with their own calibration."""
    match parameters:
        case SmallTreeParameters(seed=seed, max_leaves=size):
            return SmallTreeLearner(view, seed, workers).of_size(size)
        case ScorecardParameters(seed=seed, max_rules=size):
            return ScorecardLearner(view, seed, workers).of_size(size)
        case ForestParameters(seed=seed):
            return learn_forest(view, seed, workers)
    return None


def _learner(view: View, parameters: LearnerParameters, workers: Workers) -> Learner:
    match parameters:
        case C50Parameters(rules=True):
            return RuleLearner(view, parameters, workers)
        case C50Parameters() | C45Parameters():
            return TreeLearner(view, parameters, workers)
        case BayesParameters():
            return BayesLearner(view, parameters, workers)
        case FuzzyParameters():
            return FuzzyLearner(view, parameters, workers)
    raise TypeError(f"no learner takes {parameters!r}")
