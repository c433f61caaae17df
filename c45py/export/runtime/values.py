"""Gives the values of a case the meanings that `c45py predict` gives them."""

import contextlib
import datetime
import re
import warnings
from collections.abc import Collection, Mapping

from c45py.export.runtime.basics import NOT_APPLICABLE, Value, as_typed
from c45py.export.runtime.numerals import read_moment, read_quantity, read_time
from c45py.io.fields import (
    ERROR_CELLS,
    WORDS_FOR_UNKNOWN,
    Lookalikes,
    folded,
    plain_characters,
    tidied,
    unquoted,
)

BLANKS = (*WORDS_FOR_UNKNOWN, "none", "nat")  # how None and pandas's blanks print
TRUTHS = {"t": 1, "true": 1, "y": 1, "yes": 1, "f": 0, "false": 0, "n": 0, "no": 0}
NUMERAL = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?"


class Discrete:
    """If `exact`, another letter case makes another value. If `any_text`, so does NA."""

    def __init__(
        self,
        *values: str,
        spellings: Mapping[str, str] | None = None,
        unknown: Collection[str] = (),
        exact: bool = False,
        any_text: bool = False,
        not_applicable: bool = True,
    ) -> None:
        self.values = {*values, *[NOT_APPLICABLE] * not_applicable} - {"?"}
        self.spellings: dict[str, str | None] = dict.fromkeys(unknown)
        self.spellings |= {s: v for s, v in (spellings or {}).items() if v in self.values}
        self.spellings |= {value: value for value in self.values}
        self.exact, self.any_text = exact, any_text
        self.lookalikes = Lookalikes(sorted(self.values))
        numbered: dict[float, list[str]] = {}
        for value in sorted(self.values):
            word = folded(value)
            if word in TRUTHS or re.fullmatch(NUMERAL, word):
                numbered.setdefault(float(TRUTHS.get(word, word)), []).append(value)
        # Programs that load tables turn "t" into True, and "01" into 1.
        self.by_number = {n: matches[0] for n, matches in numbered.items() if len(matches) == 1}

    def read(self, given: object) -> Value:
        text = tidied(str(given))
        if not isinstance(given, str) and text.lower() in BLANKS:
            return None
        for spelling in (str(given).strip(), text, unquoted(text)):
            if spelling in self.spellings:
                return self.spellings[spelling]
        word = folded(text)
        if word in ("", "?"):
            return None
        if not self.any_text:
            matches = self.lookalikes.of(word)
            if word in WORDS_FOR_UNKNOWN and not matches:
                return None
            is_alike = word not in WORDS_FOR_UNKNOWN and (not self.exact or word == "n/a")
            if is_alike and len(matches) == 1:
                return matches[0]
        if not isinstance(given, str):
            with contextlib.suppress(ValueError, KeyError):
                return self.by_number[float(TRUTHS.get(word, word))]
        raise LookupError(f"{given!r} is not one of its values")


class Number:
    def __init__(
        self,
        decimal: str = "",
        units: Collection[str] = (),
        dates: str = "",
        unknown: Collection[str] = (),
        not_applicable: bool = True,
        epoch: int = 0,
        single: bool = False,
    ) -> None:
        self.was_single = single
        self.decimal, self.units, self.dates = decimal, set(map(plain_characters, units)), dates
        self.unknown, self.not_applicable, self.epoch = unknown, not_applicable, epoch
        self.unknown_numbers = [float(w) for w in unknown if re.fullmatch(NUMERAL, w.lower())]

    def read(self, given: object) -> Value:
        if isinstance(given, datetime.timedelta) and type(self) is Number:
            return given / datetime.timedelta(seconds=1)
        word, is_text = folded(str(given)), isinstance(given, str)
        if word in ("true", "false") and not is_text and type(self) is Number:
            return float(TRUTHS[word])
        if word in (WORDS_FOR_UNKNOWN if is_text else BLANKS) or str(given).strip() in self.unknown:
            return None
        if word == "n/a" and self.not_applicable:
            return NOT_APPLICABLE
        if word == "n/a" or word in ERROR_CELLS:
            raise LookupError(f"{given!r} was not met in training")
        return self.parse(plain_characters(str(given)), is_text)

    def parse(self, word: str, is_text: bool) -> float | None:
        number, unit = read_quantity(word, self.decimal if is_text else "")
        if number in self.unknown_numbers:
            return None
        may_be_fraction = "%" in self.units and number and (is_text or abs(number) <= 1)
        if unit not in self.units and (unit or may_be_fraction):
            raise ValueError(f"is not in this column's units ({', '.join(self.units) or 'none'})")
        return as_typed(number) if self.was_single else number


class Time(Number):
    """Counts seconds from midnight."""

    def parse(self, word: str, is_text: bool) -> float:
        return read_time(word) % 86400.0


class Date(Number):
    """Counts days from the end of February in year 0."""

    def parse(self, word: str, is_text: bool) -> float:
        day, seconds = divmod(read_moment(word, self.dates), 86400.0)
        if seconds:
            raise ValueError("has a time of day")
        return day


class Timestamp(Number):
    """Counts minutes from the start of the day that Date numbers `epoch`."""

    def parse(self, word: str, is_text: bool) -> float:
        return (read_moment(word, self.dates) + 30) // 60 - 1440.0 * self.epoch


def read_case(
    case: Mapping[str, object], attributes: Mapping[str, Discrete | Number], strict: bool
) -> dict[str, Value]:
    if not all(name in case for name in attributes):  # a heading may have other spacing
        case = {tidied(str(heading)): cell for heading, cell in case.items()} | dict(case)
    values: dict[str, Value] = {}
    for name, attribute in attributes.items():
        try:
            if name not in case:
                raise LookupError("the case lacks it")
            values[name] = attribute.read(case[name])
        except ValueError as error:
            raise ValueError(f"attribute {name!r}: {case[name]!r} {error}") from None
        except LookupError as error:
            if strict:
                raise ValueError(f"attribute {name!r}: {error}") from None
            warnings.warn(f"attribute {name!r}: {error}, so it is unknown", stacklevel=3)
            values[name] = None
    return values
