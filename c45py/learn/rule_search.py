"""Searches for a few short rules whose scores, added up, have the least log loss.

Rules are added one at a time, each found by a beam search on the gradients of the loss. Each is
then taken out in turn, and replaced if a better one can be found.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from c45py._kernels.binned.rule_search import ScoreFit, best_conditions
from c45py.arrays import Array, Doubles, Rows, Singles
from c45py.learn.distilling import LEAST_CASES, Examples
from c45py.learn.growth import class_statistics
from c45py.models.binning import bins_in
from c45py.workers import Stopped, Workers

STAGE = "Searching for rules"
MOST_CONDITIONS = 3
BEAM, SWEEPS, LAST_SWEEPS = 3, 2, 10
RIDGE = 0.1  # on the scores
SEARCH_RIDGE = 1.0
CONDITION_COST, CATEGORY_COST = 0.5, 0.2  # as shares of the cost of a rule
LEAST_LOSS = 0.25  # a score that saves less is dropped, to leave fewer to add up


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
    is_free: Array  # by class: whether its score is still to be fitted


class RuleSearch:
    """The first term has no conditions. A rule's cost is the chi-squared that it must gain."""

    def __init__(self, examples: Examples, rule_cost: float, workers: Workers) -> None:
        cases, targets, self.n_real = examples
        self.cases, self.targets, self.rule_cost, self.workers = cases, targets, rule_cost, workers
        self.table, self.fit = cases.native(), ScoreFit(targets)
        self.outputs = class_statistics(cases.n_classes)
        self.every = np.arange(len(targets), dtype=np.uint32)
        self.terms = [self._term((), self.every)]
        self._set(self.terms[0], np.log(targets.sum(axis=0, dtype=float) + 0.5))

    def find(self, size: int) -> None:
        while len(self.terms) <= size and self._add_rule():
            self.workers.progress(STAGE, len(self.terms) - 1, 2 * size)
        for number, term in enumerate(self.terms[1:]):
            self._revise(term)
            self.workers.progress(STAGE, size + number, 2 * size)
        self._refit(LAST_SWEEPS)

    def in_steps_of(self, step: float, commonest: int) -> list[Term]:
        """The terms with few scores that are not 0, and those rounded. The rest make up for it."""
        for term in self.terms[1:]:
            self._thin(term, commonest)
        self._refit(LAST_SWEEPS)
        for term in self.terms[1:]:
            self._set(term, np.rint(term.scores / step) * step)
            term.is_free[:] = False
            self._refit(1)
        return self.terms

    def _term(self, conditions: tuple[BinCondition, ...], rows: Rows) -> Term:
        n_classes = self.cases.n_classes
        return Term(conditions, rows, np.zeros(n_classes), np.ones(n_classes, np.uint8))

    def _set(self, term: Term, scores: Doubles) -> None:
        self.fit.shift(term.rows, scores - term.scores)
        term.scores[:] = scores

    def _refit(self, sweeps: int, terms: Sequence[Term] = ()) -> None:
        for term in [*reversed(terms or self.terms)] * sweeps:
            if term.is_free.any():
                ridge = RIDGE if term.conditions else 1e-6
                self.fit.improve(term.rows, term.scores, term.is_free, ridge)

    def _loss(self) -> float:
        rules = self.terms[1:]
        size = sum(1 + CONDITION_COST * (len(term.conditions) - 1) for term in rules)
        penalty = self.rule_cost * size + RIDGE * sum((term.scores**2).sum() for term in rules)
        return float(penalty / 2 - (self.targets * np.log(self.fit.shares)).sum(dtype=float))

    def _thin(self, term: Term, commonest: int) -> None:
        """Adding one number to all of a rule's scores changes nothing, so the middle one is 0."""
        n_classes = self.cases.n_classes
        base = commonest if n_classes == 2 else term.scores.argsort(kind="stable")[n_classes // 2]
        term.scores[:] -= term.scores[base]
        shares, targets = self.fit.shares[term.rows], self.targets[term.rows]
        changes = np.log1p((shares * np.expm1(-term.scores)).clip(-1 + 1e-9))
        losses = (targets.sum(axis=1)[:, None] * changes).sum(axis=0)
        term.is_free[:] = losses + term.scores * targets.sum(axis=0) > LEAST_LOSS
        self._set(term, term.scores * term.is_free)

    def _add_rule(self) -> bool:
        if self.workers.stop[0]:
            raise Stopped
        best = self._best_rule()
        if best.gain < self.rule_cost:
            return False
        self.terms.append(self._term(best.conditions, best.rows))
        self._refit(SWEEPS, self.terms[-1:])
        self._refit(SWEEPS)
        return True

    def _revise(self, old: Term) -> None:
        terms, loss, shares = self.terms, self._loss(), self.fit.shares.copy()
        scores = [term.scores.copy() for term in terms]
        self.terms = [term for term in terms if term is not old]
        self._set(old, 0 * old.scores)
        self._refit(1)
        self._add_rule()
        if self._loss() >= loss:
            self.terms, self.fit.shares[:] = terms, shares
            for term, own in zip(terms, scores, strict=True):
                term.scores[:] = own

    def _best_rule(self) -> Candidate:
        statistics = self.fit.statistics(self.outputs)
        narrowed = partial(
            self._narrowed, statistics, statistics.sum(axis=0, dtype=float).astype(np.float32)
        )
        beam = [best := Candidate(0, (), self.every)]
        for length in range(1, MOST_CONDITIONS + 1):
            beam = narrowed(beam, BEAM if length < MOST_CONDITIONS else 1)
            best = max([best, *beam], key=lambda rule: rule.gain)
        for _ in best.conditions[1:]:  # each earlier condition again, given the later ones
            first, *rest = best.conditions
            others = Candidate(0, tuple(rest), self._covered(self.every, rest))
            turned = best._replace(conditions=(*rest, first))
            best = max([turned, *narrowed([others], 1)], key=lambda rule: rule.gain)
        return best

    def _narrowed(
        self, statistics: Singles, total: Singles, rules: Sequence[Candidate], count: int
    ) -> list[Candidate]:
        """The best few that cover different cases, of the rules with one more condition."""

        def search(rule: Candidate) -> tuple[Array, Array]:
            cost = CATEGORY_COST * self.rule_cost
            return best_conditions(self.table, statistics, total, rule.rows, SEARCH_RIDGE, cost)

        found = self.workers.for_cells(self.cases.bins.size * (len(rules) - 1)).map(search, rules)
        gains, chosen = np.array([each[0] for each in found]), dict[tuple[int, int], Candidate]()
        for place in np.argsort(-gains, axis=None, kind="stable")[: 3 * count]:
            number, column, side = map(int, np.unravel_index(place, gains.shape))
            rule, condition = (
                rules[number],
                BinCondition(column, found[number][1][column, side]),
            )
            rows = self._covered(rule.rows, [condition])
            if LEAST_CASES <= rows.searchsorted(self.n_real) < rule.rows.searchsorted(self.n_real):
                gain = gains.flat[place] - CONDITION_COST * self.rule_cost * len(rule.conditions)
                candidate = Candidate(float(gain), (*rule.conditions, condition), rows)
                chosen.setdefault((len(rows), int(rows.sum(dtype=np.uint64))), candidate)
            if len(chosen) == count:
                break
        return list(chosen.values())

    def _covered(self, rows: Rows, conditions: Sequence[BinCondition]) -> Rows:
        for column, bin_set in conditions:
            rows = rows.compress(bins_in(bin_set).take(self.cases.bins[column].take(rows)))
        return rows
