"""Literals and small expressions that every database reads alike."""

import math
import re
import textwrap
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from c45py.arrays import Array

# A number is within 3.4e38 of zero, which leaves room for these beyond it.
NOT_APPLICABLE, LOWEST, HIGHEST, UNREADABLE = "-1e39", "-4e38", "4e38", "1e39"
DIGITS = "0123456789"
LARGEST_WHOLE = 2**31
CONDITIONS_PER_GROUP = 30  # a chain of ANDs counts as nesting, which is limited to 1,000
LONGEST_COMMENT = 60


class Step(NamedTuple):
    """A common table expression."""

    name: str
    remark: str
    body: str
    columns: str = ""
    is_stored: bool = True  # so that it is not computed twice

    @property
    def heading(self) -> str:
        remark = "".join(f"-- {line}\n" for line in textwrap.wrap(self.remark, 96))
        return remark + (f"{self.name}({self.columns})" if self.columns else self.name)


def numbered(stem: str, count: int) -> list[str]:
    return [f"{stem}{number}" for number in range(count)]


def whole_rows(table: Array) -> list[str]:
    """For a table of constants that are all whole numbers."""
    return [str(row)[1:-1] for row in table.astype(int).tolist()]


def aliased(columns: Mapping[str, str], separator: str = ", ") -> str:
    return separator.join(f"{expression} AS {name}" for name, expression in columns.items())


def commented(line: str, words: str) -> str:
    """Without the characters that some database, or its client, acts on even in a comment."""
    return f"{line}  -- {re.sub(r'[^-\w <=>.,:+/()]', '~', words)[:LONGEST_COMMENT]}"


def choice(number: str, results: Sequence[str]) -> str:
    """The result at that place, counting from 0."""
    pairs = "".join(f" WHEN {place} THEN {result}" for place, result in enumerate(results))
    return f"CASE {number}{pairs} END" if len(results) > 1 else results[0]


def summed(terms: Sequence[str]) -> str:
    return " + ".join(terms)


def conjunction(conditions: Sequence[str]) -> str:
    starts = range(0, len(conditions), CONDITIONS_PER_GROUP)
    groups = [" AND ".join(conditions[start : start + CONDITIONS_PER_GROUP]) for start in starts]
    return groups[0] if len(groups) == 1 else " AND ".join(f"({g})" for g in groups) or "1 = 1"


def double(number: float) -> str:
    """For where an integer would do no harm."""
    return str(int(number)) if number.is_integer() and abs(number) < LARGEST_WHOLE else real(number)


def real(number: float) -> str:
    """With an exponent, since 1.5 is a DECIMAL to most databases."""
    number = float(number)
    text = repr(number) if _rival(number) == number else f"{number:.17e}"
    return text if "e" in text else text.removesuffix(".0") + "e0"


def threshold(number: float) -> str:
    """A value equal to it must not be above it, even after SQLite has misread that value."""
    return double(max(number, _rival(number)))


def _rival(number: float) -> float:
    """SQLite rounds twice, so may read a decimal almost halfway between doubles as the other."""
    if number.is_integer():
        return number
    excess = float(Decimal(repr(number)) - Decimal(number)) / math.ulp(number)
    return math.nextafter(number, excess * math.inf) if abs(excess) > 0.499 else number


def whole_quotient(dividend: str, divisor: int) -> str:
    """Of numbers that are not negative. Databases' `/` agree only when it is exact."""
    return f"(({dividend}) - ({dividend}) % {divisor}) / {divisor}"
