"""Spells the values of numeric attributes."""

__lazy_modules__ = ["decimal"]

import datetime
import math
from decimal import ROUND_CEILING, Context

from c45py.data.schema import DAYS_BEFORE_ORDINALS, Kind, Schema


def spell_number(number: float, digits: int = 7) -> str:
    """As C5.0 prints it if that reads back as the same number, otherwise in full."""
    short = f"{number:.{digits}g}"
    return short if float(short) == number else repr(number).removesuffix(".0")


def shortest_between(low: float, high: float) -> float:
    """The least number with the fewest digits that is at least `low` and below `high`."""
    if low < 0 < high:
        return 0.0
    for digits in range(1, 17):
        number = float(Context(digits, ROUND_CEILING).create_decimal(repr(low)))
        if number < high:
            return number
    return low


def spell_value(schema: Schema, attribute: int, number: float, approximate: bool = False) -> str:
    kind = schema.attributes[attribute].kind
    if kind is Kind.CONTINUOUS:
        return f"{number:.7g}" if approximate else spell_number(number)
    if kind is Kind.DATE:
        return _date(int(number))
    if kind is Kind.TIME:
        return _time(int(number))
    days, minutes = divmod(math.floor(number + 0.5), 24 * 60)
    return f"{_date(schema.epoch_day + days)} {_time(60 * minutes)}"


def _date(day: int) -> str:
    ordinal = min(max(1, day - DAYS_BEFORE_ORDINALS), datetime.date.max.toordinal())
    return datetime.date.fromordinal(ordinal).isoformat().replace("-", "/")


def _time(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
