"""Checks on the numbers of a JSON model. Anything amiss raises ValueError or TypeError."""

from typing import Any

import numpy as np

from c45py.arrays import Doubles
from c45py.data.schema import LARGEST_NUMBER, MOST_VALUES


def figures(values: Any, *shape: int, least: float = 0, most: float = LARGEST_NUMBER) -> Doubles:
    array: Doubles = np.array(values, float).reshape(shape)
    if not ((least <= array) & (array <= most)).all():
        raise ValueError("it has impossible figures")
    return array


def ascending_points(values: Any) -> tuple[float, ...]:
    """Cuts or peaks, which divide an attribute's range into codes."""
    points = figures(values, len(values), least=-LARGEST_NUMBER)
    if len(points) > MOST_VALUES or (np.diff(points) < 0).any():
        raise ValueError("an attribute's divisions are too many, or out of order")
    return tuple(points.tolist())
