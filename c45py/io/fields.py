"""The fields of a case, and what the spellings that people use in them mean."""

import re
import unicodedata
from collections.abc import Collection
from functools import cached_property, lru_cache

from c45py._kernels.parse.forms import Form
from c45py._kernels.parse.moments import DateOrder
from c45py._kernels.parse.numerals import NumeralFormat, form_of
from c45py.data.notations import NOTATIONS
from c45py.data.readings import DAY_FIRST, MONTH_FIRST
from c45py.data.schema import (
    FIRST_VALUE,
    NOT_APPLICABLE,
    NOT_APPLICABLE_NUMBER,
    UNKNOWN,
    UNKNOWN_NUMBER,
    Attribute,
    Kind,
    Schema,
)
from c45py.errors import did_you_mean, first_few, nearest, quoted

ORDERS = {
    "": DateOrder.NO_ORDER,
    DAY_FIRST: DateOrder.DAY_FIRST,
    MONTH_FIRST: DateOrder.MONTH_FIRST,
}
PATTERNS = {Kind.DATE: "YYYY-MM-DD", Kind.TIME: "HH:MM:SS", Kind.TIMESTAMP: "YYYY-MM-DD HH:MM:SS"}
WORDS_FOR_UNKNOWN = ("", "?", "na", "nan", "null", "#n/a", "<na>", "\\n")
# What a spreadsheet shows for a formula that failed. These are unknown too, but are counted.
ERROR_CELLS = (
    "#div/0!",
    "#value!",
    "#ref!",
    "#name?",
    "#num!",
    "#null!",
    "#spill!",
    "#calc!",
    "#error!",
    "#getting_data",
    "err:502",
    "err:503",
    "err:504",
    "err:519",
    "err:532",
)
NUMBER = int(Form.FITS_POINT | Form.FITS_COMMA)
EITHER_ORDER = int(Form.FITS_DAY_FIRST | Form.FITS_MONTH_FIRST)

shared_format = lru_cache(1024)(NumeralFormat)


def unquoted(token: str) -> str:
    is_quoted = len(token) > 1 and token[0] == token[-1] == '"'
    return token[1:-1].strip() if is_quoted else token


def tidied(token: str) -> str:
    """Without the differences that cannot be seen: spacing, and how accents are stored."""
    return " ".join(unicodedata.normalize("NFC", token).split())


def plain_characters(token: str) -> str:
    text = unicodedata.normalize("NFKC", unquoted(token)).replace("\N{EN DASH}", "-")
    return " ".join(text.split())


def folded(token: str) -> str:
    """Also without letter case or width."""
    return plain_characters(token).casefold()


def bare(word: str) -> str:
    """Without a last period, or the .0 that programs add to whole numbers."""
    return re.sub(r"(?<=\d)\.0+$|\.$", "", word) if "." in word else word


def plainest(word: str) -> str:
    """Of a folded word: what is left when programs have changed its type."""
    word = bare(word)
    return {"true": "1", "false": "0"}.get(word, word)


class Lookalikes:
    def __init__(self, values: Collection[str]) -> None:
        self.near: dict[str, list[str]] = {}
        self.far: dict[str, list[str]] = {}
        for value in values:
            self.near.setdefault(word := folded(value), []).append(value)
            self.far.setdefault(plainest(word), []).append(value)

    def of(self, word: str) -> list[str]:
        """The values that a folded word resembles most."""
        return self.near.get(word) or self.near.get(bare(word)) or self.far.get(plainest(word), [])


class Field:
    """One column of cases. A meaning is a code if it is discrete, otherwise a number."""

    def __init__(
        self,
        number: int,
        attribute: Attribute,
        is_class: bool,
        epoch_day: int,
        knows_not_applicable: bool = True,
    ) -> None:
        self.number, self.attribute, self.is_class = number, attribute, is_class
        self.epoch_day = epoch_day
        self.reading = reading = attribute.reading  # with what the file in hand settles
        self.needs_unit = False
        self.is_optional = False  # whether a header may lack it
        self.names_cases = False
        self.is_hashed = False  # if all that matters is which cases share a value
        self.unknown = UNKNOWN_NUMBER if attribute.is_numeric else UNKNOWN
        self.meanings: dict[str, float] = {}
        for code, value in enumerate(attribute.values, FIRST_VALUE):
            self.meanings.setdefault(value, code)
        self.meanings["?"] = self.unknown
        knows_not_applicable &= "N/A" not in reading.unknown
        if knows_not_applicable and attribute.is_numeric:
            self.meanings["N/A"] = NOT_APPLICABLE_NUMBER
        elif knows_not_applicable and not is_class:
            self.meanings["N/A"] = NOT_APPLICABLE
        self.spellings = dict.fromkeys(reading.unknown, self.unknown)
        self.spellings |= {s: self.meanings[v] for s, v in reading.spellings if v in self.meanings}

    @property
    def is_checked(self) -> bool:
        """Whether some text would be wrong here."""
        return not (self.attribute.is_discarded or self.attribute.most_values)

    @property
    def was_single(self) -> bool:
        return self.reading.single and self.attribute.kind is Kind.CONTINUOUS

    @property
    def format(self) -> NumeralFormat | None:
        if (notation := NOTATIONS.get(self.attribute.kind)) is None:
            return None
        reading = self.reading
        return shared_format(
            notation,
            self.epoch_day,
            reading.decimal,
            reading.units,
            self.needs_unit,
            ORDERS[reading.dates],
            bool(reading.unknown and self.unknown_numbers),
        )

    @property
    def unknown_numbers(self) -> list[float]:
        """Markers such as -999, which mean unknown however they are spelt."""
        forms = map(form_of, self.reading.unknown)
        return [number for form, unit, number in forms if form & NUMBER and not unit]

    @cached_property
    def _lookalikes(self) -> Lookalikes:
        return Lookalikes(self.meanings)

    def meaning(self, token: str) -> float | None:
        for exact in (token, unquoted(token), tidied(token)):
            if (known := self.meanings.get(exact, self.spellings.get(exact))) is not None:
                return known
        if self.attribute.most_values:  # any text is a value here, as it is to C5.0
            return None if unquoted(token) else self.unknown
        meaning = self.lookalike(folded(token))
        return (
            self.format.read(plain_characters(token))
            if meaning is None and self.format
            else meaning
        )

    def lookalike(self, word: str) -> float | None:
        """The meaning of a folded word that is not spelt as any value is."""
        matches = self._lookalikes.of(word)
        if word in WORDS_FOR_UNKNOWN and word != "?":
            return None if matches else self.unknown
        if len(matches) == 1 and (not self.reading.exact or word in ("n/a", "?")):
            return self.meanings[matches[0]]
        return None

    def is_unseen(self, token: str) -> bool:
        """Whether a token with no meaning is only new to the model, rather than wrong."""
        return not self.attribute.is_numeric or folded(token) in ("n/a", *ERROR_CELLS)

    def complaint(self, token: str) -> str:
        """Why a token has no meaning here, and what to do about it."""
        attribute, word = self.attribute, folded(token)
        if word == "n/a" and not self.is_class:
            return "was not met in training; write ? if the value is unknown"
        if attribute.is_numeric:
            return (self._date_fault if attribute.kind in PATTERNS else self._number_fault)(token)
        values = attribute.values
        if matches := self._lookalikes.of(word):
            rivals = ["unknown"] * (word in WORDS_FOR_UNKNOWN) + [quoted(m) for m in matches]
            return f"could mean {' or '.join(rivals)}; write it exactly as declared, or ?"
        fault = f"is not a declared {'class' if self.is_class else 'value'}"
        if attribute.most_values:
            return f"was not met in training{did_you_mean(token, values)}"
        if (match := nearest(unquoted(token), values)) is not None:
            return f"{fault}; did you mean {quoted(match)}?"
        if form_of(word)[0] & NUMBER and (len(values) == 1 or "continuous" in values):
            return f"{fault}; if it is numeric, declare it as just `continuous.`"
        return f"{fault} ({first_few(values)}); correct it, or add it to the .names file"

    def _date_fault(self, token: str) -> str:
        kind, order = self.attribute.kind, self.reading.dates
        form, _, number = form_of(plain_characters(token))
        advice = f"write the {kind.value} as {PATTERNS[kind]}"
        if form & EITHER_ORDER and not order:
            return f"could be day first or month first; {advice}"
        if form & EITHER_ORDER and not form & Form[f"FITS_{ORDERS[order].name}"]:
            return f"does not have the {order}, as this column's dates do; {advice}"
        if form & Form.PAST_MIDNIGHT and kind is Kind.DATE:
            return f"has a time of day; {advice}"
        if form & NUMBER and 0 < number < 100_000:
            return f"may be a spreadsheet's serial number; {advice}"
        return f"is not valid; {advice}"

    def _number_fault(self, token: str) -> str:
        word, reading = plain_characters(token), self.reading
        form, unit, _ = form_of(word)
        if re.fullmatch(r"(?i)[-+]?(inf|infinity|[\d.]+e\+?\d{2,}|\d{39,})", word):
            return "is beyond the limit of 3.4e38; write a finite number, or ? if unknown"
        if form & NUMBER and unit not in reading.units and (unit or self.needs_unit):
            usual = f"are in {quoted(reading.units[0])}" if reading.units else "have none"
            return (
                f"has {f'the unit {quoted(unit)}' if unit else 'no unit'}, but this column's"
                f" numbers {usual}; write them all in one way"
            )
        if form & NUMBER and reading.decimal:
            mark = {".": "point", ",": "comma"}[reading.decimal]
            return f"does not fit this column's decimal {mark}; write its numbers in one way"
        if re.fullmatch(r"[-+]?[\d., ]*\d[.,][\d., ]*", word) or form & NUMBER:
            return (
                "could have a decimal mark or a thousands separator;"
                " write numbers in one way, as in 1234.5"
            )
        return "is not a number; write ? for an unknown value"


def fields_of(schema: Schema) -> list[Field]:
    """In declared order. A class that is not an attribute is numbered after them all."""
    epoch_day, knows = schema.epoch_day, schema.knows_not_applicable
    fields = [
        Field(number, attribute, number == schema.target, epoch_day, knows(number))
        for number, attribute in enumerate(schema.attributes)
        if not attribute.formula
    ]
    if schema.target is None:
        classes = Attribute("class", Kind.DISCRETE, schema.classes)
        fields.append(Field(len(schema.attributes), classes, True, epoch_day))
    return fields
