"""Selection by a ranker: the attributes that score highest, each on its own."""

from c45py.data.dataset import View
from c45py.learn.parameters import LearnerParameters
from c45py.select.parameters import TopRankedParameters
from c45py.select.rankers import rank
from c45py.select.selection import Selection
from c45py.workers import Workers


def top_ranked(
    view: View, parameters: TopRankedParameters, learner: LearnerParameters, workers: Workers
) -> Selection:
    scores = rank(view, parameters.ranker, workers)
    kept = tuple(sorted(list(scores)[: parameters.keep]))
    return Selection(parameters.name, kept, len(view.attributes), scores=scores)
