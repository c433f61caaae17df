"""The page for a comparison: its table, with each accuracy or cost drawn beside its figures."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from c45py.evaluate.comparison import Outcome
from c45py.evaluate.measure_names import MEASURES
from c45py.report.comparison import (
    group_by_stem,
    overall_winner,
    stem_winner,
    tally_records,
    winning_margin,
)
from c45py.report.html.charts import Axis, axis_over
from c45py.report.html.rendering import render, without_folders
from c45py.report.measure_tables import figure_of, positive_note, shown_measures


class Stem(NamedTuple):
    title: str
    outcomes: list[Outcome]
    spreads: list[tuple[float, float]]  # the mean and deviation of the cost, or of the accuracy (%)
    axis: Axis
    winner: str | None
    margin: str
    measures: dict[str, dict[str, str]]  # by outcome, and then by title
    positive_note: str


def comparison_page(outcomes: Sequence[Outcome], options: Sequence[str]) -> bytes:
    """`options` has a line for each option that shaped the results."""
    return render(
        "comparison.html",
        title="Comparison",
        options=options,
        stems=[_stem(*each) for each in titled_stems(outcomes)],
        winner=overall_winner(outcomes),
        tallies=tally_records(outcomes),
    )


def titled_stems(outcomes: Sequence[Outcome]) -> list[tuple[str, list[Outcome]]]:
    by_stem = group_by_stem(outcomes)
    titles = without_folders([each[0].stem for each in by_stem])
    return list(zip(titles, by_stem, strict=True))


def _stem(title: str, outcomes: list[Outcome]) -> Stem:
    if outcomes[0].mean_cost is None:
        spreads, limit = [(100 * each.accuracy, 100 * each.deviation) for each in outcomes], 100.0
    else:
        spreads = [(each.mean_cost or 0, each.cost_deviation or 0) for each in outcomes]
        limit = math.inf
    low = min(mean - deviation for mean, deviation in spreads)
    high = max(mean + deviation for mean, deviation in spreads)
    axis = axis_over(max(0, low), min(limit, high))
    measured = {each.name: each.measured for each in outcomes if each.measured}
    measures = {
        name: {MEASURES[n].title: figure_of(n, each.values[n]) for n in shown_measures(each)}
        for name, each in measured.items()
    }
    note = positive_note(measured[outcomes[0].name].positive, outcomes[0].classes)
    verdict = stem_winner(outcomes), winning_margin(outcomes)
    return Stem(title, outcomes, spreads, axis, *verdict, measures, note)
