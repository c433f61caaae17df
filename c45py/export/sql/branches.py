"""Trees as rows of two tables: the branches between nodes, and the classes where cases stop."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from c45py.data.schema import FIRST_VALUE, NOT_APPLICABLE, Schema
from c45py.export.runtime.basics import single
from c45py.export.runtime.trees import LEAST_WEIGHT
from c45py.export.sql.syntax import HIGHEST, LOWEST, double, threshold
from c45py.models.files.c50_reader import last_rounding_to
from c45py.models.tree import NodeKind, Tree

BRANCH_COLUMNS = "node, low, high, child, attribute, weight, total"
RAMP_COLUMNS = "node, top, start, width"
CLASS_COLUMNS = "node, label, weight, total"
BELOW_ALL = "-2e39"
# In place of a child's attribute: what it goes by at a leaf, and in a soft threshold's ramp.
NOTHING, SHARE = -1, -2
# In place of a branch's weight: it takes the share that a ramp worked out, or the rest.
THE_SHARE, THE_REST = -1, -2


class Forest:
    """Nodes are numbered across the trees. Minus a test's number is a leaf with its classes."""

    def __init__(self, trees: Sequence[Tree], schema: Schema) -> None:
        self.schema = schema
        self.roots: list[str] = []
        self.branches: list[str] = []
        self.ramps: list[str] = []
        self.classes: list[str] = []
        self.offset, self.last_ramp = 1, sum(len(tree.nodes) for tree in trees)
        for trial, tree in enumerate(trees):
            self._add_tree(trial, tree)
            self.offset += len(tree.nodes)

    def _add_tree(self, trial: int, tree: Tree) -> None:
        self.tree, self.nodes, self.ends = tree, tree.nodes.tolist(), set[int]()
        self.roots.append(f"{trial}, {self._arrival(0)}")
        codes = {child: condition.codes for child, condition in tree.branches()}
        for node, (cut, kind, _, first, count, *_) in enumerate(self.nodes):
            if kind == NodeKind.THRESHOLD:
                self._add_threshold(node, cut, first)
            elif count:
                self._add_values(
                    node, [codes.get(child, ()) for child in range(first, first + count)]
                )
        for end in sorted(self.ends, key=abs):
            node = abs(end) - self.offset
            total = double(self.nodes[node][-2])
            self.classes += (
                f"{end}, {label}, {double(weight)}, {total}"
                for label, weight in enumerate(tree.frequencies[node].tolist())
                if weight
            )

    def _arrival(self, node: int) -> str:
        """The `child` and `attribute` of a branch to this node."""
        _, _, attribute, _, count, _, _, weight, parent = self.nodes[node]
        if count:
            return f"{self.offset + node}, {attribute}"
        is_empty = node and weight < LEAST_WEIGHT
        return self._stop(-(self.offset + parent) if is_empty else self.offset + node)

    def _stop(self, end: int) -> str:
        self.ends.add(end)
        return f"{end}, {NOTHING}"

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
            self.branches.append(f"{self.offset + node}, {low}, {high}, {target}, {shares}")

    def _add_values(self, node: int, groups: list[tuple[int, ...]]) -> None:
        number, first = self.nodes[node][2:4]
        children = {code: child for child, codes in enumerate(groups, first) for code in codes}
        ranges: list[tuple[str, str, int | str]] = []
        every_code = range(NOT_APPLICABLE, FIRST_VALUE + len(self.schema.attributes[number].values))
        for child, run in groupby(every_code, children.get):
            codes = list(run)
            target = self._stop(-(self.offset + node)) if child is None else child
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
        self.last_ramp = ramp = self.last_ramp + 1
        width = single(stop - start) + 1e-6
        self.ramps.append(f"{ramp}, {double(top)}, {double(start)}, {double(width)}")
        self.branches += [
            f"{ramp}, 0, {HIGHEST}, {self._arrival(first + 1)}, {THE_SHARE}, 1",
            f"{ramp}, {LOWEST}, 99999999e-8, {self._arrival(first + 2)}, {THE_REST}, 1",
        ]
        return f"{ramp}, {SHARE}"


def _below(number: float) -> float:
    return math.nextafter(number, -math.inf)
