"""What every part of an exported module uses."""

import math
from array import array
from collections.abc import Sequence
from typing import NamedTuple

from c45py.data.readings import FIFTEEN_DIGITS

NOT_APPLICABLE = "N/A"
Value = float | str | None  # None is unknown
Costs = Sequence[Sequence[float]]  # by predicted class, then true class


class Prediction(NamedTuple):
    predicted: str
    confidence: float  # the probability of that class


class Decision(NamedTuple):
    """What a classifier makes of a case, before calibration."""

    label: int  # the class's place in CLASSES
    estimates: Sequence[float]  # by class
    vote: float = 1.0  # what it counts for in boosting


def undecided(estimates: Sequence[float]) -> Decision:
    """For a classifier whose calibration decides the class."""
    return Decision(0, estimates)


def single(number: float) -> float:
    """Rounded to single precision, in which c45py settles close calls."""
    return array("f", [number])[0]


def as_typed(number: float) -> float:
    """0.1 for single precision's 0.10000000149, and any other number as it is."""
    shorter = (float(f"{number:.{digits}g}") for digits in range(1, 10))
    alike = (each for each in shorter if abs(single(each) - number) <= FIFTEEN_DIGITS * abs(number))
    return next(alike, number)


def first_highest(scores: Sequence[float], preferred: int = 0) -> int:
    """The preferred class wins a tie, and after it the earliest."""
    return max((preferred, *range(len(scores))), key=scores.__getitem__)


def expected_costs(shares: Sequence[float], costs: Costs) -> list[float]:
    """Of predicting each class. They are added in order, which `sum` does not promise."""
    risks = [0.0] * len(shares)
    for label, row in enumerate(costs):
        for share, cost in zip(shares, row, strict=True):
            risks[label] += share * cost
    return risks


def softmax(log_odds: Sequence[float]) -> list[float]:
    top = max(log_odds)
    odds = [math.exp(each - top) for each in log_odds]
    total = sum(odds)
    return [each / total for each in odds]
