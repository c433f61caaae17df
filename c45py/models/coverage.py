"""Which rules cover which cases."""

from collections.abc import Sequence

import numpy as np

from c45py._kernels.predict.coverage import covered_cases
from c45py._kernels.rules.conditions import Conditions
from c45py.arrays import Array
from c45py.data.dataset import View
from c45py.models.conditions import Condition
from c45py.workers import Workers


class Coverage:
    def __init__(self, rules: Sequence[Sequence[Condition]]) -> None:
        numbers: dict[Condition, int] = {}
        pairs = [
            (rule, numbers.setdefault(condition, len(numbers)))
            for rule, conditions in enumerate(rules)
            for condition in conditions
        ]
        self._conditions, self._n_rules = list(numbers), len(rules)
        self._pairs = np.array(pairs, np.int32).reshape(-1, 2)

    def find(self, view: View, workers: Workers) -> tuple[Array, Array]:
        """Each case, by its place in the view, paired with each rule that covers it, in order."""
        conditions = Conditions(self._conditions, view.dataset.native)
        covered = covered_cases(conditions, view.rows, self._pairs, self._n_rules)
        rules, cases = np.divmod(np.flatnonzero(covered), max(1, len(view.rows)))
        order = cases.argsort(kind="stable")
        return cases[order], rules[order]
