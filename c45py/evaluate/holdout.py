"""Trains one classifier, and scores it on its training cases and on any test cases."""

from typing import NamedTuple

from c45py.data.dataset import View
from c45py.evaluate.scoring import Evaluation, evaluate
from c45py.select.selection import Fit, Pipeline, fit
from c45py.workers import Workers


class Holdout(NamedTuple):
    fit: Fit
    on_training: Evaluation
    on_test: Evaluation | None


def train_and_test(view: View, test: View | None, pipeline: Pipeline, workers: Workers) -> Holdout:
    fitted = fit(view, pipeline, workers)
    workers.progress("Evaluating", 0, 1)
    classifier, bands = fitted.training.classifier, pipeline.learner.utility_bands
    return Holdout(
        fitted,
        evaluate(classifier, view, workers, bands=bands, with_usage=True),
        evaluate(classifier, test, workers, bands=bands) if test else None,
    )
