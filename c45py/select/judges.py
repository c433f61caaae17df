"""Inner cross-validation: how well a learner does with each of many subsets of attributes."""

import weakref
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial

import numpy as np

from c45py._kernels.bayes import decide
from c45py._kernels.drawing import draws
from c45py.arrays import Array, Doubles, Labels
from c45py.data.dataset import View
from c45py.learn.bayes import BayesLearner
from c45py.learn.learner import learn
from c45py.learn.settings import Settings, Trial
from c45py.learn.weights import Costs, initial_weights
from c45py.select.search import Change, Subset
from c45py.workers import Workers

LIKELIHOOD_BYTES = 256 << 20
STEADY = 0.01  # repeats stop once their spread is within this share of their mean


def inner_folds(view: View, n_folds: int, seed: int, repeats: int = 1) -> Array:
    """Each case's stratified fold, in each repeat."""
    labels, count = view.labels, len(view.rows)
    folds = np.empty((repeats, count), np.int32)
    for dealt, keys in zip(folds, draws(seed, repeats * count).reshape(repeats, -1), strict=True):
        dealt[np.lexsort((keys, labels))] = np.arange(count) % n_folds
    return folds


class Judge:
    """Refits any learner. Subsets hold positions in the view, and all meet the same folds."""

    def __init__(self, view: View, settings: Settings, folds: Array, workers: Workers) -> None:
        self.view, self.workers = view, workers
        self.known: dict[Subset, float] = {}
        self.settings = settings._replace(trials=1, rules=False, bands=0, soft_thresholds=False)
        self.labels = view.labels
        self.weights = initial_weights(view, Costs())
        self.splits = [[dealt == fold for fold in range(dealt.max() + 1)] for dealt in folds]

    def scores(self, subset: Subset, changes: Sequence[Change]) -> Doubles:
        """A Scorer: the accuracy or, with costs, minus the mean cost."""
        self.workers.progress(f"Choosing attributes ({len(self.known)} subsets tried)", 0, 1)
        new = [change for change in changes if subset ^ change not in self.known]
        best = float(self.settings.costs.matrix is None)
        for change, loss in zip(new, self.losses(subset, new), strict=True):
            self.known[subset ^ change] = round(best - loss, 10)  # so that ties are ties
        return np.array([self.known[subset ^ change] for change in changes])

    def losses(self, subset: Subset, changes: Sequence[Change]) -> list[float]:
        def loss(change: Change, team: Workers) -> float:
            numbers = tuple(self.view.attributes[position] for position in sorted(subset ^ change))
            return self.mean_loss(self.predictions(numbers, team))

        return self.workers.share(loss, changes)

    def mean_loss(self, repeats: Iterable[Labels]) -> float:
        """Over as many repeats as it takes for them to agree."""
        costs, losses = self.settings.costs.matrix, []
        for predicted in repeats:
            each = predicted != self.labels if costs is None else costs[predicted, self.labels]
            losses.append(float((each * self.weights).sum(dtype=np.float64)) / len(predicted))
            mean = sum(losses) / len(losses)
            variance = sum((loss - mean) ** 2 for loss in losses) / len(losses)
            if len(losses) > 1 and variance <= (STEADY * mean) ** 2:
                break
        return mean

    def predictions(self, attributes: tuple[int, ...], workers: Workers) -> Iterator[Labels]:
        view = self.view._replace(attributes=attributes)
        for splits in self.splits:
            predicted = np.empty_like(self.labels)
            for held_out in splits:
                classifier = learn(view.take(~held_out), self.settings, workers).classifier
                predicted[held_out] = classifier.predict(view.take(held_out), workers).labels
            yield predicted


class Release8Judge(Judge):
    """C4.5's trees, a whole cross-validation at a time. Thresholds stay at their midpoints."""

    def __init__(self, view: View, settings: Settings, folds: Array, workers: Workers) -> None:
        from c45py.learn.fold_trees import FoldLearner

        super().__init__(view, settings, folds, workers)
        self.learner = FoldLearner(view, self.settings, self.weights, folds)

    def predictions(self, attributes: tuple[int, ...], workers: Workers) -> Iterator[Labels]:
        return self.learner.predictions(attributes, workers)


class BayesJudge(Judge):
    """Naive Bayes needs no refitting: a subset's scores are the sum of its attributes'."""

    def __init__(self, view: View, settings: Settings, folds: Array, workers: Workers) -> None:
        super().__init__(view, settings, folds, workers)
        self.shape = len(view.rows), len(view.schema.classes)
        self.fitters = [[self._fitter(held_out) for held_out in splits] for splits in self.splits]
        # Through a proxy, so that the cache goes with the judge instead of waiting in a cycle.
        compute = partial(BayesJudge._logs, weakref.proxy(self))
        self.logs = lru_cache(LIKELIHOOD_BYTES // (8 * self.shape[0] * self.shape[1]))(compute)

    def _fitter(self, held_out: Array) -> tuple[BayesLearner, Array, Array, View]:
        training = self.view.take(~held_out)._replace(attributes=())
        learner = BayesLearner(training, self.settings._replace(costs=Costs()), self.workers)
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
            return decide(scores, last, sign, self.settings.costs.matrix)

        repeats = range(len(self.splits))
        return self.workers.alone().map(
            lambda change: self.mean_loss(predict(change, repeat) for repeat in repeats), changes
        )


def judge_for(view: View, settings: Settings, folds: Array, workers: Workers) -> Judge:
    if settings.learner == "naive-bayes":
        return BayesJudge(view, settings, folds, workers)
    quick = settings.release_8 and settings.costs.matrix is None
    return (Release8Judge if quick else Judge)(view, settings, folds, workers)
