"""The classes of y, and their costs."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from c45py.arrays import Array, Singles
from c45py.data.costs import GREATEST_COST, LEAST_COST, cost_matrix
from c45py.data.schema import MOST_CLASSES
from c45py.estimators.attributes import check_texts
from c45py.estimators.messages import warn
from c45py.io.fields import tidied

type Costs = Mapping[tuple[Any, Any], float]


class Target(NamedTuple):
    name: str
    classes: Array  # of the type given, and in the schema's order
    labels: Array

    @property
    def texts(self) -> tuple[str, ...]:
        if self.classes.dtype.kind == "M":
            return tuple(np.datetime_as_string(self.classes, "auto").tolist())
        return tuple(
            f"{each:.0f}" if isinstance(each, float) else str(each)
            for each in self.classes.tolist()
        )


def target_of(y: Any, n_rows: int) -> Target:
    """Classes are sorted, unless a pandas categorical declares their order, as .names does."""
    cells = np.asarray(y)
    if cells.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    if cells.dtype.kind in "mSV":  # a saved model could not give them back
        raise ValueError(
            f"Unknown label type: {cells.dtype}; make y strings, numbers or datetime64"
        )
    if cells.ndim != 1:
        cells = column_or_1d(y, warn=True)
    if len(cells) != n_rows:
        raise ValueError(
            f"X and y have inconsistent numbers of samples: {n_rows:,} and {len(cells):,}"
        )
    labels, met = pd.factorize(cells)
    if labels.min() < 0 or (isinstance(y, list) and any(each != each for each in y)):
        raise ValueError("y contains NaN or None; leave out the rows whose class is unknown")
    classes = _checked(np.asarray(met, cells.dtype))
    order = np.argsort(y.dtype.categories.get_indexer(classes) if _is_categorical(y) else classes)
    name = getattr(y, "name", None)
    name = tidied(name) if isinstance(name, str) and name.strip() else "class"
    target = Target(name, classes[order], np.argsort(order)[labels])
    check_texts([name, *target.texts], "y")
    spellings: dict[str, str] = {}
    for text in target.texts:  # a file of cases could not tell them apart
        if (other := spellings.setdefault(tidied(text), text)) != text:
            raise ValueError(f"y has the classes {other!r} and {text!r}; spell them one way")
    return target


def _is_categorical(y: Any) -> bool:
    return isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)


def _checked(classes: Array) -> Array:
    if classes.dtype == object and not all(isinstance(each, str) for each in classes):
        if not all(isinstance(each, Real | np.bool_) for each in classes):
            raise ValueError(
                "Unknown label type: y must be all strings or all numbers, or datetime64"
            )
        classes = np.array(classes.tolist())
    if classes.dtype.kind == "f" and not np.isfinite(classes).all():
        raise ValueError("y contains infinity; give each row a class")
    if classes.dtype.kind == "f" and (classes % 1).any():
        raise ValueError("Unknown label type: continuous; cut the numbers of y into classes")
    if len(classes) > MOST_CLASSES:
        raise ValueError(f"y has {len(classes):,} classes, but the limit is {MOST_CLASSES:,}")
    return classes


def as_keys(classes: Array) -> list[Any]:
    """Python's own values, but for dates, of which `tolist` would make numbers in some units."""
    return list(classes) if classes.dtype.kind == "M" else classes.tolist()


def costs_of(costs: Costs | None, classes: Array) -> Singles | None:
    if costs is None:
        return None
    form = "costs must be a dict of the form {(predicted class, true class): cost}"
    if not isinstance(costs, Mapping):
        raise ValueError(form)
    labels = {each: label for label, each in enumerate(as_keys(classes))}
    entries: dict[tuple[int, int], float] = {}
    for pair, cost in costs.items():
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise ValueError(form)
        for each in pair:
            if each not in labels:
                raise ValueError(f"costs names {each!r}, which is not a class of y")
        if not isinstance(cost, Real) or not (cost == 0 or LEAST_COST <= cost <= GREATEST_COST):
            raise ValueError(
                f"the cost of {pair} must be 0 or a number from {LEAST_COST:g} to {GREATEST_COST:g}"
            )
        if pair[0] == pair[1] and cost:
            warn(f"the cost of {pair} is ignored, since a right answer always costs 0")
        entries[labels[pair[0]], labels[pair[1]]] = float(cost)
    return cost_matrix(entries, len(classes))
