"""Searches for a few short rules whose scores, added up, have the least log loss.

Rules are added one at a time, each found by a beam search on the gradients of the loss. Each is
then taken out in turn, and replaced if a better one can be found.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from c45py._kernels.binned.rule_search import ScoreFit, best_conditions
from c45py.arrays import Array, Doubles, Rows, Singles
from c45py.learn.growth import BinnedView, bins_in, class_statistics
from c45py.workers import Stopped, Workers

MOST_CONDITIONS = 3
BEAM, REVISIONS, SWEEPS = 4, 2, 2
RIDGE=.1; SRIDGE=1; CC=.3; CAT=.2


class BinCondition(NamedTuple):
    column: int
    bin_set: Array


class Candidate(NamedTuple):
    gain: float
    conditions: tuple[BinCondition, ...]
    rows: Rows


class Term(NamedTuple):
    conditions: tuple[BinCondition, ...]
    rows: Rows
    scores: Doubles  # added to each class's log-odds


class RuleSearch:
    """The first term has no conditions."""

    def __init__(self, cases: BinnedView, targets: Singles, rule_cost: float, workers: Workers) -> None:
        self.cases, self.targets, self.rule_cost, self.workers = cases, targets, rule_cost, workers
        self.table, self.fit = cases.native(), ScoreFit(targets)
        self.outputs = class_statistics(cases.n_classes)
        self.every = np.arange(len(targets), dtype=np.uint32)
        biases = np.log(targets.sum(axis=0, dtype=float) + 0.5)
        self.terms = [Term((), self.every, biases - biases.mean())]
        self.fit.shift(self.every, self.terms[0].scores)

    def loss(self) -> float:
        fit = -(self.targets * np.log(self.fit.shares)).sum(dtype=float)
        return float(fit + sum(RIDGE / 2 * (term.scores**2).sum() + self.rule_cost / 2 * CC * len(term.conditions) for term in self.terms[1:]))

    def refit(self, sweeps: int) -> None:
        for _ in range(sweeps):
            for term in reversed(self.terms):
                self.fit.improve(term.rows, term.scores, RIDGE if term.conditions else RIDGE / 10)

    def add_rule(self) -> bool:
        if self.workers.stop[0]:
            raise Stopped
        best = self.best_rule()
        if best.gain < self.rule_cost:
            return False
        self.terms.append(term := Term(best.conditions, best.rows, np.zeros(self.cases.n_classes)))
        for _ in range(2):
            self.fit.improve(term.rows, term.scores, RIDGE)
        self.refit(SWEEPS)
        return True

    def revise(self) -> bool:
        """Returns whether any rule was replaced."""
        has_changed, loss = False, self.loss()
        for conditions in [term.conditions for term in self.terms[1:]]:
            saved = [term._replace(scores=term.scores.copy()) for term in self.terms]
            shares = np.array(self.fit.shares)
            place = next(n for n, term in enumerate(saved) if term.conditions is conditions)
            old = self.terms.pop(place)
            self.fit.shift(old.rows, -old.scores)
            self.refit(PRE)
            self.add_rule()
            if (tried := self.loss()) < loss:
                loss, has_changed = tried, True
            else:
                self.terms, np.asarray(self.fit.shares)[:] = saved, shares
        return has_changed

    def best_rule(self) -> Candidate:
        statistics = self.fit.statistics(self.outputs)
        total = statistics.sum(axis=0, dtype=float).astype(np.float32)

        def narrowed(rules: Sequence[Candidate], count: int) -> Iterator[Candidate]:
            found = [best_conditions(self.table, statistics, total, rule.rows, SRIDGE, CAT * self.rule_cost) for rule in rules]
            gains = np.array([each[0] for each in found])
            seen = set()
            for place in np.argsort(-gains, axis=None, kind="stable")[: 3 * count]:
                number, column, side = np.unravel_index(place, gains.shape)
                condition = BinCondition(int(column), found[number][1][column, side])
                rows = self.covered(rules[number].rows, [condition])
                key = len(rows), int(rows.sum(dtype=np.uint64))
                if 0 < len(rows) < len(rules[number].rows) and key not in seen and len(seen) < count:
                    seen.add(key)
                    conditions = (*rules[number].conditions, condition)
                    gain = float(gains.flat[place]) - CC * self.rule_cost * (len(conditions) - 1)
                    yield Candidate(gain, conditions, rows)

        beam = [best := Candidate(0, (), self.every)]
        for depth in range(MOST_CONDITIONS):
            if beam := list(narrowed(beam, BEAM if depth < MOST_CONDITIONS - 1 else 1)) if beam else []:
                best = max(best, beam[0], key=lambda rule: rule.gain)
        for _ in range(len(best.conditions) - 1):  # each earlier condition, given the later ones
            rest = best.conditions[1:]
            others = Candidate(0, rest, self.covered(self.every, rest))
            turned = best._replace(conditions=(*rest, best.conditions[0]))
            best = max([turned, *narrowed([others], 1)], key=lambda rule: rule.gain)
        return best

    def covered(self, rows: Rows, conditions: Sequence[BinCondition]) -> Rows:
        for column, bin_set in conditions:
            rows = rows.compress(bins_in(bin_set).take(self.cases.bins[column].take(rows)))
        return rows

PRE=1
def best_rules(cases: BinnedView, targets: Singles, size: int, rule_cost: float, workers: Workers) -> list[Term]:
    search = RuleSearch(cases, targets, rule_cost, workers)
    while len(search.terms) <= size and search.add_rule():
        pass
    for _ in range(REVISIONS):
        if not search.revise():
            break
    search.refit(20)
    return search.terms
