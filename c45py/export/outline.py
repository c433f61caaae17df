"""Any kind of tree or ruleset in words and figures, for the drawing and the table."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from c45py._kernels.core.tree_walks import depth_first
from c45py.data.schema import Schema
from c45py.data.values import spell_value
from c45py.models.fuzzy import FuzzyTree
from c45py.models.leaf_outcomes import fuzzy_outcomes, tree_outcomes
from c45py.models.ruleset import Ruleset
from c45py.models.tree import Tree
from c45py.report.conditions import condition_text


class Outcome(NamedTuple):
    """What a leaf or a rule concludes, and how well it did in training."""

    label: int
    cover: float
    errors: float
    confidence: float
    lift: float
    points: Sequence[int] = ()  # of a scorecard's rule, by class


class Branch(NamedTuple):
    """A test, or a leaf that has training cases, with the way to it."""

    node: int
    parent: int  # negative at the root
    attribute: str  # that the parent tests
    relation: str  # such as "<= 5" or "in {a, b}"
    outcome: Outcome | None  # of a leaf
    remark: str = ""
    bound: tuple[int, bool] | None = None  # a hard threshold's attribute and side


def rules_of(ruleset: Ruleset, schema: Schema) -> Iterator[tuple[list[str], Outcome]]:
    for rule in ruleset.rules:
        errors = max(0, rule.cover - rule.correct)
        outcome = Outcome(rule.label, rule.cover, errors, rule.vote / 1000, rule.lift)
        yield [condition_text(condition, schema) for condition in rule.conditions], outcome


def tree_branches(tree: Tree, schema: Schema) -> Iterator[Branch]:
    """Depth first, which is the order of the branches' conditions."""
    nodes = tree.nodes[["parent", "n_children"]].tolist()
    conditions, occupied = dict(tree.branches()), tree.occupied_leaves.tolist()
    covers = tree.weights.tolist()
    outcomes = tree_outcomes(tree)
    labels, confidences = outcomes.labels.tolist(), outcomes.confidences.tolist()
    priors = (tree.frequencies[0] / tree.nodes["weight"][0]).tolist()
    for node in depth_first(tree.nodes, children_first=False).tolist():
        parent, n_children = nodes[node]
        outcome = None
        if occupied[node]:
            shares = [each / covers[node] for each in tree.counts[node].tolist()]
            outcome = outcome_of(labels[node], confidences[node], covers[node], shares, priors)
        elif not n_children:
            continue
        if (condition := conditions.get(node)) is None:
            name = schema.attributes[tree.nodes["attribute"][parent]].name if node else ""
            yield Branch(node, parent, name, "= ?" if node else "", outcome)
            continue
        name = schema.attributes[condition.attribute].name
        relation, remark, bound = condition_text(condition, schema)[len(name) + 1 :], "", None
        if not condition.codes and (soft := tree.soft_threshold(parent)):
            low, high = (spell_value(schema, condition.attribute, end, True) for end in soft[::2])
            remark = f"(soft from {low} to {high})"
        elif not condition.codes:
            bound = condition.attribute, condition.above
        yield Branch(node, parent, name, relation, outcome, remark, bound)


def fuzzy_branches(tree: FuzzyTree, schema: Schema) -> Iterator[Branch]:
    nodes = tree.nodes[["parent", "n_children"]].tolist()
    proportions, covers = tree.proportions.round(9).tolist(), tree.masses.sum(axis=1).tolist()
    # A file of rules has no figures for the tests, so they are summed from the leaves.
    leaves = tree.masses[tree.nodes["n_children"] == 0].sum(axis=0)
    priors = (leaves / leaves.sum()).tolist()
    outcomes = fuzzy_outcomes(tree)
    labels, confidences = outcomes.labels.tolist(), outcomes.confidences.tolist()
    for node, path in tree.paths():
        (parent, n_children), shares = nodes[node], proportions[node]
        name = schema.attributes[path[-1].attribute].name if path else ""
        relation = f"is {tree.set_name(path[-1], schema)}" if path else ""
        if n_children:
            yield Branch(node, parent, name, relation, None)
        elif covers[node]:
            outcome = outcome_of(labels[node], confidences[node], covers[node], shares, priors)
            yield Branch(node, parent, name, relation, outcome)


def outcome_of(
    label: int, confidence: float, cover: float, shares: list[float], priors: list[float]
) -> Outcome:
    lift = shares[label] / priors[label] if priors[label] else math.nan
    return Outcome(label, cover, max(0, cover * (1 - shares[label])), confidence, lift)


def figure(number: float, decimals: int) -> str:
    """Without trailing zeros."""
    return f"{number:.{decimals}f}".rstrip("0").rstrip(".") if math.isfinite(number) else ""


def paths(branches: Iterable[Branch]) -> Iterator[tuple[list[str], Outcome]]:
    """A threshold replaces any looser one on the way to it."""
    stack: list[tuple[int, dict[object, str]]] = [(-1, {})]
    for branch in branches:
        while stack[-1][0] != branch.parent:
            stack.pop()
        path = stack[-1][1]
        if branch.relation:
            words = " ".join(filter(None, [branch.attribute, branch.relation, branch.remark]))
            path = path | {branch.bound or branch.node: words}
        if branch.outcome:
            yield list(path.values()), branch.outcome
        else:
            stack.append((branch.node, path))
