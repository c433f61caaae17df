"""Learning after a choice of attributes. Both see the same cases, and no others."""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import NamedTuple

from c45py.data.dataset import View
from c45py.learn.learner import learn
from c45py.learn.parameters import LearnerParameters
from c45py.learn.training import Training
from c45py.learn.weights import without_weightless
from c45py.select.parameters import SelectorParameters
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


class Pipeline(NamedTuple):
    learner: LearnerParameters
    selector: SelectorParameters | None = None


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
    view = without_weightless(view)
    if view.n_groups < 2 or not view.attributes:  # nothing to compare
        return Selection(selector.name, view.attributes, len(view.attributes))
    workers.progress("Choosing attributes", 0, 1)
    name = selector.name.replace("-", "_")  # of both its module and its function
    choose: Callable[..., Selection] = getattr(import_module(f"c45py.select.{name}"), name)
    return choose(view, selector, learner, workers)


def fit(view: View, pipeline: Pipeline, workers: Workers) -> Fit:
    learner, selector = pipeline
    selection = select(view, selector, learner, workers) if selector else None
    if selection:
        view = view._replace(attributes=selection.kept)
    return Fit(selection, learn(view, learner, workers))
