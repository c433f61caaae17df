"""Conditions in words, for rules and for trees."""

from typing import Any

from c45py.data.schema import Kind, Schema
from c45py.data.values import spell_value
from c45py.models.conditions import Condition

LINE_WIDTH = 80
TAB_WIDTH = 8


def condition_text(condition: Condition, schema: Schema, wrap: bool = False) -> str:
    """`wrap` breaks a long set of values as See5 does after a tab."""
    attribute = schema.attributes[condition.attribute]
    name, values = attribute.name, [attribute.value(code) for code in condition.codes]
    if not values:
        threshold = spell_value(schema, condition.attribute, condition.threshold)
        return f"{name} {'>' if condition.above else '<='} {threshold}"
    if len(values) == 1:
        return f"{name} = {values[0]}"
    if attribute.ordered:
        return f"{name} in [{values[0]}-{values[-1]}]"
    margin = TAB_WIDTH + len(name.encode()) + len(" in {")
    parts, column = [values[0]], margin + len(values[0].encode())
    for value in values[1:]:
        width = len(value.encode())
        if wrap and column + 2 + width >= LINE_WIDTH:
            parts.append(",\n" + " " * margin + value)
            column = margin + width
        else:
            parts.append(", " + value)
            column += 2 + width
    return f"{name} in {{{''.join(parts)}}}"


def condition_record(condition: Condition, schema: Schema) -> dict[str, Any]:
    attribute = schema.attributes[condition.attribute]
    if condition.codes:
        values = [attribute.value(code) for code in condition.codes]
        return {"attribute": attribute.name, "operator": "in", "values": values}
    return {
        "attribute": attribute.name,
        "operator": ">" if condition.above else "<=",
        "threshold": value_record(schema, condition.attribute, condition.threshold),
    }


def value_record(schema: Schema, attribute: int, number: float) -> float | str:
    """Dates and times are given as text, since their numbers mean nothing elsewhere."""
    if schema.attributes[attribute].kind is Kind.CONTINUOUS:
        return number
    return spell_value(schema, attribute, number)
