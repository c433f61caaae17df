"""The page for a comparison: its table, with each accuracy drawn beside its figures."""

import os
from collections.abc import Sequence
from itertools import groupby

from c45py.evaluate.comparison import Outcome
from c45py.report.comparison import tally_records
from c45py.report.html.charts import Axis, axis_over
from c45py.report.html.rendering import render


def comparison_page(outcomes: Sequence[Outcome], options: Sequence[str]) -> bytes:
    """`options` has a line for each option that shaped the results."""
    by_stem = [list(group) for _, group in groupby(outcomes, lambda outcome: outcome.stem)]
    return render(
        "comparison.html",
        title="Comparison",
        options=options,
        stems=zip(_titles(by_stem), by_stem, map(_axis, by_stem), strict=True),
        tallies=tally_records(outcomes),
    )


def _titles(by_stem: list[list[Outcome]]) -> list[str]:
    """Folders are private, so stems that differ only in them are numbered instead."""
    names = [os.path.basename(outcomes[0].stem) for outcomes in by_stem]
    return [
        name if names.count(name) == 1 else f"{name} ({names[:place].count(name) + 1})"
        for place, name in enumerate(names)
    ]


def _axis(outcomes: list[Outcome]) -> Axis:
    low = min(outcome.accuracy - outcome.deviation for outcome in outcomes)
    high = max(outcome.accuracy + outcome.deviation for outcome in outcomes)
    return axis_over(100 * max(0, low), 100 * min(1, high))
