"""Puts the stages of the query together: values, formulas, the kind's own, and calibration."""

from collections.abc import Callable
from typing import NamedTuple

from c45py.data.readings import DURATIONS
from c45py.data.schema import Kind, Schema
from c45py.errors import InputError, quoted
from c45py.export.exporter import Exporter, calibration_of, needed_attributes, title
from c45py.export.sql.boosting import combined
from c45py.export.sql.calibration import calibrated
from c45py.export.sql.dialects.dialect import ROW, Dialect
from c45py.export.sql.formulas import add_formula
from c45py.export.sql.names import added_names, heading, headings
from c45py.export.sql.numerals import UNREADABLE_FEATURES
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.syntax import choice
from c45py.export.sql.values import given_column, read_values
from c45py.models.ensemble import Ensemble
from c45py.models.model import Model

HEADING = """-- {title}
-- For {requirement}.
-- It adds the predicted class and {added} to each row.
-- NULL, '' and '?' are unknown. A row with a value that cannot be read gets NULL in these.
-- A category not seen before {unseen}.
"""


class Request(NamedTuple):
    dialect: Dialect
    table: list[str]  # the parts of a name, such as a schema's and a table's
    strict: bool = False
    probabilities: bool = False


def sql_query(model: Model, kind: Exporter, request: Request, warn: Callable[[str], None]) -> str:
    schema, dialect, (columns, formulas) = model.schema, request.dialect, needed_attributes(model)
    table = ".".join(map(dialect.identifier, request.table))
    given = _given(schema, columns, dialect)
    query = Pipeline(dialect, dialect.opening(table, given), given)
    read_values(query, schema, columns, request.strict)
    for number in formulas:
        add_formula(query, schema, number)
    results = _add_results(query, model, kind, request.probabilities)
    query.steps += dialect.last_steps()
    _check(query, request.table)
    names = added_names(list(results.values()), headings(schema, columns, dialect), dialect, warn)
    added = dict(zip(results, map(dialect.identifier, names), strict=True))
    _warn_of_unreadable(schema, columns, warn)
    kept = _kept_columns(schema, columns, len(added), dialect, warn)
    text = (
        HEADING.format(
            title=title(model),
            requirement=dialect.requirement,
            added="the probabilities" if request.probabilities else "its probability",
            unseen="cannot be read" if request.strict else "is unknown",
        )
        + query.with_clause()
        + f"\nSELECT {kept}{dialect.closing(table, given, added)};\n"
    )
    if caution := dialect.caution(text):
        warn(caution)
    return text


def _given(schema: Schema, columns: list[int], dialect: Dialect) -> dict[str, str]:
    """What is taken from each row of the table, by its alias."""
    given = {}
    for number in columns:
        attribute = schema.attributes[number]
        given[given_column(number)] = column = f"{ROW}.{dialect.identifier(heading(attribute))}"
        has_numbers = attribute.kind is Kind.CONTINUOUS or any(map(str.isdecimal, attribute.values))
        if has_numbers and (key := dialect.number_key(column)):
            given[f"k{number}"] = key
    return given


def _add_results(
    query: Pipeline, model: Model, kind: Exporter, probabilities: bool
) -> dict[str, str]:
    """The columns of _results, each with the name that `predict` gives it."""
    classifier, classes = model.classifier, model.schema.classes
    decision = kind.sql_decision(model, query)
    if isinstance(classifier, Ensemble):
        decision = combined(query, decision, classifier)
    label, shares = calibrated(query, decision, calibration_of(model))
    query.add(choice(label, list(map(query.dialect.string, classes))), label, name="predicted")
    query.add(choice(label, shares), label, *shares, name="confidence")
    results = {"predicted": "predicted", "confidence": "confidence"}
    if probabilities:
        results |= {share: f"p({name})" for share, name in zip(shares, classes, strict=True)}
    query.compute("_results", "The class, and the estimates made into probabilities.", [*results])
    return results


def _check(query: Pipeline, table: list[str]) -> None:
    if len(query.steps) > query.dialect.most_steps:
        raise query.beyond_limit(len(query.steps), "stages", query.dialect.most_steps)
    if len(table) == 1 and table[0].lower() in {step.name for step in query.steps}:
        raise InputError(
            f"the query has a step named {quoted(table[0])}; give the table's schema too,"
            f" as in --table main.{table[0]}"
        )


def _warn_of_unreadable(schema: Schema, columns: list[int], warn: Callable[[str], None]) -> None:
    for attribute in (schema.attributes[number] for number in columns):
        for feature in sorted(set(attribute.reading.features) & set(UNREADABLE_FEATURES)):
            warn(
                f"SQL cannot read the {feature} that column {quoted(attribute.name)} had when"
                " it was imported, and gives NULL for such rows; write the column plainly, or use"
                " --to python"
            )
        if DURATIONS in attribute.reading.features:
            warn(
                f"column {quoted(attribute.name)} held durations, which databases keep in other"
                " units; give it to the query as a number of seconds"
            )


def _kept_columns(
    schema: Schema, columns: list[int], n_added: int, dialect: Dialect, warn: Callable[[str], None]
) -> str:
    attributes = schema.attributes
    if sum(not attribute.formula for attribute in attributes) + n_added <= dialect.most_columns:
        return f"{dialect.kept_row}.*"
    warn(
        f"{dialect.name} allows about {dialect.most_columns:,} columns, so the query returns only"
        " labels and those that it needs"
    )
    kept = [a for n, a in enumerate(attributes) if a.kind is Kind.LABEL or n in columns]
    names = (f"{dialect.kept_row}.{dialect.identifier(heading(attribute))}" for attribute in kept)
    return ", ".join(names) or "NULL AS nothing_needed"
