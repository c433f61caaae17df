"""What a branch of a tree, or a line of a rule, asks of a case."""

from typing import NamedTuple


class Condition(NamedTuple):
    """Membership of `codes` if there are any, otherwise a comparison with the threshold."""

    attribute: int
    threshold: float = 0.0
    above: bool = False
    codes: tuple[int, ...] = ()
