"""What a kind of classifier hands on, and arithmetic on a column for each class."""

from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

from c45py.arrays import Singles
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.syntax import choice, real, summed

COMPARED_AT_ONCE = 6
LEAST_LOG = -400  # anything less counts for nothing, and could underflow


class Decision(NamedTuple):
    """Columns of the pipeline, in a row for each case and any boosting `trial`."""

    label: str  # the class's number, or empty if calibration decides it
    estimates: Sequence[str]  # doubles by class, whose ratios calibration works on
    vote: str = ""  # what a trial counts for in boosting
    is_calibrated: bool = False  # whether the estimates are already the probabilities


def highest(query: Pipeline, columns: Sequence[str]) -> str:
    """By CASE, since SQLite and DuckDB share no function for it."""
    if len(columns) == 1:
        return columns[0]
    winners = []
    for group in batched(columns, COMPARED_AT_ONCE, strict=False):
        cases = "".join(
            f" WHEN {' AND '.join(f'{column} >= {rival}' for rival in group[after:])} THEN {column}"
            for after, column in enumerate(group[:-1], 1)
        )
        winners.append(
            query.add(f"CASE{cases} ELSE {group[-1]} END", *group) if cases else group[0]
        )
    return highest(query, winners)


def first_highest(query: Pipeline, scores: Sequence[str], preferred: str = "") -> tuple[str, str]:
    """The class and its score. Any `preferred` class wins a tie, and after it the earliest."""
    top = highest(query, scores)
    cases = "".join(f" WHEN {score} THEN {label}" for label, score in enumerate(scores))
    if preferred:
        cases = f" WHEN {choice(preferred, scores)} THEN {preferred}{cases}"
    return query.add(f"CASE {top}{cases} END", top, preferred, *scores), top


def cheapest(
    query: Pipeline, shares: Sequence[str], costs: Singles, tie: float = 0
) -> tuple[str, str]:
    """The first class of least expected cost, and C5.0's confidence in it.

    Expected costs within the share `tie` of each other are equal.
    """
    gains = []
    for row in costs.tolist():
        terms = [f"{share} * {real(cost)}" for share, cost in zip(shares, row, strict=True) if cost]
        gains.append(query.add(f"-({summed(terms or [f'0 * {shares[0]}'])})", *shares))
    if tie:
        top = highest(query, gains)
        cases = (
            f" WHEN {gain} >= {top} * {real(1 + tie)} THEN {n}" for n, gain in enumerate(gains)
        )
        label = query.add(f"CASE{''.join(cases)} END", top, *gains)
    else:
        label, top = first_highest(query, gains)
    return label, query.add(f"coalesce(1 - {top} / nullif({summed(gains)}, 0), 1)", top, *gains)


def softmax(query: Pipeline, log_odds: Sequence[str]) -> list[str]:
    top = highest(query, log_odds)
    odds = [
        query.add(f"CASE WHEN {x} - {top} > {LEAST_LOG} THEN exp({x} - {top}) ELSE 0 END", x, top)
        for x in log_odds
    ]
    total = query.add(summed(odds), *odds)
    return [query.add(f"{each} / {total}", each, total) for each in odds]
