"""Cases as coded columns, and views of them."""

__lazy_modules__ = ["numpy"]

import copy
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from c45py._kernels.core.dataset import NativeDataset
from c45py.arrays import Array, Doubles, Labels, Mask, Rows, Singles
from c45py.data.columns import Column
from c45py.data.schema import FIRST_VALUE, Schema
from c45py.workers import Workers


class Grouping(NamedTuple):
    name: str  # of an attribute
    keys: Doubles  # by case: equal where its values are, and NaN where they are unknown


class Cases(NamedTuple):
    """Columns by attribute number, with the class last if it is no attribute."""

    schema: Schema  # with any values that `discrete N` attributes learnt
    columns: dict[int, Column]
    n_cases: int
    grouping: Grouping | None = None


class Dataset:
    """The cases whose class is known. Nothing changes it, so threads and folds can share it."""

    def __init__(self, cases: Cases, costs: Singles | None = None, labelled: bool = True) -> None:
        """Cases to be scored are not `labelled`: all are kept, as if of the first class."""
        self.schema = schema = cases.schema
        self.costs = costs  # costs[predicted, true]
        self.is_balanced = False  # whether the costs are not the user's, but make classes equal
        labels = class_labels(cases) if labelled else np.zeros(cases.n_cases, np.int32)
        self.kept: Mask = labels >= 0  # by case read
        self.labels: Labels = (labels if self.kept.all() else labels[self.kept]).astype(np.uint16)
        self.n_classless = len(labels) - len(self.labels)
        # Cases of one group stay on one side of every split. It is None if there are no groups.
        self.groups = groups_of(cases.grouping.keys[self.kept]) if cases.grouping else None
        self.group_name = (
            cases.grouping.name if cases.grouping and self.groups is not None else None
        )
        self.columns = {
            number: column._replace(codes=column.codes[self.kept]) if self.n_classless else column
            for number, column in cases.columns.items()
            if number < len(schema.attributes)
        }

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def native(self) -> NativeDataset:
        return NativeDataset(self)

    def __getstate__(self) -> dict[str, object]:
        """Without the kernels' pointers, which a copy makes again."""
        return {name: value for name, value in vars(self).items() if name != "native"}

    def altered(self, columns: dict[int, Column], labels: Labels) -> Dataset:
        other = copy.copy(self)
        other.columns, other.labels = columns, labels
        return other

    def without(self, attribute: int) -> Dataset:
        """The same cases, with every value of one attribute unknown."""
        codes = np.zeros(len(self), np.uint8)
        blank = self.columns[attribute]._replace(codes=codes, has_unknown=True)
        return self.altered(self.columns | {attribute: blank}, self.labels)

    def view(self) -> View:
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
    def costs(self) -> Singles | None:
        return self.dataset.costs

    @property
    def labels(self) -> Labels:
        return self._of_rows(self.dataset.labels)

    @property
    def groups(self) -> Array | None:
        return None if self.dataset.groups is None else self.dataset.groups.take(self.rows)

    @property
    def n_groups(self) -> int:
        """A case on its own is one."""
        groups = self.groups
        return len(self.rows if groups is None else np.unique(groups))

    @property
    def is_whole(self) -> bool:
        """Whether it has each of the dataset's cases, in order."""
        return len(self.rows) == len(self.dataset) and bool((self.rows[1:] > self.rows[:-1]).all())

    def codes(self, attribute: int) -> Array:
        return self._of_rows(self.dataset.columns[attribute].codes)

    def case_weights(self) -> Doubles | None:
        """As they were given, in C5.0's precision."""
        if (attribute := self.schema.case_weight) is None:
            return None
        numbers = self.dataset.columns[attribute].numbers(self.rows)
        return numbers.astype(np.float32).astype(np.float64)

    def _of_rows(self, by_row: Array) -> Array:
        return by_row.copy() if self.is_whole else by_row.take(self.rows)

    def take(self, places: Array) -> View:
        """Some of these cases, by position or by mask."""
        return self._replace(rows=self.rows[places])

    def gather(self, attributes: Collection[int], workers: Workers) -> Dataset:
        """Some columns with just these cases, in order, for kernels that stream them."""
        if self.is_whole:
            return self.dataset
        columns, rows = self.dataset.columns, self.rows.astype(np.intp)
        codes = workers.for_cells(len(rows) * len(attributes)).map(
            lambda number: columns[number].codes.take(rows), attributes
        )
        gathered = {a: columns[a]._replace(codes=c) for a, c in zip(attributes, codes, strict=True)}
        return self.dataset.altered(gathered, self.labels)


def groups_of(keys: Array) -> Array | None:
    """A number for each case's group; or None if no key repeats, or all are one."""
    distinct, groups = np.unique(keys, return_inverse=True, equal_nan=False)
    return groups.astype(np.int32) if 1 < len(distinct) < len(keys) else None


def class_labels(cases: Cases) -> Array:
    """Each case's class, or a negative number if it has none."""
    schema = cases.schema
    column = cases.columns[len(schema.attributes) if schema.target is None else schema.target]
    if not schema.class_thresholds:
        return np.subtract(column.codes, FIRST_VALUE, dtype=np.int32)
    numbers = column.numbers()
    return np.where(np.isfinite(numbers), np.searchsorted(schema.class_thresholds, numbers), -1)
