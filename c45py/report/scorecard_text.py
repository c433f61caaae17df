"""A scorecard in the report's words, with all that it takes to score a case by hand."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from c45py.arrays import Array, Singles
from c45py.data.costs import cost_entries, costs_of_missing
from c45py.data.schema import Schema
from c45py.models.scorecard import POINTS_PER_DOUBLING, Scorecard
from c45py.report.small_tree_text import counts_text, probability_text
from c45py.report.value_sets import values_text

COLUMNS = 3  # of the table of totals


def awards(points: Array) -> list[tuple[int, int]]:
    """Each class that gets points, and how many; the most first."""
    labels = np.argsort(-points, kind="stable").tolist()
    return [(label, int(points[label])) for label in labels if points[label]]


def points_text(points: Array, schema: Schema) -> str:
    return ", ".join(f"{n:+d} {schema.classes[label]}" for label, n in awards(points)) or "0"


def scorecard_text(card: Scorecard, schema: Schema, trial: int | None) -> Iterator[str]:
    yield "\nScorecard:\n\nA case gets the points of every rule whose conditions it meets.\n"
    yield "An unknown value meets only a condition that says so.\n"
    yield f"\nStart:\n\t->  {points_text(card.start.points, schema)}\n"
    for number, rule in enumerate(card.rules, 1):
        # With more classes, a rule may mainly count against one, so it has no errors to speak of.
        label = rule.favoured if len(schema.classes) == 2 else None
        yield f"\nRule {number}: {counts_text(rule.counts, label)}\n"
        yield from (f"\t{values_text(each, schema)}\n" for each in rule.conditions)
        yield f"\t->  {points_text(rule.points, schema)}\n"
    yield "\n" + "".join(f"{line}\n" for line in decision_lines(card, schema))
    if len(schema.classes) == 2:
        yield from _table(totals_table(card), schema.classes[card.scored_class])


def decision_lines(card: Scorecard, schema: Schema) -> Iterator[str]:
    """How the totals give a class."""
    classes, costs = schema.classes, card.calibration.costs
    if len(classes) == 2:
        totals, labels, _ = card.outcomes()
        scored, other = classes[card.scored_class], classes[1 - card.scored_class]
        if len(set(labels)) == 1:
            yield f"Class {classes[labels[0]]} whatever the total"
        else:
            least = totals[labels == card.scored_class].min()
            yield f"Class {scored} if the total is {least} or more, otherwise {other}"
        return
    yield f"A class's probability is in proportion to 2^(its total / {POINTS_PER_DOUBLING})."
    if costs is None:
        yield "The class is the one with the most points, or the first declared of those."
    else:
        yield from _cost_lines(costs, schema)


def totals_table(card: Scorecard) -> list[tuple[str, str]]:
    """For two classes: each run of totals, and the probability of the class that gets points."""
    totals, _, shares = card.outcomes()
    pairs = zip(totals.tolist(), map(probability_text, shares), strict=True)
    runs = [([total for total, _ in run], text) for text, run in groupby(pairs, lambda p: p[1])]
    return [(f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]), text) for run, text in runs]


def _table(rows: list[tuple[str, str]], name: str) -> Iterator[str]:
    width, height = max(5, *(len(total) for total, _ in rows)), -(-len(rows) // COLUMNS)
    yield f"\nProbability of {name}, by total:\n\n"
    for line in range(height):
        yield "\t" + "    ".join(f"{total:>{width}}: {p}" for total, p in rows[line::height]) + "\n"


def _cost_lines(costs: Singles, schema: Schema) -> Iterator[str]:
    classes, of_missing = schema.classes, costs.max(axis=0)
    if (costs == costs_of_missing(of_missing)).all():
        yield "The class is the one whose probability times this factor is greatest:"
        yield from (f"\t{name}: {cost:.7g}" for name, cost in zip(classes, of_missing, strict=True))
        return
    yield "The class is the one of least expected cost. An error costs 1, except for these:"
    for (given, true), cost in cost_entries(costs).items():
        yield f"\t{classes[given]} for {classes[true]}: {cost:.7g}"
