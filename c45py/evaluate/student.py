"""Student's distribution."""

import math

SIGNIFICANCE = 0.05


def two_sided_p(t: float, degrees: int) -> float:
    """Student's distribution has a finite series for whole degrees of freedom."""
    angle, odd = math.atan(abs(t) / math.sqrt(degrees)), degrees % 2
    total, term = 0.0, math.cos(angle) ** odd
    for power in range(odd, degrees - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    inside = math.sin(angle) * total
    return max(0.0, 1 - (2 / math.pi * (angle + inside) if odd else inside))


def critical_value(p: float, degrees: int) -> float:
    """The t whose two-sided p this is."""
    low, high = 0.0, 1000.0
    while high - low > 1e-6:
        middle = (low + high) / 2
        low, high = (middle, high) if two_sided_p(middle, degrees) > p else (low, middle)
    return high
