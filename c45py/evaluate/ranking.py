"""AUC and average precision, of each class against the rest, without the whole table at hand.

A class's levels are the distinct probabilities that its own cases were given. Both measures need
only three counts at each: the other cases between it and the level below, the other cases tied
with it, and its own.
"""

from functools import cached_property

import numpy as np

from c45py._kernels.predict.levels import Levels
from c45py.arrays import Doubles, Labels
from c45py.evaluate.alike_cases import Kinds
from c45py.evaluate.answers import Answers
from c45py.evaluate.intervals import Statistic
from c45py.workers import Workers

BELOW, TIED, OWN = range(3)


class Ranking:
    def __init__(
        self,
        answers: Answers,
        likelihoods: Doubles,
        weights: Doubles,
        kinds: Kinds | None,
        workers: Workers,
    ) -> None:
        """`likelihoods` are the true classes' probabilities. `weights` say which classes count."""
        self.answers, self.weights, self.workers = answers, weights, workers
        self.kinds = kinds
        self.labels: list[int] = np.flatnonzero(weights).tolist()
        self.sizes = sizes = answers.class_counts
        by_class = np.split(likelihoods[answers.truth.argsort(kind="stable")], sizes.cumsum()[:-1])
        levels = [
            np.append(np.unique(own, sorted=True) if weight else [], np.inf)
            for own, weight in zip(by_class, weights, strict=True)
        ]
        self.starts = np.cumsum([0, *map(len, levels)])
        self.levels = Levels(np.concatenate(levels), self.starts)
        self.counts = np.zeros((self.starts[-1], 3))
        if kinds:
            self._count_kinds(kinds)
        else:
            for rows, table in answers.blocks(workers):
                self._count(answers.truth[rows], table)

    def _count_kinds(self, kinds: Kinds) -> None:
        """The kernel counts a row once, so the kinds' sizes are added a binary digit at a time."""
        sizes = np.bincount(kinds.of_case)
        for digit in reversed(range(int(sizes.max()).bit_length())):
            self.counts *= 2
            for rows, table in kinds.answers.blocks(self.workers):
                has_digit = (sizes[rows] >> digit) % 2 == 1
                self._count(kinds.answers.truth[rows][has_digit], table[has_digit])

    def _count(self, truth: Labels, table: Doubles) -> None:
        counts = self.counts.ravel()
        self.workers.for_cells(table.size).map(
            lambda labels: self.levels.count(table, truth, *labels, counts),
            self.workers.split(table.shape[1], 1),
        )

    def statistics(self) -> dict[str, Statistic | None]:
        labels = self.labels
        sizes, weights = self.sizes[labels], self.weights[labels]
        others = len(self.answers.truth) - sizes
        if not (sizes.all() and others.all()):
            return {"auc": None, "average_precision": None}
        auc, precision = (weights @ [_Tally(self._counts_of(c)).areas for c in labels]).tolist()
        n_cases = float((np.minimum(sizes, others) / weights).min())

        def statistic(area: float, column: int) -> Statistic:
            return Statistic(
                min(area, 1.0), lambda: self._effects[:, column], n_cases, unseen=0.5 / n_cases
            )

        return {"auc": statistic(auc, 0), "average_precision": statistic(precision, 1)}

    def _counts_of(self, label: int) -> Doubles:
        return self.counts[self.starts[label] : self.starts[label + 1]]

    @cached_property
    def _effects(self) -> Doubles:
        by_slot = np.zeros((*self.counts.shape, 2))
        for label in self.labels:
            slots = by_slot[self.starts[label] : self.starts[label + 1]]
            _Tally(self._counts_of(label)).put_effects(slots, self.weights[label])
        answers = self.kinds.answers if self.kinds else self.answers
        found = np.zeros((len(answers.truth), 2))
        for rows, table in answers.blocks(self.workers):
            self._look_up(table, answers.truth[rows], by_slot.reshape(-1, 2), found[rows])
        return found[self.kinds.of_case] if self.kinds else found

    def _look_up(self, table: Doubles, truth: Labels, by_slot: Doubles, by_case: Doubles) -> None:
        self.workers.map_ranges(
            lambda a, b: self.levels.look_up(table[a:b], truth[a:b], by_slot, by_case[a:b]),
            len(table),
        )


class _Tally:
    """The counts of one class, by ascending level."""

    def __init__(self, counts: Doubles) -> None:
        self.own, tied = counts[:, OWN], counts[:, TIED]
        others_so_far = (counts[:, BELOW] + tied).cumsum()
        self.n_own, self.n_others = float(self.own.sum()), float(others_so_far[-1])
        self.beaten = (others_so_far - tied / 2) / self.n_others
        self.found = self.own[::-1].cumsum()[::-1]  # by a cut-off at the level
        self.flagged = np.maximum(self.found + self.n_others - others_so_far + tied, 1)
        self.precisions = self.found / self.flagged
        self.areas = self.own @ self.beaten / self.n_own, self.own @ self.precisions / self.n_own

    def put_effects(self, slots: Doubles, weight: float) -> None:
        """By level and kind of case: the effect on AUC, as DeLong has it, and on precision."""
        auc, precision = self.areas
        own, others = (weight / max(1, n * (n - 1)) ** 0.5 for n in (self.n_own, self.n_others))
        slots[:, OWN, 0] = own * (self.beaten - auc)
        slots[:, BELOW, 0] = below = others * (self.found / self.n_own - auc)
        slots[:, TIED, 0] = below - others / 2 / self.n_own * self.own
        # A case changes the precision at its own level, and at every level below.
        slopes = own * self.own / self.flagged
        falls = (slopes * self.precisions).cumsum()
        slots[:, OWN, 1] = own * (self.precisions - precision) + slopes.cumsum() - falls
        slots[:, TIED, 1] = -falls
        slots[1:, BELOW, 1] = -falls[:-1]
