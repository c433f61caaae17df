"""Inner cross-validation: how well a learner does with each of many subsets of attributes."""

__lazy_modules__ = ["c45py.learn.bayes", "c45py.learn.fold_trees", "c45py.select.subset_trees"]

import math
import weakref
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial

import numpy as np

from c45py._kernels.predict.bayes import decide
from c45py.arrays import Array, Doubles, Labels
from c45py.data.dataset import View
from c45py.learn.bayes import BayesLearner
from c45py.learn.fold_trees import FoldLearner
from c45py.learn.learner import learn
from c45py.learn.parameters import BayesParameters, C45Parameters, C50Parameters, LearnerParameters
from c45py.learn.training import Trial
from c45py.learn.weights import Costs, initial_weights
from c45py.select.search import Change, Subset
from c45py.select.subset_trees import SubsetLearner, can_share_trees
from c45py.workers import Workers

LIKELIHOOD_BYTES = 256 << 20
MARGIN = 1e-9  # more than rounding takes from a loss
STEADY = 0.01  # repeats stop once their spread is within this share of their mean


class SubsetScorer:
    """Refits any learner. Subsets hold positions in the view, and all meet the same folds."""

    def __init__(
        self, view: View, parameters: LearnerParameters, folds: Array, workers: Workers
    ) -> None:
        self.view, self.workers = view, workers
        self.known: dict[Subset, float] = {}
        self.hopeless = math.inf  # any greater loss need not be worked out in full
        self.parameters = parameters.simplest()
        self.labels = view.labels
        self.weights = initial_weights(view, Costs())
        self.splits = [[dealt == fold for fold in range(dealt.max() + 1)] for dealt in folds]

    def scores(self, subset: Subset, changes: Sequence[Change]) -> Doubles:
        """A Scorer: the accuracy or, with costs, minus the mean cost."""
        self.workers.progress(f"Choosing attributes ({len(self.known)} subsets tried)", 0, 1)
        new = [change for change in changes if subset ^ change not in self.known]
        best = float(self.view.costs is None)
        for change, loss in zip(new, self.losses(subset, new), strict=True):
            self.known[subset ^ change] = round(best - loss, 10)  # so that ties are ties
        return np.array([self.known[subset ^ change] for change in changes])

    def climbing_scores(self, subset: Subset, changes: Sequence[Change]) -> Doubles:
        """For a search that never goes down, on one repeat. A score that is below the subset's
        own is then of no use, and may not be exact."""
        assert len(self.splits) == 1
        if subset in self.known:
            loss = float(self.view.costs is None) - self.known[subset]
            self.hopeless = loss + MARGIN * (1 + loss)
        return self.scores(subset, changes)

    def prefix_scores(self) -> Doubles:
        """Of the first attribute, the first two, and so on."""
        sizes = range(1, len(self.view.attributes) + 1)
        return self.scores(frozenset(), [frozenset(range(size)) for size in sizes])

    def losses(self, subset: Subset, changes: Sequence[Change]) -> list[float]:
        def loss(change: Change, threads: Workers) -> float:
            numbers = tuple(self.view.attributes[position] for position in sorted(subset ^ change))
            return self.mean_loss(self.predictions(numbers, threads))

        return self.workers.share(loss, changes)

    def mean_loss(self, repeats: Iterable[Labels]) -> float:
        """Over as many repeats as it takes for them to agree."""
        costs, losses = self.view.costs, []
        for predicted in repeats:
            each = predicted != self.labels if costs is None else costs[predicted, self.labels]
            losses.append(float((each * self.weights).sum(dtype=np.float64)) / len(predicted))
            if _agree(losses):
                break
        return sum(losses) / len(losses)

    def predictions(self, attributes: tuple[int, ...], workers: Workers) -> Iterator[Labels]:
        view = self.view._replace(attributes=attributes)
        for splits in self.splits:
            predicted = np.empty_like(self.labels)
            for held_out in splits:
                classifier = learn(view.take(~held_out), self.parameters, workers).classifier
                predicted[held_out] = classifier.predict(view.take(held_out), workers).labels
            yield predicted


def _agree(losses: Sequence[float]) -> bool:
    mean = sum(losses) / len(losses)
    variance = sum((loss - mean) ** 2 for loss in losses) / len(losses)
    return len(losses) > 1 and variance <= (STEADY * mean) ** 2


class SharedTreeScorer(SubsetScorer):
    """C5.0's trees, a fold at a time for all the subsets, so that they can share subtrees."""

    def __init__(
        self, view: View, parameters: C50Parameters, folds: Array, workers: Workers
    ) -> None:
        super().__init__(view, parameters, folds, workers)
        self.learner = SubsetLearner(view, parameters, self.weights, self.splits, workers)

    def losses(self, subset: Subset, changes: Sequence[Change]) -> list[float]:
        number_at = self.view.attributes.__getitem__
        subsets = [sorted(map(number_at, subset ^ change)) for change in changes]
        found: list[list[float]] = [[] for _ in changes]
        waiting, start = list(range(len(changes))), 0
        while waiting and start < len(self.splits):
            repeats = range(start, min(max(start + 1, 2), len(self.splits)))  # one cannot agree
            asked = [subsets[place] for place in waiting]
            totals = self.learner.losses(asked, repeats, self.hopeless * len(self.labels))
            for place, losses in zip(waiting, (totals.T / len(self.labels)).tolist(), strict=True):
                found[place] += losses
            waiting, start = [place for place in waiting if not _agree(found[place])], repeats.stop
        return [sum(losses) / len(losses) for losses in found]


class Release8Scorer(SubsetScorer):
    """C4.5's trees, a whole cross-validation at a time. Thresholds stay at their midpoints."""

    def __init__(
        self, view: View, parameters: C45Parameters, folds: Array, workers: Workers
    ) -> None:
        super().__init__(view, parameters, folds, workers)
        self.learner = FoldLearner(view, parameters, self.weights, folds)

    def predictions(self, attributes: tuple[int, ...], workers: Workers) -> Iterator[Labels]:
        return self.learner.predictions(attributes, workers)


class BayesScorer(SubsetScorer):
    """Naive Bayes needs no refitting: a subset's scores are the sum of its attributes'."""

    def __init__(
        self, view: View, parameters: BayesParameters, folds: Array, workers: Workers
    ) -> None:
        super().__init__(view, parameters, folds, workers)
        self.shape = len(view.rows), len(view.schema.classes)
        self.fitters = [
            [self._fitter(held_out, parameters) for held_out in splits] for splits in self.splits
        ]
        # Through a proxy, so that the cache goes with the scorer instead of waiting in a cycle.
        compute = partial(BayesScorer._logs, weakref.proxy(self))
        self.logs = lru_cache(LIKELIHOOD_BYTES // (8 * self.shape[0] * self.shape[1]))(compute)

    def prefix_scores(self) -> Doubles:
        """One by one, since only a small change is cheap."""
        sizes = range(len(self.view.attributes))
        return np.concatenate([self.scores(frozenset(range(n)), [frozenset([n])]) for n in sizes])

    def _fitter(
        self, held_out: Array, parameters: BayesParameters
    ) -> tuple[BayesLearner, Array, Array, View]:
        training = self.view.take(~held_out)._replace(attributes=())
        learner = BayesLearner(training, parameters, self.workers)
        return learner, self.weights[~held_out], np.flatnonzero(held_out), self.view.take(held_out)

    def _logs(self, position: int | None, repeat: int) -> Doubles:
        """One attribute's held-out log-likelihoods, or with None the log-priors."""
        logs = np.empty(self.shape)
        for learner, weights, places, held_out in self.fitters[repeat]:
            if position is None:
                logs[places] = learner.build(Trial(0, weights)).log_scores(held_out)
            else:
                factor = learner.factor(self.view.attributes[position], weights)
                logs[places] = factor.log_likelihoods(held_out)
        return logs

    def losses(self, subset: Subset, changes: Sequence[Change]) -> list[float]:
        @cache
        def base(repeat: int) -> Doubles:
            members = (self.logs(position, repeat) for position in sorted(subset))
            return sum(members, self.logs(None, repeat))

        def predict(change: Change, repeat: int) -> Labels:
            scores, last, sign = base(repeat), base(repeat), 0
            for position in change:
                scores = scores + sign * last if sign else scores
                last, sign = self.logs(position, repeat), -1 if position in subset else 1
            return decide(scores, last, sign, self.view.costs)

        repeats = range(len(self.splits))
        return self.workers.alone().map(
            lambda change: self.mean_loss(predict(change, repeat) for repeat in repeats), changes
        )


def scorer_for(
    view: View, parameters: LearnerParameters, folds: Array, workers: Workers
) -> SubsetScorer:
    match simplest := parameters.simplest():
        case BayesParameters():
            return BayesScorer(view, simplest, folds, workers)
        case C45Parameters() if view.costs is None:
            return Release8Scorer(view, simplest, folds, workers)
        case C50Parameters() if can_share_trees(view):
            return SharedTreeScorer(view, simplest, folds, workers)
    return SubsetScorer(view, parameters, folds, workers)
