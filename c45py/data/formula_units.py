"""Follows the units of dates and times through a formula, to find what cannot have been meant."""

import re
from collections.abc import Callable, Sequence

from c45py._kernels.parse.forms import Form
from c45py._kernels.parse.numerals import form_of
from c45py.data.schema import Attribute, Instruction, Kind
from c45py.errors import quoted

# Each has its own origin too.
UNITS = {Kind.DATE: "days", Kind.TIME: "seconds", Kind.TIMESTAMP: "minutes"}
KEEPING_UNITS = ("+", "-", "%", "unary +", "unary -")
COMPARISONS = (">=", "<=", "<>", ">", "<", "=")  # each before any that starts it
LIKELY_DAYS = range(365_000, 1_100_000)  # from about the year 1000 to 3000
LOOSE_DATE = re.compile(r"(?<![*/%^])(?<![*/%^] )\d{1,4}([/-])\d\d?\1\d{1,4}", re.ASCII)

type Report = Callable[[str], None]


class UnitCheck:
    """It is told of each instruction, in postfix order."""

    def __init__(self, attributes: Sequence[Attribute], doubt: Report) -> None:
        self._attributes, self._doubt = attributes, doubt
        self._stack: list[tuple[Kind, Instruction]] = []  # each value, and what made it
        self._has_dates, self._loose_date = False, ""

    def push(self, kind: Kind, instruction: Instruction) -> None:
        self._stack.append((kind, instruction))
        self._has_dates |= kind in (Kind.DATE, Kind.TIMESTAMP)

    def note_number(self, source: str, position: int) -> None:
        """It may begin a date such as 2020/6/1."""
        if (match := LOOSE_DATE.match(source, position)) and form_of(match[0])[0] & Form.DATED:
            self._loose_date = self._loose_date or match[0]

    def apply(self, operation: str, n_operands: int) -> None:
        operands = [self._stack.pop() for _ in range(n_operands)]
        moments = [kind for kind in UNITS if any(kind is each for each, _ in operands)]
        if len(moments) == 2 and operation in (*KEEPING_UNITS, *COMPARISONS):
            first, second = (f"{kind.value}s, in {UNITS[kind]}" for kind in moments)
            advice = "write a span as a number, or divide it into the other's unit"
            if Kind.TIME not in moments:
                advice = "make both timestamps, as in 2024/01/31 00:00, or divide a span by 1440"
            self._doubt(f"`{operation}` mixes {first}, with {second}; {advice}")
        elif operation in COMPARISONS and self._has_stray_day(operands):
            self._doubt("a date is compared with a number that is no day; write it as YYYY/MM/DD")
        keeps_unit = moments and operation in KEEPING_UNITS
        self.push(moments[0] if keeps_unit else Kind.CONTINUOUS, Instruction(operation))

    def _has_stray_day(self, operands: Sequence[tuple[Kind, Instruction]]) -> bool:
        named = {(kind, made.operation): made.operand for kind, made in operands}
        number, day = named.get((Kind.DATE, "attribute")), named.get((Kind.CONTINUOUS, "number"))
        is_date = isinstance(number, int) and self._attributes[number].kind is Kind.DATE
        return is_date and isinstance(day, float) and int(day) not in LIKELY_DAYS

    def finish(self) -> Kind:
        """That whose unit the result has."""
        if self._loose_date and self._has_dates:
            date = quoted(self._loose_date)
            self._doubt(f"{date} would be arithmetic; write a date as YYYY/MM/DD")
        return self._stack[-1][0]
