"""The page for a comparison: its table, with each accuracy drawn beside its figures."""

from collections.abc import Sequence
from itertools import groupby

from c45py.evaluate.comparison import Outcome
from c45py.report.comparison import tally_records
from c45py.report.html.charts import Axis, axis_over
from c45py.report.html.rendering import render


def comparison_page(outcomes: Sequence[Outcome], runs: int, seed: int) -> bytes:
    by_stem = [list(group) for _, group in groupby(outcomes, lambda outcome: outcome.stem)]
    return render(
        "comparison.html",
        title="Comparison",
        options=[f"{runs} random splits", f"Random seed {seed}"],
        stems=[(group, _axis(group)) for group in by_stem],
        tallies=tally_records(outcomes),
    )


def _axis(outcomes: list[Outcome]) -> Axis:
    low = min(outcome.accuracy - outcome.deviation for outcome in outcomes)
    high = max(outcome.accuracy + outcome.deviation for outcome in outcomes)
    return axis_over(100 * max(0, low), 100 * min(1, high))
