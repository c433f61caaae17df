"""The wrapper (Kohavi and John, 1997): a subset is as good as the learner is with it."""

from collections.abc import Sequence

from c45py.arrays import Doubles
from c45py.data.dataset import View
from c45py.learn.settings import Settings
from c45py.select.judges import inner_folds, judge_for
from c45py.select.search import Change, Subset, search_subsets
from c45py.select.selection import Search, Selection, selection_of
from c45py.workers import Workers

FOLDS = 5
MOST_REPEATS = 5
STEADY = 0.01  # repeats stop once their spread is within this share of their mean


def wrapper(view: View, settings: Settings, search: Search, workers: Workers) -> Selection:
    judge = judge_for(view, settings, inner_folds(view, FOLDS, search.seed, MOST_REPEATS), workers)
    losses: dict[Subset, list[float]] = {}

    def scores(subset: Subset, changes: Sequence[Change]) -> Doubles:
        workers.progress(f"Choosing attributes ({len(losses)} subsets tried)", 0, 1)
        unsteady = {
            c: losses.setdefault(subset ^ c, []) for c in changes if subset ^ c not in losses
        }
        for repeat in range(MOST_REPEATS):
            if not unsteady:
                break
            found = judge.losses(subset, list(unsteady), repeat)
            for history, loss in zip(unsteady.values(), found, strict=True):
                history.append(loss)
            unsteady = {c: history for c, history in unsteady.items() if not _is_steady(history)}
        histories = [losses[subset ^ change] for change in changes]
        return judge.merits([sum(history) / len(history) for history in histories])

    found = search_subsets(len(view.attributes), scores, search)
    return selection_of("wrapper", view, *found)


def _is_steady(losses: list[float]) -> bool:
    mean = sum(losses) / len(losses)
    variance = sum((loss - mean) ** 2 for loss in losses) / len(losses)
    return len(losses) > 1 and variance <= (STEADY * mean) ** 2
