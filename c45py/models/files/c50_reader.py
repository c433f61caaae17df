"""Reads trees and rulesets in C5.0's format. Anything amiss raises ValueError or LookupError."""

__lazy_modules__ = ["c45py.models.ruleset"]

import math
import re
from functools import cache
from itertools import accumulate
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
EVERY_BRANCH, NO_BRANCH = -1, -2
MULTIWAY, THRESHOLD, GROUPS = NodeKind.MULTIWAY, NodeKind.THRESHOLD, NodeKind.GROUPS
MOST_FIGURES = 1_000_000_000
IMPOSSIBLE_COUNTS = "a node has impossible counts"


class TooLarge(Exception):
    """The trees would hold more than MOST_FIGURES class counts and routes."""


class Lines:
    """Those of a file, up to some position."""

    def __init__(self, content: bytes, stop: int) -> None:
        self.content, self.position, self.stop = content, 0, stop

    def __next__(self) -> str:
        start = self.position
        if start > self.stop:
            raise StopIteration
        end = self.content.find(b"\n", start, self.stop)
        self.position = 1 + (self.stop if end < 0 else end)
        return self.content[start : self.position - 1].decode()

    def start_with(self, word: bytes) -> bool:
        return self.content.startswith(word, self.position)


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
    routes: dict[int, int] | None = None  # the branch of each code that has one
    soft: tuple[float, float, float] | None = None


class _Lookup(dict[str, int]):
    def __missing__(self, name: str) -> int:
        raise ValueError(f"{quoted(name)} is not declared where the model needs it")


class EntryReader:
    """`single` scores as C5.0 does: values that round to a threshold are not above it."""

    def __init__(self, lines: Lines, schema: Schema, single: bool) -> None:
        self.lines, self.schema, self.single = lines, schema, single
        self.n_figures = 0
        self.labels = _Lookup((name, n) for n, name in reversed(list(enumerate(schema.classes))))
        self.numbers = _Lookup(schema.numbers)
        self.codes: dict[int, _Lookup] = {}
        self.tests: list[_Test] = []
        self._label = cache(lambda spelling: self.labels[_unescaped(spelling.decode())])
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

    def _threshold(self, threshold: float) -> float:
        if not self.single:
            return threshold
        rounded = float(np.float32(threshold))
        return last_rounding_to(rounded) if math.isfinite(rounded) else threshold

    def ruleset(self) -> Ruleset:
        heading = Line(next(self.lines))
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
            return Condition(number, self._threshold(_finite(line["cut"])), line["result"] == ">")
        values = [line["val"]] if "val" in line.last else line.groups("elts")[0]
        return Condition(number, codes=tuple(sorted({self.codes[number][v] for v in values})))

    def _read_test(self, kind: int, spelling: bytes, forks: bytes, rest: bytes) -> tuple[int, int]:
        name, line = _unescaped(spelling.decode()), Line(rest.decode())
        number = self._attribute(name, kind == THRESHOLD)
        test, expected = _Test(number), 3
        if kind == MULTIWAY:
            expected = 1 + len(self.schema.attributes[number].values)
        elif kind == GROUPS:
            groups = line.groups("elts")
            test, expected = _Test(number, self._routes(number, groups)), len(groups)
        elif rest:
            low, high = (self._threshold(_finite(line[end])) for end in ("low", "high"))
            test = _Test(number, soft=(low, _finite(line["mid"]), high))
        if forks.decode() != str(expected) or not expected:
            raise ValueError(f"attribute {quoted(name)} has another number of values")
        self.tests.append(test)
        return len(self.tests) - 1, expected

    def tree(self) -> Tree:
        lines, n_classes = self.lines, len(self.schema.classes)
        reader = TreeReader(n_classes, self._label, self._test)
        lines.position = reader.read(lines.content, lines.position, lines.stop)
        self._allow_for(reader.n_nodes * n_classes)
        nodes = np.zeros(reader.n_nodes, NODE)
        numbers = reader.lay_out(nodes)
        tests = [self.tests[number] for number in numbers[numbers >= 0].tolist()]
        nodes["attribute"][numbers >= 0] = [test.attribute for test in tests]
        nodes["first_child"] = 1 + nodes["n_children"].cumsum() - nodes["n_children"]
        frequencies = np.zeros((len(nodes), n_classes), np.float32)
        reader.fill_counts(frequencies)
        nodes["weight"] = summed_weights(frequencies)
        if frequencies.min() < 0:
            raise ValueError(IMPOSSIBLE_COUNTS)
        check_weights(nodes)
        large = None
        if nodes["weight"][0] >= LARGE:
            reader.fill_counts(large := np.zeros(frequencies.shape))
            large = stored_counts(large)
        routes, soft = self._route_table(nodes, tests), self._thresholds(nodes, tests)
        return Tree(nodes, frequencies, routes, soft_bounds=soft, large_counts=large)

    def _allow_for(self, n_figures: int) -> None:
        self.n_figures += n_figures
        if self.n_figures > MOST_FIGURES:
            raise TooLarge

    def _thresholds(self, nodes: Array, tests: list[_Test]) -> Array | None:
        """Check and settle the nodes' own, and return any soft bounds."""
        thresholds, has_one = nodes["threshold"], nodes["kind"] == THRESHOLD
        if not np.isfinite(thresholds).all():
            raise ValueError("a threshold is not a finite number")
        if self.single:
            thresholds[has_one] = list(map(self._threshold, thresholds[has_one].tolist()))
        if not any(test.soft for test in tests):
            return None
        bounds = np.zeros((len(nodes), 3))
        bounds[nodes["n_children"] > 0] = [test.soft or (0, 0, 0) for test in tests]
        return bounds

    def _route_table(self, nodes: Array, tests: list[_Test]) -> Array:
        """Also tells the nodes where their routes start."""
        grouped = [(test.attribute, test.routes) for test in tests if test.routes]
        sizes = [FIRST_VALUE + len(self.schema.attributes[number].values) for number, _ in grouped]
        self._allow_for(sum(sizes))
        starts = [0, *accumulate(sizes)]
        table = np.full(starts.pop(), NO_BRANCH, np.int32)
        nodes["first_route"][nodes["kind"] == GROUPS] = starts
        places = [
            start + code
            for start, (_, routes) in zip(starts, grouped, strict=True)
            for code in routes
        ]
        table[places] = [branch for _, routes in grouped for branch in routes.values()]
        return table

    def _routes(self, number: int, groups: list[list[str]]) -> dict[int, int]:
        routes = {UNKNOWN: EVERY_BRANCH}
        codes = self.codes[number]
        for branch, group in reversed(list(enumerate(groups))):  # an empty group says N/A too
            for value in group:
                routes[codes[value]] = branch
        return routes
