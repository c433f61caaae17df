"""The wrapper (Kohavi and John, 1997): a subset is as good as the learner is with it."""

from c45py.data.dataset import View
from c45py.data.splits import stratified_folds
from c45py.learn.parameters import LearnerParameters
from c45py.select.parameters import WrapperParameters
from c45py.select.search import search_subsets
from c45py.select.selection import Selection, selection_of
from c45py.select.subset_scoring import scorer_for
from c45py.workers import Workers

FOLDS = 5
MOST_REPEATS = 5


def wrapper(
    view: View, parameters: WrapperParameters, learner: LearnerParameters, workers: Workers
) -> Selection:
    scorer = scorer_for(
        view,
        learner,
        stratified_folds(view.labels, FOLDS, parameters.seed, MOST_REPEATS, view.groups),
        workers,
    )
    return selection_of(
        "wrapper", view, *search_subsets(len(view.attributes), scorer.scores, parameters)
    )
