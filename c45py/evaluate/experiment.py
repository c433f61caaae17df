"""One run of the main command: which cases train, which test, and what came of it."""

__lazy_modules__ = ["c45py.data.splits", "c45py.evaluate.measures"]

import datetime
from typing import TYPE_CHECKING, NamedTuple

from c45py.data.dataset import View
from c45py.data.splits import sample
from c45py.errors import InputError, counted
from c45py.evaluate.cross_validation import CrossValidation, Repeats, cross_validate, repeat
from c45py.evaluate.holdout import Holdout, train_and_test
from c45py.evaluate.measures import class_named, positive_for
from c45py.evaluate.plan import Plan
from c45py.io.application import Application
from c45py.models.model import Model, Provenance
from c45py.models.summary import summarise_training
from c45py.select.parameters import Pipeline
from c45py.select.selection import Fit
from c45py.workers import Workers

if TYPE_CHECKING:
    from c45py.evaluate.assessment import Assessment
    from c45py.evaluate.measures import Measured


class Experiment(NamedTuple):
    application: Application
    pipeline: Pipeline
    plan: Plan
    n_cases: int  # taken from the .data file
    result: Holdout | CrossValidation | Repeats
    cases: View  # those learnt from, or cross-validated
    test: View | None

    @property
    def assessment(self) -> Assessment | None:
        return None if isinstance(self.result, Repeats) else self.result.assessment

    @property
    def measured(self) -> Measured | None:
        if isinstance(self.result, Repeats):
            return self.result.measured
        return self.result.assessment and self.result.assessment.measured

    @property
    def fits(self) -> list[Fit]:
        if isinstance(self.result, CrossValidation):
            return [fold.fit for fold in self.result.folds]
        return [self.result.fit] if isinstance(self.result, Holdout) else []

    def model(self, workers: Workers | None = None) -> Model:
        """Of a run without folds."""
        assert isinstance(self.result, Holdout)
        (fit,), (learner, selector) = self.fits, self.pipeline
        application, plan = self.application, self.plan
        provenance = Provenance(
            datetime.datetime.now(datetime.UTC),
            learner.record(),
            selector.record() if selector else None,
            (plan.sample_percent, plan.seed or 0) if plan.sample_percent else None,
            application.data_digest,
            application.ignores_costs,
        )
        classifier, n_predicted = fit.training.classifier, self.result.on_training.confusion.sum(0)
        summary = summarise_training(
            classifier, self.cases, workers or Workers().alone(), n_predicted
        )
        return Model(classifier, application.schema, application.costs, provenance, summary)


def run_experiment(
    application: Application, pipeline: Pipeline, plan: Plan, workers: Workers
) -> Experiment:
    view = application.data.view()
    test = application.test.view() if application.test else None
    seed, needed = plan.seed or 0, 2 if plan.folds else 1
    if plan.sample_percent:
        view, test = sample(view, plan.sample_percent, seed)
    if view.n_groups < needed:
        raise InputError(
            f"{application.stem}.data gives {counted(len(view.rows), 'case')} to learn from, but"
            f" it takes at least {needed}; use more cases, or a larger -S"
        )
    held_out, positive = view if plan.folds else test, None
    chosen = class_named(plan.positive, view.schema.classes) if plan.measures else None
    if held_out and len(held_out.rows):
        positive = positive_for(view, held_out, chosen) if plan.measures else None
    elif plan.needs_held_out:
        raise InputError("no cases are held out for --require to judge; use a smaller -S")
    result: Holdout | CrossValidation | Repeats
    if plan.folds and plan.repeats:
        result = repeat(view, pipeline, plan.folds, seed, plan.repeats, workers, positive)
    elif plan.folds:
        result = cross_validate(view, pipeline, plan.folds, seed, workers, positive)
    else:
        result = train_and_test(view, test, pipeline, workers, positive)
    n_cases = len(view.rows) - (application.n_pooled or 0)
    return Experiment(application, pipeline, plan, n_cases, result, view, test)
