"""The values that exported code holds, as text, for an attribute's codes."""

from c45py.data.schema import NOT_APPLICABLE, UNKNOWN, Schema
from c45py.io.fields import Field
from c45py.models.binning import Bins
from c45py.models.value_sets import ValueSet


def codes_by_text(schema: Schema, number: int) -> dict[str, int]:
    """Without unknown, and with N/A only if a case can have it."""
    attribute = schema.attributes[number]
    has_not_applicable = may_not_apply(schema, number)
    if attribute.is_numeric:
        return {"N/A": NOT_APPLICABLE} if has_not_applicable else {}
    meanings = Field(number, attribute, False, 0, has_not_applicable).meanings
    return {text: int(code) for text, code in meanings.items() if code != UNKNOWN}


def may_not_apply(schema: Schema, number: int) -> bool:
    return bool(schema.attributes[number].formula) or schema.knows_not_applicable(number)


def passing_texts(values: ValueSet, schema: Schema) -> dict[str, int]:
    """With their codes."""
    codes, known = set(values.codes), codes_by_text(schema, values.attribute)
    return {text: code for text, code in known.items() if code in codes}


def bins_by_text(bins: Bins, schema: Schema) -> tuple[dict[str, int], int]:
    """Of a discrete attribute; and the bin for unknown."""
    assert bins.by_code is not None
    numbers, known = bins.by_code.tolist(), codes_by_text(schema, bins.attribute)
    return {text: numbers[code] for text, code in known.items()}, numbers[UNKNOWN]
