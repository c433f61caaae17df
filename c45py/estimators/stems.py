"""Quinlan's files as pandas tables."""

import datetime
import os
from typing import Any, Literal

import numpy as np
import pandas as pd

from c45py.data.columns import Column
from c45py.data.costs import cost_entries
from c45py.data.schema import FIRST_VALUE, NOT_APPLICABLE, Attribute, Kind, Schema
from c45py.estimators.attributes import SECONDS_PER_DAY
from c45py.estimators.messages import value_errors, warn
from c45py.estimators.settings import workers_for
from c45py.io.application import TestFile, read_application
from c45py.io.tables.table import EPOCH_SECONDS


def read_stem(
    stem: str | os.PathLike[str], part: Literal["data", "test"] = "data"
) -> tuple[Any, Any]:
    """X and y from STEM.data or STEM.test, with the types that STEM.names declares.

    X has the attributes that may be learnt from, computed ones too, and any case weights.
    """
    if part not in ("data", "test"):
        raise ValueError(f"part must be 'data' or 'test', not {part!r}")
    stem, test_file = os.fspath(stem), TestFile.APART if part == "test" else TestFile.IGNORED
    with value_errors(), workers_for(None) as workers:
        application = read_application(stem, workers, warn, test_file=test_file)
    dataset = application.test if part == "test" else application.data
    if dataset is None:
        raise FileNotFoundError(f"there is no {stem}.test")
    schema, classes = dataset.schema, dataset.schema.classes
    if part == "data" and (entries := cost_entries(application.costs)):
        costs = {(classes[a], classes[b]): cost for (a, b), cost in entries.items()}
        warn(f"to learn with {stem}.costs, give the classifier costs={costs}")
    wanted = {*schema.testable, schema.case_weight}
    X = {
        attribute.name: _cells(attribute, dataset.columns[number], schema)
        for number, attribute in enumerate(schema.attributes)
        if number in wanted
    }
    name = "class" if schema.target is None else schema.attributes[schema.target].name
    y = pd.Series(pd.Categorical.from_codes(dataset.labels, classes), name=name)
    return pd.DataFrame(X, index=y.index), y


def _cells(attribute: Attribute, column: Column, schema: Schema) -> Any:
    is_not_applicable = column.codes == NOT_APPLICABLE
    if not attribute.is_numeric:
        codes = np.maximum(column.codes.astype(np.int32) - FIRST_VALUE, -1)
        codes[is_not_applicable] = len(attribute.values)
        values = [*attribute.values, *["N/A"] * bool(is_not_applicable.any())]
        return pd.Categorical.from_codes(codes, values, attribute.ordered)
    cells = _in_type(np.where(is_not_applicable, np.nan, column.numbers()), attribute.kind, schema)
    return cells.astype(object).mask(is_not_applicable, "N/A") if is_not_applicable.any() else cells


def _in_type(numbers: Any, kind: Kind, schema: Schema) -> Any:
    if kind is Kind.CONTINUOUS:
        return pd.Series(numbers)
    if kind is Kind.TIME:
        times = (
            datetime.datetime.min + datetime.timedelta(seconds=s) for s in np.nan_to_num(numbers)
        )
        return pd.Series([each.time() for each in times]).mask(np.isnan(numbers), None)
    seconds = numbers * SECONDS_PER_DAY
    if kind is Kind.TIMESTAMP:
        seconds = 60 * numbers + schema.epoch_day * SECONDS_PER_DAY
    return pd.Series(np.rint(seconds - EPOCH_SECONDS).astype("datetime64[s]"))
