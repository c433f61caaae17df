"""Learning after a choice of attributes. Both see the same cases, and no others."""

from collections.abc import Callable
from typing import NamedTuple

from c45py.data.dataset import View
from c45py.learn.learner import learn
from c45py.learn.settings import Settings, Training
from c45py.workers import Workers


class Selection(NamedTuple):
    method: str
    kept: tuple[int, ...]
    n_offered: int
    # From winnowing: the error without each attribute, over the error with it; greatest first.
    importances: dict[int, float] | None = None


Selector = Callable[[View, Settings, Workers], Selection]


class Recipe(NamedTuple):
    settings: Settings
    selector: Selector | None = None


class Fit(NamedTuple):
    selection: Selection | None
    training: Training


def fit(view: View, recipe: Recipe, workers: Workers) -> Fit:
    selection = None
    if recipe.selector:
        workers.progress("Choosing attributes", 0, 1)
        selection = recipe.selector(view, recipe.settings, workers)
        view = view._replace(attributes=tuple(sorted(selection.kept)))
    return Fit(selection, learn(view, recipe.settings, workers))
