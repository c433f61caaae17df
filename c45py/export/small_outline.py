"""Small trees and scorecards in words and figures, for the drawing and the table."""

from collections.abc import Iterator

from c45py.arrays import Doubles
from c45py.data.schema import Schema
from c45py.export.outline import Branch, Outcome, outcome_of
from c45py.models.scorecard import Scorecard
from c45py.models.small_tree import SmallTree
from c45py.models.value_sets import ValueSet
from c45py.report.value_sets import conjunction_text, values_text


def small_tree_branches(tree: SmallTree, schema: Schema) -> list[Branch]:
    outcomes = _leaf_outcomes(tree)
    branches = [Branch(0, -1, "", "", outcomes.get(0))]
    for node, parent, values in tree.branches(schema):
        name = schema.attributes[values.attribute].name
        relation = values_text(values, schema).removeprefix(f"{name} ")
        branches.append(Branch(node, parent, name, relation, outcomes.get(node)))
    return branches


def small_tree_rules(tree: SmallTree, schema: Schema) -> Iterator[tuple[list[str], Outcome]]:
    """In the report's order, where a leaf comes before a subtree."""
    outcomes, children = _leaf_outcomes(tree), tree.first_children
    paths: dict[int, list[ValueSet]] = {0: []}
    for node, parent, values in tree.branches(schema):
        paths[node] = [*paths[parent], values]
    waiting = [0]
    while waiting:
        if child := children[node := waiting.pop()]:
            waiting += sorted((child + 1, child), key=outcomes.__contains__)
        else:
            yield [conjunction_text(paths[node], schema)], outcomes[node]


def scorecard_rules(card: Scorecard, schema: Schema) -> Iterator[tuple[list[str], Outcome]]:
    """The start, and then the rules. As in the report, a rule's class is the one it favours."""
    priors = _shares(card.start.counts)
    for rule in (card.start, *card.rules):
        label, shares = int(rule.points.argmax()), _shares(rule.counts)
        outcome = outcome_of(label, shares[label], float(rule.counts.sum()), shares, priors)
        words = conjunction_text(rule.conditions, schema)
        yield [words], outcome._replace(points=rule.points.tolist())


def _leaf_outcomes(tree: SmallTree) -> dict[int, Outcome]:
    (labels, table), priors = tree.outcomes(), _shares(tree.counts[0])
    return {
        node: outcome_of(label, table[node, label], counts.sum(), _shares(counts), priors)
        for node, (label, counts) in enumerate(zip(labels.tolist(), tree.counts, strict=True))
        if not tree.tests[node]
    }


def _shares(counts: Doubles) -> list[float]:
    shares: list[float] = (counts / (counts.sum() or 1)).tolist()
    return shares
