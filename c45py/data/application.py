"""Reads all the files of one stem."""

import os
from collections.abc import Callable
from typing import NamedTuple

from c45py.arrays import Singles
from c45py.data.cases import read_cases
from c45py.data.costs import parse_costs
from c45py.data.dataset import Dataset
from c45py.data.names import parse_names
from c45py.data.schema import Schema
from c45py.data.text import read_text
from c45py.errors import InputError, counted
from c45py.workers import Workers

INPUT_SUFFIXES = (".names", ".data", ".test", ".costs", ".cases")


class Application(NamedTuple):
    stem: str
    data: Dataset
    test: Dataset | None
    costs: "Singles | None"  # costs[predicted, true]

    @property
    def schema(self) -> Schema:
        return self.data.schema


def read_application(
    stem: str,
    workers: Workers,
    warn: Callable[[str], None],
    *,
    lenient: bool = False,
    use_costs: bool = True,
) -> Application:
    def read(suffix: str, schema: Schema) -> Dataset:
        path, training = stem + suffix, suffix == ".data"
        workers.progress(f"Reading {path}", 0, 1)
        cases = read_cases(path, schema, workers, warn, lenient=lenient, learn_values=training)
        dataset = Dataset(cases, workers)
        if not len(dataset):
            which = "whose class is known" if dataset.n_classless else "in it"
            advice = "" if training else "; remove the file if there are no test cases"
            raise InputError(f"{path} has no cases {which}{advice}")
        if dataset.n_classless:
            warn(f"{path}: left out {counted(dataset.n_classless, 'case')} of unknown class")
        return dataset

    _check_stem(stem)
    schema = parse_names(read_text(stem + ".names"), warn)
    costs = None
    if use_costs and _is_present(stem, ".costs", warn):
        costs = parse_costs(read_text(stem + ".costs"), schema)
    data = read(".data", schema)
    test = read(".test", data.schema) if _is_present(stem, ".test", warn) else None
    return Application(stem, data, test, costs)


def _is_present(stem: str, suffix: str, warn: Callable[[str], None]) -> bool:
    if os.path.lexists(stem + suffix):
        return True
    for near_miss in (stem + suffix.upper(), stem + suffix + ".txt"):
        if os.path.exists(near_miss):
            warn(f"{near_miss} is not read; rename it to {stem + suffix} if it should be")
    return False


def _check_stem(stem: str) -> None:
    bare, suffix = os.path.splitext(stem)
    if suffix in INPUT_SUFFIXES and not os.path.exists(stem + ".names"):
        raise InputError(f"there is no {stem}.names; give the stem without {suffix}: -f {bare}")
