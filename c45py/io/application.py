"""Reads all the files of one stem."""

__lazy_modules__ = ["c45py.io.costs", "numpy"]

import os
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from c45py.arrays import Singles
from c45py.data.columns import Column, column_of_meanings
from c45py.data.dataset import Cases, Dataset, class_labels
from c45py.data.schema import Kind, Schema
from c45py.errors import InputError, counted, did_you_mean, quoted
from c45py.io.cases.dialect import Dialect
from c45py.io.cases.reader import read_cases
from c45py.io.chunks import read_text
from c45py.io.costs import parse_costs
from c45py.io.digests import FileDigest, FileHasher
from c45py.io.fields import fields_of
from c45py.io.names.grammar import parse_names
from c45py.workers import Workers

NO_GROUP = "none"
INPUT_SUFFIXES = (".names", ".data", ".test", ".costs", ".cases")


class TestFile(Enum):
    APART = auto()
    POOLED = auto()  # with the training cases, for cross-validation
    IGNORED = auto()


class Application(NamedTuple):
    stem: str
    data: Dataset
    test: Dataset | None
    ignores_costs: bool
    data_digest: FileDigest
    n_pooled: int | None = None  # how many of `data` came from the test file

    @property
    def schema(self) -> Schema:
        return self.data.schema

    @property
    def costs(self) -> Singles | None:
        return self.data.costs


def read_application(
    stem: str,
    workers: Workers,
    warn: Callable[[str], None],
    *,
    lenient: bool = False,
    use_costs: bool = True,
    test_file: TestFile = TestFile.APART,
    rounds_division: bool = False,
    group: str | None = NO_GROUP,
    test_group: str | None = NO_GROUP,
) -> Application:
    """Cases are grouped by the attribute that `group` names; with None, by any label.

    So are test cases that are kept apart, by `test_group`.
    """

    def read(suffix: str, schema: Schema, usual: Dialect | None = None) -> tuple[Cases, Dialect]:
        path, training = stem + suffix, suffix == ".data"
        workers.progress(f"Reading {path}", 0, 1)
        learning = training or test_file is TestFile.POOLED
        digest = hasher.update if training else None
        cases, dialect = read_cases(
            path,
            schema,
            workers,
            warn,
            lenient=lenient,
            learn_values=learning,
            usual=usual,
            on_read=digest,
            group=grouping if learning else test_grouping,
        )
        labels = class_labels(cases)
        n_classless = int(np.count_nonzero(labels < 0))
        if n_classless == len(labels):
            which = "whose class is known" if n_classless else "in it"
            advice = "" if training else "; remove the file if there are no test cases"
            raise InputError(f"{path} has no cases {which}{advice}")
        if n_classless:
            warn(f"{path}: left out {counted(n_classless, 'case')} of unknown class")
        return cases, dialect

    _check_stem(stem)
    schema = parse_names(read_text(stem + ".names"), warn)._replace(rounds_division=rounds_division)
    grouping, test_grouping = (
        group_attribute(schema, g, stem + ".names") for g in (group, test_group)
    )
    costs = None
    if use_costs and _is_present(stem, ".costs", warn):
        costs = parse_costs(read_text(stem + ".costs"), schema, warn)
    labels = [quoted(each.name) for each in schema.attributes if each.kind is Kind.LABEL]
    if not (group or schema.table.group) and len(labels) > 1:
        warn(
            f"{stem}.names has several labels, and only cases that share the last, {labels[-1]},"
            " are kept together; --group names the one that should apply"
        )
    has_test = test_file is not TestFile.IGNORED and _is_present(stem, ".test", warn)
    hasher = FileHasher(stem + ".data")
    first, usual = read(".data", schema)
    if (weight := schema.case_weight) is not None and first.columns[weight].has_unknown:
        warn(f"{stem}.data: cases whose 'case weight' is unknown get the mean weight of the others")
    if test_file is not TestFile.POOLED:
        met = frozenset(n for n, column in first.columns.items() if column.has_not_applicable)
        first = first._replace(schema=first.schema._replace(met_not_applicable=met))
    second = read(".test", first.schema, usual)[0] if has_test else None
    if second and test_file is TestFile.POOLED:
        n_pooled = int(np.count_nonzero(class_labels(second) >= 0))
        pooled = Dataset(_pooled(first, second, workers), costs)
        return Application(stem, pooled, None, not use_costs, hasher.digest(), n_pooled)
    test = Dataset(second, costs) if second else None
    return Application(stem, Dataset(first, costs), test, not use_costs, hasher.digest())


def _pooled(first: Cases, second: Cases, workers: Workers) -> Cases:
    attributes = {field.number: field.attribute for field in fields_of(second.schema)}
    attributes |= dict(enumerate(second.schema.attributes))

    def join(number: int) -> tuple[int, Column]:
        parts = [cases.columns[number].meanings() for cases in (first, second)]
        return number, column_of_meanings(attributes[number], np.concatenate(parts))

    columns = dict(workers.map(join, first.columns))
    grouping = first.grouping
    if grouping and second.grouping:
        grouping = grouping._replace(keys=np.concat([grouping.keys, second.grouping.keys]))
    return Cases(second.schema, columns, first.n_cases + second.n_cases, grouping)


def group_attribute(schema: Schema, name: str | None, source: str) -> int | None:
    name = name or schema.table.group or None
    if name is None:
        labels = [n for n, a in enumerate(schema.attributes) if a.kind is Kind.LABEL]
        return labels[-1] if labels else None
    if name == NO_GROUP:
        return None
    if (number := schema.numbers.get(name, schema.target)) == schema.target:
        raise InputError(
            f"{source} has no attribute {quoted(name)} to group by, other than the target"
            f"{did_you_mean(name, schema.numbers.keys() - {name})}"
        )
    return number


def _is_present(stem: str, suffix: str, warn: Callable[[str], None]) -> bool:
    if os.path.lexists(stem + suffix):
        return True
    for near_miss in (stem + suffix.upper(), stem + suffix + ".txt"):
        if os.path.exists(near_miss):
            warn(f"{near_miss} is not read; rename it to {stem + suffix} if it should be")
    return False


def _check_stem(stem: str) -> None:
    bare, suffix = os.path.splitext(stem)
    if os.path.exists(stem + ".names"):
        return
    if suffix in INPUT_SUFFIXES:
        raise InputError(f"there is no {stem}.names; give the stem without {suffix}: -f {bare}")
    if os.path.isfile(stem):
        raise InputError(
            f"there is no {stem}.names; if {stem} is a table, make a stem from it with:"
            f" c45py import {stem} --target COLUMN"
        )
