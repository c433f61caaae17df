"""How a classifier's estimates become probabilities."""

from typing import NamedTuple

from c45py.arrays import Singles

type ByClass = tuple[float, ...]

DECIMALS = 6  # of a probability, as it is written and as a threshold meets it
LEAST_PROBABILITY = 2e-6  # so that none prints as 0
SPREAD_CASES = 2


class Calibration(NamedTuple):
    """Estimates are raised to the power, multiplied by the factors, and normalised.

    Without costs, a predicted class that is not the likeliest is then tied with the likeliest.
    Last, a share of the whole is spread evenly over the classes.
    """

    power: float = 1.0
    class_factors: ByClass | None = None
    spread: float = 0.0
    costs: Singles | None = None  # under which the class is chosen; --balance makes its own
    decides: bool = False  # whether the class is that of least expected cost by the probabilities
    # These two shape the estimates of a tree or a ruleset.
    shrinkage: float = 7.0
    count_factors: ByClass | None = None


def usual_spread(n_cases: float, n_classes: int) -> float:
    """No number of cases can show a class to be much rarer than one among them."""
    return max(SPREAD_CASES / (n_cases + SPREAD_CASES), n_classes * LEAST_PROBABILITY)


def significant(number: float) -> float:
    """A fitted figure, without the digits that the order of a sum could change."""
    return float(f"{number:.4g}")
