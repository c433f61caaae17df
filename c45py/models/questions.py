"""The attributes that a classifier consults, for a case that is being described bit by bit.

Each is given before its value is used.
"""

from collections.abc import Callable, Iterable, Iterator

from c45py.arrays import Array
from c45py.data.dataset import View
from c45py.data.schema import NOT_APPLICABLE, UNKNOWN
from c45py.models.classifier import Classifier
from c45py.models.fuzzy import FuzzyTree, positions
from c45py.models.ruleset import Ruleset
from c45py.models.small_tree import SmallTree
from c45py.models.tree import Tree


def every_attribute(classifier: Classifier, case: View) -> Iterator[int]:
    return iter(classifier.tested_attributes)


def rule_questions(ruleset: Ruleset, case: View) -> Iterator[int]:
    for rule in ruleset.rules:
        for condition in rule.conditions:
            yield condition.attribute
            if not condition.holds(case)[0]:
                break


def tree_questions(tree: Tree, case: View) -> Iterator[int]:
    conditions = dict(tree.branches())

    def taken(node: int, attribute: int, children: range) -> Iterable[int]:
        soft, column = tree.soft_threshold(node), case.dataset.columns[attribute]
        if soft and soft[0] < column.numbers(case.rows)[0] < soft[2]:
            return children[1:]
        return [c for c in children if c in conditions and conditions[c].holds(case)[0]]

    return _walk(tree.nodes, case, taken)


def small_tree_questions(tree: SmallTree, case: View) -> Iterator[int]:
    return (test.attribute for node, _ in tree.reached(case) if (test := tree.tests[node]))


def fuzzy_questions(tree: FuzzyTree, case: View) -> Iterator[int]:
    def taken(node: int, attribute: int, children: range) -> Iterable[int]:
        position = positions(case, attribute, tree.peaks.get(attribute))[0]
        return [c for c in children if abs(c - children[0] + NOT_APPLICABLE - position) < 1]

    return _walk(tree.nodes, case, taken)


def _walk(
    nodes: Array, case: View, taken: Callable[[int, int, range], Iterable[int]]
) -> Iterator[int]:
    waiting = [0]
    while waiting:
        node = waiting.pop()
        attribute, first, count = nodes[["attribute", "first_child", "n_children"]][node].item()
        if count:
            yield attribute
            children = range(first, first + count)
            is_unknown = case.codes(attribute)[0] == UNKNOWN
            waiting += children if is_unknown else taken(node, attribute, children)
