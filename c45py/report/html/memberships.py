"""How much of a case takes each branch, or meets each condition, by its number.

With these the page finds the cases of any leaf or rule when it is clicked. Lists made in advance
would grow with the trials, with the overlap of rules, and with every case that is divided.
"""

import math
from typing import NamedTuple

from c45py.data.schema import FIRST_VALUE, UNKNOWN, Schema
from c45py.models.conditions import Condition
from c45py.models.fuzzy import Clause, FuzzyTree
from c45py.models.ruleset import Ruleset
from c45py.models.scorecard import Scorecard
from c45py.models.small_tree import SmallTree
from c45py.models.tree import Tree
from c45py.models.value_sets import ValueSet
from c45py.report.html.classifiers import numbered_conditions


class Membership(NamedTuple):
    """Whole for any of `codes`. A number's is on the line through the knots, level beyond them."""

    attribute: int
    if_unknown: float
    codes: tuple[int, ...]
    knots: tuple[float, ...] = ()
    degrees: tuple[float, ...] = ()


def rules_memberships(ruleset: Ruleset, schema: Schema) -> dict[int, Membership]:
    return {n: _of_condition(c, 0) for c, n in numbered_conditions(ruleset.rules).items()}


def fuzzy_memberships(tree: FuzzyTree, schema: Schema) -> dict[int, Membership]:
    return {node: _of_clause(path[-1], tree) for node, path in tree.paths() if path}


def tree_memberships(tree: Tree, schema: Schema) -> dict[int, Membership]:
    weights, parents = tree.nodes["weight"].tolist(), tree.nodes["parent"].tolist()
    return {
        node: _of_condition(
            condition,
            weights[node] and round(weights[node] / weights[parents[node]], 6),
            tree.soft_threshold(parents[node]),
        )
        for node, condition in tree.branches()
    }


def small_tree_memberships(tree: SmallTree, schema: Schema) -> dict[int, Membership]:
    return {node: _of_values(values) for node, _, values in tree.branches(schema)}


def scorecard_memberships(card: Scorecard, schema: Schema) -> dict[int, Membership]:
    return {n: _of_values(values) for values, n in numbered_conditions(card.rules).items()}


def _of_values(values: ValueSet) -> Membership:
    """A bound is a slope between two numbers that have none between them."""
    by_code = Membership(values.attribute, int(UNKNOWN in values.codes), values.codes)
    if not values.has_numbers:
        return by_code
    knots, degrees = list[float](), list[float]()
    for bound, slope in ((values.low, (0, 1)), (values.high, (1, 0))):
        if math.isfinite(bound):
            knots += [bound, math.nextafter(bound, math.inf)]
            degrees += slope
    return by_code._replace(knots=tuple(knots or [0]), degrees=tuple(degrees or [1]))


def _of_condition(
    condition: Condition, if_unknown: float, soft_bounds: tuple[float, ...] | None = None
) -> Membership:
    attribute, threshold, above, codes = condition
    if codes:
        return Membership(attribute, if_unknown, codes)
    knots, falling = (soft_bounds, (1, 0.5, 0)) if soft_bounds else ((threshold,), (1, 0))
    return Membership(attribute, if_unknown, (), knots, falling[::-1] if above else falling)


def _of_clause(clause: Clause, tree: FuzzyTree) -> Membership:
    attribute, code, share = clause
    peaks = tree.peaks.get(attribute)
    if not peaks or code < FIRST_VALUE:
        return Membership(attribute, share, (code,))
    degrees = tuple(int(FIRST_VALUE + place == code) for place in range(len(peaks)))
    return Membership(attribute, share, (), peaks, degrees)
