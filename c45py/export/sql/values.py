"""Reads a table's columns, whatever their types, as `c45py predict` reads a file's.

A numeric attribute becomes a double, and a discrete one its declared text. Unknown is NULL.
"""

import string as alphabets
from collections.abc import Iterator

from c45py.data.schema import UNKNOWN, Attribute, Kind, Schema
from c45py.export.runtime.values import Discrete
from c45py.export.sql.computed_columns import ComputedColumns
from c45py.export.sql.numerals import TEXT_TYPES, read_moment, read_number
from c45py.export.sql.syntax import (
    NOT_APPLICABLE,
    UNREADABLE,
    Step,
    double,
    identifier,
    lookup,
    string,
    strings,
)
from c45py.io.fields import ERROR_CELLS, WORDS_FOR_UNKNOWN, Field, folded

UNREADABLE_TEXT = "'?'"  # never a value
PLAIN_CHARACTERS = alphabets.ascii_lowercase + alphabets.digits + " !#$%&'()*+,-./:;<=>?@[]^_{|}~"


def given_column(number: int) -> str:
    return f"c{number}"


def value_column(schema: Schema, number: int) -> str:
    """The number keeps it apart from every other name in the query."""
    return identifier(f"{schema.attributes[number].name}#{number}")


def reading_steps(schema: Schema, columns: list[int], strict: bool) -> Iterator[Step]:
    """From _given to _readable."""
    computed, faults = ComputedColumns(list(map(given_column, columns))), ""
    for place in columns:
        attribute, given = schema.attributes[place], given_column(place)
        field = Field(place, attribute, False, schema.epoch_day, schema.knows_not_applicable(place))
        name, text = (
            value_column(schema, place),
            computed.add(f"trim(CAST({given} AS TEXT))", given),
        )
        if attribute.is_numeric:
            _numeric(computed, field, text, strict, name)
        else:
            computed.add(_category(field, given, text, strict), given, text, name=name)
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


def _numeric(computed: ComputedColumns, field: Field, text: str, strict: bool, name: str) -> None:
    attribute, reading, word = field.attribute, field.reading, f"lower({text})"
    if attribute.kind is Kind.CONTINUOUS:
        value = read_number(computed, given_column(field.number), text, reading)
    else:
        value = read_moment(computed, text, attribute.kind, reading, field.epoch_day)
    unknowns = [f"{text} IS NULL", f"{word} IN {strings(WORDS_FOR_UNKNOWN)}"]
    unknowns += [f"{text} = {string(marker)}" for marker in reading.unknown]
    if attribute.kind is Kind.CONTINUOUS:
        unknowns += [f"{value} = {double(marker)}" for marker in field.unknown_numbers]
    unseen = UNREADABLE if strict else "NULL"
    computed.add(
        f"CASE WHEN {' OR '.join(unknowns)} THEN NULL"
        f"\n      WHEN {word} = 'n/a' THEN {NOT_APPLICABLE if 'N/A' in field.meanings else unseen}"
        f"\n      WHEN {word} IN {strings(ERROR_CELLS)} THEN {unseen}"
        f"\n      ELSE coalesce({value}, {UNREADABLE}) END",
        text,
        value,
        name=name,
    )


def _category(field: Field, given: str, text: str, strict: bool) -> str:
    """Text is called unseen only where SQL can tell that predict would call it so."""
    attribute, word = field.attribute, f"lower({text})"
    declared = [value for value in field.meanings if value != "?"]
    spellings = {
        spelling: string(attribute.value(int(code))) if code else "NULL"
        for spelling, code in field.spellings.items()
    }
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
        unknowns = [each for each in WORDS_FOR_UNKNOWN if field.lookalike(each) == UNKNOWN]
        for spelling in (
            folded(value) + ending for value in declared for ending in ("", ".0", ".")
        ):
            if code := field.lookalike(spelling):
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
        f"{''.join(f'\n      WHEN {text} = {string(k)} THEN {v}' for k, v in spellings.items())}"
        f"\n      WHEN {text} IS NULL OR {word} IN {strings(unknowns)} THEN NULL"
        f"\n      ELSE {lookup(word, lookalikes, rest)} END"
    )


def _stored_spellings(attribute: Attribute) -> dict[str, str]:
    """How values print once a loader has made numbers or Booleans of them."""
    spellings = {}
    for held, value in Discrete(*attribute.values).by_number.items():
        truth = [str(bool(held)).lower()] if held in (0, 1) else []
        for spelling in (repr(held), repr(held).removesuffix(".0"), *truth):
            spellings[spelling] = string(value)
    return spellings
