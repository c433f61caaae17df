"""The cases to learn from, from X, y and what goes with them."""

import datetime
from typing import Any

import numpy as np
import pandas as pd

from c45py.arrays import Array, Doubles, Singles
from c45py.data.columns import Column, column_of, column_of_meanings
from c45py.data.dataset import Cases, Dataset, Grouping
from c45py.data.schema import FIRST_VALUE, LARGEST_NUMBER, Attribute, Kind, Schema
from c45py.estimators.attributes import attribute_of, check_texts
from c45py.estimators.frames import DOUBLE, Frame, check_distinct
from c45py.estimators.messages import warn
from c45py.estimators.reading import CellReader
from c45py.estimators.targets import Target
from c45py.io.fields import fields_of, tidied
from c45py.workers import Workers

CASE_WEIGHT = "case weight"
MOST_REPEATED_CELLS = 200_000_000
REPEATS = (
    "whole numbers in sample_weight repeat rows, {};"
    " for relative weights, divide them by their mean"
)


def dataset_of(
    frame: Frame,
    target: Target,
    workers: Workers,
    costs: Singles | None = None,
    sample_weight: Any = None,
    groups: Any = None,
) -> Dataset:
    """The attributes are X's columns, then the target, then any relative weights."""
    rows, weights = _weighted_rows(sample_weight, frame)
    names = _attribute_names(frame)
    today = datetime.date.today()  # timestamps are counted from it
    attributes, columns = _encoded(frame, names, rows, today, workers)
    for place, heading in enumerate(frame.names or ()):
        if heading != names[place]:
            reading = attributes[place].reading._replace(column=heading)
            attributes[place] = attributes[place]._replace(reading=reading)
    name = target.name
    while name in names or name == CASE_WEIGHT:
        name += "_"
    extras = {Attribute(name, Kind.DISCRETE, target.texts): target.labels[rows] + FIRST_VALUE}
    if weights is not None:
        extras[Attribute(CASE_WEIGHT, Kind.CONTINUOUS)] = weights
    for attribute, values in extras.items():
        columns[len(attributes)] = column_of(attribute, values)
        attributes.append(attribute)
    met = frozenset(number for number, column in columns.items() if column.has_not_applicable)
    schema = Schema(tuple(attributes), target.texts, today, len(names), met_not_applicable=met)
    grouping = None if groups is None else Grouping("groups", _keys(groups, frame.n_rows)[rows])
    return Dataset(Cases(schema, columns, len(columns[len(names)].codes), grouping), costs)


def _attribute_names(frame: Frame) -> list[str]:
    """Without odd spacing, as `import` has them."""
    names = [tidied(frame.name(place)) or f"column {place + 1}" for place in range(frame.n_columns)]
    check_distinct(names)
    check_texts(names, "the columns of X")
    return names


def _encoded(
    frame: Frame, names: list[str], rows: Array | slice, today: datetime.date, workers: Workers
) -> tuple[list[Attribute], dict[int, Column]]:
    numbers, lines = frame.numbers(), np.arange(1, frame.n_rows + 1)[rows]

    def encode(place: int) -> tuple[Attribute, Column | None]:
        if numbers is not None and numbers.dtype == DOUBLE:
            attribute = Attribute(names[place], Kind.CONTINUOUS)
            return attribute, column_of(attribute, numbers[rows, place] + 0.0)
        cells = frame.column(place)
        if not isinstance(rows, slice):
            cells = cells._replace(array=cells.array.take(rows))
        attribute, array = attribute_of(names[place], cells)
        if attribute.is_discarded:
            return attribute, None
        reader = CellReader(fields_of(Schema((attribute,), (), today))[:1])
        return attribute, column_of_meanings(attribute, reader.read(0, array, lines)[0])

    encoded = workers.for_cells(len(lines) * len(names)).map(encode, range(len(names)))
    columns = {number: column for number, (_, column) in enumerate(encoded) if column}
    return [attribute for attribute, _ in encoded], columns


def _weighted_rows(sample_weight: Any, frame: Frame) -> tuple[Array | slice, Doubles | None]:
    """Whole weights count rows, as scikit-learn asks. Others are relative, as C5.0's are."""
    if sample_weight is None:
        return slice(None), None
    if CASE_WEIGHT in (frame.names or ()):
        raise ValueError(f"give either sample_weight or a column {CASE_WEIGHT!r}, not both")
    weights = np.asarray(sample_weight, float)
    if weights.ndim == 0:
        weights = np.full(frame.n_rows, weights)
    if weights.shape != (frame.n_rows,):
        raise ValueError(f"sample_weight must have shape ({frame.n_rows},), not {weights.shape}")
    if not ((weights >= 0) & (weights <= LARGEST_NUMBER)).all():
        raise ValueError("sample_weight must be finite, and not negative")
    if not weights.any():
        raise ValueError("sample_weight must have at least one weight that is not zero")
    if (weights % 1).any():
        rows = np.flatnonzero(weights)
        return rows, weights[rows]
    if (weights.sum() - frame.n_rows) * frame.n_columns > MOST_REPEATED_CELLS:
        raise ValueError(REPEATS.format(f"and {weights.sum():,.0f} rows are too many"))
    if weights.max() > 1:
        warn(REPEATS.format("and repeated rows count as more evidence, so the model grows larger"))
    return np.arange(frame.n_rows).repeat(weights.astype(np.intp)), None


def _keys(groups: Any, n_rows: int) -> Doubles:
    cells = np.asarray(groups)
    if cells.shape != (n_rows,):
        raise ValueError(f"groups must have shape ({n_rows},), not {cells.shape}")
    keys: Doubles = pd.factorize(cells)[0].astype(float)
    keys[keys < 0] = np.nan
    return keys
