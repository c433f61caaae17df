"""What a .names file declares."""

import datetime
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from c45py.data.readings import Reading, TableSettings

# Every column is coded alike: these two, then the values in declared or ascending order.
UNKNOWN, NOT_APPLICABLE, FIRST_VALUE = 0, 1, 2

# Before they are coded, numeric columns hold these.
UNKNOWN_NUMBER, NOT_APPLICABLE_NUMBER = float("nan"), float("-inf")

MOST_ATTRIBUTES = 2_000_000
MOST_VALUES = 65_000
MOST_CLASSES = 4096
MOST_CASES = 1_000_000_000
LARGEST_NUMBER = (2 - 2**-23) * 2.0**127  # that of single precision

MINUTES_PER_DAY = 1440
DAYS_BEFORE_ORDINALS = 306  # C5.0's day 1 is 1 March of year 0


class Kind(Enum):
    CONTINUOUS = "continuous"
    DATE = "date"
    TIME = "time"
    TIMESTAMP = "timestamp"
    DISCRETE = "discrete"
    IGNORE = "ignore"
    LABEL = "label"


NUMERIC_KINDS = (Kind.CONTINUOUS, Kind.DATE, Kind.TIME, Kind.TIMESTAMP)
DISCARDED_KINDS = (Kind.IGNORE, Kind.LABEL)


class Instruction(NamedTuple):
    """One instruction of a formula in postfix order: an operand, or an operator on the stack."""

    operation: str
    operand: float | int | str | None = None


class Attribute(NamedTuple):
    name: str
    kind: Kind
    values: tuple[str, ...] = ()
    ordered: bool = False
    most_values: int = 0  # the N of `discrete N`, whose values are those met in training
    formula: tuple[Instruction, ...] = ()
    source: str = ""  # of the formula
    reading: Reading = Reading()

    @property
    def is_numeric(self) -> bool:
        return self.kind in NUMERIC_KINDS

    def value(self, code: int) -> str:
        return "N/A" if code == NOT_APPLICABLE else self.values[code - FIRST_VALUE]

    @property
    def is_discarded(self) -> bool:
        return self.kind in DISCARDED_KINDS

    @property
    def inputs(self) -> list[int]:
        """The attributes that its formula names."""
        return [int(each.operand or 0) for each in self.formula if each.operation == "attribute"]


class Listing(NamedTuple):
    """An `attributes included` or `attributes excluded` entry."""

    included: bool
    attributes: frozenset[int]
    start: int  # its position in the file
    chosen_by: str = ""  # the command that wrote it, if it looked at the cases


class Schema(NamedTuple):
    attributes: tuple[Attribute, ...]
    classes: tuple[str, ...]
    today: datetime.date
    target: int | None = None  # otherwise the class is an extra, last field
    class_thresholds: tuple[float, ...] = ()
    listing: Listing | None = None
    rounds_division: bool = False  # as C5.0 does
    table: TableSettings = TableSettings()
    met_not_applicable: frozenset[int] | None = None  # in training, if that is on record

    def instructions(self, attribute: Attribute) -> list[Instruction]:
        """Those of its formula, with what depends on the schema spelt out."""
        return list(map(self._spelt_out, attribute.formula))

    def _spelt_out(self, instruction: Instruction) -> Instruction:
        operation, operand = instruction
        if operation == "timestamp":
            assert isinstance(operand, float)
            return Instruction("number", operand - MINUTES_PER_DAY * self.epoch_day)
        is_rounded = self.rounds_division and operation == "/"
        return Instruction("rounded /") if is_rounded else instruction

    @property
    def cancelling_operations(self) -> tuple[str, ...]:
        """Those whose small results are rounded by the size of their left operand."""
        return () if self.rounds_division else ("+", "-", "%")

    def knows_not_applicable(self, number: int) -> bool:
        """An N/A that training never met has no cases to go by, so it is read as unknown."""
        return self.met_not_applicable is None or number in self.met_not_applicable

    @property
    def numbers(self) -> dict[str, int]:
        return {attribute.name: number for number, attribute in enumerate(self.attributes)}

    def with_inputs(self, attributes: Iterable[int]) -> set[int]:
        """These attributes, and all that their formulas need."""
        found, waiting = set(), list(attributes)
        while waiting:
            if (number := waiting.pop()) not in found:
                found.add(number)
                waiting += self.attributes[number].inputs
        return found

    @property
    def chosen_by(self) -> str:
        """The command that chose its attributes by looking at the cases, if any did."""
        return self.listing.chosen_by if self.listing else ""

    def allows(self, number: int) -> bool:
        listing = self.listing
        return listing is None or (number in listing.attributes) == listing.included

    @property
    def case_weight(self) -> int | None:
        for number, attribute in enumerate(self.attributes):
            if attribute.name == "case weight" and attribute.is_numeric and number != self.target:
                return number if self.allows(number) else None
        return None

    @property
    def listed_names(self) -> list[str]:
        listed = self.listing.attributes if self.listing else frozenset()
        return [self.attributes[n].name for n in sorted(listed - {self.target, self.case_weight})]

    @property
    def testable(self) -> tuple[int, ...]:
        return tuple(
            number
            for number, attribute in enumerate(self.attributes)
            if (attribute.is_numeric or attribute.most_values or len(attribute.values) > 1)
            and attribute.name != "case weight"
            and number != self.target
            and self.allows(number)
        )

    @property
    def epoch(self) -> datetime.date:
        """Timestamps count minutes from this day, which C5.0 derives from the model's date."""
        return datetime.date(self.today.year - 15, 6, 1)

    @property
    def epoch_day(self) -> int:
        return self.epoch.toordinal() + DAYS_BEFORE_ORDINALS
