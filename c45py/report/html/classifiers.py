"""Classifiers as columns for the page's script.

A step is a branch of a tree or a condition of a rule. `steps` has the words of each, and a tree's
steps are numbered as the nodes they lead to.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np

from c45py.arrays import Array, Mask
from c45py.data.schema import NOT_APPLICABLE, Kind, Schema
from c45py.data.values import spell_value
from c45py.models.bayes import NaiveBayes, Normal
from c45py.models.conditions import Condition
from c45py.models.counts import tenths
from c45py.models.files.bayes_record import value_names
from c45py.models.fuzzy import FuzzyTree
from c45py.models.leaf_outcomes import fuzzy_outcomes, tree_outcomes
from c45py.models.probabilities import LeafOutcomes
from c45py.models.ruleset import Ruleset
from c45py.models.tree import Tree
from c45py.report.classifier_records import rounded
from c45py.report.conditions import condition_text
from c45py.report.html.packing import packed
from c45py.report.presenter import Record
from c45py.report.small_tree_text import probability_text

LEAST_SHOWN = 0.01  # of weight on a branch for N/A, as in the text report


class Conjunction[Test](Protocol):
    @property
    def conditions(self) -> Sequence[Test]: ...


def tree_columns(tree: Tree, schema: Schema) -> Record:
    shape = shape_columns(tree, _branch_words(tree, schema), tree.occupied_leaves)
    return shape | outcome_columns(tree_outcomes(tree))


def numbered_conditions[Test](rules: Iterable[Conjunction[Test]]) -> dict[Test, int]:
    distinct = dict.fromkeys(each for rule in rules for each in rule.conditions)
    return {condition: number for number, condition in enumerate(distinct)}


def outcome_columns(outcomes: LeafOutcomes) -> Record:
    """What `predict` says at each leaf, to as many digits."""
    written = np.array(list(map(probability_text, outcomes.confidences.tolist())), np.float32)
    return {"predictions": packed(outcomes.labels), "probabilities": packed(written)}


def packed_tenths(weights: Array) -> Record:
    """Rounded here as the text report rounds them, since JavaScript settles ties otherwise."""
    return packed(tenths(weights))


def shape_columns(tree: Tree, steps: list[str], occupied: Mask) -> Record:
    nodes = tree.nodes
    return {
        "kind": "tree",
        "steps": steps,
        "parents": packed(nodes["parent"]),
        "firstChildren": packed(nodes["first_child"]),
        "childCounts": packed(nodes["n_children"]),
        "labels": packed(nodes["label"]),
        "weights": packed_tenths(tree.weights),
        "errors": packed_tenths(tree.subtree_errors()),
        "occupied": packed(occupied.astype(np.uint8)),
        "frequencies": packed(tree.counts),
    }


def _branch_words(tree: Tree, schema: Schema) -> list[str]:
    """Empty for the root, and for a branch that is not shown."""
    words = [""] * len(tree.nodes)
    weights, parents = tree.nodes["weight"].tolist(), tree.nodes["parent"].tolist()
    for node, condition in tree.branches():
        if condition.codes == (NOT_APPLICABLE,) and weights[node] < LEAST_SHOWN:
            continue
        bounds = None if condition.codes else tree.soft_threshold(parents[node])
        words[node] = (
            _soft_words(condition, bounds, schema) if bounds else condition_text(condition, schema)
        )
    return words


def _soft_words(condition: Condition, bounds: tuple[float, float, float], schema: Schema) -> str:
    low, middle, high = bounds
    if low <= rounded(middle) <= high:
        middle = rounded(middle)
    ends = (spell_value(schema, condition.attribute, end) for end in (low, high))
    text = condition_text(condition._replace(threshold=middle), schema)
    return f"{text} (soft from {' to '.join(ends)})"


def rules_columns(ruleset: Ruleset, schema: Schema) -> Record:
    numbers = numbered_conditions(ruleset.rules)
    rules = ruleset.rules
    errors = [rule.cover - rule.correct if rule.correct < rule.cover - 0.1 else 0 for rule in rules]
    lifts = [rule.lift if math.isfinite(rule.lift) else None for rule in rules]
    return {
        "kind": "rules",
        "steps": [condition_text(condition, schema) for condition in numbers],
        "paths": [[numbers[each] for each in rule.conditions] for rule in rules],
        "labels": [rule.label for rule in rules],
        "weights": packed_tenths(np.array([rule.cover for rule in rules])),
        "errors": packed_tenths(np.array(errors, float)),
        "confidences": [rule.vote / 1000 for rule in rules],
        "lifts": [lift and round(lift, 1) for lift in lifts],
        "exactLifts": [lift and rounded(lift) for lift in lifts],
        "defaultLabel": ruleset.default_class,
    }


def fuzzy_columns(tree: FuzzyTree, schema: Schema) -> Record:
    nodes, words = tree.nodes, [""] * len(tree.nodes)
    masses, parents = nodes["weight"].astype(float), nodes["parent"].tolist()
    occupied = (nodes["n_children"] == 0) & (masses > 0)
    leaves, paths = list[int](), {0: list[int]()}
    for node, clauses in tree.paths():
        if clauses and (masses[node] or clauses[-1].code != NOT_APPLICABLE):
            name = schema.attributes[clauses[-1].attribute].name
            words[node] = f"{name} is {tree.set_name(clauses[-1], schema)}"
            paths[node] = [*paths[parents[node]], node]
        if occupied[node]:
            leaves.append(node)
    if not tree.as_rules:
        crisp = Tree(nodes, tree.masses.astype(np.float32), routes=np.empty(0))
        shape = shape_columns(crisp, words, occupied) | {"weights": packed_tenths(masses)}
        return shape | outcome_columns(fuzzy_outcomes(tree))
    labels = tree.leaf_labels()[leaves]
    return {
        "kind": "rules",
        "steps": words,
        "paths": [paths[leaf] for leaf in leaves],
        "labels": packed(labels),
        "weights": packed_tenths(masses[leaves]),
        "errors": packed_tenths(masses[leaves] - tree.masses[leaves, labels]),
        "confidences": _thousandths(tree.proportions[leaves, labels]),
    }


def _thousandths(shares: Array) -> list[float]:
    return [round(share, 3) for share in shares.tolist()]


def bayes_columns(model: NaiveBayes, schema: Schema) -> Record:
    """A row is an attribute, a title, and for each class a probability or some words."""
    rows: list[tuple[str, str, list[float] | list[str]]]
    rows = [("All cases", "prior", _thousandths(model.priors))]
    for factor in model.factors:
        number = factor.attribute
        name, kind = schema.attributes[number].name, schema.attributes[number].kind
        if isinstance(factor, Normal):
            means = [
                f"{mean:.5g}" if kind is Kind.CONTINUOUS else spell_value(schema, number, mean)
                for mean in factor.means
            ]
            deviations = [f"{deviation:.5g}" for deviation in factor.deviations]
            rows += [(name, "mean", means), (name, "deviation", deviations)]
        else:
            table = map(_thousandths, factor.probabilities()[factor.first_code :])
            rows += [(name, *row) for row in zip(value_names(factor, schema), table, strict=True)]
    return {"kind": "bayes", "rows": rows}
