"""The page for a comparison: its table, with each accuracy or cost drawn beside its figures."""

import math
import os
from collections.abc import Sequence
from typing import NamedTuple

from c45py.evaluate.comparison import Outcome
from c45py.report.comparison import (
    group_by_stem,
    overall_winner,
    stem_winner,
    tally_records,
    winning_margin,
)
from c45py.report.html.charts import Axis, axis_over
from c45py.report.html.rendering import render


class Stem(NamedTuple):
    title: str
    outcomes: list[Outcome]
    spreads: list[tuple[float, float]]  # the mean and deviation of the cost, or of the accuracy (%)
    axis: Axis
    winner: str | None
    margin: str


def comparison_page(outcomes: Sequence[Outcome], options: Sequence[str]) -> bytes:
    """`options` has a line for each option that shaped the results."""
    by_stem = group_by_stem(outcomes)
    return render(
        "comparison.html",
        title="Comparison",
        options=options,
        stems=list(map(_stem, _titles(by_stem), by_stem, strict=True)),
        winner=overall_winner(outcomes),
        tallies=tally_records(outcomes),
    )


def _titles(by_stem: list[list[Outcome]]) -> list[str]:
    """Folders are private, so stems that differ only in them are numbered instead."""
    names = [os.path.basename(outcomes[0].stem) for outcomes in by_stem]
    return [
        name if names.count(name) == 1 else f"{name} ({names[:place].count(name) + 1})"
        for place, name in enumerate(names)
    ]


def _stem(title: str, outcomes: list[Outcome]) -> Stem:
    if outcomes[0].mean_cost is None:
        spreads, limit = [(100 * each.accuracy, 100 * each.deviation) for each in outcomes], 100.0
    else:
        spreads = [(each.mean_cost or 0, each.cost_deviation or 0) for each in outcomes]
        limit = math.inf
    low = min(mean - deviation for mean, deviation in spreads)
    high = max(mean + deviation for mean, deviation in spreads)
    axis = axis_over(max(0, low), min(limit, high))
    return Stem(title, outcomes, spreads, axis, stem_winner(outcomes), winning_margin(outcomes))
