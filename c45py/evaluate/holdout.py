"""Trains one classifier, and scores it on its training cases and on any test cases."""

from typing import NamedTuple

from c45py.data.dataset import View
from c45py.evaluate.scoring import Evaluation, evaluate
from c45py.learn.learner import learn
from c45py.learn.settings import Settings, Training
from c45py.workers import Workers


class Holdout(NamedTuple):
    training: Training
    on_training: Evaluation
    on_test: Evaluation | None


def train_and_test(view: View, test: View | None, settings: Settings, workers: Workers) -> Holdout:
    training = learn(view, settings, workers)
    workers.progress("Evaluating", 0, 1)
    classifier, costs = training.classifier, settings.costs.matrix
    return Holdout(
        training,
        evaluate(classifier, view, costs, workers, with_usage=True),
        evaluate(classifier, test, costs, workers) if test else None,
    )
