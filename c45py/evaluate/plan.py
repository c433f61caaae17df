"""How one run of the main command is to hold cases out."""

from typing import NamedTuple


class Plan(NamedTuple):
    sample_percent: float | None = None
    folds: int | None = None
    repeats: int | None = None
    seed: int | None = None  # given whenever the plan draws random numbers
    measures: bool = False  # whether held-out cases give more than See5's report needs
    positive: str | None = None  # the class that those measures look for
    needs_held_out: bool = False
