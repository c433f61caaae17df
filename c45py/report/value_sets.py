"""The tests of small trees and scorecards, in words."""

import math
from collections.abc import Iterable

from c45py.data.schema import FIRST_VALUE, NOT_APPLICABLE, UNKNOWN, Schema
from c45py.data.values import spell_value
from c45py.models.conditions import Condition
from c45py.models.value_sets import ValueSet, merged
from c45py.report.conditions import condition_text

FEW_VALUES = 4  # more are given by those that they leave out, if that is shorter


def values_text(values: ValueSet, schema: Schema) -> str:
    """Unknown and N/A pass only if they are named."""
    name, others = schema.attributes[values.attribute].name, []
    if NOT_APPLICABLE in values.codes and schema.knows_not_applicable(values.attribute):
        others.append("N/A")
    if UNKNOWN in values.codes:
        others.append("unknown")
    is_numeric = schema.attributes[values.attribute].is_numeric
    if text := (_numbers_text if is_numeric else _categories_text)(values, name, schema):
        return " or ".join([text, *others])
    return f"{name} is {' or '.join(others) or 'nothing'}"


def conjunction_text(sets: Iterable[ValueSet], schema: Schema) -> str:
    texts = [values_text(each, schema) for each in merged(sets)]
    texts = [f"({text})" if " or " in text and len(texts) > 1 else text for text in texts]
    return " and ".join(texts) or "always"


def _numbers_text(values: ValueSet, name: str, schema: Schema) -> str:
    if not values.has_numbers:
        return ""
    low, high = (
        spell_value(schema, values.attribute, end) if math.isfinite(end) else ""
        for end in (values.low, values.high)
    )
    if high:
        return f"{low} < {name} <= {high}" if low else f"{name} <= {high}"
    return f"{name} > {low}" if low else f"{name} has a value"


def _categories_text(values: ValueSet, name: str, schema: Schema) -> str:
    attribute = schema.attributes[values.attribute]
    codes = tuple(code for code in values.codes if code >= FIRST_VALUE)
    rest = [code for code in values.complement(schema).codes if code >= FIRST_VALUE]
    if not (codes and rest):
        return f"{name} has a value" if codes else ""
    if not attribute.ordered and len(codes) > max(FEW_VALUES, len(rest)):
        return f"{name} not in {{{', '.join(map(attribute.value, rest))}}}"
    return condition_text(Condition(values.attribute, codes=codes), schema)
