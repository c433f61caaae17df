"""Two-stage minimum redundancy, maximum relevance (Peng, Long and Ding, IEEE TPAMI 27, 2005):
mutual information orders a pool of attributes, and the learner then chooses among them."""

import numpy as np

from c45py.data.dataset import View
from c45py.data.splits import stratified_folds
from c45py.learn.parameters import LearnerParameters
from c45py.select.contingency import ContingencyTables
from c45py.select.parameters import MRMRParameters
from c45py.select.search import Change, Subset, climb
from c45py.select.selection import Selection, selection_of
from c45py.select.subset_scoring import scorer_for
from c45py.workers import Workers

POOL = 50
FOLDS = 10


def mrmr(
    view: View, parameters: MRMRParameters, learner: LearnerParameters, workers: Workers
) -> Selection:
    order = mrmr_order(view, max(POOL, parameters.keep or 0), parameters, workers)
    if not order:
        return Selection("mrmr", (), len(view.attributes))
    pool = view._replace(attributes=tuple(view.attributes[position] for position in order))
    scorer = scorer_for(
        pool,
        learner,
        stratified_folds(view.labels, FOLDS, parameters.seed, groups=view.groups),
        workers,
    )

    def exchanges(subset: Subset) -> list[Change]:
        others = [position for position in range(len(order)) if position not in subset]
        return [frozenset((member, other)) for member in sorted(subset) for other in others]

    def deletions(subset: Subset) -> list[Change]:
        return [frozenset([member]) for member in sorted(subset) if len(subset) > 1]

    size = min(parameters.keep or 1 + int(scorer.prefix_scores().argmax()), len(order))
    moves = deletions if parameters.is_backward else exchanges
    found = climb(
        frozenset(range(size)),
        moves,
        scorer.climbing_scores,
        on_level=parameters.is_backward,
        most_moves=size,
    )
    selection = selection_of("mrmr", pool, *found)
    return selection._replace(n_offered=len(view.attributes), order=pool.attributes)


def mrmr_order(view: View, length: int, parameters: MRMRParameters, workers: Workers) -> list[int]:
    """Positions in the view, or none if all is noise and no number is asked for.

    Each pick costs one table per attribute."""
    tables = ContingencyTables(
        view, workers, spread_unknowns=False, three_states=parameters.three_states
    )
    if not (parameters.keep or tables.has_relevant_attribute()):
        return []
    relevance = tables.with_class().information
    redundancy = np.zeros(len(relevance))
    order: list[int] = []
    while len(order) < min(length, len(relevance)):
        if order:
            redundancy += tables.with_attribute(order[-1]).information
        mean = redundancy / max(1, len(order))
        scores = relevance / (mean + 0.01) if parameters.criterion == "miq" else relevance - mean
        # Constants would otherwise beat useful attributes, having no redundancy.
        scores = np.where(relevance < 1e-12, -np.finfo(float).max, np.round(scores, 12))
        scores[order] = -np.inf
        order.append(int(scores.argmax()))
    return order
