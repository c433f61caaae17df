"""What a branch of a tree, or a line of a rule, asks of a case."""

from typing import NamedTuple

import numpy as np

from c45py.arrays import Mask
from c45py.data.dataset import View


class Condition(NamedTuple):
    """Membership of `codes` if there are any, otherwise a comparison with the threshold."""

    attribute: int
    threshold: float = 0.0
    above: bool = False
    codes: tuple[int, ...] = ()

    def holds(self, view: View) -> Mask:
        """For a few conditions or cases; the rule kernels take them in bulk."""
        if self.codes:
            return np.isin(view.codes(self.attribute), self.codes)
        numbers = view.dataset.columns[self.attribute].numbers(view.rows)
        holding: Mask = np.isfinite(numbers) & ((numbers > self.threshold) == self.above)
        return holding
