"""How much each condition that a case meets moves its estimate of one class.

A test in a tree moves it from the node's estimate to the branch's. Rules and naive Bayes add to
log-odds, so they share out the whole change in proportion to what they add.
"""

__lazy_modules__ = [
    "c45py.models.bayes",
    "c45py.models.coverage",
    "c45py.models.fuzzy",
    "c45py.models.ruleset",
    "c45py.models.tree",
]

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles, Labels
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE, NOT_APPLICABLE, UNKNOWN
from c45py.models.bayes import Frequencies, NaiveBayes, interval_codes
from c45py.models.conditions import Condition
from c45py.models.coverage import Coverage
from c45py.models.fuzzy import FuzzyTree, positions
from c45py.models.ruleset import Ruleset
from c45py.models.scores import from_logs
from c45py.models.tree import NodeKind, Tree
from c45py.workers import Workers

LEAST_FRACTION = 1e-3  # of a divided case; less is not followed


class Influence(NamedTuple):
    """Equally long arrays, though a single figure may stand for any but the cases."""

    cases: Array  # by place in the view; they may repeat
    attributes: Array | int
    amounts: Array  # of probability
    lows: Array | float = -np.inf  # a number is above this, and at most the next
    highs: Array | float = np.inf


# Given the cases, and the class in question for each.
type Influences = Callable[[View, Labels, Workers], Iterable[Influence]]
# Given cases, each at a test: which of these pairs goes to which child, and what share of it.
type Branching = Callable[[Array, Array], tuple[Array, Array, Array]]


def bounds_of(conditions: Iterable[Condition]) -> Doubles:
    """A row of lows, and one of highs."""
    pairs = [
        (-np.inf, np.inf) if codes else (threshold, np.inf) if above else (-np.inf, threshold)
        for _, threshold, above, codes in conditions
    ]
    return np.array(pairs, float).reshape(-1, 2).T.copy()


class Paths:
    """The steps of any flat tree, with `estimates` by node and class."""

    def __init__(
        self, nodes: Array, estimates: Array, branches: Iterable[tuple[int, Condition]] = ()
    ) -> None:
        self._nodes, self._estimates = nodes, estimates
        self._parents = nodes["parent"].astype(np.intp)
        self._attributes = nodes["attribute"][self._parents]
        conditions = dict(branches)
        self._bounds = np.tile([[-np.inf], [np.inf]], len(nodes))
        self._bounds[:, list(conditions)] = bounds_of(conditions.values())

    def leading_to(self, ends: Array, targets: Labels) -> Iterator[Influence]:
        """From the root to the node at which each case ends."""
        cases, nodes = np.arange(len(ends)), ends.astype(np.intp)
        while len(below := np.flatnonzero(nodes)):
            cases, nodes = cases[below], nodes[below]
            lows, highs = (bounds[nodes] for bounds in self._bounds)
            yield self._step(cases, nodes, targets)._replace(lows=lows, highs=highs)
            nodes = self._parents[nodes]

    def divided_from(
        self, starts: Array, view: View, targets: Labels, branching: Branching
    ) -> Iterator[Influence]:
        """On from these nodes, down every branch that a part of the case takes."""
        cases, nodes, fractions = np.arange(len(starts)), starts, np.ones(len(starts))
        while (goes := (self._nodes["n_children"][nodes] > 0) & (fractions > LEAST_FRACTION)).any():
            cases, nodes, fractions = cases[goes], nodes[goes], fractions[goes]
            tested = self._nodes["attribute"][nodes]
            is_known = _by_attribute(tested, cases, view.codes) != UNKNOWN
            pairs, nodes, shares = branching(cases, nodes)
            cases, fractions, is_known = cases[pairs], fractions[pairs] * shares, is_known[pairs]
            step, is_whole = self._step(cases, nodes, targets), is_known & (shares == 1)
            lows, highs = np.where(is_whole, self._bounds[:, nodes], [[-np.inf], [np.inf]])
            # An unknown value takes the branches as the training cases did, so it says nothing.
            yield step._replace(amounts=step.amounts * fractions * is_known, lows=lows, highs=highs)

    def _step(self, cases: Array, nodes: Array, targets: Labels) -> Influence:
        labels, estimates = targets[cases], self._estimates
        amounts = estimates[nodes, labels].astype(float) - estimates[self._parents[nodes], labels]
        return Influence(cases, self._attributes[nodes], amounts)


class WeightedRules:
    """Rules that each add a weight to the log-odds of a class. Their conditions share it evenly."""

    def __init__(
        self,
        conditions: Sequence[Sequence[Condition]],
        labels: Sequence[int],
        weights: Sequence[float],
        base_scores: Doubles,
    ) -> None:
        flat = list(chain.from_iterable(conditions))
        self._attributes = np.array([condition.attribute for condition in flat], np.intp)
        self._bounds, self._base_scores = bounds_of(flat), base_scores
        self._labels, self._weights = np.array(labels, np.intp), np.array(weights, float)
        self._lengths = np.array([len(each) for each in conditions], np.intp)
        self._starts = self._lengths.cumsum() - self._lengths

    def influences(self, cases: Array, rules: Array, targets: Labels) -> Iterator[Influence]:
        """The `cases` are paired with the `rules` that cover them."""
        labels, weights = self._labels[rules], self._weights[rules]
        scores = np.tile(self._base_scores, (len(targets), 1))
        np.add.at(scores, (cases, labels), weights)
        amounts = weights * slopes(self._base_scores, scores, targets)[cases, labels]
        pairs, places = _ranges(self._starts[rules], self._lengths[rules])
        amounts = amounts[pairs] / self._lengths[rules][pairs]
        yield Influence(cases[pairs], self._attributes[places], amounts, *self._bounds[:, places])


def slopes(base_scores: Doubles, scores: Doubles, targets: Labels) -> Doubles:
    """By case and class: what a unit of its log-score added to the target's probability.

    Times the changes from the base, they add up to the change in that probability.
    """
    cases, changes = np.arange(len(targets)), scores - base_scores
    before, after = from_logs(base_scores[None])[0, targets], from_logs(scores)[cases, targets]
    rivals = base_scores + changes / 2
    rivals[cases, targets] = np.finfo(float).min
    directions = -from_logs(rivals)
    directions[cases, targets] = 1
    scales = mean_slopes(before, after, (directions * changes).sum(axis=1))
    found: Doubles = directions * scales[:, None]
    return found


def mean_slopes(before: Doubles, after: Doubles, gain: Doubles) -> Doubles:
    """The rise in a probability for each unit of the `gain` in its log-odds."""
    rise = after - before
    # If the two disagree, both are near 0, and the derivative serves.
    is_agreed = (gain * rise > 0) & (np.abs(gain) > 1e-9)
    found: Doubles = np.divide(rise, gain, out=before * (1 - before), where=is_agreed)
    return found


def tree_influences(tree: Tree) -> Influences:
    paths = Paths(tree.nodes, tree.estimates(), tree.branches())

    def influences(view: View, targets: Labels, workers: Workers) -> Iterator[Influence]:
        ends = tree.locate(view, workers)
        yield from paths.leading_to(ends, targets)
        yield from paths.divided_from(ends, view, targets, partial(_tree_branching, tree, view))

    return influences


def fuzzy_influences(tree: FuzzyTree) -> Influences:
    paths = Paths(tree.nodes, tree.proportions)

    def influences(view: View, targets: Labels, workers: Workers) -> Iterator[Influence]:
        roots = np.zeros(len(targets), np.intp)
        return paths.divided_from(roots, view, targets, partial(_fuzzy_branching, tree, view))

    return influences


def rules_influences(ruleset: Ruleset) -> Influences:
    conditions = [rule.conditions for rule in ruleset.rules]
    labels, weights = [r.label for r in ruleset.rules], [r.weight for r in ruleset.rules]
    coverage = Coverage(conditions)
    rules = WeightedRules(conditions, labels, weights, np.log(ruleset.base_odds))
    return lambda view, targets, workers: rules.influences(*coverage.find(view, workers), targets)


def bayes_influences(model: NaiveBayes) -> Influences:
    def influences(view: View, targets: Labels, workers: Workers) -> Iterator[Influence]:
        cases, heat = np.arange(len(targets)), model.temperature
        rates = slopes(np.log(model.priors) / heat, model.log_scores(view) / heat, targets) / heat
        for factor in model.factors:
            amounts = (factor.log_likelihoods(view) * rates).sum(axis=1)
            influence = Influence(cases, factor.attribute, amounts)
            if isinstance(factor, Frequencies) and factor.cuts:
                edges = np.array([*[-np.inf] * (FIRST_VALUE + 1), *factor.cuts, np.inf])
                codes = interval_codes(view, factor.attribute, factor.cuts)
                influence = influence._replace(lows=edges[codes], highs=edges[codes + 1])
            yield influence

    return influences


def _tree_branching(tree: Tree, view: View, cases: Array, at: Array) -> tuple[Array, Array, Array]:
    tests, columns = tree.nodes[at], view.dataset.columns
    codes = _by_attribute(tests["attribute"], cases, view.codes).astype(np.intp)
    branches, is_grouped = codes - NOT_APPLICABLE, tests["kind"] == NodeKind.GROUPS
    branches[is_grouped] = tree.routes[(tests["first_route"] + codes)[is_grouped]]
    cuts = np.flatnonzero((tests["kind"] == NodeKind.THRESHOLD) & (codes >= FIRST_VALUE))
    numbers = _by_attribute(
        tests["attribute"][cuts], cases[cuts], lambda number: columns[number].numbers(view.rows)
    )
    branches[cuts] = 1 + (numbers > tests["threshold"][cuts])
    shares_above = np.zeros(len(cases))
    if tree.soft_bounds is not None:
        low, middle, high = tree.soft_bounds[at[cuts]].T
        is_soft = (low < numbers) & (numbers < high)
        widths = np.where(numbers <= middle, middle - low, high - middle)[is_soft]
        branches[cuts[is_soft]] = 1
        shares_above[cuts[is_soft]] = 0.5 + 0.5 * (numbers - middle)[is_soft] / widths
    weights = tree.nodes["weight"]

    def usual_shares(children: Array) -> Array:
        return np.array(weights[children] / weights[tree.nodes["parent"][children]])

    return _branches(tests, codes == UNKNOWN, branches, shares_above, usual_shares)


def _fuzzy_branching(
    tree: FuzzyTree, view: View, cases: Array, at: Array
) -> tuple[Array, Array, Array]:
    tests = tree.nodes[at]
    places = _by_attribute(
        tests["attribute"], cases, lambda number: positions(view, number, tree.peaks.get(number))
    )
    branches = places.astype(np.intp) - NOT_APPLICABLE
    return _branches(tests, places == UNKNOWN, branches, places % 1, tree.shares.take)


def _branches(
    tests: Array,
    is_unknown: Array,
    branches: Array,
    next_shares: Array,
    usual_shares: Callable[[Array], Array],
) -> tuple[Array, Array, Array]:
    """A known value takes its branch, unless that is negative, and perhaps some of the next."""
    counts = np.where(is_unknown, tests["n_children"], (branches >= 0) * (1 + (next_shares > 0)))
    firsts = tests["first_child"] + np.where(is_unknown, 0, branches)
    pairs, children = _ranges(firsts, counts)
    shares = np.where(children == firsts[pairs], 1 - next_shares[pairs], next_shares[pairs])
    shares[is_unknown[pairs]] = usual_shares(children[is_unknown[pairs]])
    return pairs, children, shares


def _by_attribute(attributes: Array, cases: Array, column: Callable[[int], Array]) -> Doubles:
    """Each case's figure from the column of its own attribute."""
    is_used = np.bincount(attributes) > 0
    used, places = np.flatnonzero(is_used), (is_used.cumsum() - 1)[attributes]
    table = np.array([column(number) for number in used.tolist()], float, ndmin=2)
    figures: Doubles = table[places, cases]
    return figures


def _ranges(starts: Array, lengths: Array) -> tuple[Array, Array]:
    """All the numbers in some ranges, after the place of the range that each is in."""
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - lengths.cumsum() + lengths)[owners]
