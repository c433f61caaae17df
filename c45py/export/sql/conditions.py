"""The conditions of rules and branches, on the columns that hold the attributes' values."""

import math
from collections.abc import Iterable

from c45py.data.schema import UNKNOWN, Schema
from c45py.export.categories import may_not_apply, passing_texts
from c45py.export.sql.dialects.dialect import Dialect
from c45py.export.sql.syntax import LOWEST, NOT_APPLICABLE, conjunction, threshold
from c45py.export.sql.values import value_column
from c45py.models.conditions import Condition
from c45py.models.value_sets import ValueSet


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


def passes(values: ValueSet, schema: Schema, dialect: Dialect) -> str:
    """It is true or else, for a value that fails, false or NULL."""
    number, ways = values.attribute, []
    column = value_column(schema, number, dialect)
    if values.has_numbers:
        ways.append(_in_range(values, schema, dialect))
    if codes := tuple(passing_texts(values, schema).values()):
        ways.append(holds(Condition(number, codes=codes), schema, dialect))
    if UNKNOWN in values.codes:
        ways.append(f"{column} IS NULL")
    return f"({' OR '.join(ways)})" if len(ways) > 1 else "".join(ways) or "1 = 0"


def all_pass(sets: Iterable[ValueSet], schema: Schema, dialect: Dialect) -> str:
    return conjunction([passes(values, schema, dialect) for values in sets])


def _in_range(values: ValueSet, schema: Schema, dialect: Dialect) -> str:
    ends = [
        Condition(values.attribute, threshold=end, above=above)
        for end, above in ((values.low, True), (values.high, False))
        if math.isfinite(end)
    ]
    if not ends:
        return f"{value_column(schema, values.attribute, dialect)} > {LOWEST}"
    return all_hold(ends, schema, dialect)
