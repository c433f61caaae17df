"""Gives the values of a case the meanings that `c45py predict` gives them."""

import contextlib
import datetime
import re
import warnings
from collections.abc import Mapping

from c45py.export.runtime.basics import NOT_APPLICABLE, Value
from c45py.io.cases.fields import WORDS_FOR_UNKNOWN, folded, unquoted

BLANKS = (*WORDS_FOR_UNKNOWN, "none", "nat", "<na>")  # how None and pandas's blanks print
TRUTHS = {"t": 1, "true": 1, "y": 1, "yes": 1, "f": 0, "false": 0, "n": 0, "no": 0}
NUMERAL = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?"
LARGEST_NUMBER = 3.4028234663852886e38


class Discrete:
    """If `exact`, as for `discrete N`, another letter case makes another value."""

    def __init__(self, *values: str, exact: bool = False) -> None:
        self.values, self.exact = {*values, NOT_APPLICABLE} - {"?"}, exact
        self.lookalikes: dict[str, list[str]] = {}
        numbered: dict[float, list[str]] = {}
        for value in sorted(self.values):
            word = folded(value)
            self.lookalikes.setdefault(word, []).append(value)
            if word in TRUTHS or re.fullmatch(NUMERAL, word):
                numbered.setdefault(float(TRUTHS.get(word, word)), []).append(value)
        # Programs that load tables turn "t" into True, and "01" into 1.
        self.by_number = {n: matches[0] for n, matches in numbered.items() if len(matches) == 1}

    def read(self, given: object) -> Value:
        text = " ".join(str(given).split())
        if not isinstance(given, str) and text.lower() in BLANKS:
            return None
        for spelling in (str(given), text, unquoted(text)):
            if spelling in self.values:
                return spelling
        word = folded(text)
        if word in ("", "?"):
            return None
        if not self.exact:
            whole = re.sub(r"\.0+$", "", word)
            matches = self.lookalikes.get(word) or self.lookalikes.get(whole, [])
            if word in WORDS_FOR_UNKNOWN and not matches:
                return None
            if word not in WORDS_FOR_UNKNOWN and len(matches) == 1:
                return matches[0]
        if not isinstance(given, str):
            with contextlib.suppress(ValueError, KeyError):
                return self.by_number[float(TRUTHS.get(word, word))]
        raise LookupError(f"{given!r} is not one of its values")


class Number:
    def __init__(self, decimal_mark: str = ".") -> None:
        self.decimal_mark = decimal_mark

    def read(self, given: object) -> Value:
        word = folded(str(given))
        if word in (WORDS_FOR_UNKNOWN if isinstance(given, str) else BLANKS):
            return None
        if word == "n/a":
            return NOT_APPLICABLE
        if isinstance(given, str) and self.decimal_mark == ",":
            word = word.translate(str.maketrans(",.", ".,"))
        return self.parse(word)

    def parse(self, word: str) -> float:
        if not re.fullmatch(NUMERAL, word) or abs(float(word)) > LARGEST_NUMBER:
            raise ValueError("is not a plain number within 3.4e38")
        return float(word)


class Time(Number):
    """Counts seconds from midnight."""

    def parse(self, word: str) -> float:
        for layout in ("%H:%M:%S", "%H:%M"):
            with contextlib.suppress(ValueError):
                time = datetime.datetime.strptime(word, layout)
                return 3600.0 * time.hour + 60 * time.minute + time.second
        raise ValueError("has no time written as HH:MM:SS")


class Date(Number):
    """Counts days from the end of February in year 0."""

    def parse(self, word: str) -> float:
        day, seconds = self.day_and_seconds(word)
        if seconds:
            raise ValueError("has a time of day")
        return day

    def day_and_seconds(self, word: str) -> tuple[float, float]:
        date, _, time = word.replace("t", " ").partition(" ")
        try:
            day = datetime.datetime.strptime(re.sub("[/.]", "-", date), "%Y-%m-%d")
        except ValueError:
            raise ValueError("has no date written as YYYY-MM-DD") from None
        return day.toordinal() + 306.0, Time().parse(time or "0:0")


class Timestamp(Date):
    """Counts minutes from the start of the day that Date numbers `epoch`."""

    def __init__(self, epoch: int) -> None:
        super().__init__()
        self.epoch = epoch

    def parse(self, word: str) -> float:
        day, seconds = self.day_and_seconds(word)
        return (day - self.epoch) * 1440 + (seconds + 30) // 60


def read_case(
    case: Mapping[str, object], attributes: Mapping[str, Discrete | Number], strict: bool
) -> dict[str, Value]:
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
