"""The one way in to learning: a view and settings give a classifier."""

from collections.abc import Callable
from typing import Protocol

from c45py.data.dataset import View
from c45py.learn.boosting import boost
from c45py.learn.settings import Settings, Training, Trial
from c45py.learn.weights import Costs, initial_weights
from c45py.models.classifier import Classifier
from c45py.workers import Workers


class Learner(Protocol):
    remarks: list[str]

    def build(self, trial: Trial) -> Classifier: ...


def learn(view: View, settings: Settings, workers: Workers) -> Training:
    workers.progress("Building the classifier", 0, 1)
    if settings.learner not in ("c5.0", "c4.5"):  # for the others, costs act only on decisions
        settings = settings._replace(costs=Costs(settings.costs.matrix))
    learner = _learner_class(settings)(view, settings, workers)
    if settings.trials > 1:
        training = boost(view, settings, learner.build, workers)
    else:
        classifier = learner.build(Trial(0, initial_weights(view, settings.costs)))
        training = Training(classifier, (classifier,))
    return training._replace(remarks=(*learner.remarks, *training.remarks))


def _learner_class(settings: Settings) -> Callable[[View, Settings, Workers], Learner]:
    """Each is imported when it is needed, since start-up is most of a small run."""
    if settings.learner == "naive-bayes":
        from c45py.learn.bayes import BayesLearner

        return BayesLearner
    if settings.learner.startswith("fuzzy"):
        from c45py.learn.fuzzy import FuzzyLearner

        return FuzzyLearner
    if settings.rules:
        from c45py.learn.rules import RuleLearner

        return RuleLearner
    from c45py.learn.trees import TreeLearner

    return TreeLearner
