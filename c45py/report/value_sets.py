"""The tests of small trees and scorecards, in words."""

import json
import math
import re
from collections.abc import Iterable

from c45py.data.schema import FIRST_VALUE, NOT_APPLICABLE, UNKNOWN, Schema
from c45py.data.values import spell_value
from c45py.models.value_sets import ValueSet, merged

FEW_VALUES = 4  # more are given by those that they leave out, if that is shorter
AMBIGUOUS = re.compile(r'[,{}"]|(^| )(or|and)( |$)')  # a value that could be read as several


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
    own, rest = (
        [_category(attribute.value(code)) for code in each.codes if code >= FIRST_VALUE]
        for each in (values, values.complement(schema))
    )
    if not (own and rest):
        return f"{name} has a value" if own else ""
    if len(own) == 1:
        return f"{name} = {own[0]}"
    if attribute.ordered and "-" not in own[0] + own[-1]:
        return f"{name} in [{own[0]}-{own[-1]}]"
    if len(own) > max(FEW_VALUES, len(rest)):
        return f"{name} not in {{{', '.join(rest)}}}"
    return f"{name} in {{{', '.join(own)}}}"


def _category(value: str) -> str:
    return json.dumps(value, ensure_ascii=False) if AMBIGUOUS.search(value) else value
