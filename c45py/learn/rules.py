"""Builds C5.0's rulesets: a tree's generalised paths, thinned by minimum description length."""

import math
from itertools import groupby

import numpy as np

from c45py._kernels.core.tree_walks import depth_first
from c45py._kernels.rules.generalising import sets_of_classes
from c45py._kernels.rules.rule_search import climb, order_by_utility
from c45py._kernels.rules.rule_votes import RuleVotes
from c45py.arrays import Mask, Singles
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
            pool = trim_value_sets(pool, training.cases)
        bits = self.lengths.of_rules(pool.conditions)

        # With costs C5.0 expects as many errors as the root makes, which can leave no rules.
        as_leaf, of_leaves = tree.own_errors()[0], tree.subtree_errors()[0]
        for tree_errors in (of_leaves,) if tree.costs is None else (as_leaf, of_leaves):
            rule_votes = self._search(pool, training, bits, tree_errors)
            if rule_votes.selection.any():
                break
        default = self._default_class(training, rule_votes.winners == self.n_classes)
        if self.parameters.bands:
            order = self.workers.run(lambda: order_by_utility(rule_votes, bits, self.workers.stop))[
                ::-1
            ]
        else:
            order = _by_class_and_confidence(pool, rule_votes.selection)
        if trial.number == 0 and not order and not tree.is_trivial:
            advice = " (--balance looks for rare classes)" * (self.costs.matrix is None)
            self.remarks.append(
                f"the ruleset is empty: no rule saves more errors than it costs{advice}"
            )
        weights, biases = fit_rule_weights(pool, order, training, self.workers)
        rules = (_rule(pool, number, weights[number]) for number in order)
        return Ruleset(tuple(rules), default, biases)

    def _rule_cases(self, tree: Tree, weights: Singles) -> RuleCases:
        """The cases in the order of their leaves, so that a rule's cases fill few words of bits."""
        view = self.view
        places = np.empty(len(tree.nodes), np.min_scalar_type(len(tree.nodes)))
        places[depth_first(tree.nodes, children_first=True)] = np.arange(len(tree.nodes))
        order = np.argsort(places[tree.locate(view, self.workers)], kind="stable")
        cases = view._replace(rows=view.rows[order]).gather(tree.tested_attributes, self.workers)
        factors = self.costs.class_factors
        losses = np.ones((self.n_classes + 1, self.n_classes), single)
        np.fill_diagonal(losses, 0)
        if self.cost_matrix is not None:
            shares = np.bincount(view.labels, weights, self.n_classes) / len(weights)
            others = np.divide(shares, 1 - shares, out=np.zeros_like(shares), where=shares < 1)
            mean_cost = (others[:, None] * shares * self.cost_matrix).sum()
            losses[:-1] = self.cost_matrix / ((mean_cost + 1) / 2)
        factors = np.ones_like(losses[0]) if factors is None else factors
        class_sets = sets_of_classes(cases.labels, self.n_classes)
        return RuleCases(cases, weights[order], factors, losses, class_sets)

    def _search(
        self, pool: Pool, training: RuleCases, bits: Singles, tree_errors: float
    ) -> RuleVotes:
        labels, weights = training.cases.labels, training.weights
        least = least_cases(self.parameters, self.costs)
        selection = np.zeros(len(pool.labels), bool)
        by_vote = np.argsort(-pool.votes, kind="stable").astype(np.int32)
        eligible = by_vote[pool.correct[by_vote] >= least]
        for label in set(pool.labels[eligible].tolist()):
            rules = eligible[pool.labels[eligible] == label]
            selection[pool.covers.choose_greedily(rules, label, labels, weights, least)] = True
        n_classes = single(self.n_classes)
        rate = (single(tree_errors) + n_classes - 1) / (single(len(labels)) + n_classes)

        def search() -> RuleVotes:
            rule_votes = RuleVotes(
                pool.covers, pool.labels, pool.votes, labels, weights, training.losses, selection
            )
            errors = (weights * training.losses[rule_votes.winners, labels]).sum(dtype=np.float64)
            climb(rule_votes, bits, errors, 0.45 if rate > 0.5 else float(rate), self.workers.stop)
            return rule_votes

        return self.workers.run(search)

    def _default_class(self, training: RuleCases, uncovered: Mask) -> int:
        labels, weights = training.cases.labels, training.weights
        left = np.bincount(labels[uncovered], weights[uncovered], self.n_classes)
        shares = np.bincount(labels, weights, self.n_classes) / len(labels)
        scores = ((left + 1) / (0.001 + left.sum() + 2) + shares).astype(single)
        if self.cost_matrix is None:
            return int(scores.argmax())
        return int((self.cost_matrix * scores.astype(float)).sum(axis=1).argmin())


def _by_class_and_confidence(pool: Pool, selection: Mask) -> list[int]:
    """C5.0's selection sort, whose exchanges decide the order of equals."""
    selected = np.flatnonzero(selection).tolist()
    keys = {rule: (int(pool.labels[rule]), -int(pool.votes[rule])) for rule in selected}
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


def _rule(pool: Pool, number: int, weight: float) -> Rule:
    cover, correct = pool.cover[number], pool.correct[number]
    prior = pool.prior[number]  # zero where costs favour a class that has no cases
    return Rule(
        pool.conditions[number],
        int(pool.labels[number]),
        float(cover),
        float(correct),
        float((single(correct) + 1) / (single(cover) + 2) / prior) if prior else math.inf,
        int(pool.votes[number]),
        weight,
    )
