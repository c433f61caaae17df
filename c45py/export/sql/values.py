"""Reads a table's columns, whatever their types, as `c45py predict` reads a file's.

A numeric attribute becomes a double, and a discrete one its declared text. Unknown is NULL.
"""

import math
import re
import string as alphabets

from c45py.data.schema import LARGEST_NUMBER, UNKNOWN, Attribute, Kind, Schema
from c45py.export.runtime.values import Discrete
from c45py.export.sql.dialects.dialect import Dialect
from c45py.export.sql.numerals import read_moment, read_number
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.syntax import NOT_APPLICABLE, UNREADABLE, Step, double
from c45py.io.fields import ERROR_CELLS, WORDS_FOR_UNKNOWN, Field, folded, plainest
from c45py.models.model import Model

LONGEST_NAME = 40
UNREADABLE_TEXT = "'?'"  # never a value
PLAIN_CHARACTERS = alphabets.ascii_lowercase + alphabets.digits + " !#$%&'()*+,-./:;<=>?@[]^_{|}~"


def given_column(number: int) -> str:
    return f"c{number}"


def value_column(schema: Schema, number: int, dialect: Dialect) -> str:
    return readable_column(schema.attributes[number].name, str(number), dialect)


def readable_column(name: str, tag: str, dialect: Dialect) -> str:
    """The name is only for the reader. The tag keeps it apart from every other."""
    plain = re.sub(r"(?a)\W+", "_", name)[:LONGEST_NAME]
    return dialect.identifier(f"{plain}#{tag}")


def tested_columns(model: Model, dialect: Dialect) -> list[str]:
    return [value_column(model.schema, n, dialect) for n in model.classifier.tested_attributes]


def keep_tested(query: Pipeline, model: Model, *others: str) -> None:
    """Makes the step _inputs."""
    kept = dict.fromkeys([*tested_columns(model, query.dialect), *others])
    query.compute("_inputs", "The attributes that are tested.", list(kept))


def read_values(query: Pipeline, schema: Schema, columns: list[int], strict: bool) -> None:
    """From the given columns to the values of the cases that can be read."""
    dialect, names, faults = query.dialect, [], ""
    for place in columns:
        attribute, given = schema.attributes[place], given_column(place)
        field = Field(place, attribute, False, schema.epoch_day, schema.knows_not_applicable(place))
        is_moment = attribute.is_numeric and attribute.kind is not Kind.CONTINUOUS
        text = dialect.moment_text(given) if is_moment else dialect.text(given)
        text, name = query.add(f"trim({text})", given), value_column(schema, place, dialect)
        if attribute.is_numeric:
            _numeric(query, field, text, strict, name)
        else:
            category = _category(field, given, text, strict, dialect)
            query.add(dialect.exact(category), given, text, name=name)
        names.append(name)
        mark = UNREADABLE if attribute.is_numeric else UNREADABLE_TEXT
        faults += f" WHEN {name} = {mark} THEN FALSE"
    query.compute(
        "_read",
        f"Their meanings. Unknown is NULL, and a numeric N/A is {NOT_APPLICABLE}."
        f" {UNREADABLE} and {UNREADABLE_TEXT} mark what cannot be read.",
        names,
    )
    body = dialect.fenced(", ".join(["id", *names]), query.source)
    if faults:
        body = f"SELECT * FROM ({body}) AS cases\n  WHERE CASE{faults} ELSE TRUE END"
    query.follow(Step("_readable", "", body), ["id"], names)


def _numeric(query: Pipeline, field: Field, text: str, strict: bool, name: str) -> None:
    string, strings = query.dialect.string, query.dialect.strings
    attribute, reading, word = field.attribute, field.reading, f"lower({text})"
    if attribute.kind is Kind.CONTINUOUS:
        value = read_number(query, given_column(field.number), text, reading)
    else:
        value = read_moment(query, text, attribute.kind, reading, field.epoch_day)
    unknowns = [f"{text} IS NULL", f"{word} IN {strings(WORDS_FOR_UNKNOWN)}"]
    unknowns += [f"{text} = {string(marker)}" for marker in reading.unknown]
    if attribute.kind is Kind.CONTINUOUS:
        unknowns += [f"{value} = {double(marker)}" for marker in field.unknown_numbers]
    unseen = UNREADABLE if strict else "NULL"
    query.add(
        f"CASE WHEN {' OR '.join(unknowns)} THEN NULL"
        f"\n      WHEN {word} = 'n/a' THEN {NOT_APPLICABLE if 'N/A' in field.meanings else unseen}"
        f"\n      WHEN {word} IN {strings(ERROR_CELLS)} THEN {unseen}"
        f"\n      WHEN abs({value}) <= {double(LARGEST_NUMBER)} THEN {query.dialect.double(value)}"
        f" ELSE {UNREADABLE} END",
        text,
        value,
        name=name,
    )


def _category(field: Field, given: str, text: str, strict: bool, dialect: Dialect) -> str:
    """Text is called unseen only where SQL can tell that predict would call it so."""
    string, strings, lookup = dialect.string, dialect.strings, dialect.lookup
    attribute, word = field.attribute, f"lower({text})"
    declared = [value for value in field.meanings if value != "?"]
    spellings = {
        spelling: string(attribute.value(int(code))) if code else "NULL"
        for spelling, code in field.spellings.items()
    }
    unseen = UNREADABLE_TEXT if strict else "NULL"
    doubtful = (
        f"{text} LIKE '%  %' OR {text} LIKE '\"%\"'"
        f" OR {text} < ' ' OR substr({text}, {dialect.length(text)}) < ' '"
    )
    unknowns, lookalikes = ["", "?"], {}
    if not attribute.most_values:
        doubtful = (
            f"NOT {dialect.has_only(word, PLAIN_CHARACTERS)}"
            f" OR {text} LIKE '%  %' OR {text} LIKE '%.0%0'"
        )
        unknowns = [each for each in WORDS_FOR_UNKNOWN if field.lookalike(each) == UNKNOWN]
        stems = [each for value in map(folded, declared) for each in (value, plainest(value))]
        stems = [*dict.fromkeys(stems), "true", "false"]
        for spelling in (stem + ending for stem in stems for ending in ("", ".0", ".")):
            if code := field.lookalike(spelling):
                lookalikes[spelling] = string(attribute.value(int(code)))
    stored = _stored(attribute, given, text, unseen, dialect)
    rest = (
        f"\n        CASE WHEN NOT {dialect.is_text(given)} THEN {stored}"
        f"\n        WHEN {doubtful} THEN {UNREADABLE_TEXT} ELSE {unseen} END"
    )
    return (
        f"CASE WHEN {text} IN {strings(declared)} THEN {text}"
        f"{''.join(f'\n      WHEN {text} = {string(k)} THEN {v}' for k, v in spellings.items())}"
        f"\n      WHEN {text} IS NULL OR {word} IN {strings(unknowns)} THEN NULL"
        f"\n      ELSE {lookup(word, lookalikes, rest)} END"
    )


def _stored(attribute: Attribute, given: str, text: str, unseen: str, dialect: Dialect) -> str:
    """The value of which a loader has made a number or a Boolean."""
    values = {n: dialect.string(v) for n, v in Discrete(*attribute.values).by_number.items()}
    # A column of numbers cannot show how a value was spelled, unless all are plain and whole.
    is_whole = all(value.isdecimal() and value == str(int(value)) for value in attribute.values)
    otherwise = unseen if is_whole else UNREADABLE_TEXT
    if pairs := "".join(
        f" WHEN {double(n)} THEN {v}" for n, v in values.items() if math.isfinite(n)
    ):
        otherwise = f"CASE {dialect.number(given, text)}{pairs} ELSE {otherwise} END"
    truths = {str(bool(n)).lower(): value for n, value in values.items() if n in (0, 1)}
    return dialect.lookup(f"lower({text})", truths | {"nan": "NULL"}, otherwise)
