"""Reads numbers, dates and times in SQL as `c45py predict` does. What does not fit is NULL."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from c45py.data.readings import DAY_FIRST, Reading
from c45py.data.schema import MINUTES_PER_DAY, Kind
from c45py.export.runtime.numerals import MONTHS
from c45py.export.sql.dialects.dialect import Dialect
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.rounding import as_typed
from c45py.export.sql.syntax import DIGITS, whole_quotient

UNREADABLE_FEATURES = ("weekdays or ordinals", "odd characters")
SPACES = " \N{NO-BREAK SPACE}\N{THIN SPACE}\N{NARROW NO-BREAK SPACE}"
MONTH_NUMBERS = {name[:3]: str(number) for number, name in enumerate(MONTHS.split(), 1)}


def _replaced(sql: Dialect, text: str, old: Iterable[str], new: str) -> str:
    for each in old:
        text = f"replace({text}, {sql.string(each)}, {sql.string(new)})"
    return text


def _has(sql: Dialect, text: str, part: str) -> str:
    return f"{sql.position(text, sql.string(part))} > 0"


def _end_of_part(sql: Dialect, text: str, gap: str) -> str:
    """The place of the first gap, or the place after the text."""
    return sql.position(sql.joined(text, sql.string(gap)), sql.string(gap))


def read_number(query: Pipeline, given: str, text: str, reading: Reading) -> str:
    sql, is_text = query.dialect, query.dialect.is_text(given)
    if reading.decimal == "," or reading.units or reading.features:
        cleaned = _plain_numeral(query, text, reading)
        choice = f"CASE WHEN {is_text} THEN {cleaned} ELSE {text} END"
        plain = query.add(choice, given, text, cleaned)
    else:
        plain = query.add(_replaced(sql, text, "\N{MINUS SIGN}", "-"), text)
    is_truth = f"{text} IN ('true', 'false') AND NOT {is_text}"  # as a loader makes of 1 and 0
    truth = f"CASE WHEN {is_truth} THEN CASE {text} WHEN 'true' THEN 1 ELSE 0 END"
    value = query.add(f"{truth} ELSE {sql.number(given, plain)} END", given, text, plain)
    if reading.single:
        value = as_typed(query, value)
    if "%" not in reading.units:
        return value
    is_percentage = f"{_has(sql, text, '%')} OR {value} = 0"
    is_percentage += f" OR (abs({value}) > 1 AND NOT {is_text})"
    return query.add(f"CASE WHEN {is_percentage} THEN {value} END", given, text, value)


def _plain_numeral(query: Pipeline, text: str, reading: Reading) -> str:
    sql = query.dialect
    # A unit such as $M stands on both sides of its number.
    parts = [part for unit in reading.units for part in re.split("(?<=[$€£¥])", unit) if part]
    bare = _replaced(sql, text, sorted(parts, key=len, reverse=True), "")
    bare = query.add(
        f"trim({_replaced(sql, _replaced(sql, bare, '\N{MINUS SIGN}', '-'), SPACES[1:], ' ')})",
        text,
    )
    inner = sql.joined("'-'", f"trim(substr({bare}, 2, {sql.length(bare)} - 2))")
    signed = f"CASE WHEN {bare} LIKE '(%)' THEN {inner} ELSE replace({bare}, '- ', '-') END"
    gaps = [" ", "'", "\N{RIGHT SINGLE QUOTATION MARK}", "." if reading.decimal == "," else ","]
    grouped = query.add(_replaced(sql, _replaced(sql, signed, gaps, "!"), ",", "."), bare)
    shape = query.add(_replaced(sql, grouped, DIGITS[:-1], "9"), grouped)
    # Each gap must come before the decimals, and before three digits or, as in India, two.
    rest = f"replace({_replaced(sql, shape, ['!99!'] * 2, '!')}, '!999', '')"
    fits = f"{rest} NOT LIKE '%!%' AND {shape} NOT LIKE '%!9999%' AND {shape} NOT LIKE '%.%!%'"
    fits += (
        f" AND {shape} NOT LIKE '%9999!%'"
        if reading.decimal or "thousands" in reading.features
        else f" AND {shape} NOT LIKE '%!%'"
    )
    return query.add(f"CASE WHEN {fits} THEN replace({grouped}, '!', '') END", grouped, shape)


class _Part(NamedTuple):
    text: str
    number: str  # NULL unless it is up to four digits


def _parts(query: Pipeline, text: str, gap: str) -> list[_Part]:
    """Three of them. The last has all that is left, and may be empty."""
    texts = []
    for _ in range(2):
        place = _end_of_part(query.dialect, text, gap)
        texts.append(query.add(f"substr({text}, 1, {place} - 1)", text))
        text = query.add(f"substr({text}, {place} + 1)", text)
    return [_Part(each, _whole(query, each)) for each in [*texts, text]]


def _whole(query: Pipeline, text: str) -> str:
    sql = query.dialect
    is_digits = f"{sql.length(text)} BETWEEN 1 AND 4 AND {sql.has_only(text, DIGITS)}"
    return query.add(f"CASE WHEN {is_digits} THEN {sql.integer(text)} END", text)


def read_moment(query: Pipeline, text: str, kind: Kind, reading: Reading, epoch_day: int) -> str:
    if kind is Kind.TIME:
        seconds = _seconds(query, query.add(f"lower({text})", text))
        return query.add(f"({seconds} + 86400) % 86400", seconds)
    colon = query.dialect.position(text, "':'")
    date = query.dialect.without_ending(f"substr({text}, 1, {colon} - 3)", " Tt,")
    date = f"CASE WHEN {colon} > 3 THEN {date} ELSE {text} END"
    # An hour of one digit has a space or a T before it.
    start = (
        f"{colon} - CASE WHEN substr({text}, {colon} - 2, 1) IN (' ', 'T', 't') THEN 1 ELSE 2 END"
    )
    time = f"CASE WHEN {colon} > 3 THEN substr({text}, {start}) ELSE '0:0' END"
    day = _day(query, query.add(f"lower({date})", text), reading.dates)
    seconds = _seconds(query, query.add(f"lower({time})", text))
    if kind is Kind.DATE:
        whole = f"CASE WHEN {seconds} % 86400 = 0 THEN {day} + {seconds} / 86400 END"
        return query.add(whole, day, seconds)
    minutes = whole_quotient(f"{seconds} + 86430", 60)
    return query.add(f"({day} - {epoch_day + 1}) * {MINUTES_PER_DAY}e0 + {minutes}", day, seconds)


def _seconds(query: Pipeline, text: str) -> str:
    """From midnight UTC, so perhaps outside the day."""
    sql = query.dialect
    sign = _end_of_part(sql, f"replace({text}, '-', '+')", "+")
    zone = sql.joined(f"replace(substr({text}, {sign} + 1), ':', '')", "'0000'")
    clock = _replaced(sql, f"substr({text}, 1, {sign} - 1)", ["am", "pm", "utc", "gmt", "z"], "")
    hour, minute, last = _parts(query, query.add(f"trim({clock})", text), ":")
    point = _end_of_part(sql, f"replace({last.text}, ',', '.')", ".")
    whole = sql.joined("'0'", f"substr({last.text}, 1, {point} - 1)")
    second = _whole(query, query.add(whole, last.text))
    # In hours and minutes, as HHMM.
    shift = _whole(query, query.add(f"substr({zone}, 1, 4)", text))
    hours = (
        f"CASE WHEN {text} NOT LIKE '%am%' AND {text} NOT LIKE '%pm%' THEN {hour.number}"
        f" WHEN {hour.number} NOT BETWEEN 1 AND 12 THEN NULL"
        f" WHEN {text} LIKE '%pm%' THEN {hour.number} % 12 + 12 ELSE {hour.number} % 12 END"
    )
    offset = f"3600 * ({whole_quotient(shift, 100)}) + 60 * ({shift} % 100)"
    direction = f"CASE WHEN {_has(sql, text, '-')} THEN -1 ELSE 1 END"
    is_valid = f"{hour.number} < 24 AND {minute.number} < 60 AND {second} < 60 AND {shift} < 1500"
    seconds = f"3600 * {hours} + 60 * {minute.number} + {second} - {direction} * ({offset})"
    inputs = text, hour.number, minute.number, second, shift
    return query.add(f"CASE WHEN {is_valid} THEN {seconds} END", *inputs)


def _day(query: Pipeline, text: str, order: str) -> str:
    sql = query.dialect
    date = query.add(_replaced(sql, text, [", ", ". ", " ", "/", "."], "-"), text)
    parts = first, second, third = _parts(query, date, "-")
    named_first, named_second = (
        query.add(sql.lookup(f"substr({part.text}, 1, 3)", MONTH_NUMBERS), part.text)
        for part in (first, second)
    )
    none = _Part("''", "NULL")
    ways = {  # each with its year, month and day
        f"{third.text} = '' AND {sql.length(first.text)} = 4 AND {first.number} > 0": (
            first,
            f"coalesce({named_second}, {second.number})",
            "1",
        ),
        f"{third.text} = '' AND ({named_first} > 0 OR {sql.length(second.text)} = 4)": (
            second,
            f"coalesce({named_first}, {first.number})",
            "1",
        ),
        f"{sql.length(first.text)} = 4 AND {first.number} > 0": (
            first,
            f"coalesce({named_second}, {second.number})",
            third.number,
        ),
        f"{named_first} > 0": (third, named_first, second.number),
        f"{named_second} > 0": (third, named_second, first.number),
    }
    month, day = (second, first) if order == DAY_FIRST else (first, second)
    otherwise = (third if order else none, month.number, day.number)
    inputs = [*(column for part in parts for column in part), named_first, named_second]

    def chosen(choices: list[str]) -> str:
        pairs = zip(ways, choices, strict=False)
        cases = "".join(f"\n      WHEN {condition} THEN {choice}" for condition, choice in pairs)
        return query.add(sql.integer(f"CASE{cases} ELSE {choices[-1]} END"), *inputs)

    options = [*ways.values(), otherwise]
    year = chosen([_year(sql, option[0]) for option in options])
    return _day_number(
        query, year, chosen([o[1] for o in options]), chosen([o[2] for o in options])
    )


def _year(sql: Dialect, part: _Part) -> str:
    short = f"{part.number} + CASE WHEN {part.number} > 68 THEN 1900 ELSE 2000 END"
    return f"CASE {sql.length(part.text)} WHEN 4 THEN {part.number} WHEN 2 THEN {short} END"


def _day_number(query: Pipeline, year: str, month: str, day: str) -> str:
    """Years are counted from March, which puts the leap day last."""
    parts = year, month, day
    is_leap = f"{year} % 4 = 0 AND ({year} % 100 > 0 OR {year} % 400 = 0)"
    length = (
        f"CASE WHEN {month} IN (4, 6, 9, 11) THEN 30 WHEN {month} <> 2 THEN 31"
        f" WHEN {is_leap} THEN 29 ELSE 28 END"
    )
    is_valid = f"{year} > 0 AND {month} BETWEEN 1 AND 12 AND {day} BETWEEN 1 AND {length}"
    shift = f"CASE WHEN {month} < 3 THEN 1 ELSE 0 END"
    years = query.add(f"CASE WHEN {is_valid} THEN {year} - {shift} END", *parts)
    leap_days = "{} - {} + {}".format(*(whole_quotient(years, n) for n in (4, 100, 400)))
    before_month = whole_quotient(f"153 * (({month} + 9) % 12) + 2", 5)
    return query.add(f"365 * {years} + {leap_days} + {before_month} + {day}", years, month, day)
