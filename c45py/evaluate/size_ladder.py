"""How a small model's quality on held-out cases changes with the size that it is allowed."""

__lazy_modules__ = ["c45py.learn.scorecard", "c45py.learn.small_tree"]

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from c45py.data.dataset import View
from c45py.data.splits import stratified_folds
from c45py.evaluate.answers import Answers, answers_of, joined
from c45py.evaluate.experiment import Experiment
from c45py.evaluate.measures import Measured, Positive, class_named, measure, positive_for
from c45py.learn.inner_folds import ENOUGH_CASES
from c45py.learn.learner import prepared
from c45py.learn.parameters import LearnerParameters, ScorecardParameters, SmallTreeParameters
from c45py.learn.scorecard import ScorecardLearner
from c45py.learn.small_tree import SmallTreeLearner
from c45py.learn.weights import without_weightless
from c45py.models.classifier import Classifier
from c45py.parameters import Range
from c45py.select.selection import Selection, select
from c45py.workers import Workers

FOLDS = 5
STAGE = "Trying other sizes"
NEAREST = 1.25  # the ratio to the chosen size within which another would say nothing new

type _Learner = type[SmallTreeLearner | ScorecardLearner]


class Rung(NamedTuple):
    limit: int  # the size asked for
    size: float  # of the model built, or the mean over the folds
    measured: Measured


class SizeLadder(NamedTuple):
    rungs: list[Rung]  # the smallest first
    chosen: int  # the run's own limit
    n_cases: int  # held out
    n_folds: int = 0  # none if there are test cases
    n_folds_used: int = 0


class _Family(NamedTuple):
    learner: _Learner
    seed: int
    chosen: int
    limits: list[int]


class _Tried(NamedTuple):
    size: int
    answers: Answers


def size_ladder(experiment: Experiment, workers: Workers) -> SizeLadder | None:
    """Of a run without folds. None unless its learner takes a size, and cases can be held out."""
    if not (family := _family(experiment.pipeline.learner)):
        return None
    if experiment.test and len(experiment.test.rows):
        return _on_test_cases(experiment, experiment.test, family, workers)
    return _on_inner_folds(experiment, family, workers)


def limits_around(chosen: int, most: int) -> list[int]:
    """Each about doubles the last, so that all of them cost little more than the largest two."""
    powers = (2**exponent for exponent in range(chosen.bit_length()))
    smaller = [limit for limit in powers if limit * NEAREST <= chosen]
    return sorted({*smaller, chosen, min(2 * chosen, most)})


def _family(parameters: LearnerParameters) -> _Family | None:
    learner: _Learner
    match parameters:
        case SmallTreeParameters(seed=seed, max_leaves=chosen):
            learner, allowed = SmallTreeLearner, parameters.allowed("max_leaves")
        case ScorecardParameters(seed=seed, max_rules=chosen):
            learner, allowed = ScorecardLearner, parameters.allowed("max_rules")
        case _:
            return None
    assert isinstance(allowed, Range) and allowed.most
    return _Family(learner, seed, chosen, limits_around(chosen, allowed.most))


def _on_test_cases(
    experiment: Experiment, test: View, family: _Family, workers: Workers
) -> SizeLadder:
    """The run has already chosen the attributes, and built the model of its own size."""
    workers.progress(STAGE, 0, 1)
    ((selection, training),) = experiment.fits
    others = family._replace(limits=[limit for limit in family.limits if limit != family.chosen])
    view = prepared(experiment.cases, experiment.pipeline.learner)
    tried = _try_sizes(view, selection, test, others, workers)
    own = _Tried(training.classifier.size, answers_of(training.classifier, test, workers))
    tried.insert(family.limits.index(family.chosen), own)
    rungs = _rungs(family, [tried], _positive(experiment, test), workers)
    return SizeLadder(rungs, family.chosen, len(test.rows))


def _on_inner_folds(experiment: Experiment, family: _Family, workers: Workers) -> SizeLadder | None:
    (learner, selector), cases = experiment.pipeline, without_weightless(experiment.cases)
    n_folds = min(FOLDS, cases.n_groups)
    if n_folds < 2 or cases.schema.chosen_by:
        return None  # attributes chosen from these cases would flatter every size
    (fold_of,) = stratified_folds(cases.labels, n_folds, family.seed, groups=cases.groups)
    n_used = min(n_folds, math.ceil(n_folds * ENOUGH_CASES / len(cases.rows)))

    def run(number: int, threads: Workers) -> list[_Tried]:
        view = prepared(cases.take(fold_of != number), learner)
        selection = select(view, selector, learner, threads) if selector else None
        return _try_sizes(view, selection, cases.take(fold_of == number), family, threads)

    folds = workers.share(run, range(n_used), STAGE)
    rungs = _rungs(family, folds, _positive(experiment, cases), workers)
    return SizeLadder(rungs, family.chosen, int((fold_of < n_used).sum()), n_folds, n_used)


def _try_sizes(
    view: View, selection: Selection | None, held_out: View, family: _Family, workers: Workers
) -> list[_Tried]:
    view = view._replace(attributes=selection.kept) if selection else view
    learner = family.learner(view, family.seed, workers)
    models: list[Classifier] = [learner.of_size(limit) for limit in family.limits]
    return [_Tried(model.size, answers_of(model, held_out, workers)) for model in models]


def _positive(experiment: Experiment, held_out: View) -> Positive:
    chosen = class_named(experiment.plan.positive, held_out.schema.classes)
    return positive_for(experiment.cases, held_out, chosen)


def _rungs(
    family: _Family, folds: Sequence[list[_Tried]], positive: Positive, workers: Workers
) -> list[Rung]:
    rungs = []
    for limit, *tried in zip(family.limits, *folds, strict=True):
        answers = joined([each.answers for each in tried])
        size = fmean(each.size for each in tried)
        rungs.append(Rung(limit, size, measure(answers, positive, workers)))
    return rungs
