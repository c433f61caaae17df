"""Puts scored cases in order of priority. Cases that tie keep their order."""

import math
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from c45py.report.scored import Scored, joined


def ranked(parts: Iterable[Scored], top: int | Fraction | None) -> Scored:
    """`top` is a number of cases, or a share of them.

    For a number, little more than twice as many are held, beside the part in hand.
    """
    most = top if isinstance(top, int) else None
    held: list[Scored] = []
    n_held, to_beat = 0, -1

    def best(count: int | None) -> Scored:
        whole = joined(held)
        held.clear()
        return whole.take(np.argsort(-whole.priorities[:, 0], kind="stable")[:count])

    for part in parts:
        held.append(part if to_beat < 0 else part.take(part.priorities[:, 0] > to_beat))
        n_held += held[-1].n_cases
        if most and n_held > 2 * most:
            held.append(best(most))
            n_held, to_beat = most, held[0].priorities[-1, 0]
    return best(math.ceil(top * n_held) if isinstance(top, Fraction) else most)
