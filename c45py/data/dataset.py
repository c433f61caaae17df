"""Cases as coded columns, and views of them."""

import copy
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from c45py._kernels.ranking import rank
from c45py._kernels.table import Table
from c45py.arrays import Array, Doubles, Labels, Mask, Rows
from c45py.data.cases import Cases
from c45py.data.schema import (
    FIRST_VALUE,
    NOT_APPLICABLE,
    NOT_APPLICABLE_NUMBER,
    UNKNOWN,
    UNKNOWN_NUMBER,
    Schema,
)
from c45py.workers import Workers

CELLS_PER_JOB = 1 << 18


class Column(NamedTuple):
    """The flags cover every row read, as C5.0's do, even those left out for want of a class."""

    codes: Array
    values: "Doubles | None"  # of a numeric column: its distinct values, ascending
    has_unknown: bool
    has_not_applicable: bool

    def numbers(self, rows: Rows) -> Doubles:
        assert self.values is not None
        by_code = np.concatenate([[UNKNOWN_NUMBER, NOT_APPLICABLE_NUMBER], self.values])
        numbers: Doubles = by_code[self.codes[rows]]
        return numbers


class Dataset:
    """The cases whose class is known. Nothing changes it, so threads and folds can share it."""

    def __init__(self, cases: Cases, workers: Workers, labelled: bool = True) -> None:
        """Cases to be scored are not `labelled`: all are kept, as if of the first class."""
        self.schema = schema = cases.schema
        labels = class_labels(cases) if labelled else np.zeros(cases.n_cases, np.int32)
        self.kept: Mask = labels >= 0  # by case read
        self.labels: Labels = labels[self.kept].astype(np.uint16)
        self.n_classless = len(labels) - len(self.labels)
        numbers = [number for number in cases.columns if number < len(schema.attributes)]
        step = max(1, CELLS_PER_JOB // max(1, len(labels)))
        jobs = [numbers[start : start + step] for start in range(0, len(numbers), step)]
        encoded = workers.map(lambda job: [self._encode(cases, number) for number in job], jobs)
        self.columns = dict(zip(numbers, (c for job in encoded for c in job), strict=True))

    def _encode(self, cases: Cases, number: int) -> Column:
        codes, values = cases.columns[number], None
        n_values = len(self.schema.attributes[number].values)
        if self.schema.attributes[number].is_numeric:
            codes, values = rank(codes)
            n_values = len(values)
        codes = codes.astype(np.min_scalar_type(FIRST_VALUE + n_values))
        lowest = codes.min(initial=FIRST_VALUE)
        has_not_applicable = lowest <= NOT_APPLICABLE and bool((codes == NOT_APPLICABLE).any())
        if self.n_classless:
            codes = codes[self.kept]
        return Column(codes, values, bool(lowest == UNKNOWN), bool(has_not_applicable))

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def table(self) -> Table:
        return Table(self)

    def altered(self, columns: dict[int, Column], labels: Labels) -> "Dataset":
        other = copy.copy(self)
        other.columns, other.labels = columns, labels
        vars(other).pop("table", None)
        return other

    def without(self, attribute: int) -> "Dataset":
        """The same cases, with every value of one attribute unknown."""
        blank = self.columns[attribute]._replace(codes=np.zeros(len(self), np.uint8))
        return self.altered(self.columns | {attribute: blank}, self.labels)

    def view(self) -> "View":
        return View(self, np.arange(len(self), dtype=np.uint32), self.schema.testable)


class View(NamedTuple):
    """The rows and attributes that a learner may use: a sample, a fold or a selection."""

    dataset: Dataset
    rows: Rows
    attributes: tuple[int, ...]

    @property
    def schema(self) -> Schema:
        return self.dataset.schema

    @property
    def labels(self) -> Labels:
        return self.dataset.labels[self.rows]

    def codes(self, attribute: int) -> Array:
        return self.dataset.columns[attribute].codes.take(self.rows)

    def take(self, places: Array) -> "View":
        """Some of these cases, by position or by mask."""
        return self._replace(rows=self.rows[places])

    def gather(self, attributes: Iterable[int]) -> Dataset:
        """A copy of some columns with just these cases, in order, for kernels that stream them."""
        columns, rows = self.dataset.columns, self.rows.astype(np.intp)
        gathered = {a: columns[a]._replace(codes=columns[a].codes.take(rows)) for a in attributes}
        return self.dataset.altered(gathered, self.labels)


def class_labels(cases: Cases) -> Array:
    """Each case's class, or a negative number if it has none."""
    schema = cases.schema
    column = cases.columns[len(schema.attributes) if schema.target is None else schema.target]
    if not schema.class_thresholds:
        return column.astype(np.int32) - FIRST_VALUE
    return np.where(np.isfinite(column), np.searchsorted(schema.class_thresholds, column), -1)
