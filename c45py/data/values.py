"""Spells the values of numeric attributes."""

__lazy_modules__ = ["decimal"]

import datetime
import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context

from c45py.data.schema import DAYS_BEFORE_ORDINALS, Kind, Schema


def spell_number(number: float, digits: int = 7) -> str:
    """As C5.0 prints it if that reads back as the same number, otherwise in full."""
    short = f"{number:.{digits}g}"
    return short if float(short) == number else repr(number).removesuffix(".0")


def shortest_between(low: float, high: float, near: float | None = None) -> float:
    """A number with the fewest digits that is at least `low` and below `high`.

    It is the least of those, or else the nearest to `near`.
    """
    if low <= 0 < high:
        return 0.0
    target = repr(low if near is None else min(max(low, near), math.nextafter(high, low)))
    for digits in range(1, 17):
        for rounding in (ROUND_HALF_EVEN, ROUND_FLOOR, ROUND_CEILING):
            if low <= (number := float(Context(digits, rounding).create_decimal(target))) < high:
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
