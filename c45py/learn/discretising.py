"""Where to cut numeric attributes into intervals."""

import numpy as np

from c45py._kernels.select.discretising import find_cuts
from c45py.arrays import Labels, Singles
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE


def mdl_cuts(view: View, attribute: int, labels: Labels, weights: Singles) -> tuple[float, ...]:
    """`labels` are the view's, passed in because callers have many attributes to cut."""
    values = view.dataset.columns[attribute].values
    assert values is not None
    gaps = find_cuts(view.dataset.native, attribute, view.rows, labels, weights)
    return tuple(midpoint(values[a - FIRST_VALUE], values[b - FIRST_VALUE]) for a, b in gaps)


def midpoint(below: float, above: float) -> float:
    middle = float(below + above) / 2
    return middle if middle < above else float(below)


def three_state_cuts(view: View, attribute: int) -> tuple[float, ...]:
    """One standard deviation either side of the mean, as in Peng's experiments."""
    numbers = view.dataset.columns[attribute].numbers(view.rows)
    numbers = numbers[np.isfinite(numbers)]
    if len(numbers) < 2:
        return ()
    mean = float(numbers.sum()) / len(numbers)
    deviation = (float(np.square(numbers - mean).sum()) / (len(numbers) - 1)) ** 0.5
    return (mean - deviation, mean + deviation)
