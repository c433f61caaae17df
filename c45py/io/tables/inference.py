"""Decides what type each column of a table is, and how to write its cells."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from c45py.data.schema import (
    MOST_VALUES,
    NOT_APPLICABLE_NUMBER,
    NUMERIC_KINDS,
    Attribute,
    Conventions,
    Kind,
    Schema,
)
from c45py.data.values import spell_value
from c45py.errors import InputError, counted, quoted
from c45py.io.cases.dialect import decimal_mark_of, doubtful_point
from c45py.io.cases.fields import UNITS, WORDS_FOR_UNKNOWN, YEAR_LAST, Field, folded

FEWEST_IDS = 10
MOST_CLASSES_GUESSED = 30
A_DATE = r"\d\d?[-/.](\d\d?|[A-Za-z]{3})[-/.]\d\d(\d\d)?([ T].*)?|\d{4}-\d\d-\d\d[ T].*"
LOOKS = {
    Kind.CONTINUOUS: r"[-+$€£¥ ]*\d{1,3}(,\d{3})+[$€£¥ ]*",
    Kind.DATE: A_DATE,
    Kind.TIMESTAMP: A_DATE,
    Kind.TIME: r"\d\d?:\d\d(:\d\d)? ?[AaPp][Mm]",
}
ID_NAME = r"(?i:(.*[\W_])?(id|key|uuid|row|index)([\W_].*)?|.*[\W_](no|nr|code)\.?)|.*[a-z]I[dD]"


class Decision(NamedTuple):
    attribute: Attribute
    reason: str
    spellings: dict[str, str]  # how each cell is written, before escaping
    n_unknown: int


class TextColumn:
    def __init__(self, name: str, counts: dict[str, int], place: Callable[[str], str]) -> None:
        """`place` says where a cell first stands."""
        self.name, self.place, self.counts = name, place, counts
        words = {cell: folded(cell) for cell in self.counts}
        # Among two-letter codes, NA is Namibia or North America.
        others = [cell for cell in words if words[cell] not in WORDS_FOR_UNKNOWN]
        coded = others and all(re.fullmatch("[A-Z]{2}", cell) for cell in others)
        self.special = {
            cell: "N/A" if word == "n/a" else "?"
            for cell, word in words.items()
            if (word in WORDS_FOR_UNKNOWN or word == "n/a") and not (coded and cell == "NA")
        }
        self.known = [cell for cell in words if cell not in self.special]
        self.n_known = sum(self.counts[cell] for cell in self.known)

    def error(self, cell: str, fault: str) -> InputError:
        return InputError(f"{self.place(cell)}, column {quoted(self.name)}: {quoted(cell)} {fault}")

    def decided(self, attribute: Attribute, reason: str, spellings: dict[str, str]) -> Decision:
        n_unknown = sum(self.counts[cell] for cell, word in self.special.items() if word == "?")
        return Decision(attribute, reason, spellings | self.special, n_unknown)


class Inference:
    def __init__(self, columns: Sequence[TextColumn], schema: Schema, separator: str) -> None:
        """The schema's conventions are those that the user gave."""
        self.schema, self.separator, self.day_first = (
            schema,
            separator,
            schema.conventions.day_first,
        )
        self.decimal_mark = schema.conventions.decimal_mark or decimal_mark_of(
            re.sub(UNITS, "", cell).strip("()")
            for column in columns
            for cell in column.known[:1000]
        )
        self.orders: set[bool | None] = set()  # of the columns whose dates end in the year

    @property
    def conventions(self) -> Conventions:
        return Conventions(
            self.decimal_mark, next(iter(self.orders)) if len(self.orders) == 1 else None
        )

    def decide(
        self, column: TextColumn, wanted: str | None, declared: Sequence[str] = ()
    ) -> Decision:
        if declared or wanted == "discrete":
            return _discrete(column, "as asked" if wanted else "as declared", declared)
        if wanted:
            kind = Kind(wanted)
            if kind in NUMERIC_KINDS:
                return self._numeric(column, self._field(column, kind), "as asked")
            return _discarded(column, kind, "as asked")
        known = column.known
        first = folded(known[0]) if known else ""
        is_constant = all(folded(cell) == first for cell in known)
        if not known or (is_constant and "N/A" not in column.special.values()):
            return _discarded(column, Kind.IGNORE, "constant" if known else "empty")
        is_unique = len(known) == column.n_known >= FEWEST_IDS
        if all(cell.isdigit() and cell.isascii() and len(cell) < 100 for cell in known):
            span = max(map(int, known)) - min(map(int, known))
            if is_unique and (span < len(known) or re.fullmatch(ID_NAME, column.name)):
                return _discarded(column, Kind.LABEL, "identifies the rows")
        is_numeral = all(re.fullmatch(r"\d+(\.\d+)?", cell) for cell in known)
        if is_numeral and any(re.match(r"0\d", cell) for cell in known):
            return _categories(column, "codes with leading zeros")
        for kind in NUMERIC_KINDS:
            field = self._field(column, kind)
            sample = known[:: len(known) // 200 + 1]
            fitting = [cell for cell in sample if self._could_be(field, cell)]
            share = sum(column.counts[c] for c in fitting) / sum(column.counts[c] for c in sample)
            if share >= 0.8 or len(fitting) >= max(5, 0.8 * len(sample)):
                if kind is Kind.DATE and any(":" in c and field.meaning(c) is None for c in known):
                    continue
                return self._numeric(column, field, "")
        return _categories(column, "")

    def decide_target(
        self, column: TextColumn, cut: bool, declared: Sequence[str] = ()
    ) -> Decision:
        field = self._field(column, Kind.CONTINUOUS)
        if cut:
            return self._numeric(column, field, "the target")
        column.special = dict.fromkeys(column.special, "?")
        decision = _discrete(column, "the target", declared)
        count = len(decision.attribute.values)
        if count < 2:
            raise InputError(f"the target {quoted(column.name)} needs at least two values")
        if count > MOST_CLASSES_GUESSED and all(self._could_be(field, c) for c in column.known):
            raise InputError(
                f"the target {quoted(column.name)} has {count} different numbers; cut it into"
                " classes, as with --cuts 10,20"
            )
        return decision

    def _field(self, column: TextColumn, kind: Kind) -> Field:
        field = Field(0, Attribute(column.name, kind), False, self.schema.epoch_day)
        field.decimal_mark, field.day_first = self.decimal_mark, self.day_first
        field.drops_units = True
        if kind in (Kind.DATE, Kind.TIMESTAMP) and self.day_first is None:
            field.settle_date_order(column.known)
        return field

    def _could_be(self, field: Field, cell: str) -> bool:
        """Ambiguous spellings count, so that they get an error rather than become categories."""
        return field.meaning(cell) is not None or bool(
            re.fullmatch(LOOKS[field.attribute.kind], cell)
        )

    def _numeric(self, column: TextColumn, field: Field, reason: str) -> Decision:
        schema, spellings = self.schema._replace(attributes=(field.attribute,)), {}
        override = f"give --type {quoted(column.name + '=discrete')}"
        if field.attribute.kind is Kind.CONTINUOUS and not self.decimal_mark:
            override += " or --decimal"
            if self.separator == ";" and (cell := doubtful_point(column.known)):
                raise column.error(cell, f"{field.complaint(cell)}, or {override}")
        for cell in column.known:
            number = field.meaning(cell)
            if number is None or number == NOT_APPLICABLE_NUMBER:
                raise column.error(cell, f"{field.complaint(cell)}, or {override}")
            spellings[cell] = spell_value(schema, 0, number)
        notes = [
            reason,
            "decimal commas"
            * (field.attribute.kind is Kind.CONTINUOUS and self.decimal_mark == ","),
        ]
        if any(re.search(UNITS, cell) for cell in column.known[:100]):
            notes.append("signs dropped")
        if any(re.fullmatch(YEAR_LAST, cell) for cell in column.known[:100]):
            self.orders.add(field.day_first)
            notes.append("day first" if field.day_first else "month first")
        return column.decided(field.attribute, ", ".join(filter(None, notes)), spellings)


def _discarded(column: TextColumn, kind: Kind, reason: str) -> Decision:
    # C5.0 reads at most 999 bytes, and nothing learns from these.
    return column.decided(Attribute(column.name, kind), reason, {c: c[:200] for c in column.known})


def _categories(column: TextColumn, reason: str) -> Decision:
    count = len(column.known)
    if count >= FEWEST_IDS and count >= 0.95 * column.n_known:
        return _discarded(column, Kind.LABEL, "identifies the rows")
    if count > MOST_VALUES or count > max(50, column.n_known / 2):
        return _discarded(column, Kind.IGNORE, f"free text with {counted(count, 'value')}")
    return _discrete(column, reason)


def _discrete(column: TextColumn, reason: str, declared: Sequence[str] = ()) -> Decision:
    """Spellings that differ only in case or form become the commonest of them."""

    def key(cell: str) -> str:
        return cell if declared else re.sub(r"^(-?\d+)\.0+$|\.$", r"\1", folded(cell))

    if declared:
        column.special = {
            c: w for c, w in column.special.items() if c not in declared or c == "N/A"
        }
    known = [cell for cell in column.counts if cell not in column.special]
    usual: dict[str, str] = {}
    for cell in sorted(known, key=lambda cell: -column.counts[cell]):
        usual.setdefault(key(cell), cell)
    if long := [cell for cell in usual.values() if len(cell.encode()) > 999]:
        raise column.error(
            long[0], "is too long for a category; make the column `ignore` with --type"
        )
    listed = [" ".join(value.split()) for value in declared if value not in ("?", "N/A", "")]
    values = tuple(
        listed
        or sorted(
            usual.values(), key=lambda v: (not v.isdigit(), v.zfill(20) if v.isdigit() else v)
        )
    )
    if not values:
        return _discarded(column, Kind.IGNORE, "empty")
    if len(usual) < len(known):
        reason = ", ".join(filter(None, [reason, "spellings merged"]))
    spellings = {cell: usual[key(cell)] for cell in known}
    return column.decided(Attribute(column.name, Kind.DISCRETE, values), reason, spellings)
