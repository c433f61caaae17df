"""The conditions of rules and branches, on the columns that hold the attributes' values."""

from collections.abc import Iterable

from c45py.data.schema import Schema
from c45py.export.sql.dialects.dialect import Dialect
from c45py.export.sql.syntax import LOWEST, NOT_APPLICABLE, conjunction, threshold
from c45py.export.sql.values import value_column
from c45py.models.conditions import Condition


def holds(condition: Condition, schema: Schema, dialect: Dialect) -> str:
    """It is NULL if the value is unknown."""
    number, attribute = condition.attribute, schema.attributes[condition.attribute]
    column = value_column(schema, number, dialect)
    if not attribute.is_numeric:
        first, *others = values = list(map(attribute.value, condition.codes))
        return (
            f"{column} IN {dialect.strings(values)}"
            if others
            else f"{column} = {dialect.string(first)}"
        )
    if condition.codes:
        return f"{column} = {NOT_APPLICABLE}"
    cut = threshold(condition.threshold)
    if condition.above:
        return f"{column} > {cut}"
    if may_not_apply(schema, number):  # N/A is held as a number below all others
        return f"{column} BETWEEN {LOWEST} AND {cut}"
    return f"{column} <= {cut}"


def all_hold(conditions: Iterable[Condition], schema: Schema, dialect: Dialect) -> str:
    return conjunction([holds(condition, schema, dialect) for condition in conditions])


def may_not_apply(schema: Schema, number: int) -> bool:
    return bool(schema.attributes[number].formula) or schema.knows_not_applicable(number)
