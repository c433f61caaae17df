"""The one way in to learning: a view and settings give a classifier."""

from c45py.data.dataset import View
from c45py.learn.boosting import boost
from c45py.learn.rules import RuleLearner
from c45py.learn.settings import Settings, Training, Trial
from c45py.learn.trees import TreeLearner
from c45py.learn.weights import initial_weights
from c45py.workers import Workers


def learn(view: View, settings: Settings, workers: Workers) -> Training:
    workers.progress("Building the classifier", 0, 1)
    learner = (RuleLearner if settings.rules else TreeLearner)(view, settings, workers)
    if settings.trials > 1:
        training = boost(view, settings, learner.build, workers)
    else:
        classifier = learner.build(Trial(0, initial_weights(view, settings.costs)))
        training = Training(classifier, (classifier,))
    return training._replace(remarks=(*learner.remarks, *training.remarks))
