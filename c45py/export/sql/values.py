"""Reads a table's columns, whatever their types, as `c45py predict` reads a file's.

A numeric attribute becomes a double, and a discrete one its declared text. Unknown is NULL.
"""

import string as alphabets
from collections.abc import Iterator

from c45py.data.schema import UNKNOWN, Attribute, Kind, Schema
from c45py.export.runtime.values import LARGEST_NUMBER, Discrete
from c45py.export.sql.computed_columns import ComputedColumns
from c45py.export.sql.syntax import (
    NOT_APPLICABLE,
    UNREADABLE,
    Step,
    double,
    identifier,
    lookup,
    string,
    strings,
    whole_quotient,
)
from c45py.io.cases.fields import WORDS_FOR_UNKNOWN, Field, folded

UNREADABLE_TEXT = "'?'"  # never a value
PLAIN_CHARACTERS = alphabets.ascii_lowercase + alphabets.digits + " !#$%&'()*+,-./:;<=>?@[]^_{|}~"
TEXT_TYPES = "('text', 'VARCHAR')"
DATE_SHAPE = "[0-9][0-9][0-9][0-9]-[0-1][0-9]-[0-3][0-9]"
TIME_SHAPE = "[0-2][0-9]:[0-5][0-9]:[0-5][0-9]"


def given_column(number: int) -> str:
    return f"c{number}"


def value_column(schema: Schema, number: int) -> str:
    """The number keeps it apart from every other name in the query."""
    return identifier(f"{schema.attributes[number].name}#{number}")


def reading_steps(schema: Schema, columns: list[int], strict: bool) -> Iterator[Step]:
    """From _given to _readable."""
    computed, faults = ComputedColumns(list(map(given_column, columns))), ""
    for number in columns:
        attribute, given = schema.attributes[number], given_column(number)
        name = value_column(schema, number)
        text = computed.add(f"trim(CAST({given} AS TEXT))", given)
        if attribute.kind is Kind.DISCRETE:
            computed.add(_category(attribute, given, text, strict), given, text, name=name)
        elif attribute.kind is Kind.CONTINUOUS:
            number_read = _number(given, text, schema.conventions.decimal_mark)
            computed.add(_unless_special(text, number_read), given, text, name=name)
        else:
            moment = _moment(computed, text, attribute.kind, schema.epoch_day)
            computed.add(_unless_special(text, moment), text, moment, name=name)
        faults += f" WHEN {name} = {UNREADABLE if attribute.is_numeric else UNREADABLE_TEXT} THEN 1"
    yield from computed.steps(
        "_given",
        "_read",
        f"Their meanings. Unknown is NULL, and a numeric N/A is {NOT_APPLICABLE}."
        f" {UNREADABLE} and {UNREADABLE_TEXT} mark what cannot be read.",
        [value_column(schema, number) for number in columns],
    )
    condition = f"\n  WHERE CASE{faults} ELSE 0 END = 0" if faults else ""
    yield Step("_readable", "", f"SELECT * FROM _read{condition}")


def input_steps(computed: ComputedColumns, kept: list[str]) -> Iterator[Step]:
    """From _readable to _inputs."""
    return computed.steps("_readable", "_inputs", "The attributes that are tested.", kept)


def _unless_special(text: str, number: str) -> str:
    return (
        f"CASE WHEN {text} IS NULL OR lower({text}) IN {strings(WORDS_FOR_UNKNOWN)} THEN NULL"
        f"\n      WHEN lower({text}) = 'n/a' THEN {NOT_APPLICABLE}"
        f"\n      ELSE coalesce({number}, {UNREADABLE}) END"
    )


def _number(given: str, text: str, decimal_mark: str) -> str:
    """Going by the text reads DuckDB's 4-byte REAL as it was written, but would round SQLite's."""
    if decimal_mark == ",":
        swapped = f"replace(replace({text}, '.', '!'), ',', '.')"
        text = f"CASE WHEN typeof({given}) IN {TEXT_TYPES} THEN {swapped} ELSE {text} END"
    stored, parsed = f"CAST({given} AS DOUBLE)", f"CAST({text} AS DOUBLE)"
    in_range = f"<= {double(LARGEST_NUMBER)}"
    # SQLite casts any text, but finds the result equal to it only if all of it is a numeral.
    return (
        f"CASE\n        WHEN typeof({given}) IN ('real', 'DOUBLE')"
        f" THEN CASE WHEN abs({stored}) {in_range} THEN {stored} END"
        f"\n        WHEN ltrim({text}, '0123456789+-.eE') <> '' THEN NULL"
        f"\n        WHEN {parsed} = {text} AND abs({parsed}) {in_range} THEN {parsed} END"
    )


def _moment(computed: ComputedColumns, text: str, kind: Kind, epoch_day: int) -> str:
    if kind is Kind.TIME:
        return _seconds(
            computed, computed.add(f"substr('0', 1, 3 - instr({text}, ':')) || {text}", text)
        )
    rest = f"CASE WHEN substr({text}, 11, 1) IN (' ', 'T') THEN substr({text}, 12) END"
    time = computed.add(f"CASE WHEN length({text}) = 10 THEN '00:00' ELSE {rest} END", text)
    day, seconds = _day(computed, text), _seconds(computed, time)
    if kind is Kind.DATE:
        return computed.add(f"CASE WHEN {seconds} = 0 THEN {day} END", day, seconds)
    minutes = whole_quotient(f"{seconds} + 30", 60)
    return computed.add(f"({day} - {epoch_day}) * 1440e0 + {minutes}", day, seconds)


def _digits(
    computed: ComputedColumns, text: str, shape: str, *places: tuple[int, int]
) -> list[str]:
    """The numbers at these starts and lengths, or NULLs if the text has another shape."""
    fits = f"CASE WHEN {text} GLOB '{shape}' THEN CAST(substr({text}, {{}}, {{}}) AS INTEGER) END"
    return [computed.add(fits.format(*place), text) for place in places]


def _seconds(computed: ComputedColumns, text: str) -> str:
    time = computed.add(f"CASE WHEN length({text}) = 5 THEN {text} || ':00' ELSE {text} END", text)
    hour, minute, second = parts = _digits(computed, time, TIME_SHAPE, (1, 2), (4, 2), (7, 2))
    return computed.add(
        f"CASE WHEN {hour} < 24 THEN 3600 * {hour} + 60 * {minute} + {second} END", *parts
    )


def _day(computed: ComputedColumns, text: str) -> str:
    """Years are counted from March, which puts the leap day last."""
    date = computed.add(f"replace(replace(substr({text}, 1, 10), '/', '-'), '.', '-')", text)
    year, month, day = parts = _digits(computed, date, DATE_SHAPE, (1, 4), (6, 2), (9, 2))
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


def _category(attribute: Attribute, given: str, text: str, strict: bool) -> str:
    """Text is called unseen only where SQL can tell that predict would call it so."""
    field, word = Field(0, attribute, False, 0), f"lower({text})"
    declared = [value for value in field.meanings if value != "?"]
    unseen = UNREADABLE_TEXT if strict else "NULL"
    doubtful = (
        f"{text} LIKE '%  %' OR {text} LIKE '\"%\"'"
        f" OR {text} < ' ' OR substr({text}, length({text})) < ' '"
    )
    unknowns, lookalikes = ["", "?"], {}
    if not attribute.most_values:
        doubtful = (
            f"ltrim({word}, {string(PLAIN_CHARACTERS)}) <> ''"
            f" OR {text} LIKE '%  %' OR {text} LIKE '%.0%0'"
        )
        unknowns = [each for each in WORDS_FOR_UNKNOWN if _lookalike(field, each) == UNKNOWN]
        for spelling in (folded(value) + ending for value in declared for ending in ("", ".0")):
            if code := _lookalike(field, spelling):
                lookalikes[spelling] = string(attribute.value(int(code)))
    # A column of numbers cannot show how a value was spelled, unless all are plain and whole.
    is_whole = all(value.isdecimal() and value == str(int(value)) for value in attribute.values)
    stored = lookup(
        word,
        _stored_spellings(attribute) | {"nan": "NULL"},
        unseen if is_whole else UNREADABLE_TEXT,
    )
    rest = (
        f"\n        CASE WHEN typeof({given}) NOT IN {TEXT_TYPES} THEN {stored}"
        f"\n        WHEN {doubtful} THEN {UNREADABLE_TEXT} ELSE {unseen} END"
    )
    return (
        f"CASE WHEN {text} IN {strings(declared)} THEN {text}"
        f"\n      WHEN {text} IS NULL OR {word} IN {strings(unknowns)} THEN NULL"
        f"\n      ELSE {lookup(word, lookalikes, rest)} END"
    )


def _lookalike(field: Field, word: str) -> float | None:
    return field.meaning(f" {word}")  # the space rules out an exact match


def _stored_spellings(attribute: Attribute) -> dict[str, str]:
    """How values print once a loader has made numbers or Booleans of them."""
    spellings = {}
    for number, value in Discrete(*attribute.values).by_number.items():
        truth = [str(bool(number)).lower()] if number in (0, 1) else []
        for spelling in (repr(number), repr(number).removesuffix(".0"), *truth):
            spellings[spelling] = string(value)
    return spellings
