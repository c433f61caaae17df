"""Builds C5.0's rulesets: a tree's generalised paths, thinned by minimum description length."""

from functools import partial
from itertools import groupby

import numpy as np

from c45py._kernels.core.tree_walks import depth_first
from c45py._kernels.rules.case_weights import CaseWeights
from c45py._kernels.rules.rule_search import choose_greedily, climb, order_by_utility
from c45py._kernels.rules.rule_votes import RuleVotes
from c45py.arrays import Array, Mask, Singles
from c45py.data.dataset import View
from c45py.learn.code_lengths import CodeLengths
from c45py.learn.parameters import C50Parameters
from c45py.learn.policy import least_cases
from c45py.learn.rule_pool import Pool, RuleCases, make_pool, trim_value_sets
from c45py.learn.rule_weights import fit_rule_weights
from c45py.learn.training import Trial
from c45py.learn.trees import TreeLearner
from c45py.models.ruleset import Rule, Ruleset
from c45py.models.tree import Tree
from c45py.workers import Workers

single = np.float32


class RuleLearner:
    def __init__(self, view: View, parameters: C50Parameters, workers: Workers) -> None:
        self.view, self.parameters, self.workers = view, parameters, workers
        self.trees = TreeLearner(view, parameters, workers)
        self.remarks = self.trees.remarks
        self.n_classes = len(view.schema.classes)
        self.costs = costs = self.trees.costs
        self.cost_matrix = costs.matrix if costs.class_factors is None else None
        self.lengths: CodeLengths

    def build(self, trial: Trial) -> Ruleset:
        tree = self.trees.build(trial)
        if trial.number == 0:
            self.lengths = CodeLengths(self.view, tree.tested_attributes)
        training = self._rule_cases(tree, trial.weights)
        pool = make_pool(tree, training, self.lengths, self.workers)
        if self.parameters.subsets:
            pool = trim_value_sets(pool, training.view)
        bits = self.lengths.of_rules(*pool.wordings)

        # With costs C5.0 expects as many errors as the root makes, which can leave no rules.
        as_leaf, of_leaves = tree.own_errors()[0], tree.subtree_errors()[0]
        for tree_errors in (of_leaves,) if tree.costs is None else (as_leaf, of_leaves):
            rule_votes = self._search(pool, training, bits, tree_errors)
            if rule_votes.selection.any():
                break
        default = self._default_class(training, rule_votes.winners == self.n_classes)
        if self.parameters.bands:
            order = self.workers.run(partial(order_by_utility, rule_votes, bits, self.workers.stop))
            order.reverse()
        else:
            order = _by_class_and_confidence(pool, rule_votes.selection)
        if trial.number == 0 and not order and not tree.is_trivial:
            advice = " (--balance looks for rare classes)" * (self.costs.matrix is None)
            self.remarks.append(
                f"the ruleset is empty: no rule saves more errors than it costs{advice}"
            )
        del rule_votes  # which is as large as the pool
        weights, biases = fit_rule_weights(pool, order, training, self.workers)
        return Ruleset(_rules(pool, order, weights), default, biases)

    def _rule_cases(self, tree: Tree, weights: Singles) -> RuleCases:
        """The cases in the order of their leaves, so that a rule's cases fill few words of bits."""
        view = self.view
        places = np.empty(len(tree.nodes), np.min_scalar_type(len(tree.nodes)))
        places[depth_first(tree.nodes, children_first=True)] = np.arange(len(tree.nodes))
        order = np.argsort(places[tree.locate(view, self.workers)], kind="stable")
        cases, in_order = view.take(order), weights[order]
        factors = self.costs.class_factors
        losses = np.ones((self.n_classes + 1, self.n_classes), single)
        np.fill_diagonal(losses, 0)
        if self.cost_matrix is not None:
            shares = np.bincount(view.labels, weights, self.n_classes) / len(weights)
            others = np.divide(shares, 1 - shares, out=np.zeros_like(shares), where=shares < 1)
            mean_cost = (others[:, None] * shares * self.cost_matrix).sum()
            losses[:-1] = self.cost_matrix / ((mean_cost + 1) / 2)
        factors = np.ones_like(losses[0]) if factors is None else factors
        labels = cases.labels
        class_weights = np.bincount(labels, in_order, self.n_classes).astype(float)
        scales = CaseWeights(labels, in_order, losses)
        return RuleCases(cases, labels, in_order, class_weights, factors, losses, scales)

    def _search(
        self, pool: Pool, training: RuleCases, bits: Singles, tree_errors: float
    ) -> RuleVotes:
        labels, weights, workers = training.labels, training.weights, self.workers
        by_vote = np.argsort(-pool.votes, kind="stable").astype(np.int32)
        selection = self._first_selection(pool, training, by_vote)
        n_classes = single(self.n_classes)
        rate = (single(tree_errors) + n_classes - 1) / (single(len(labels)) + n_classes)
        rule_votes = RuleVotes(pool, training, by_vote, selection, workers)
        errors = (weights * training.losses[rule_votes.winners, labels]).sum(dtype=np.float64)
        expected = 0.45 if rate > 0.5 else float(rate)
        workers.run(lambda: climb(rule_votes, bits, errors, expected, workers.stop))
        return rule_votes

    def _first_selection(self, pool: Pool, training: RuleCases, by_vote: Array) -> Mask:
        least, stop = least_cases(self.parameters, self.costs), self.workers.stop
        selection = np.zeros(len(pool.labels), bool)
        eligible = by_vote[pool.correct[by_vote] >= least]
        labels = pool.labels[eligible]

        def choose(label: int) -> None:
            rules, weight = eligible[labels == label], training.class_weights[label]
            selection[rules] = choose_greedily(
                pool.covers, rules, label, training.scales, weight, least, stop
            )

        self.workers.map(choose, set(labels.tolist()))
        return selection

    def _default_class(self, training: RuleCases, uncovered: Mask) -> int:
        labels, weights = training.labels, training.weights
        left = np.bincount(labels[uncovered], weights[uncovered], self.n_classes)
        shares = training.class_weights / len(labels)
        scores = ((left + 1) / (0.001 + left.sum() + 2) + shares).astype(single)
        if self.cost_matrix is None:
            return int(scores.argmax())
        return int((self.cost_matrix * scores.astype(float)).sum(axis=1).argmin())


def _by_class_and_confidence(pool: Pool, selection: Mask) -> list[int]:
    """C5.0's selection sort, whose exchanges decide the order of equals."""
    selected = np.flatnonzero(selection).tolist()
    ranks = zip(pool.labels[selection].tolist(), (-pool.votes[selection]).tolist(), strict=True)
    keys = dict(zip(selected, ranks, strict=True))
    places = {rule: rule for rule in selected}
    occupants = dict(places)
    order: list[int] = []
    for _, equals in groupby(sorted(selected, key=keys.__getitem__), keys.__getitem__):
        waiting = set(equals)
        while waiting:
            rule = min(waiting, key=places.__getitem__)
            waiting.remove(rule)
            del occupants[places[rule]]
            if (displaced := occupants.pop(len(order), None)) is not None:
                places[displaced], occupants[places[rule]] = places[rule], displaced
            order.append(rule)
    return order


def _rules(pool: Pool, order: list[int], weights: dict[int, float]) -> tuple[Rule, ...]:
    chosen = np.array(order, np.intp)
    cover, correct = pool.cover[chosen], pool.correct[chosen]
    with np.errstate(divide="ignore"):  # where costs favour a class that has no cases
        lifts = (correct.astype(single) + 1) / (cover.astype(single) + 2) / pool.prior[chosen]
    figures = pool.labels[chosen], cover, correct, lifts, pool.votes[chosen]
    columns = [column.tolist() for column in figures] + [[weights[rule] for rule in order]]
    return tuple(map(Rule, pool.wordings.take(chosen).listed(), *columns, strict=True))
