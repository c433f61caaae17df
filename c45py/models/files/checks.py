"""Checks on the plain data in a model file. Anything amiss raises ValueError or TypeError."""

from typing import Any

import numpy as np

from c45py._kernels.parse.tokens import LONGEST_TOKEN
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


def texts(values: Any, most: int = MOST_VALUES) -> tuple[str, ...]:
    """Names or values."""
    if not isinstance(values, list) or len(values) > most:
        raise ValueError("a list of names or values is too long, or is no list")
    if any(len(str.encode(text)) >= LONGEST_TOKEN or "\0" in text for text in values):
        raise ValueError("a name or value is too long, or is not text")
    return tuple(values)


def place_in(value: Any, length: int) -> int:
    if type(value) is not int or not 0 <= value < length:
        raise ValueError("it refers to an attribute or class that it lacks")
    return value
