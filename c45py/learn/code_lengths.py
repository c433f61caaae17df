"""How many bits it takes to state a condition or a rule."""

import math
from collections.abc import Sequence

import numpy as np

from c45py.arrays import Array, Singles
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE, NOT_APPLICABLE
from c45py.models.conditions import Condition
from c45py.models.summary import code_counts

single = np.float32


def lg(number: float) -> float:
    return math.log(number) / 0.69314718055994530942 if number > 0 else 0.0


def lg_factorial(number: int) -> float:
    return math.lgamma(number + 1) / math.log(2)


class CodeLengths:
    def __init__(self, view: View, first_tested: Sequence[int]) -> None:
        """As in C5.0, a threshold costs bits only on attributes that the first tree tests."""
        self._view = view
        self._first_tested = set(first_tested)
        self._naming = single(lg(len(view.attributes)))
        self._counts: dict[int, Array] = {}
        self._known: dict[tuple[int, int], float] = {}

    def of_conditions(self, conditions: Sequence[Condition]) -> Singles:
        keys = [(condition.attribute, len(condition.codes)) for condition in conditions]
        for key in set(keys).difference(self._known):
            self._known[key] = float(self._naming + single(self._choosing(*key)))
        return np.array([self._known[key] for key in keys], single)

    def of_rules(self, conditions: Sequence[Condition], members: Array, starts: Array) -> Singles:
        """Rule r has the conditions that members[starts[r]:starts[r + 1]] name."""
        bits, sizes = self.of_conditions(conditions)[members], np.diff(starts)
        totals, longest = np.zeros(len(sizes), single), int(sizes.max(initial=0))
        for place in range(longest):  # so that each sum is in single precision
            longer = np.flatnonzero(sizes > place)
            totals[longer] += bits[starts[longer] + place]
        orderings = np.array([lg(size) - lg_factorial(size) for size in range(longest + 1)])
        lengths: Singles = (totals + orderings[sizes]).astype(single)
        return lengths

    def _choosing(self, number: int, n_values: int) -> float:
        attribute, n_cases = self._view.schema.attributes[number], len(self._view.rows)
        if attribute.ordered:
            return 1 + 0.5 * lg(len(attribute.values))
        if attribute.is_numeric and number not in self._first_tested:
            return 0
        if number not in self._counts:
            column = self._view.dataset.columns[number]
            self._counts[number] = code_counts(
                attribute, column._replace(codes=self._view.codes(number))
            )
        counts = self._counts[number]
        if attribute.is_numeric:
            gaps = int(np.count_nonzero(counts[FIRST_VALUE:])) - 1
            return 1 + 0.5 * lg(gaps) if gaps > 1 else 0
        occurring = [count for count in counts[NOT_APPLICABLE:].tolist() if count]
        if n_values > 1:
            size, chosen = len(occurring), min(n_values, len(occurring) - 1)
            return lg_factorial(size) - (lg_factorial(chosen) + lg_factorial(size - chosen))
        entropy = 0.0
        for count in occurring:
            entropy = float(single(entropy + count / n_cases * (lg(n_cases) - lg(count))))
        return entropy
