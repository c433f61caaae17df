"""Reads trees and rulesets in C5.0's format. Anything amiss raises ValueError or LookupError."""

__lazy_modules__ = ["c45py.models.ruleset"]

import math
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from c45py._kernels.core.tree_walks import summed_weights
from c45py._kernels.format.tree_file_reader import TreeReader
from c45py.arrays import Array
from c45py.data.schema import FIRST_VALUE, NOT_APPLICABLE, UNKNOWN, Schema
from c45py.errors import quoted
from c45py.models.conditions import Condition
from c45py.models.counts import LARGE, stored_counts
from c45py.models.ruleset import Rule, Ruleset, vote_of
from c45py.models.tree import NODE, NodeKind, Tree

STRING = r'"([^"\\]*(?:\\.[^"\\]*)*)"'
STRINGS = re.compile(STRING)
FIELD = re.compile(rf"\b(\w+)=((?:{STRING},?)+)")
PLAIN_FIELD = re.compile(r'\b(\w+)=((?:"([^"]*)",?)+)')  # quicker, where nothing is escaped
PLAIN_CUT = re.compile(' cut="([^"]*)"')
EVERY_BRANCH, NO_BRANCH = -1, -2
MULTIWAY, THRESHOLD, GROUPS = NodeKind.MULTIWAY, NodeKind.THRESHOLD, NodeKind.GROUPS
BYTES_AT_ONCE = 1 << 20
MOST_FIGURES = 1_000_000_000
IMPOSSIBLE_COUNTS = "a node has impossible counts"


class TooLarge(Exception):
    """The trees would hold more than MOST_FIGURES class counts and routes."""


def lines_of(content: bytes, stop: int) -> Iterator[str]:
    """A chunk at a time, since a list of them all would be several times the file's size."""

    def chunks() -> Iterator[list[str]]:
        start = 0
        while start <= stop:
            end = content.find(b"\n", start + BYTES_AT_ONCE, stop)
            end = stop if end < 0 else end
            yield content[start:end].decode().split("\n")
            start = end + 1

    return chain.from_iterable(chunks())


class Line:
    def __init__(self, text: str) -> None:
        self.fields = (FIELD if "\\" in text else PLAIN_FIELD).findall(text)
        self.last = {key: last for key, _, last in self.fields}

    def __getitem__(self, key: str) -> str:
        return _unescaped(self.last[key])

    def groups(self, key: str) -> list[list[str]]:
        texts = (text for name, text, _ in self.fields if name == key)
        return [
            list(map(_unescaped, STRINGS.findall(text))) if "\\" in text else text.split('"')[1::2]
            for text in texts
        ]


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text) if "\\" in text else text


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{quoted(text)} is not a finite number")
    return number


def last_rounding_to(rounded: float) -> float:
    """The highest double that becomes this number in single precision."""
    halfway = (rounded + float(np.nextafter(np.float32(rounded), np.float32(np.inf)))) / 2
    return halfway if np.float32(halfway) == rounded else math.nextafter(halfway, -math.inf)


def check_weights(nodes: Array) -> None:
    """Classifying divides by them, and gives each branch its share of a case."""
    weights, parents = nodes["weight"], nodes["parent"]
    is_divisor = (nodes["n_children"] > 0) | (parents < 0)
    is_possible = np.isfinite(weights) & (weights >= 0)
    # Generously, for C5.0 rounds as it likes; but shares far above 1 would overflow.
    outweighs = weights[1:] / 1000 > weights[parents[1:]].clip(min=1e-7)
    if outweighs.any() or not (is_possible.all() and weights[is_divisor].all()):
        raise ValueError(IMPOSSIBLE_COUNTS)


class _Test(NamedTuple):
    attribute: int
    threshold: float
    routes: dict[int, int] | None  # the branch of each code that has one
    soft: tuple[float, float, float] | None


class _Lookup(dict[str, int]):
    def __missing__(self, name: str) -> int:
        raise ValueError(f"{quoted(name)} is not declared where the model needs it")


class _Spellings(dict[str, int]):
    """A lookup by names as they stand in the file."""

    def __init__(self, lookup: _Lookup) -> None:
        self.lookup = lookup

    def __missing__(self, spelling: str) -> int:
        return self.setdefault(spelling, self.lookup[_unescaped(spelling)])


class EntryReader:
    """`single` scores as C5.0 does: values that round to a threshold are not above it."""

    def __init__(self, lines: Iterator[str], schema: Schema, single: bool) -> None:
        self.lines, self.schema, self.single = lines, schema, single
        self.n_figures = 0
        self.labels = _Lookup((name, n) for n, name in reversed(list(enumerate(schema.classes))))
        self.numbers = _Lookup(schema.numbers)
        self.codes: dict[int, _Lookup] = {}
        self._attribute = cache(self._find_attribute)
        self._test = cache(self._read_test)
        self._condition = cache(self._read_condition)

    def _find_attribute(self, name: str, numeric: bool) -> int:
        number = self.numbers[name]
        attribute = self.schema.attributes[number]
        if attribute.is_numeric != numeric or attribute.is_discarded:
            raise ValueError(f"attribute {quoted(attribute.name)} is of another type")
        if number not in self.codes:
            values = reversed(list(enumerate(attribute.values, FIRST_VALUE)))
            self.codes[number] = _Lookup([*((v, n) for n, v in values), ("N/A", NOT_APPLICABLE)])
        return number

    def _threshold(self, text: str) -> float:
        threshold = _finite(text)
        if not self.single:
            return threshold
        rounded = float(np.float32(text))
        return last_rounding_to(rounded) if math.isfinite(rounded) else threshold

    def ruleset(self, heading: Line) -> Ruleset:
        wordings, labels, figures = [], [], []
        for _ in range(int(heading["rules"])):
            line = Line(next(self.lines))
            texts = [next(self.lines) for _ in range(int(line["conds"]))]
            wordings.append(tuple(map(self._condition, texts)))
            labels.append(self.labels[line["class"]])
            figures.append((float(line["cover"]), float(line["ok"]), float(line["lift"])))
        table = np.array(figures).reshape(-1, 3).T
        cover, correct = stored_counts(table[:2])
        is_possible = (correct >= 0) & (correct <= cover * 1.001) & np.isfinite(cover)
        if not (all(wordings) and is_possible.all()):
            raise ValueError("a rule has impossible figures")
        columns = cover, correct, table[2], vote_of(cover, correct).astype(int)
        rules = map(Rule, wordings, labels, *(column.tolist() for column in columns), strict=True)
        return Ruleset(tuple(rules), self.labels[heading["default"]])

    def _read_condition(self, text: str) -> Condition:
        line = Line(text)
        number = self._attribute(line["att"], line["type"] == "2" or "cut" in line.last)
        if "cut" in line.last:
            return Condition(number, self._threshold(line["cut"]), line["result"] == ">")
        values = [line["val"]] if "val" in line.last else line.groups("elts")[0]
        return Condition(number, codes=tuple(sorted({self.codes[number][v] for v in values})))

    def _read_test(self, kind: int, name: str, forks: int, rest: str) -> _Test:
        number = self._attribute(_unescaped(name), kind == THRESHOLD)
        if kind == MULTIWAY:
            test = _Test(number, 0.0, None, None)
            expected = 1 + len(self.schema.attributes[number].values)
        elif kind == GROUPS:
            groups = Line(rest).groups("elts")
            test, expected = _Test(number, 0.0, self._routes(number, groups), None), len(groups)
        elif cut := PLAIN_CUT.fullmatch(rest):
            test, expected = _Test(number, self._threshold(cut[1]), None, None), 3
        else:
            line = Line(rest)
            low, high = self._threshold(line["low"]), self._threshold(line["high"])
            soft = low, _finite(line["mid"]), high
            test, expected = _Test(number, self._threshold(line["cut"]), None, soft), 3
        if forks != expected or not forks:
            raise ValueError(f"attribute {quoted(name)} has another number of values")
        return test

    def tree(self, first: str) -> Tree:
        tests: dict[int, _Test] = {}

        def add_test(row: int, kind: int, name: str, forks: int, rest: str) -> None:
            tests[row] = self._test(kind, name, forks, rest)

        reader = TreeReader(len(self.schema.classes), _Spellings(self.labels), add_test)
        read, entries = reader.read(chain([first], self.lines))
        listed, inner = np.zeros(len(read), NODE), list(tests)
        for name in ("kind", "n_children", "parent", "label"):
            listed[name] = read[name]
        listed["attribute"][inner] = [test.attribute for test in tests.values()]
        listed["threshold"][inner] = [test.threshold for test in tests.values()]
        routes = {row: test.routes for row, test in tests.items() if test.routes}
        bounds = {row: test.soft for row, test in tests.items() if test.soft}

        order = np.argsort(read["depth"], kind="stable")  # breadth first
        nodes, places = listed[order], np.argsort(order)
        n_codes = np.zeros(len(nodes), np.int64)
        n_codes[places[list(routes)]] = [
            FIRST_VALUE + len(self.schema.attributes[tests[row].attribute].values) for row in routes
        ]
        self.n_figures += len(nodes) * len(self.schema.classes) + int(n_codes.sum())
        if self.n_figures > MOST_FIGURES:
            raise TooLarge
        nodes["parent"][1:] = places[nodes["parent"][1:]]
        frequencies = np.zeros((len(nodes), len(self.schema.classes)), np.float32)
        filled, counts = (places[entries["node"]], entries["label"]), entries["count"]
        frequencies[filled] = counts
        nodes["weight"] = summed_weights(frequencies)
        if not (counts >= 0).all():
            raise ValueError(IMPOSSIBLE_COUNTS)
        check_weights(nodes)
        nodes["first_child"] = 1 + nodes["n_children"].cumsum() - nodes["n_children"]
        nodes["first_route"] = np.where(n_codes, n_codes.cumsum() - n_codes, 0)
        table = np.full(n_codes.sum(), NO_BRANCH, np.int32)
        for row, branches in routes.items():
            table[nodes["first_route"][places[row]] :][list(branches)] = list(branches.values())
        soft = np.zeros((len(nodes), 3)) if bounds else None
        if soft is not None:
            soft[places[list(bounds)]] = list(bounds.values())
        large = np.zeros(frequencies.shape) if nodes["weight"][0] >= LARGE else None
        if large is not None:
            large[filled] = stored_counts(counts)
        return Tree(nodes, frequencies, table, soft_bounds=soft, large_counts=large)

    def _routes(self, number: int, groups: list[list[str]]) -> dict[int, int]:
        routes = {UNKNOWN: EVERY_BRANCH}
        codes = self.codes[number]
        for branch, group in reversed(list(enumerate(groups))):  # an empty group says N/A too
            for value in group:
                routes[codes[value]] = branch
        return routes
