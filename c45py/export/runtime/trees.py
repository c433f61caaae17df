"""Classifies one case with a tree, as csrc/predict/trees.pyx does."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from c45py.export.runtime.basics import Costs, Decision, Value, expected_costs, single

LEAST_WEIGHT = 1e-4  # a node with less training weight is empty


class Node(NamedTuple):
    """A leaf, or a test. A threshold's children are for N/A, at most it, and above it."""

    weight: float  # of the training cases that reached it
    classes: Mapping[str, float]  # that weight by class
    estimates: Sequence[float]  # of each class's probability
    attribute: str = ""
    children: range = range(0)
    threshold: float = 0.0
    soft: tuple[float, float, float] | None = None  # lower bound, middle and upper bound
    branches: Mapping[str, int] | None = None  # the child for each discrete value

    def share_below(self, value: float) -> float:
        """How much of a case goes down the threshold's low branch."""
        whole = float(value <= self.threshold)
        if not (self.soft and self.soft[0] < value <= self.soft[2]):
            return whole
        if value == self.soft[2]:
            return 0.0
        x, low, middle, high = map(single, (value, *self.soft))
        if x == middle == low:
            return whole
        if x <= middle:
            return single(1 - 0.5 * single(x - low) / (single(middle - low) + 1e-6))
        return single(0.5 - 0.5 * single(x - middle) / (single(high - middle) + 1e-6))


def choose_class(scores: Sequence[float], costs: Costs | None) -> tuple[int, float]:
    """The likeliest class or, with costs, the cheapest; and C5.0's confidence in it."""
    if costs is None:
        return scores.index(max(scores)), single(max(scores))
    risks, total = expected_costs(scores, costs), 0.0
    for risk in risks:
        total += risk
    return risks.index(min(risks)), single(1 - min(risks) / total) if total > 0 else 1.0


class Tree(NamedTuple):
    nodes: Mapping[int, Node]  # the root is 0
    cut_off: float  # smaller fractions of a case go no further at a threshold
    costs: Costs | None

    def classify(self, values: Mapping[str, Value], classes: Sequence[str]) -> Decision:
        scores, estimates = dict.fromkeys(classes, 0.0), [0.0] * len(classes)
        ends = list(self.ends(values, self.cut_off)) or self.ends(values, 0)
        for parent, node, fraction in ends:
            counted = node if single(node.weight) >= LEAST_WEIGHT else parent
            for name, weight in counted.classes.items():
                scores[name] += single(single(fraction * single(weight)) / single(counted.weight))
            for label, estimate in enumerate(node.estimates):
                estimates[label] += fraction * single(estimate)
        label, vote = choose_class(list(scores.values()), self.costs)
        return Decision(label, estimates, vote)

    def ends(
        self, values: Mapping[str, Value], cut_off: float
    ) -> Iterator[tuple[Node, Node, float]]:
        """Each node where a fraction of the case stops, after its parent."""
        waiting = [(self.nodes[0], 0, 1.0)]
        while waiting:
            parent, number, fraction = waiting.pop()
            node = self.nodes.get(number, parent)  # a value with no branch stops at the test
            if number not in self.nodes or not node.children:
                yield parent, node, fraction
            else:
                ways = self.ways(node, values[node.attribute], fraction, cut_off)
                waiting += reversed([(node, child, part) for child, part in ways])

    def ways(
        self, node: Node, value: Value, fraction: float, cut_off: float
    ) -> Iterator[tuple[int, float]]:
        if value is None:  # down every branch, in proportion to the training cases
            for child in node.children:
                weight = single(self.nodes[child].weight)
                if weight > LEAST_WEIGHT:
                    yield child, single(single(fraction * weight) / single(node.weight))
        elif isinstance(value, str):
            yield (
                node.children[0] if node.branches is None else node.branches.get(value, -1),
                fraction,
            )
        else:
            below = node.share_below(value)
            for child, share in zip(node.children[1:], (below, single(1 - below)), strict=True):
                if share > 0 and single(fraction * share) >= cut_off:
                    yield child, single(fraction * share)
