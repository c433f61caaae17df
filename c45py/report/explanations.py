"""Why a classifier gave each case its class."""

from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np

from c45py.arrays import Labels
from c45py.data.dataset import View
from c45py.data.schema import NOT_APPLICABLE, UNKNOWN, Schema
from c45py.data.values import spell_value
from c45py.models.bayes import NaiveBayes
from c45py.models.classifier import Classifier
from c45py.models.conditions import Condition
from c45py.models.coverage import Coverage
from c45py.models.ensemble import members_of
from c45py.models.fuzzy import Clause, FuzzyTree, positions
from c45py.models.ruleset import Ruleset
from c45py.models.tree import Tree
from c45py.report.conditions import condition_text
from c45py.report.presenter import Explainer, Presenter
from c45py.workers import Workers

MOST_ATTRIBUTES = 3
LONG_TEXT, MOST_IN_LONG_TEXTS = 1 << 12, 1 << 25  # characters


class _Texts(dict[int, str]):
    """Keeps each text that it makes, but only so many long ones."""

    def __init__(self, make: Callable[[int], str]) -> None:
        self.make, self.room = make, MOST_IN_LONG_TEXTS

    def __missing__(self, key: int) -> str:
        text = self.make(key)
        if (charge := len(text) * (len(text) >= LONG_TEXT)) <= self.room:
            self[key], self.room = text, self.room - charge
        return text


def explainer(classifier: Classifier, schema: Schema, kind: Presenter) -> Explainer:
    members = members_of(classifier)
    parts = [kind.explainer(member, schema) for member in members]
    row = " | ".join(f"trial {number}: %s" for number in range(len(parts)))

    def explain(view: View, predicted: Labels, workers: Workers) -> Iterable[str]:
        columns = [part(view, predicted, workers) for part in parts]
        return columns[0] if len(parts) == 1 else (row % t for t in zip(*columns, strict=True))

    return explain


def rules_explainer(ruleset: Ruleset, schema: Schema) -> Explainer:
    classes, coverage = schema.classes, Coverage([rule.conditions for rule in ruleset.rules])
    texts = np.array(
        [
            f"rule {number}: {merged_text(rule.conditions, schema)} -> {classes[rule.label]}"
            for number, rule in enumerate(ruleset.rules, 1)
        ],
        object,
    )
    default = f"no rule applies -> {classes[ruleset.default_class]}"

    def explain(view: View, predicted: Labels, workers: Workers) -> Iterable[str]:
        cases, rules = coverage.find(view, workers)
        fired, starts = texts[rules].tolist(), cases.searchsorted(np.arange(len(predicted) + 1))
        return ("; ".join(fired[a:b]) or default for a, b in pairwise(starts.tolist()))

    return explain


def bayes_explainer(model: NaiveBayes, schema: Schema) -> Explainer:
    return lambda view, predicted, _: _strongest_evidence(model, view, predicted)


def fuzzy_explainer(tree: FuzzyTree, schema: Schema) -> Explainer:
    return lambda view, *_: _strongest_path(tree, view)


def tree_explainer(tree: Tree, schema: Schema) -> Explainer:
    conditions = dict(tree.branches())
    nodes = tree.nodes[["parent", "attribute", "n_children", "label"]].tolist()

    def path(node: int) -> str:
        _, attribute, n_children, label = nodes[node]
        ending = f"-> {schema.classes[label]}"
        if n_children:
            ending = f"-> divided at {schema.attributes[attribute].name}"
        steps = []
        while node:
            steps.append(conditions[node])
            node = nodes[node][0]
        return f"{merged_text(reversed(steps), schema)} {ending}"

    paths = _Texts(path)
    return lambda view, _, workers: map(paths.__getitem__, tree.locate(view, workers).tolist())


def merged_text(conditions: Iterable[Condition], schema: Schema) -> str:
    """With those on one attribute as one range, or one set of values, where the first stood."""
    groups: dict[int, list[Condition]] = {}
    for condition in conditions:
        groups.setdefault(condition.attribute, []).append(condition)
    return " and ".join(_range_text(group, schema) for group in groups.values()) or "always"


def _range_text(conditions: list[Condition], schema: Schema) -> str:
    if sets := [set(each.codes) for each in conditions if each.codes]:
        codes = tuple(sorted(set.intersection(*sets)))
        return condition_text(conditions[0]._replace(codes=codes), schema)
    low = max((each for each in conditions if each.above), default=None)
    high = min((each for each in conditions if not each.above), default=None)
    text = condition_text(high or low or conditions[0], schema)
    return f"{spell_value(schema, low.attribute, low.threshold)} < {text}" if low and high else text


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
    tests = tree.nodes[["attribute", "first_child", "n_children"]].tolist()
    nodes = [(*test, label) for test, label in zip(tests, tree.leaf_labels().tolist(), strict=True)]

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
