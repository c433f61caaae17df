"""The stages of rule construction, each against the plainest way to do its job."""

import math
from pathlib import Path

import numpy as np
import pytest
from conftest import load, write
from support.synthetic import write_application

from c45py._kernels.rules.rule_search import climb, order_by_utility
from c45py._kernels.rules.rule_votes import RuleVotes
from c45py.learn.code_lengths import CodeLengths, lg, lg_factorial
from c45py.learn.parameters import C50Parameters
from c45py.learn.rule_pool import make_pool
from c45py.learn.rules import RuleLearner
from c45py.learn.training import Trial
from c45py.learn.weights import initial_weights
from c45py.models.conditions import Condition
from c45py.models.coverage import Coverage

single = np.float32


def satisfying(conditions, view):
    return np.all([np.ones(len(view.rows), bool), *(c.holds(view) for c in conditions)], axis=0)


@pytest.mark.parametrize("n_cuts", [1, 40, 300])
@pytest.mark.parametrize("shuffled", [False, True])
def test_conditions_hold_for_the_same_cases_in_bulk(n_cuts, shuffled, workers):
    rng, n_cases, n_values = np.random.default_rng(n_cuts), 80_000, (7, 300)
    numbers = [rng.integers(most, size=n_cases) for most in (200, 500, 30_000, 10**7)]
    cells = np.stack([*numbers, *(rng.integers(n, size=n_cases) for n in n_values)], 1).astype(str)
    cells[rng.random(cells.shape) < 0.02] = "?"
    cells[rng.random(cells.shape) < 0.02] = "N/A"
    names = [f"x{i}: continuous." for i in range(4)]
    names += [f"d{n}: {', '.join(map(str, range(n)))}." for n in n_values]
    write(names="\n".join(["a, b.", *names]), data="".join(",".join(r) + ",a\n" for r in cells))
    view = load().data.view()
    view = view.take(rng.permutation(n_cases)[:2500] if shuffled else np.arange(5, 2505))
    conditions = [Condition(number, codes=(1,)) for number in range(6)]
    for number, column in enumerate(numbers):
        cuts = [-1, column.max(), *rng.choice(column, n_cuts)]
        conditions += [
            Condition(number, float(cut), side) for cut in cuts for side in (False, True)
        ]
    for number, size in enumerate(n_values, 4):
        for _ in range(n_cuts):
            codes = rng.permutation(size + 1)[: rng.integers(1, size)] + 1
            conditions.append(Condition(number, codes=tuple(sorted(codes.tolist()))))
    found = np.zeros((len(view.rows), len(conditions)), bool)
    found[Coverage([[each] for each in conditions]).find(view, workers)] = True
    assert np.array_equal(found.T, [each.holds(view) for each in conditions])


def grow_pool(seed, cases, workers):
    features = {"unknown": 0.05, "not_applicable": 0.05, "weights": seed % 2}
    write_application(Path("t"), seed, cases, n_classes=(2, 3, 7)[seed % 3], **features)
    view = load().data.view()
    learner = RuleLearner(view, C50Parameters(rules=True, subsets=seed > 3), workers)
    weights = initial_weights(view, learner.costs)
    tree = learner.trees.build(Trial(0, weights))
    training, lengths = (
        learner._rule_cases(tree, weights),
        CodeLengths(view, tree.tested_attributes),
    )
    return tree, training, lengths, make_pool(tree, training, lengths, workers)


def generalised(path, label, training, lengths):
    """A path's rule and the figures of its cases, or None if it does not pay."""
    weights, n_cases = training.weights.astype(float), len(training.weights)
    of_class, masks = training.class_weights[label], [each.holds(training.view) for each in path]

    def weigh(kept):
        covered = np.all([np.ones(n_cases, bool), *(masks[i] for i in kept)], axis=0)
        return weights[covered].sum(), weights[covered & (training.labels != label)].sum()

    def rate(cases, errors):
        return 0.5 if cases < 1e-4 else single((errors + 1) / (cases + 2))

    def information(a, b):
        return (a + b) * lg(a + b) - a * lg(a) - b * lg(b)

    kept = list(range(len(path)))
    while True:
        cases, errors = weigh(kept)
        price = lengths.of_conditions([path[i] for i in kept]).sum(dtype=float)
        gain = information(of_class, n_cases - of_class) - information(cases - errors, errors)
        gain -= information(of_class - cases + errors, n_cases - of_class - errors)
        pays = 0.23 * (price - lg_factorial(len(kept))) <= gain
        rates = {i: rate(*weigh([j for j in kept if j != i])) for i in reversed(kept)}
        weakest = min(rates, key=rates.get)
        if len(kept) == 1 or (pays and rates[weakest] > rate(cases, errors)):
            rule = tuple(sorted((path[i] for i in kept), key=lambda each: each[:2]))
            return (rule, cases, cases - errors) if pays and cases > 0.99 else None
        kept.remove(weakest)


@pytest.mark.parametrize("seed", range(6))
def test_the_pool_has_each_path_generalised(seed, workers):
    tree, training, lengths, pool = grow_pool(seed, 3000, workers)
    paths, expected = {0: []}, {}
    for node, condition in tree.branches():
        parent, label, weight = tree.nodes[node][["parent", "label", "weight"]].tolist()
        if parent not in paths or weight < 0.05:
            continue
        paths[node] = [*paths[parent], condition]
        if weight >= 1 and (found := generalised(paths[node], label, training, lengths)):
            rule, cover, correct = found
            prior = training.class_weights[label] / len(training.labels)
            if correct + 1 >= 0.95 * (cover + 2) * prior:
                expected[label, rule] = single(cover), single(correct)
    rules = zip(pool.labels.tolist(), pool.wordings.listed(), strict=True)
    assert len(pool.labels) == len(expected) > 0
    assert dict(zip(rules, zip(pool.cover, pool.correct, strict=True), strict=True)) == expected


class PlainVotes:
    def __init__(self, pool, training, selection):
        self.pool, self.training, self.selection = pool, training, selection.copy()
        self.covers = [np.flatnonzero(satisfying(r, training.view)) for r in pool.wordings.listed()]
        self.votes = np.zeros((len(training.labels), len(training.class_weights)), int)
        for rule in np.flatnonzero(selection):
            self.votes[self.covers[rule], pool.labels[rule]] += pool.votes[rule]

    def errors(self, votes, cases):
        is_wrong = (votes.argmax(axis=1) != self.training.labels[cases]) | ~votes.any(axis=1)
        return self.training.weights[cases][is_wrong].sum(dtype=float)

    def toggled(self, rule):
        votes = self.votes[self.covers[rule]]
        votes[:, self.pool.labels[rule]] += self.pool.votes[rule] * (-1) ** int(
            self.selection[rule]
        )
        return votes

    def change(self, rule):
        cases = self.covers[rule]
        return self.errors(self.toggled(rule), cases) - self.errors(self.votes[cases], cases)

    def toggle(self, rule):
        self.votes[self.covers[rule]] = self.toggled(rule)
        self.selection[rule] ^= True


def climb_plainly(plain, bits, errors, rate):
    n_cases, n_classes = plain.votes.shape

    def length(selection, errors):
        theory = bits[selection].sum(dtype=float) - lg_factorial(selection.sum())
        errors, total = single(errors), 0.23 * max(0, theory)
        total += float(errors * single(-lg(rate))) + float(
            (n_cases - errors) * single(-lg(1 - rate))
        )
        return round(100 * (total + float(errors) * lg(n_classes - 1)))

    last = None
    while True:
        moves = [(length(plain.selection, errors), 1, 0, None)]  # removals win ties with staying
        for rule, is_selected in enumerate(plain.selection.tolist()):
            if rule != last and (is_selected or errors >= 0.001):
                other = plain.selection ^ (np.arange(len(bits)) == rule)
                ties = (0, -rule) if is_selected else (2, rule)
                moves.append((length(other, errors + plain.change(rule)), *ties, rule))
        if (last := min(moves)[-1]) is None:
            return
        errors += plain.change(last)
        plain.toggle(last)


@pytest.mark.parametrize("seed", range(6))
def test_the_search_makes_the_best_move_each_time(seed, workers):
    _, training, lengths, pool = grow_pool(seed, 1500 if seed else 9000, workers)
    selection = np.random.default_rng(seed).random(len(pool.labels)) < 0.15
    by_vote = np.argsort(-pool.votes, kind="stable").astype(np.int32)
    rule_votes = RuleVotes(pool, training, by_vote, selection, workers)
    plain, bits = PlainVotes(pool, training, selection), lengths.of_rules(*pool.wordings)
    errors = plain.errors(plain.votes, slice(None))
    climb(rule_votes, bits, errors, 0.25, workers.stop)
    climb_plainly(plain, bits, errors, 0.25)
    assert rule_votes.selection.tolist() == plain.selection.tolist() != selection.tolist()

    for rule in order_by_utility(rule_votes, bits, workers.stop):
        least = min(map(plain.change, np.flatnonzero(plain.selection)))
        assert math.isclose(plain.change(rule), least, abs_tol=0.01)
        plain.toggle(rule)
