"""The fields of a case, and what the spellings that people use in them mean."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property

from c45py._kernels.parse.numerals import Notation, parse_numeral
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
from c45py.errors import did_you_mean, nearest, quoted

NOTATIONS = {
    Kind.CONTINUOUS: Notation.NUMBER,
    Kind.DATE: Notation.DATE,
    Kind.TIME: Notation.TIME,
    Kind.TIMESTAMP: Notation.TIMESTAMP,
}
PATTERNS = {Kind.DATE: "YYYY-MM-DD", Kind.TIME: "HH:MM:SS", Kind.TIMESTAMP: "YYYY-MM-DD HH:MM:SS"}
WORDS_FOR_UNKNOWN = ("", "?", "na", "nan", "null", "#n/a")
MONTH_NAME_FORMATS = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
UNITS = r" ?[$€£¥] ?| ?%$"
YEAR_LAST = r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(.*)"


def unquoted(token: str) -> str:
    is_quoted = len(token) > 1 and token[0] == token[-1] == '"'
    return token[1:-1].strip() if is_quoted else token


def folded(token: str) -> str:
    """Without the differences that nobody means: letter case, width, how accents are stored."""
    return " ".join(unicodedata.normalize("NFKC", unquoted(token)).casefold().split())


class Field:
    """One column of a case file. A meaning is a code if it is discrete, otherwise a number."""

    def __init__(self, number: int, attribute: Attribute, is_class: bool, epoch_day: int) -> None:
        self.number = number
        self.attribute = attribute
        self.is_class = is_class
        self.epoch_day = epoch_day
        self.decimal_mark = ""  # until the file shows which it uses
        self.day_first: bool | None = None
        self.may_reorder = True  # whether dates that show another order overrule `day_first`
        self.drops_units = False  # currency and percent signs, and parentheses for minus
        self.is_optional = False  # whether a header may lack it
        self.names_cases = False
        self.unknown = UNKNOWN_NUMBER if attribute.is_numeric else UNKNOWN
        self.meanings: dict[str, float] = {}
        for code, value in enumerate(attribute.values, FIRST_VALUE):
            self.meanings.setdefault(value, code)
        self.meanings["?"] = self.unknown
        if attribute.is_numeric:
            self.meanings["N/A"] = NOT_APPLICABLE_NUMBER
        elif not is_class:
            self.meanings["N/A"] = NOT_APPLICABLE

    @property
    def is_checked(self) -> bool:
        """Whether some text would be wrong here."""
        return not (self.attribute.is_discarded or self.attribute.most_values)

    @cached_property
    def _lookalikes(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for value in self.meanings:
            groups.setdefault(folded(value), []).append(value)
        return groups

    def meaning(self, token: str) -> float | None:
        for exact in (token, unquoted(token)):
            if exact in self.meanings:
                return self.meanings[exact]
        if self.attribute.most_values:  # any text is a value here, as it is to C5.0
            return None if unquoted(token) else self.unknown
        if self.attribute.kind is Kind.CONTINUOUS and self.decimal_mark != ",":
            number = parse_numeral(token, Notation.NUMBER)  # the usual case, for `import`
            if number is not None:
                return number
        word = folded(token)
        matches = self._lookalikes.get(word) or self._lookalikes.get(re.sub(r"\.0+$", "", word), [])
        if word in WORDS_FOR_UNKNOWN and word != "?":
            return None if matches else self.unknown
        if len(matches) == 1:
            return self.meanings[matches[0]]
        return self._numeral(word) if self.attribute.is_numeric else None

    def _numeral(self, word: str) -> float | None:
        kind, mark = self.attribute.kind, self.decimal_mark or "."
        if kind is Kind.CONTINUOUS:
            word = word.replace("\N{MINUS SIGN}", "-")
            if self.drops_units:
                word = re.sub(r"^\((.*)\)$", r"-\1", re.sub(UNITS, "", word))
            grouping = "[ '" + {".": ",", ",": ".", "": ""}[self.decimal_mark] + "]"
            if re.fullmatch(rf"[-+]?[1-9]\d?\d?({grouping}\d\d\d)+([{mark}]\d*)?", word):
                word = re.sub(grouping, "", word)
        elif kind is not Kind.TIME:
            word = self._year_first(word, self.day_first).upper()
        return parse_numeral(word, NOTATIONS[kind], self.epoch_day, mark)

    def _year_first(self, word: str, day_first: bool | None) -> str:
        if match := re.fullmatch(YEAR_LAST, word):
            if day_first is None:
                return word
            day, month = (match[1], match[2]) if day_first else (match[2], match[1])
            return f"{match[3]}-{month}-{day}{match[4]}"
        if match := re.fullmatch(r"(\w+)[-. ]+(\w+)[-., ]+(\d{4})(.*)", word):
            for pattern in MONTH_NAME_FORMATS:
                try:
                    moment = datetime.datetime.strptime(" ".join(match.group(1, 2, 3)), pattern)
                except ValueError:
                    continue
                return f"{moment.date()}{match[4]}"
        return word

    def settle_date_order(self, tokens: Iterable[str]) -> None:
        """Dates with the year last are read only if the column shows which way round they are."""
        matches = [match for token in tokens if (match := re.fullmatch(YEAR_LAST, folded(token)))]
        day_first = any(int(match[1]) > 12 for match in matches)
        month_first = any(int(match[2]) > 12 for match in matches)
        if (day_first or month_first) and (self.may_reorder or self.day_first is None):
            self.day_first = day_first if day_first != month_first else None

    def complaint(self, token: str) -> str:
        """Why a token has no meaning here, and what to do about it."""
        attribute, word = self.attribute, folded(token)
        if attribute.kind in PATTERNS:
            ambiguous = re.fullmatch(YEAR_LAST, word) and self.day_first is None
            fault = "could be day first or month first" if ambiguous else "is not valid"
            if ambiguous and self.drops_units:  # as in import and predict, which have the options
                return f"{fault}; say which with --day-first or --month-first"
            return f"{fault}; write the {attribute.kind.value} as {PATTERNS[attribute.kind]}"
        if attribute.is_numeric:
            if re.fullmatch(r"[-+]?(inf|infinity|[\d.]+e\+?\d+|\d{39,})", word):
                return "is beyond the limit of 3.4e38; write a finite number, or ? if unknown"
            if re.fullmatch(r"[-+]?[\d., ]*\d[.,][\d., ]*", word):
                return (
                    "could have a decimal mark or a thousands separator;"
                    " write numbers in one way, as in 1234.5"
                )
            return "is not a number; write ? for an unknown value"
        values = attribute.values
        if matches := self._lookalikes.get(word):
            rivals = ["unknown"] * (word in WORDS_FOR_UNKNOWN) + [quoted(m) for m in matches]
            return f"could mean {' or '.join(rivals)}; write it exactly as declared, or ?"
        fault = f"is not a declared {'class' if self.is_class else 'value'}"
        if attribute.most_values:
            return f"was not met in training{did_you_mean(token, values)}"
        if (match := nearest(unquoted(token), values)) is not None:
            return f"{fault}; did you mean {quoted(match)}?"
        if parse_numeral(word, Notation.NUMBER) is not None and (
            len(values) == 1 or "continuous" in values
        ):
            return f"{fault}; if it is numeric, declare it as just `continuous.`"
        shown = ", ".join(map(quoted, values[:6])) + ", ..." * (len(values) > 6)
        return f"{fault} ({shown}); correct it, or add it to the .names file"


def fields_of(schema: Schema) -> list[Field]:
    """In declared order. A class that is not an attribute is numbered after them all."""
    epoch_day = schema.epoch_day
    fields = [
        Field(number, attribute, number == schema.target, epoch_day)
        for number, attribute in enumerate(schema.attributes)
        if not attribute.formula
    ]
    if schema.target is None:
        classes = Attribute("class", Kind.DISCRETE, schema.classes)
        fields.append(Field(len(schema.attributes), classes, True, epoch_day))
    return fields
