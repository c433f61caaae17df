"""Why a classifier gave each case its class."""

from functools import cache

import numpy as np

from c45py.arrays import Labels
from c45py.data.dataset import View
from c45py.data.schema import NOT_APPLICABLE, UNKNOWN, Schema
from c45py.models.bayes import NaiveBayes
from c45py.models.classifier import Classifier
from c45py.models.ensemble import members_of
from c45py.models.fuzzy import Clause, FuzzyTree, positions
from c45py.models.ruleset import Ruleset
from c45py.models.tree import Tree
from c45py.report.conditions import condition_text
from c45py.report.presenter import Explainer, Presenter
from c45py.workers import Workers

MOST_ATTRIBUTES = 3


def explainer(classifier: Classifier, schema: Schema, kind: Presenter) -> Explainer:
    members = members_of(classifier)
    parts = [kind.explainer(member, schema) for member in members]

    def explain(view: View, predicted: Labels, workers: Workers) -> list[str]:
        columns = [part(view, predicted, workers) for part in parts]
        if len(columns) == 1:
            return columns[0]
        rows = zip(*columns, strict=True)
        return [" | ".join(f"trial {n}: {text}" for n, text in enumerate(row)) for row in rows]

    return explain


def rules_explainer(ruleset: Ruleset, schema: Schema) -> Explainer:
    return lambda view, *_: _rules_fired(ruleset, view)


def bayes_explainer(model: NaiveBayes, schema: Schema) -> Explainer:
    return lambda view, predicted, _: _strongest_evidence(model, view, predicted)


def fuzzy_explainer(tree: FuzzyTree, schema: Schema) -> Explainer:
    return lambda view, *_: _strongest_path(tree, view)


def tree_explainer(tree: Tree, schema: Schema) -> Explainer:
    conditions = dict(tree.branches())
    nodes = tree.nodes[["parent", "attribute", "n_children", "label"]].tolist()

    @cache
    def path(node: int) -> str:
        _, attribute, n_children, label = nodes[node]
        ending = f"-> {schema.classes[label]}"
        if n_children:
            ending = f"-> divided at {schema.attributes[attribute].name}"
        steps = []
        while node:
            steps.append(condition_text(conditions[node], schema))
            node = nodes[node][0]
        return f"{' and '.join(reversed(steps)) or 'always'} {ending}"

    return lambda view, _, workers: list(map(path, tree.locate(view, workers).tolist()))


def _rules_fired(ruleset: Ruleset, view: View) -> list[str]:
    schema, fired = view.schema, [list[str]() for _ in view.rows]
    for number, rule in enumerate(ruleset.rules, 1):
        words = " and ".join(condition_text(condition, schema) for condition in rule.conditions)
        covered = np.logical_and.reduce([condition.holds(view) for condition in rule.conditions])
        for case in np.flatnonzero(covered).tolist():
            fired[case].append(f"rule {number}: {words} -> {schema.classes[rule.label]}")
    default = f"no rule applies -> {schema.classes[ruleset.default_class]}"
    return ["; ".join(rules) or default for rules in fired]


def _strongest_evidence(model: NaiveBayes, view: View, predicted: Labels) -> list[str]:
    """The attributes that most favour the predicted class over the best of the others."""
    cases, scores = np.arange(len(predicted)), model.log_scores(view)
    scores[cases, predicted] = -np.inf
    rival, odds = scores.argmax(axis=1), np.zeros((len(cases), model.size))
    for place, factor in enumerate(model.factors):
        logs = factor.log_likelihoods(view)
        odds[:, place] = np.exp(logs[cases, predicted] - logs[cases, rival])
    names = [view.schema.attributes[factor.attribute].name for factor in model.factors]
    strongest = np.argsort(-odds, axis=1, kind="stable")[:, :MOST_ATTRIBUTES].tolist()
    return [
        "; ".join(f"{names[p]} x{row[p]:.3g}" for p in places if row[p] > 1) or "the prior"
        for places, row in zip(strongest, odds.tolist(), strict=True)
    ]


def _strongest_path(tree: FuzzyTree, view: View) -> list[str]:
    """At each test, the branch to which the case belongs most."""
    schema = view.schema
    columns = {a: positions(view, a, tree.peaks.get(a)).tolist() for a in tree.tested_attributes}
    nodes = tree.nodes[["attribute", "first_child", "n_children", "label"]].tolist()

    def path(case: int) -> str:
        steps, (attribute, first, count, label) = [], nodes[0]
        while count and (position := columns[attribute][case]) != UNKNOWN:
            code = round(position)
            word = tree.set_name(Clause(attribute, code, 0), schema)
            steps.append(
                f"{schema.attributes[attribute].name} is {word} ({1 - abs(position - code):.2f})"
            )
            attribute, first, count, label = nodes[first + code - NOT_APPLICABLE]
        ending = (
            f"divided at {schema.attributes[attribute].name}" if count else schema.classes[label]
        )
        return f"{' and '.join(steps) or 'always'} -> {ending}"

    return list(map(path, range(len(view.rows))))
