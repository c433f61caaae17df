"""Trains one classifier, and scores it on its training cases and on any test cases."""

__lazy_modules__ = ["c45py.evaluate.answers", "c45py.evaluate.assessment"]

from typing import TYPE_CHECKING, NamedTuple

from c45py.data.dataset import View
from c45py.evaluate.answers import answers_of
from c45py.evaluate.assessment import assess
from c45py.evaluate.scoring import Evaluation, Tally, evaluate
from c45py.select.parameters import Pipeline
from c45py.select.selection import Fit, fit
from c45py.workers import Workers

if TYPE_CHECKING:
    from c45py.evaluate.assessment import Assessment
    from c45py.evaluate.measures import Positive


class Holdout(NamedTuple):
    fit: Fit
    on_training: Evaluation
    on_test: Evaluation | None
    assessment: Assessment | None  # on the test cases


def train_and_test(
    view: View,
    test: View | None,
    pipeline: Pipeline,
    workers: Workers,
    positive: Positive | None = None,
) -> Holdout:
    """Given a `positive` class, it also assesses the classifier."""
    tally = Tally(view, with_usage=True) if pipeline.learner.trials > 1 else None
    fitted = fit(view, pipeline, workers, tally)
    workers.progress("Evaluating", 0, 1)
    classifier, bands = fitted.training.classifier, pipeline.learner.utility_bands
    return Holdout(
        fitted,
        evaluate(classifier, view, workers, bands=bands, with_usage=True, tally=tally),
        evaluate(classifier, test, workers, bands=bands) if test else None,
        assess(answers_of(classifier, test, workers), positive, workers)
        if test and positive
        else None,
    )
