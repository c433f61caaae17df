"""The search through subsets of attributes, which every selector that scores subsets uses."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from c45py.arrays import Doubles
from c45py.select.parameters import SearchParameters
from c45py.select.selection import PathStep

PATIENCE = 5  # the length of the queue, and the expansions allowed without progress
LEAST_GAIN = 1e-5

Subset = frozenset[int]
Change = frozenset[int]  # the members to add or remove
# The scores, higher being better, of a subset after each of some changes.
Scorer = Callable[[Subset, Sequence[Change]], Doubles]


class Found(NamedTuple):
    subset: Subset
    score: float
    path: list[PathStep]  # each subset that was in its turn the best


def search_subsets(size: int, score: Scorer, parameters: SearchParameters) -> Found:
    """Search among the subsets of range(size)."""
    singles = [frozenset([member]) for member in range(size)]
    start = frozenset(range(size) if parameters.is_backward else ())

    def moves(subset: Subset) -> list[Change]:
        return [singles[m] for m in range(size) if (m in subset) == parameters.is_backward]

    if parameters.search == "greedy":
        return climb(start, moves, score, on_level=parameters.is_backward)
    return _best_first(start, moves, score, parameters.is_backward)


def climb(
    subset: Subset,
    moves: Callable[[Subset], Sequence[Change]],
    score: Scorer,
    *,
    on_level: bool,
    most_moves: int = -1,
) -> Found:
    """Make the best move while the score rises. `on_level` also takes ties, the last of them."""
    best = float(score(subset, [frozenset()])[0])
    path = [PathStep(subset, best)]
    while len(path) - 1 != most_moves and (changes := moves(subset)):
        scores = score(subset, changes)
        top = int(np.flatnonzero(scores == scores.max())[-1 if on_level else 0])
        if scores[top] < best or (scores[top] == best and not on_level):
            break
        subset, best = subset ^ changes[top], float(scores[top])
        path.append(PathStep(subset, best))
    return Found(subset, best, path)


def _best_first(
    start: Subset, moves: Callable[[Subset], Sequence[Change]], score: Scorer, backward: bool
) -> Found:
    path = [PathStep(start, float(score(start, [frozenset()])[0]))]
    queue, stale = list(path), 0
    while queue and stale < PATIENCE:
        subset = queue.pop(0).subset
        changes = moves(subset)
        scores = score(subset, changes)
        stale += 1
        for place in np.flatnonzero(scores >= path[-1].score).tolist():
            gain, smaller = scores[place] - path[-1].score, len(subset) <= len(path[-1].subset)
            if (gain > 0 or (gain == 0 and smaller)) if backward else gain > LEAST_GAIN:
                if not stale:  # a sibling held the lead only until this one was scored
                    path.pop()
                path.append(PathStep(subset ^ changes[place], float(scores[place])))
                stale = 0
        leaders = np.argsort(-scores, kind="stable")[:PATIENCE].tolist()
        queue += [PathStep(subset ^ changes[place], float(scores[place])) for place in leaders]
        queue = sorted(queue, key=lambda step: -step.score)[:PATIENCE]
    return Found(*path[-1], path)
