"""Trains one classifier, and scores it on its training cases and on any test cases."""

from typing import NamedTuple

from c45py.data.dataset import View
from c45py.evaluate.scoring import Evaluation, evaluate
from c45py.select.selection import Fit, Recipe, fit
from c45py.workers import Workers


class Holdout(NamedTuple):
    fit: Fit
    on_training: Evaluation
    on_test: Evaluation | None


def train_and_test(view: View, test: View | None, recipe: Recipe, workers: Workers) -> Holdout:
    fitted = fit(view, recipe, workers)
    workers.progress("Evaluating", 0, 1)
    classifier, settings = fitted.training.classifier, recipe.settings
    costs, bands = settings.costs.matrix, settings.bands
    return Holdout(
        fitted,
        evaluate(classifier, view, costs, workers, bands=bands, with_usage=True),
        evaluate(classifier, test, costs, workers, bands=bands) if test else None,
    )
