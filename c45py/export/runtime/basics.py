"""What every part of an exported module uses."""

from array import array
from typing import NamedTuple

NOT_APPLICABLE = "N/A"
Value = float | str | None  # None is unknown
Decision = tuple[str, float]


class Prediction(NamedTuple):
    predicted: str
    confidence: float


def single(number: float) -> float:
    """Rounded to single precision, in which c45py settles close calls."""
    return array("f", [number])[0]
