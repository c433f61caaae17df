"""Reads numbers, dates and times in SQL as `c45py predict` does. What does not fit is NULL."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from c45py.data.readings import DAY_FIRST, Reading
from c45py.data.schema import LARGEST_NUMBER, Kind
from c45py.export.sql.computed_columns import ComputedColumns
from c45py.export.sql.syntax import double, string, whole_quotient

TEXT_TYPES = "('text', 'VARCHAR')"
UNREADABLE_FEATURES = ("weekdays or ordinals", "odd characters")
DIGITS = "0123456789"
SPACES = " \N{NO-BREAK SPACE}\N{THIN SPACE}\N{NARROW NO-BREAK SPACE}"
MONTHS = " jan feb mar apr may jun jul aug sep oct nov dec"


def _replaced(text: str, old: Iterable[str], new: str) -> str:
    for each in old:
        text = f"replace({text}, {string(each)}, {string(new)})"
    return text


def read_number(computed: ComputedColumns, given: str, text: str, reading: Reading) -> str:
    """Going by the text reads DuckDB's 4-byte REAL as it was written, but would round SQLite's."""
    if reading.decimal == "," or reading.units or reading.features:
        cleaned = _plain_numeral(computed, text, reading)
        choice = f"CASE WHEN typeof({given}) IN {TEXT_TYPES} THEN {cleaned} ELSE {text} END"
        plain = computed.add(choice, given, text, cleaned)
    else:
        plain = computed.add(_replaced(text, "\N{MINUS SIGN}", "-"), text)
    stored, parsed = f"CAST({given} AS DOUBLE)", f"CAST({plain} AS DOUBLE)"
    in_range = f"<= {double(LARGEST_NUMBER)}"
    # SQLite casts any text, but finds the result equal to it only if all of it is a numeral.
    value = computed.add(
        f"CASE\n        WHEN typeof({given}) IN ('real', 'DOUBLE')"
        f" THEN CASE WHEN abs({stored}) {in_range} THEN {stored} END"
        f"\n        WHEN {plain} = '' OR ltrim({plain}, '{DIGITS}+-.eE') <> '' THEN NULL"
        f"\n        WHEN ltrim({plain}, '+-.eE') = '' OR {plain} LIKE '%.%.%'"
        f" OR substr({plain}, 2, 1) IN ('+', '-') THEN NULL"
        f"\n        WHEN {parsed} = {plain} AND abs({parsed}) {in_range} THEN {parsed} END",
        given,
        plain,
    )
    if "%" not in reading.units:
        return value
    is_percentage = f"instr({text}, '%') > 0 OR {value} = 0"
    is_percentage += f" OR (abs({value}) > 1 AND typeof({given}) NOT IN {TEXT_TYPES})"
    return computed.add(f"CASE WHEN {is_percentage} THEN {value} END", given, text, value)


def _plain_numeral(computed: ComputedColumns, text: str, reading: Reading) -> str:
    # A unit such as $M stands on both sides of its number.
    parts = [part for unit in reading.units for part in re.split("(?<=[$€£¥])", unit) if part]
    bare = _replaced(text, sorted(parts, key=len, reverse=True), "")
    bare = computed.add(
        f"trim({_replaced(_replaced(bare, '\N{MINUS SIGN}', '-'), SPACES[1:], ' ')})", text
    )
    inner = f"'-' || trim(substr({bare}, 2, length({bare}) - 2))"
    signed = f"CASE WHEN {bare} LIKE '(%)' THEN {inner} ELSE replace({bare}, '- ', '-') END"
    gaps = [" ", "'", "\N{RIGHT SINGLE QUOTATION MARK}", "." if reading.decimal == "," else ","]
    grouped = computed.add(_replaced(_replaced(signed, gaps, "!"), ",", "."), bare)
    shape = computed.add(_replaced(grouped, DIGITS[:-1], "9"), grouped)
    # Each gap must come before the decimals, and before three digits or, as in India, two.
    rest = f"replace({_replaced(shape, ['!99!'] * 2, '!')}, '!999', '')"
    fits = f"instr({rest}, '!') = 0 AND {shape} NOT LIKE '%!9999%' AND {shape} NOT LIKE '%.%!%'"
    fits += (
        f" AND {shape} NOT LIKE '%9999!%'"
        if reading.decimal or "thousands" in reading.features
        else f" AND instr({shape}, '!') = 0"
    )
    return computed.add(f"CASE WHEN {fits} THEN replace({grouped}, '!', '') END", grouped, shape)


class _Part(NamedTuple):
    text: str
    number: str  # NULL unless it is up to four digits


def _parts(computed: ComputedColumns, text: str, gap: str) -> list[_Part]:
    """Three of them. The last has all that is left, and may be empty."""
    texts = []
    for _ in range(2):
        place = f"instr({text} || '{gap}', '{gap}')"
        texts.append(computed.add(f"substr({text}, 1, {place} - 1)", text))
        text = computed.add(f"substr({text}, {place} + 1)", text)
    return [_Part(each, _whole(computed, each)) for each in [*texts, text]]


def _whole(computed: ComputedColumns, text: str) -> str:
    is_digits = f"length({text}) BETWEEN 1 AND 4 AND ltrim({text}, '{DIGITS}') = ''"
    return computed.add(f"CASE WHEN {is_digits} THEN CAST({text} AS INTEGER) END", text)


def read_moment(
    computed: ComputedColumns, text: str, kind: Kind, reading: Reading, epoch_day: int
) -> str:
    if kind is Kind.TIME:
        seconds = _seconds(computed, computed.add(f"lower({text})", text))
        return computed.add(f"({seconds} + 86400) % 86400", seconds)
    colon = f"instr({text}, ':')"
    date = (
        f"CASE WHEN {colon} > 3 THEN rtrim(substr({text}, 1, {colon} - 3), ' Tt,') ELSE {text} END"
    )
    time = f"CASE WHEN {colon} > 3 THEN ltrim(substr({text}, {colon} - 2), ' Tt') ELSE '0:0' END"
    day = _day(computed, computed.add(f"lower({date})", text), reading.dates)
    seconds = _seconds(computed, computed.add(f"lower({time})", text))
    if kind is Kind.DATE:
        whole = f"CASE WHEN {seconds} % 86400 = 0 THEN {day} + {seconds} / 86400 END"
        return computed.add(whole, day, seconds)
    minutes = whole_quotient(f"{seconds} + 86430", 60)
    return computed.add(f"({day} - {epoch_day + 1}) * 1440e0 + {minutes}", day, seconds)


def _seconds(computed: ComputedColumns, text: str) -> str:
    """From midnight UTC, so perhaps outside the day."""
    sign = f"instr(replace({text}, '-', '+') || '+', '+')"
    zone = computed.add(f"substr(replace(substr({text}, {sign} + 1), ':', '') || '00', 1, 5)", text)
    clock = _replaced(f"substr({text}, 1, {sign} - 1)", ["am", "pm", "utc", "gmt", "z"], "")
    hour, minute, last = _parts(computed, computed.add(f"trim({clock})", text), ":")
    whole = f"substr({last.text}, 1, instr(replace({last.text}, ',', '.') || '.', '.') - 1)"
    second = _whole(computed, computed.add(f"'0' || {whole}", last.text))
    # In hours and minutes, as HHMM.
    shift = _whole(computed, computed.add(f"substr({zone} || '00', 1, 4)", zone))
    hours = (
        f"CASE WHEN {text} NOT LIKE '%am%' AND {text} NOT LIKE '%pm%' THEN {hour.number}"
        f" WHEN {hour.number} NOT BETWEEN 1 AND 12 THEN NULL"
        f" WHEN {text} LIKE '%pm%' THEN {hour.number} % 12 + 12 ELSE {hour.number} % 12 END"
    )
    offset = f"3600 * ({whole_quotient(shift, 100)}) + 60 * ({shift} % 100)"
    direction = f"CASE WHEN instr({text}, '-') > 0 THEN -1 ELSE 1 END"
    is_valid = f"{hour.number} < 24 AND {minute.number} < 60 AND {second} < 60 AND {shift} < 1500"
    seconds = f"3600 * {hours} + 60 * {minute.number} + {second} - {direction} * ({offset})"
    inputs = text, hour.number, minute.number, second, shift
    return computed.add(f"CASE WHEN {is_valid} THEN {seconds} END", *inputs)


def _day(computed: ComputedColumns, text: str, order: str) -> str:
    date = computed.add(_replaced(text, [", ", ". ", " ", "/", "."], "-"), text)
    parts = first, second, third = _parts(computed, date, "-")
    places = [
        f"nullif(instr('{MONTHS}', ' ' || substr({p.text} || '--', 1, 3)), 0)" for p in parts[:2]
    ]
    named_first, named_second = (
        computed.add(f"({place} + 3) / 4", first.text, second.text) for place in places
    )
    none = _Part("''", "NULL")
    ways = {  # each with its year, month and day
        f"{third.text} = '' AND length({first.text}) = 4 AND {first.number} > 0": (
            first,
            f"coalesce({named_second}, {second.number})",
            "1",
        ),
        f"{third.text} = '' AND ({named_first} > 0 OR length({second.text}) = 4)": (
            second,
            f"coalesce({named_first}, {first.number})",
            "1",
        ),
        f"length({first.text}) = 4 AND {first.number} > 0": (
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
        return computed.add(f"CAST(CASE{cases} ELSE {choices[-1]} END AS INTEGER)", *inputs)

    options = [*ways.values(), otherwise]
    year = chosen([_year(option[0]) for option in options])
    return _day_number(
        computed, year, chosen([o[1] for o in options]), chosen([o[2] for o in options])
    )


def _year(part: _Part) -> str:
    short = f"{part.number} + CASE WHEN {part.number} > 68 THEN 1900 ELSE 2000 END"
    return f"CASE length({part.text}) WHEN 4 THEN {part.number} WHEN 2 THEN {short} END"


def _day_number(computed: ComputedColumns, year: str, month: str, day: str) -> str:
    """Years are counted from March, which puts the leap day last."""
    parts = year, month, day
    is_leap = f"{year} % 4 = 0 AND ({year} % 100 > 0 OR {year} % 400 = 0)"
    length = (
        f"CASE WHEN {month} IN (4, 6, 9, 11) THEN 30 WHEN {month} <> 2 THEN 31"
        f" WHEN {is_leap} THEN 29 ELSE 28 END"
    )
    is_valid = f"{year} > 0 AND {month} BETWEEN 1 AND 12 AND {day} BETWEEN 1 AND {length}"
    shift = f"CASE WHEN {month} < 3 THEN 1 ELSE 0 END"
    years = computed.add(f"CASE WHEN {is_valid} THEN {year} - {shift} END", *parts)
    leap_days = "{} - {} + {}".format(*(whole_quotient(years, n) for n in (4, 100, 400)))
    before_month = whole_quotient(f"153 * (({month} + 9) % 12) + 2", 5)
    return computed.add(f"365 * {years} + {leap_days} + {before_month} + {day}", years, month, day)
