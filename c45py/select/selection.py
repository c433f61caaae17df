"""Learning after a choice of attributes. Both see the same cases, and no others."""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import NamedTuple

from c45py.arrays import Singles
from c45py.data.dataset import View
from c45py.learn.learner import learn
from c45py.learn.settings import Settings, Training
from c45py.learn.weights import costs_for
from c45py.workers import Workers


class Search(NamedTuple):
    """The choices that shape a selection."""

    method: str = ""  # none
    greedy: bool = False
    backward: bool = False
    locally_predictive: bool = True
    separate_unknowns: bool = False
    quotient: bool = False
    three_states: bool = False
    keep: int | None = None
    fuzzy_sets: int = 5  # for ranking
    seed: int = 0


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


Selector = Callable[[View, Settings, Search, Workers], Selection]


class Recipe(NamedTuple):
    settings: Settings
    search: Search = Search()

    def with_costs(self, view: View, matrix: "Singles | None") -> "Recipe":
        return self._replace(settings=self.settings._replace(costs=costs_for(view, matrix)))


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


def select(view: View, recipe: Recipe, workers: Workers) -> Selection:
    method = recipe.search.method
    if len(view.rows) < 2 or not view.attributes:  # nothing to compare
        return Selection(method, view.attributes, len(view.attributes))
    workers.progress("Choosing attributes", 0, 1)
    name = method.replace("-", "_")  # of both its module and its function
    selector: Selector = getattr(import_module(f"c45py.select.{name}"), name)
    return selector(view, recipe.settings, recipe.search, workers)


def fit(view: View, recipe: Recipe, workers: Workers) -> Fit:
    selection = select(view, recipe, workers) if recipe.search.method else None
    if selection:
        view = view._replace(attributes=selection.kept)
    return Fit(selection, learn(view, recipe.settings, workers))
