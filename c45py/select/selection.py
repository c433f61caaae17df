"""Learning after a choice of attributes. Both see the same cases, and no others."""

__lazy_modules__ = ["c45py.learn.inner_folds"]

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import NamedTuple

from c45py.data.dataset import View
from c45py.learn.inner_folds import fitted_calibration
from c45py.learn.learner import learn, prepared
from c45py.learn.parameters import LearnerParameters
from c45py.learn.training import Training
from c45py.models.classifier import Classifier
from c45py.models.ensemble import Poll
from c45py.select.parameters import Pipeline, SelectorParameters
from c45py.workers import Workers


class PathStep(NamedTuple):
    subset: frozenset[int]
    score: float


class Selection(NamedTuple):
    method: str
    kept: tuple[int, ...]
    n_offered: int
    # From winnowing: the error without each attribute, over the error with it; greatest first.
    importances: dict[int, float] | None = None
    merit: float | None = None
    path: tuple[PathStep, ...] = ()
    added: tuple[int, ...] = ()  # to the end of the path, by CFS's locally predictive step
    order: tuple[int, ...] = ()  # mRMR's pool
    scores: dict[int, float] | None = None  # a ranker's, of every attribute; the best first


class Fit(NamedTuple):
    selection: Selection | None
    training: Training


def selection_of(
    method: str,
    view: View,
    subset: Iterable[int],
    merit: float,
    path: Sequence[PathStep],
    added: Sequence[int] = (),
) -> Selection:
    """From positions in the view to attribute numbers."""
    numbers = view.attributes.__getitem__
    return Selection(
        method,
        tuple(sorted(map(numbers, [*subset, *added]))),
        len(view.attributes),
        merit=merit,
        path=tuple(PathStep(frozenset(map(numbers, step.subset)), step.score) for step in path),
        added=tuple(map(numbers, added)),
    )


def select(
    view: View, selector: SelectorParameters, learner: LearnerParameters, workers: Workers
) -> Selection:
    """Some selectors ask how well the learner does."""
    view = prepared(view, learner)
    if view.n_groups < 2 or not view.attributes:  # nothing to compare
        return Selection(selector.name, view.attributes, len(view.attributes))
    workers.progress("Choosing attributes", 0, 1)
    name = selector.module
    choose: Callable[..., Selection] = getattr(import_module(f"c45py.select.{name}"), name)
    return choose(view, selector, learner, workers)


def fit(view: View, pipeline: Pipeline, workers: Workers, poll: Poll | None = None) -> Fit:
    learner, view = pipeline.learner, prepared(view, pipeline.learner)
    selection, training = _select_and_learn(view, pipeline, workers, poll)
    if not (learner.calibrate or learner.is_overconfident):
        return Fit(selection, training)
    if selection and not learner.calibrate:  # choosing again would take far longer than the rest
        view, pipeline = view._replace(attributes=selection.kept), Pipeline(learner)

    def build(part: View, threads: Workers) -> Classifier:
        return _select_and_learn(part, pipeline, threads).training.classifier

    fitted = fitted_calibration(training.classifier, view, build, learner.calibrate, workers)
    return Fit(selection, training.having(fitted))


def _select_and_learn(
    view: View, pipeline: Pipeline, workers: Workers, poll: Poll | None = None
) -> Fit:
    learner, selector = pipeline
    selection = select(view, selector, learner, workers) if selector else None
    if selection:
        view = view._replace(attributes=selection.kept)
    return Fit(selection, learn(view, learner, workers, poll))
