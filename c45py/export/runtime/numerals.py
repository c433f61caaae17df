"""Reads numbers, dates and times as `c45py predict` does."""

import datetime
import re

LARGEST_NUMBER = 3.4028234663852886e38
MONTHS = "january february march april may june july august september october november december"
QUANTITY = r"""(?x)
    (?P<sign>[-+]?) (?P<prefix>[^-+(0-9., ]*) [ ]? (?P<opening>\()? (?P<inner>[^-+0-9., ]*) [ ]?
    (?P<late_sign>[-+]?)
    (?P<whole>[1-9][0-9]?[0-9]?(?:(?:[ ',\u2019]|(?:,[0-9][0-9])+,)[0-9]{3})+|[0-9]*)
    (?P<rest>(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?) [ ]? (?P<suffix>(?![0-9.,]).*?) (?(opening)\))
"""
PART = r"([0-9]{1,4}(?![0-9:])|[a-z]{3,9})(?:st|nd|rd|th)?"
DATE = rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{PART}([-/ ]|[.,] ?){PART}"
DATE += rf"(?:(?:[-/ ]|[.,] ?){PART}(?:,?[ t](.+))?)?"
TIME = r"([0-9]{1,2}):([0-9]{1,2})(?::([0-9]{1,2})(?:[.,][0-9]+)?)? ?([ap]m)? ?(?:z|utc|gmt)?"
TIME += r"(?:([-+])(0[0-9]|1[0-4])(?::?([0-5][0-9]))?)?"


def read_quantity(text: str, decimal: str) -> tuple[float, str]:
    """A number and its unit."""
    text = text.replace("\N{MINUS SIGN}", "-")
    if decimal == ",":
        text = text.translate(str.maketrans(",.", ".,"))
    match = re.fullmatch(QUANTITY, text)
    is_ambiguous = not decimal and re.fullmatch(r"[^,.]*,[^,.]*", text)
    if not match or is_ambiguous or not re.match(r"\.?[0-9]", match["whole"] + match["rest"]):
        raise ValueError("is not a number as this column's are written")
    number = float(re.sub("[^0-9]", "", match["whole"]) + match["rest"])
    signs = match["sign"] + (match["opening"] or "") + match["late_sign"]
    if number > LARGEST_NUMBER or len(signs) > 1:
        raise ValueError("is not a number within 3.4e38")
    unit = match["prefix"] + match["inner"] + match["suffix"]
    if decimal == ",":
        unit = unit.translate(str.maketrans(",.", ".,"))
    return 0 - number if signs in ("-", "(") else number, unit


def read_time(text: str) -> int:
    """In seconds from midnight UTC, so perhaps outside the day."""
    if not (match := re.fullmatch(TIME, text.lower())):
        raise ValueError("has no time written as HH:MM:SS")
    hour, minute, second, zone_hour, zone_minute = (int(match[n] or 0) for n in (1, 2, 3, 6, 7))
    if not (0 < hour < 13 if match[4] else hour < 24) or minute > 59 or second > 59:
        raise ValueError("has no valid time")
    hour = hour % 12 + 12 * (match[4] == "pm") if match[4] else hour
    zone = (3600 * zone_hour + 60 * zone_minute) * (-1 if match[5] == "-" else 1)
    return 3600 * hour + 60 * minute + second - zone


def read_moment(text: str, dates: str) -> int:
    """In seconds from the end of February in year 0."""
    fault = ValueError("has no date written as YYYY-MM-DD, or as this column's are")
    if not (match := re.fullmatch(DATE, text.lower())):
        raise fault
    first, gap, second, third, time = match.groups()
    starts_with_year = first.isdigit() and len(first) == 4
    is_named = first.isalpha() or second.isalpha()
    if not third:
        year, month, day = (first, second, "1") if starts_with_year else (second, first, "1")
        is_clear = len(year) == 4 and gap in "-/" and not (starts_with_year and len(month) < 2)
        if not (is_clear or (month.isalpha() and (len(year) == 4 or gap == "-"))):
            raise fault
    elif starts_with_year:
        year, month, day = first, second, third
    elif is_named or dates:
        is_month_first = first.isalpha() if is_named else dates == "month first"
        year, month, day = (third, first, second) if is_month_first else (third, second, first)
    else:
        raise ValueError("could be day first or month first")
    names = [n for n, name in enumerate(MONTHS.split(), 1) if name.startswith(month)]
    try:
        number = int(year) + (len(year) == 2) * (1900 if int(year) > 68 else 2000)
        date = datetime.date(number, names[0] if names else int(month), int(day))
    except ValueError:
        raise fault from None
    if len(year) not in (2, 4) or (gap[0] in ", " and not is_named):
        raise fault
    return 86400 * (date.toordinal() + 306) + read_time(time or "0:0")
