"""A measure against size, on a logarithmic scale, with a numbered point for each model."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from c45py.evaluate.comparison import Outcome
from c45py.evaluate.measure_names import MEASURES
from c45py.report.html.charts import Axis, axis_over
from c45py.report.line_up import size_of, value_of
from c45py.report.measure_tables import figure_of

# In the units of the drawing, whose view box the template sets.
LEFT, RIGHT, TOP, BOTTOM = 44, 322, 16, 216
LABEL_SIDE = 11
LABEL_OFFSETS = [
    (reach * across, reach * down)
    for reach in (11, 20, 29)
    for across, down in ((0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, 1), (1, 1), (-1, -1))
]
MOST_BASELINE_STRETCH = 2  # beyond that, the baseline would squeeze the models together
POWERS = ("", "k", "M", "G")

type Place = tuple[float, float]


class Point(NamedTuple):
    number: int  # its row of the table
    outcome: Outcome
    place: Place
    label: Place
    title: str


class Chart(NamedTuple):
    title: str
    lower_is_better: bool
    across: dict[str, float]  # the ticks' places, by their words
    up: dict[str, float]
    points: list[Point]
    baseline_beyond: str | None  # its value, if it is not drawn


def size_chart(outcomes: Sequence[Outcome], measure: str) -> Chart | None:
    values = {
        number: value
        for number, each in enumerate(outcomes, 1)
        if each.has_comparable_size and (value := value_of(each, measure)) is not None
    }
    if not values:
        return None
    beyond = None
    models = [value for n, value in values.items() if outcomes[n - 1].options is not None]
    if models and _span(list(values.values())) > MOST_BASELINE_STRETCH * _span(models) > 0:
        (number,) = (n for n in values if outcomes[n - 1].options is None)
        beyond = figure_of(measure, values.pop(number))
    # An empty ruleset is drawn as the one leaf that it amounts to.
    powers = {n: math.log10(max(1, outcomes[n - 1].size)) for n in values}
    across = Axis(list(range(max(1, math.ceil(max(powers.values()))) + 1)))
    up = axis_over(min(values.values()), max(values.values()))

    def x(power: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * across.place(power), 1)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * up.place(value), 1)

    places = [(x(powers[number]), y(value)) for number, value in values.items()]
    points = []
    for (number, value), place, label in zip(values.items(), places, _labels(places), strict=True):
        each = outcomes[number - 1]
        title = f"{each.name}: {size_of(each)}, {figure_of(measure, value)}"
        points.append(Point(number, each, place, label, title))
    about = MEASURES[measure]
    return Chart(
        about.title,
        about.lower_is_better,
        {f"{10 ** (n % 3)}{POWERS[n // 3]}": x(n) for n in map(int, across.ticks)},
        {f"{100 * tick:g}%" if about.is_share else f"{tick:g}": y(tick) for tick in up.ticks},
        points,
        beyond,
    )


def _span(values: Sequence[float]) -> float:
    return max(values) - min(values)


def _labels(places: Sequence[Place]) -> list[Place]:
    """Each at the nearest spot that is clear of the points, the other labels and the ticks."""
    taken = list(places)
    for x, y in places:
        spots = [(round(x + across, 1), round(y + down, 1)) for across, down in LABEL_OFFSETS]
        inside = [spot for spot in spots if spot[0] >= LEFT and 0 < spot[1] <= BOTTOM]
        clear = (s for s in inside if all(math.dist(s, t) >= LABEL_SIDE - 0.2 for t in taken))
        taken.append(next(clear, inside[0]))
    return taken[len(places) :]
