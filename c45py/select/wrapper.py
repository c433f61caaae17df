"""The wrapper (Kohavi and John, 1997): a subset is as good as the learner is with it."""

from c45py.data.dataset import View
from c45py.learn.settings import Settings
from c45py.select.judges import inner_folds, judge_for
from c45py.select.search import search_subsets
from c45py.select.selection import Search, Selection, selection_of
from c45py.workers import Workers

FOLDS = 5
MOST_REPEATS = 5


def wrapper(view: View, settings: Settings, search: Search, workers: Workers) -> Selection:
    judge = judge_for(view, settings, inner_folds(view, FOLDS, search.seed, MOST_REPEATS), workers)
    return selection_of(
        "wrapper", view, *search_subsets(len(view.attributes), judge.scores, search)
    )
