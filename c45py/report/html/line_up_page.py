"""The page for compare's --try and --all: quality against size, as charts and a table."""

from collections.abc import Sequence
from typing import NamedTuple

from c45py.evaluate.comparison import Outcome
from c45py.report.comparison import overall_winner
from c45py.report.html.comparison_page import titled_stems
from c45py.report.html.line_up_chart import Chart, size_chart
from c45py.report.html.rendering import render
from c45py.report.line_up import by_size, findings, line_up_table, loss_of
from c45py.report.plain_tables import Table


class Stem(NamedTuple):
    outcomes: list[Outcome]  # in the order of the table
    table: Table
    findings: list[str]
    charts: list[Chart]


def line_up_page(outcomes: Sequence[Outcome], options: Sequence[str]) -> bytes:
    """`options` has a line for each option that shaped all the results."""
    return render(
        "line_up.html",
        title="Size against quality",
        options=options,
        stems=[_stem(*each) for each in titled_stems(outcomes)],
        winner=overall_winner(outcomes),
    )


def _stem(title: str, outcomes: list[Outcome]) -> Stem:
    ordered = by_size(outcomes)
    charts = [size_chart(ordered, name) for name in (loss_of(outcomes[0]), "auc", "brier")]
    table = line_up_table(ordered, title)
    return Stem(ordered, table, findings(outcomes), list(filter(None, charts)))
