"""Classifiers as columns for the page's script.

A step is a branch of a tree or a condition of a rule. `steps` has the words of each, and a tree's
steps are numbered as the nodes they lead to.
"""

import numpy as np

from c45py._kernels.walking import sum_leaves
from c45py.arrays import Array
from c45py.data.schema import NOT_APPLICABLE, Kind, Schema
from c45py.data.values import spell_value
from c45py.models.bayes import NaiveBayes, Normal
from c45py.models.bayes_record import value_names
from c45py.models.classifier import Classifier
from c45py.models.conditions import Condition
from c45py.models.fuzzy import FuzzyTree
from c45py.models.ruleset import Ruleset
from c45py.models.tree import Tree
from c45py.report.classifier_records import Record, classifier_record
from c45py.report.conditions import condition_text
from c45py.report.html.packing import packed

LEAST_SHOWN = 0.01  # of weight on a branch for N/A, as in the text report


def classifier_columns(classifier: Classifier, schema: Schema) -> Record:
    if isinstance(classifier, Tree):
        columns = _nodes(classifier.nodes, classifier.frequencies, classifier.occupied_leaves)
        return columns | {"steps": _branch_words(classifier, schema)}
    if isinstance(classifier, Ruleset):
        return _rules(classifier, schema)
    if isinstance(classifier, FuzzyTree):
        return _fuzzy(classifier, schema)
    assert isinstance(classifier, NaiveBayes)
    return _bayes(classifier, schema)


def distinct_conditions(ruleset: Ruleset) -> list[Condition]:
    return list(dict.fromkeys(each for rule in ruleset.rules for each in rule.conditions))


def _nodes(nodes: Array, frequencies: Array, occupied: Array) -> Record:
    frequencies = frequencies.astype(np.float32)
    wrong = nodes["weight"] - frequencies[np.arange(len(nodes)), nodes["label"]]
    return {
        "kind": "tree",
        "parents": packed(nodes["parent"]),
        "firstChildren": packed(nodes["first_child"]),
        "childCounts": packed(nodes["n_children"]),
        "labels": packed(nodes["label"]),
        "weights": packed(nodes["weight"]),
        "errors": packed(sum_leaves(nodes, wrong.clip(0))),
        "leafCounts": packed(sum_leaves(nodes, occupied.astype(np.float32))),
        "frequencies": packed(frequencies),
    }


def _branch_words(tree: Tree, schema: Schema) -> list[str]:
    """Empty for the root, and for a branch that is not shown."""
    words = [""] * len(tree.nodes)
    weights, parents = tree.nodes["weight"].tolist(), tree.nodes["parent"].tolist()
    for node, condition in tree.branches():
        if condition.codes == (NOT_APPLICABLE,) and weights[node] < LEAST_SHOWN:
            continue
        words[node] = condition_text(condition, schema)
        if not condition.codes and (bounds := tree.soft_threshold(parents[node])):
            low, high = (spell_value(schema, condition.attribute, end) for end in bounds[::2])
            words[node] += f" (soft from {low} to {high})"
    return words


def _rules(ruleset: Ruleset, schema: Schema) -> Record:
    numbers = {condition: n for n, condition in enumerate(distinct_conditions(ruleset))}
    records = classifier_record(ruleset, schema)["rules"]
    return {
        "kind": "rules",
        "steps": [condition_text(condition, schema) for condition in numbers],
        "paths": [[numbers[each] for each in rule.conditions] for rule in ruleset.rules],
        "labels": [rule.label for rule in ruleset.rules],
        "weights": [record["cover"] for record in records],
        "errors": [record["errors"] for record in records],
        "confidences": [record["confidence"] for record in records],
        "lifts": [record["lift"] for record in records],
        "defaultLabel": ruleset.default_class,
    }


def _fuzzy(tree: FuzzyTree, schema: Schema) -> Record:
    nodes, words = tree.nodes, [""] * len(tree.nodes)
    weights, parents = nodes["weight"].tolist(), nodes["parent"].tolist()
    occupied = (nodes["n_children"] == 0) & (nodes["weight"] > 0)
    leaves, paths = [], {0: list[int]()}
    for node, clauses in tree.paths():
        if clauses and (weights[node] or clauses[-1].code != NOT_APPLICABLE):
            name = schema.attributes[clauses[-1].attribute].name
            words[node] = f"{name} is {tree.set_name(clauses[-1], schema)}"
            paths[node] = [*paths[parents[node]], node]
        if occupied[node]:
            leaves.append(node)
    if not tree.as_rules:
        return _nodes(nodes, tree.masses, occupied) | {"steps": words}
    labels, masses = nodes["label"][leaves], nodes["weight"][leaves]
    return {
        "kind": "rules",
        "steps": words,
        "paths": [paths[leaf] for leaf in leaves],
        "labels": packed(labels),
        "weights": packed(masses),
        "errors": packed((masses - tree.masses[leaves, labels]).clip(0)),
        "confidences": packed(tree.proportions.max(axis=1)[leaves]),
    }


def _bayes(model: NaiveBayes, schema: Schema) -> Record:
    """A row is an attribute, a title, and for each class a probability or some words."""
    rows = [("All cases", "prior", model.priors.round(4).tolist())]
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
            table = factor.probabilities()[factor.first_code :].round(4).tolist()
            rows += [(name, *row) for row in zip(value_names(factor, schema), table, strict=True)]
    return {"kind": "bayes", "rows": rows}
