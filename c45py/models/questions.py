"""Which attribute a classifier needs next, for a case that is being described bit by bit."""

from collections.abc import Collection, Iterator

from c45py.data.dataset import View
from c45py.data.schema import NOT_APPLICABLE, UNKNOWN
from c45py.models.classifier import Classifier
from c45py.models.ensemble import members_of
from c45py.models.fuzzy import FuzzyTree, positions
from c45py.models.ruleset import Ruleset
from c45py.models.tree import Tree


def next_question(classifier: Classifier, case: View, settled: Collection[int]) -> int | None:
    """`settled` are the attributes that have an answer, even if that is unknown."""
    wanted = (a for member in members_of(classifier) for a in _consulted(member, case))
    return next((attribute for attribute in wanted if attribute not in settled), None)


def _consulted(member: Classifier, case: View) -> Iterator[int]:
    """Each attribute is given before its value is used."""
    if isinstance(member, Ruleset):
        for rule in member.rules:
            for condition in rule.conditions:
                yield condition.attribute
                if not condition.holds(case)[0]:
                    break
    elif isinstance(member, Tree | FuzzyTree):
        conditions = dict(member.branches()) if isinstance(member, Tree) else {}
        waiting = [0]
        while waiting:
            node = waiting.pop()
            attribute, first, count = member.nodes[["attribute", "first_child", "n_children"]][
                node
            ].item()
            if not count:
                continue
            yield attribute
            children = range(first, first + count)
            if case.codes(attribute)[0] == UNKNOWN:
                waiting += children
            elif isinstance(member, FuzzyTree):
                place = (
                    first
                    - NOT_APPLICABLE
                    + positions(case, attribute, member.peaks.get(attribute))[0]
                )
                waiting += [child for child in children if abs(child - place) < 1]
            elif (soft := member.soft_threshold(node)) and (
                soft[0] < case.dataset.columns[attribute].numbers(case.rows)[0] < soft[2]
            ):
                waiting += children[1:]
            else:
                waiting += [c for c in children if c in conditions and conditions[c].holds(case)[0]]
    else:
        yield from member.tested_attributes
