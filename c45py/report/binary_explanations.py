"""Why a small tree, a scorecard or a forest gave each case its class."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from c45py.arrays import Labels
from c45py.data.dataset import View
from c45py.data.schema import Schema
from c45py.models.binary_influences import forest_changes
from c45py.models.forest import Forest
from c45py.models.scorecard import Scorecard
from c45py.models.small_tree import SmallTree
from c45py.models.value_sets import ValueSet
from c45py.report.explanations import MOST_ATTRIBUTES
from c45py.report.presenter import Explainer
from c45py.report.scorecard_text import points_text
from c45py.report.value_sets import conjunction_text
from c45py.workers import Workers


def small_tree_explainer(tree: SmallTree, schema: Schema) -> Explainer:
    paths, labels = {0: list[ValueSet]()}, tree.outcomes()[0]
    for node, parent, values in tree.branches(schema):
        paths[node] = [*paths[parent], values]
    texts = {
        node: f"{conjunction_text(path, schema)} -> {schema.classes[labels[node]]}"
        for node, path in paths.items()
        if not tree.tests[node]
    }
    return lambda view, *_: [texts[leaf] for leaf in tree.locate(view).tolist()]


def scorecard_explainer(card: Scorecard, schema: Schema) -> Explainer:
    texts = [f"start: {points_text(card.start.points, schema)}"] + [
        f"; rule {number}: {conjunction_text(rule.conditions, schema)}"
        f" -> {points_text(rule.points, schema)}"
        for number, rule in enumerate(card.rules, 1)
    ]

    def explain(view: View, predicted: Labels, workers: Workers) -> Iterable[str]:
        fired = [rule.covers(view).tolist() for rule in card.rules]
        rows = zip([True] * len(predicted), *fired, strict=True)
        return ("".join(compress(texts, row)) for row in rows)

    return explain


def forest_explainer(forest: Forest, schema: Schema) -> Explainer:
    """The attributes that most raise the predicted class's share of the blend."""
    names = [schema.attributes[number].name for number in forest.tested_attributes]

    def explain(view: View, predicted: Labels, workers: Workers) -> list[str]:
        changes = forest_changes(forest, view, predicted, workers).round(3)
        strongest = np.argsort(-changes, axis=1, kind="stable")[:, :MOST_ATTRIBUTES].tolist()
        return [
            "; ".join(f"{names[p]} +{row[p]:.3f}" for p in places if row[p] > 0) or "the prior"
            for places, row in zip(strongest, changes.tolist(), strict=True)
        ]

    return explain
