"""Computes formulas on whole columns, with C5.0's meaning for each operation but division.

Every value is a double: texts are numbered, conditions are 1 or 0, NaN is unknown and minus
infinity is N/A.
"""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np

from c45py.arrays import Array, Doubles
from c45py.data.columns import Column, column_of_meanings
from c45py.data.schema import (
    FIRST_VALUE,
    LARGEST_NUMBER,
    NOT_APPLICABLE_NUMBER,
    UNKNOWN,
    UNKNOWN_NUMBER,
    Attribute,
    Schema,
)

SIGNIFICANT_DIGITS = 12
# A small difference or remainder is rounded as if it were this much smaller than its operand,
# which keeps the 15 digits that the operand can hold. It never loses a whole number's digits.
SPARE_DIGITS = 1e3
LEAST_WITHOUT_DECIMALS = 1e11


def with_formulas(
    schema: Schema, columns: dict[int, Column], count: int, wanted: Iterable[int]
) -> dict[int, Column]:
    columns = dict(columns)
    for number in sorted(wanted):
        if (attribute := schema.attributes[number]).formula:
            inputs = {source: columns[source].meanings() for source in attribute.inputs}
            columns[number] = column_of_meanings(
                attribute, _compute(schema, attribute, inputs, count)
            )
    return columns


def _compute(schema: Schema, attribute: Attribute, columns: dict[int, Array], count: int) -> Array:
    """A defined attribute's column, from the columns before it."""
    texts: dict[str, int] = {}
    numbered = {
        number: _numbered(schema.attributes[number].values, texts)
        for number in set(attribute.inputs)
        if not schema.attributes[number].is_numeric
    }
    stack: list[Doubles] = []
    with np.errstate(all="ignore"):
        for operation, operand in schema.instructions(attribute):
            if operation == "attribute":
                assert isinstance(operand, int)
                column = columns[operand]
                stack.append(numbered[operand][column] if operand in numbered else column)
            elif operation in UNARY:
                stack.append(_tidy(UNARY[operation](_numeric(stack.pop()))))
            elif operation in ARITHMETIC or operation in ORDERINGS or operation in LOGIC:
                right, cancels = stack.pop(), operation in schema.cancelling_operations
                stack.append(_binary(operation, stack.pop(), right, cancels))
            else:
                if isinstance(operand, str):
                    operand = texts.setdefault(operand, len(texts))
                stack.append(np.array([SPECIALS.get(operation, operand)], np.float64))
    result = np.broadcast_to(stack.pop(), count)
    if attribute.is_numeric:
        return result + 0.0  # a copy, and without -0
    codes = np.where(np.isfinite(result), FIRST_VALUE + 1 - result, UNKNOWN)
    return codes.astype(np.uint16)


def _numbered(values: tuple[str, ...], texts: dict[str, int]) -> Doubles:
    """By code. Equal texts get equal numbers, whichever attribute they belong to."""
    numbers = [texts.setdefault(value, len(texts)) for value in values]
    return np.array([UNKNOWN_NUMBER, NOT_APPLICABLE_NUMBER, *numbers])


def _numeric(values: Doubles) -> Doubles:
    return np.where(values == NOT_APPLICABLE_NUMBER, UNKNOWN_NUMBER, values)


def _binary(operation: str, left: Doubles, right: Doubles, cancels: bool) -> Doubles:
    if operation in LOGIC:
        return LOGIC[operation](left, right).astype(np.float64)
    left, right = _numeric(left), _numeric(right)
    unknown = np.isnan(left) | np.isnan(right)
    if operation in ORDERINGS:
        return np.where(unknown, UNKNOWN_NUMBER, ORDERINGS[operation](left, right))
    result = _tidy(ARITHMETIC[operation](left, right), left if cancels else 0)
    if cancels and operation == "%":  # 7 % 0.1 comes to just under 0.1
        result = np.where(np.abs(result) >= np.abs(right), 0, result)
    return np.where(unknown, UNKNOWN_NUMBER, result)


def _power_of_ten(exponents: Doubles) -> Doubles:
    """At least 1. NumPy's own powers differ in the last bit from one processor to another."""
    places = np.nan_to_num(exponents).clip(0, len(_powers()) - 1).astype(np.intp)
    return _powers().take(places)


@cache
def _powers() -> Doubles:
    return np.array([float(f"1e{exponent}") for exponent in range(310)])


def _round_to_decimals(values: Doubles, decimals: Doubles) -> Doubles:
    # Only positive powers of ten are exact.
    up, down = _power_of_ten(decimals), _power_of_ten(-decimals)
    return np.rint(values * up / down) * down / up


def _tidy(values: Doubles, operand: Doubles | float = 0) -> Doubles:
    """Round off the noise of binary arithmetic, so that 0.1 + 0.2 equals 0.3."""
    least = np.clip(np.abs(operand) / SPARE_DIGITS, 1e-280, LEAST_WITHOUT_DECIMALS)
    magnitudes = np.floor(np.log10(np.maximum(np.abs(values), least)))
    rounded = _round_to_decimals(values, SIGNIFICANT_DIGITS - 1 - magnitudes)
    return np.where(np.abs(rounded) <= LARGEST_NUMBER, rounded, UNKNOWN_NUMBER)


def _divide(dividend: Doubles, divisor: Doubles) -> Doubles:
    """C5.0 keeps the dividend's decimals, and one more for each digit of the divisor."""
    decimals = np.full(dividend.shape, 6.0)
    for fewer in range(5, -1, -1):
        error = np.rint(dividend * 10**fewer) / 10**fewer - dividend
        decimals[np.abs(error) <= 2e-6 * np.abs(dividend)] = fewer
    digits: Array = np.ceil(np.log10(np.abs(divisor).clip(min=1)))
    scale = _power_of_ten(decimals + digits)
    scaled = dividend / divisor * scale
    # Which way a half goes, as in 27 / 0.4, is decided there by single-precision operands.
    single = dividend.astype(np.float32).astype(np.float64) / divisor.astype(np.float32) * scale
    is_half = (np.abs(np.abs(scaled - np.rint(scaled)) - 0.5) < 1e-9) & (abs(single - scaled) < 0.5)
    quotient: Doubles = np.rint(np.where(is_half, single, scaled)) / scale
    return quotient


def _equal(left: Doubles, right: Doubles) -> Array:
    same: Array = (left == right) | (np.isnan(left) & np.isnan(right))
    return same


def _either(left: Doubles, right: Doubles) -> Doubles:
    return np.where((left == 1) | (right == 1), 1, np.maximum(_numeric(left), _numeric(right)))


Binary = dict[str, Callable[[Doubles, Doubles], Array]]

SPECIALS = {"?": UNKNOWN_NUMBER, "N/A": NOT_APPLICABLE_NUMBER}
UNARY: dict[str, Callable[[Doubles], Doubles]] = {
    "unary +": np.positive,
    "unary -": np.negative,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "log": np.log,
    "exp": np.exp,
    "int": np.rint,
}
ARITHMETIC: Binary = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "rounded /": _divide,
    "%": np.fmod,
    "^": np.power,
}
ORDERINGS: Binary = {">": np.greater, ">=": np.greater_equal, "<": np.less, "<=": np.less_equal}
LOGIC: Binary = {
    "=": _equal,
    "<>": lambda left, right: ~_equal(left, right),
    "or": _either,
    "and": lambda left, right: 1 - _either(1 - _numeric(left), 1 - _numeric(right)),
}
