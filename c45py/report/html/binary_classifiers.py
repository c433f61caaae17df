"""Small trees, scorecards and forests as columns, in the manner of classifiers.py."""

import numpy as np

from c45py.data.schema import Schema
from c45py.models.forest import Forest
from c45py.models.scorecard import Scorecard
from c45py.models.small_tree import SmallTree
from c45py.models.tree import NODE, NodeKind, Tree
from c45py.report.html.classifiers import (
    numbered_conditions,
    outcome_columns,
    packed_tenths,
    shape_columns,
)
from c45py.report.presenter import Record
from c45py.report.scorecard_text import awards, decision_lines, totals_table
from c45py.report.value_sets import values_text


def small_tree_columns(tree: SmallTree, schema: Schema) -> Record:
    outcomes, words = tree.outcomes(), [""] * len(tree.tests)
    nodes = np.zeros(len(words), NODE)
    nodes["label"], nodes["first_child"], nodes["parent"] = outcomes.labels, tree.first_children, -1
    is_test = nodes["first_child"] > 0
    nodes["kind"][is_test], nodes["n_children"][is_test] = NodeKind.GROUPS, 2
    for node, parent, values in tree.branches(schema):
        nodes["parent"][node], words[node] = parent, values_text(values, schema)
    shape = Tree(nodes, tree.counts.astype(np.float32), np.empty(0), large_counts=tree.counts)
    columns = shape_columns(shape, words, ~is_test) | outcome_columns(outcomes)
    return columns | {"keepsCasesWhole": True}


def scorecard_columns(card: Scorecard, schema: Schema) -> Record:
    """A rule's label is the class that it favours. Its points are pairs of a class and a number."""
    rules, numbers = card.rules, numbered_conditions(card.rules)
    labels = [rule.favoured for rule in rules]
    covers = np.array([rule.counts.sum() for rule in rules], float)
    right = [rule.counts[label] for rule, label in zip(rules, labels, strict=True)]
    has_two_classes = len(schema.classes) == 2
    return {
        "kind": "scorecard",
        "steps": [values_text(values, schema) for values in numbers],
        "paths": [[numbers[each] for each in rule.conditions] for rule in rules],
        "labels": labels,
        "weights": packed_tenths(covers),
        "errors": packed_tenths(covers - right),
        "hidesErrors": not has_two_classes,  # since a rule may mainly count against a class
        "start": awards(card.start.points),
        "points": [awards(rule.points) for rule in rules],
        "decision": list(decision_lines(card, schema)),
        "scoredClass": schema.classes[card.scored_class] if has_two_classes else None,
        "totals": totals_table(card) if has_two_classes else [],
    }


def forest_columns(forest: Forest, schema: Schema) -> Record:
    total = sum(forest.importances.values())
    return {
        "kind": "forest",
        "ensembles": [(e.method, len(e.trees.roots), e.weight) for e in forest.ensembles],
        "importances": [
            (schema.attributes[number].name, rise / total, rise)
            for number, rise in forest.importances.items()
        ],
    }
