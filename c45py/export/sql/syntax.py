"""Names, literals and small expressions that SQLite and DuckDB read alike."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

# A number is within 3.4e38 of zero, which leaves room for these beyond it.
NOT_APPLICABLE, LOWEST, HIGHEST, UNREADABLE = "-1e39", "-4e38", "4e38", "1e39"
LARGEST_WHOLE = 2**31
CONDITIONS_PER_GROUP = 30  # a chain of ANDs counts as nesting, which is limited to 1,000


class Step(NamedTuple):
    """A common table expression. Each is materialized, so that none is computed twice."""

    name: str
    remark: str
    body: str
    columns: str = ""
    is_recursive: bool = False

    def __str__(self) -> str:
        remark = "".join(f"-- {line}\n" for line in textwrap.wrap(self.remark, 96))
        heading = f"{self.name}({self.columns})" if self.columns else self.name
        manner = "AS" if self.is_recursive else "AS MATERIALIZED"
        return f"{remark}{heading} {manner} (\n  {self.body.strip()}\n)"


def table_of(name: str, remark: str, columns: str, rows: Iterable[str]) -> Step:
    return Step(name, remark, "VALUES\n  (" + "),\n  (".join(rows) + ")", columns)


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def string(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def strings(texts: Iterable[str]) -> str:
    return f"({', '.join(map(string, texts))})"


def lookup(subject: str, results: Mapping[str, str], otherwise: str = "NULL") -> str:
    pairs = "".join(f" WHEN {string(key)} THEN {result}" for key, result in results.items())
    return f"CASE {subject}{pairs} ELSE {otherwise} END" if results else otherwise


def conjunction(conditions: Sequence[str]) -> str:
    starts = range(0, len(conditions), CONDITIONS_PER_GROUP)
    groups = [" AND ".join(conditions[start : start + CONDITIONS_PER_GROUP]) for start in starts]
    return groups[0] if len(groups) == 1 else " AND ".join(f"({g})" for g in groups) or "1 = 1"


def double(number: float) -> str:
    """With an exponent unless it is whole, since DuckDB takes 1.5 for a DECIMAL."""
    if number.is_integer() and abs(number) < LARGEST_WHOLE:
        return str(int(number))
    text = repr(number) if _rival(number) == number else f"{number:.17e}"
    return text if "e" in text else text + "e0"


def threshold(number: float) -> str:
    """A value equal to it must not be above it, even after SQLite has misread that value."""
    return double(max(number, _rival(number)))


def _rival(number: float) -> float:
    """SQLite rounds twice, so may read a decimal almost halfway between doubles as the other."""
    if number.is_integer():
        return number
    excess = float(Decimal(repr(number)) - Decimal(number)) / math.ulp(number)
    return math.nextafter(number, excess * math.inf) if abs(excess) > 0.499 else number


def single(number: str) -> str:
    """Rounded to single precision by Veltkamp's split, since SQLite has no such type."""
    number = f"({number})" if " " in number else number
    return f"({number}*536870913e0 - ({number}*536870913e0 - {number}))"


def whole_quotient(dividend: str, divisor: int) -> str:
    """Of numbers that are not negative. The two engines' `/` agree only when it is exact."""
    return f"(({dividend}) - ({dividend}) % {divisor}) / {divisor}"
