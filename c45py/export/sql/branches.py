"""Trees as rows of tables: the branches between nodes, and the leaves where cases stop."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from c45py.data.schema import FIRST_VALUE, NOT_APPLICABLE, Schema
from c45py.export.runtime.basics import single
from c45py.export.runtime.trees import LEAST_WEIGHT
from c45py.export.sql.dialects.dialect import Columns
from c45py.export.sql.syntax import HIGHEST, LOWEST, double, threshold
from c45py.models.files.c50_reader import last_rounding_to
from c45py.models.tree import NodeKind, Tree
from c45py.report.classifier_records import shortest

BELOW_ALL = "-2e39"
# In place of a child's attribute: what it goes by at a leaf, and in a soft threshold's ramp.
NOTHING, SHARE = 0, -1
# In place of a branch's weight: it takes the share that a ramp worked out, or the rest.
THE_SHARE, THE_REST = -1, -2


class Tables:
    """The rows of all the trees. Leaves are numbered from 1 upward, and tests from -1 downward."""

    def __init__(self, schema: Schema, tested: Sequence[int], has_ramps: bool) -> None:
        self.schema, self.has_ramps = schema, has_ramps
        self.places = {number: place for place, number in enumerate(tested, 1)}
        self.numeric = [self.places[n] for n in tested if schema.attributes[n].is_numeric]
        self.tests: list[str] = []
        self.branches: list[str] = []
        self.leaves: dict[str, int] = {}  # empty ones that are alike share a row
        self.n_levels = 0  # the most branches on the way to a leaf

    @property
    def branch_columns(self) -> Columns:
        ramp = ["height", "origin", "width"] * self.has_ramps
        names = ["node", "low", "high", "child", "attribute", *ramp, "weight", "total"]
        return {name: int if name in ("node", "child", "attribute") else float for name in names}

    def arrival(self, child: int, attribute: int, ramp: Sequence[float] = (0.0, 0.0, 1.0)) -> str:
        """The part of a branch's row that says where it leads."""
        return ", ".join([str(child), str(attribute), *map(double, ramp if self.has_ramps else ())])

    def add_test(self, attribute: int) -> int:
        self.tests.append(f"{-1 - len(self.tests)}, {attribute}")
        return -len(self.tests)


class TreeRows:
    """Adds one tree to the tables."""

    def __init__(self, tree: Tree, tables: Tables) -> None:
        self.tree, self.tables, self.nodes = tree, tables, tree.nodes.tolist()
        self.estimates, self.frequencies = shortest(tree.estimates()), tree.frequencies.tolist()
        self.tests = {
            node: tables.add_test(tables.places[attribute])
            for node, (_, _, attribute, _, count, *_) in enumerate(self.nodes)
            if count
        }
        levels = [0] * len(self.nodes)
        codes = {child: condition.codes for child, condition in tree.branches()}
        for node in self.tests:
            cut, kind, _, first, count, *_ = self.nodes[node]
            children = range(first, first + count)
            if kind == NodeKind.THRESHOLD:
                self._add_threshold(node, cut, first)
            else:
                self._add_values(node, [codes.get(child, ()) for child in children])
            for child in children:
                levels[child] = levels[node] + 1 + bool(tree.soft_threshold(node))
        tables.n_levels = max(tables.n_levels, *levels)

    def number(self, node: int) -> int:
        return self.tests.get(node) or self._leaf(node)

    def _leaf(self, node: int) -> int:
        """An empty leaf chooses its class by its parent's weights."""
        *_, weight, parent = self.nodes[node]
        counted = parent if node and weight < LEAST_WEIGHT else node
        figures = [self.nodes[counted][-2], *self.frequencies[counted], *self.estimates[node]]
        leaves = self.tables.leaves
        return leaves.setdefault(", ".join(map(double, figures)), len(leaves) + 1)

    def _arrival(self, node: int) -> str:
        attribute = self.tables.places[self.nodes[node][2]] if node in self.tests else NOTHING
        return self.tables.arrival(self.number(node), attribute)

    def _add_ranges(self, node: int, ranges: Sequence[tuple[str, str, int | str]]) -> None:
        """Each leads to a child or is a ready arrival. A child's first takes unknown values too."""
        first, count, _, _, total, _ = self.nodes[node][3:]
        weights = {child: self.nodes[child][-2] for child in range(first, first + count)}
        unreached = weights.keys() - {target for _, _, target in ranges}
        whole = double(total)
        for low, high, target in [*ranges, *(("0", "0", child) for child in sorted(unreached))]:
            weight = 0.0
            if isinstance(target, int):
                weight, target = weights.pop(target, 0.0), self._arrival(target)
            shares = f"{double(weight)}, {whole}" if weight > LEAST_WEIGHT else "0, 1"
            self.tables.branches.append(f"{self.tests[node]}, {low}, {high}, {target}, {shares}")

    def _add_values(self, node: int, groups: list[tuple[int, ...]]) -> None:
        number, first = self.nodes[node][2:4]
        children = {code: child for child, codes in enumerate(groups, first) for code in codes}
        ranges: list[tuple[str, str, int | str]] = []
        every_code = range(
            NOT_APPLICABLE, FIRST_VALUE + len(self.tables.schema.attributes[number].values)
        )
        for child, run in groupby(every_code, children.get):
            codes = list(run)
            target = self.tables.arrival(self._leaf(node), NOTHING) if child is None else child
            ranges.append((str(codes[0] - 1), str(codes[-1]), target))
        self._add_ranges(node, ranges)

    def _add_threshold(self, node: int, cut: float, first: int) -> None:
        ranges: list[tuple[str, str, int | str]] = [(BELOW_ALL, LOWEST, first)]
        pieces = list(self._soft_pieces(node, cut, first)) or [(threshold(cut), first + 1)]
        for high, target in [*pieces, (HIGHEST, first + 2)]:
            if target == ranges[-1][2]:
                ranges[-1] = (ranges[-1][0], high, target)
            else:
                ranges.append((ranges[-1][1], high, target))
        self._add_ranges(node, ranges)

    def _soft_pieces(self, node: int, cut: float, first: int) -> Iterator[tuple[str, int | str]]:
        """The upper end of each interval in which a soft threshold treats values in one way."""
        if self.tree.soft_bounds is None or not self.tree.soft_threshold(node):
            return
        lower, _, upper = bounds = self.tree.soft_bounds[node].tolist()
        low, middle, high = map(single, bounds)
        ramps: dict[bool, str] = {}
        for end in sorted({lower, cut, last_rounding_to(middle), _below(upper), upper}):
            if end == upper:
                yield double(end), first + 2
            elif not lower < end < upper or single(end) == middle == low:
                yield double(end), first + 1 + (end > cut)
            else:
                is_early = single(end) <= middle
                if is_early not in ramps:
                    shape = (1.0, low, middle) if is_early else (0.5, middle, high)
                    ramps[is_early] = self._add_ramp(first, *shape)
                yield double(end), ramps[is_early]

    def _add_ramp(self, first: int, top: float, start: float, stop: float) -> str:
        """A node that goes by the share for the low branch, so that SQL need not nest it."""
        ramp = self.tables.add_test(SHARE)
        width = single(stop - start) + 1e-6
        self.tables.branches += [
            f"{ramp}, 0, {HIGHEST}, {self._arrival(first + 1)}, {THE_SHARE}, 1",
            f"{ramp}, {LOWEST}, 99999999e-8, {self._arrival(first + 2)}, {THE_REST}, 1",
        ]
        return self.tables.arrival(ramp, SHARE, (top, start, width))


def _below(number: float) -> float:
    return math.nextafter(number, -math.inf)
