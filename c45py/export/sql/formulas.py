"""Formulas as columns, with the meanings that data/arithmetic.py gives their operations."""

from typing import NamedTuple

from c45py.data.arithmetic import (
    LEAST_WITHOUT_DECIMALS,
    ORDERINGS,
    SPARE_DIGITS,
    UNARY,
)
from c45py.data.schema import Schema
from c45py.export.sql.dialects.dialect import Dialect
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.rounding import rint, rounded
from c45py.export.sql.syntax import NOT_APPLICABLE, double, real
from c45py.export.sql.values import value_column

# Guarded, since most databases raise an error where the result should be unknown.
OPERATIONS = {
    "unary +": "{0}",
    "unary -": "- {0}",
    "sin": "sin({0})",
    "cos": "cos({0})",
    "tan": "tan({0})",
    "log": "CASE WHEN {0} > 0 THEN ln({0}) END",
    "exp": "CASE WHEN {0} < -700 THEN 0 WHEN {0} < 100 THEN exp({0}) END",
    "int": rint("{0}"),
    "+": "{0} + {1}",
    "-": "{0} - {1}",
    "*": "{0} * {1}",
    "/": "{0} / nullif({1}, 0)",
    "^": "CASE WHEN {0} = 0 THEN CASE WHEN {1} >= 0 THEN pow({0}, {1}) END"
    f" WHEN {{0}} < 0 AND {{1}} <> {rint('{1}')} THEN NULL"
    " WHEN abs({1}) > 1e-20 AND {1} * log10(abs({0})) < -300 THEN 0"
    " WHEN abs({1}) <= 1e-20 OR {1} * log10(abs({0})) < 39 THEN pow({0}, {1}) END",
}
CONNECTIVES = {
    "or": "CASE WHEN {0} = 1 OR {1} = 1 THEN 1 WHEN {0} = 0 AND {1} = 0 THEN 0 END",
    "and": "CASE WHEN {0} = 0 OR {1} = 0 THEN 0 WHEN {0} = 1 AND {1} = 1 THEN 1 END",
}
EQUALITIES = {"=": "CASE WHEN {} THEN 1 ELSE 0 END", "<>": "CASE WHEN {} THEN 0 ELSE 1 END"}
LOG = "log10(nullif(abs({}), 0))"
SIGNS_OF_LOGS = {"*": "+", "/": "-"}


class _Operand(NamedTuple):
    sql: str  # a column or a constant
    is_text: bool = False

    @property
    def number(self) -> str:
        return f"nullif({self.sql}, {NOT_APPLICABLE})"

    def beside(self, other: _Operand) -> str:
        return "'N/A'" if self.sql == NOT_APPLICABLE and other.is_text else self.sql


def add_formula(query: Pipeline, schema: Schema, number: int) -> None:
    dialect, attribute, stack = query.dialect, schema.attributes[number], list[_Operand]()
    for operation, operand in schema.instructions(attribute):
        if operation == "attribute":
            assert isinstance(operand, int)
            is_text = not schema.attributes[operand].is_numeric
            stack.append(_Operand(value_column(schema, operand, dialect), is_text))
        elif isinstance(operand, str):
            stack.append(_Operand(dialect.exact(dialect.string(operand)), is_text=True))
        elif operand is not None:
            stack.append(_Operand(dialect.double(real(operand))))
        elif operation in ("?", "N/A"):
            stack.append(_Operand("NULL" if operation == "?" else NOT_APPLICABLE))
        else:
            count = 1 if operation in UNARY else 2
            cancels = operation in schema.cancelling_operations
            stack[-count:] = [_Operand(_operate(query, operation, stack[-count:], cancels))]
    result = stack[0].sql
    value = dialect.double(result)
    if not attribute.is_numeric:
        value = dialect.exact(f"CASE {value} WHEN 1 THEN 't' WHEN 0 THEN 'f' END")
    query.add(value, result, name=value_column(schema, number, dialect))


def _operate(query: Pipeline, operation: str, operands: list[_Operand], cancels: bool) -> str:
    dialect, inputs = query.dialect, [operand.sql for operand in operands]
    if operation in CONNECTIVES:
        return query.add(CONNECTIVES[operation].format(*inputs), *inputs)
    if operation in EQUALITIES:
        left, right = operands
        same = dialect.same(left.beside(right), right.beside(left))
        return query.add(EQUALITIES[operation].format(same), *inputs)
    numbers = [operand.number for operand in operands]
    if operation in ORDERINGS:
        return query.add(dialect.integer(f"{numbers[0]} {operation} {numbers[1]}"), *inputs)
    if operation == "rounded /":
        return rounded(query, _divide(query, *operands))
    result = query.add(_arithmetic(dialect, operation, numbers), *inputs)
    if not cancels:
        return rounded(query, result)
    result = rounded(query, result, query.add(_size(result, numbers[0]), result, inputs[0]))
    if operation != "%":
        return result
    is_whole = f"abs({result}) >= abs({numbers[1]})"
    return query.add(f"CASE WHEN {is_whole} THEN 0 ELSE {result} END", result, inputs[1])


def _size(result: str, operand: str) -> str:
    """Of which twelve digits are kept."""
    spare, most = double(SPARE_DIGITS), double(LEAST_WITHOUT_DECIMALS)
    return (
        f"CASE WHEN abs({result}) >= {most} OR abs({operand}) < 1e-280 THEN {result}"
        f" WHEN abs({result}) >= abs({operand}) / {spare} THEN {result}"
        f" WHEN abs({operand}) / {spare} > {most} THEN {most} ELSE {operand} / {spare} END"
    )


def _arithmetic(dialect: Dialect, operation: str, numbers: list[str]) -> str:
    if operation == "%":
        return dialect.remainder(numbers[0], f"nullif({numbers[1]}, 0)")
    result = OPERATIONS[operation].format(*numbers)
    if dialect.stops_out_of_range and operation in SIGNS_OF_LOGS:
        size = f" {SIGNS_OF_LOGS[operation]} ".join(map(LOG.format, numbers))
        return f"CASE WHEN {size} < -300 THEN 0 WHEN {size} > 300 THEN NULL ELSE {result} END"
    return result


def _divide(query: Pipeline, left: _Operand, right: _Operand) -> str:
    single = query.dialect.single
    dividend = query.add(left.number, left.sql)
    divisor = query.add(f"nullif({right.number}, 0)", right.sql)
    decimals = "".join(
        f"\n      WHEN abs(round({dividend} * 1e{n}) / 1e{n} - {dividend})"
        f" <= 2e-6 * abs({dividend}) THEN {n}"
        for n in range(6)
    )
    digits = f"CASE WHEN abs({divisor}) > 1 THEN ceil(log10(abs({divisor}))) ELSE 0 END"
    scale = query.add(f"pow(10, {digits} + CASE{decimals} ELSE 6 END)", dividend, divisor)
    quotient = query.add(_arithmetic(query.dialect, "/", [dividend, divisor]), dividend, divisor)
    exact = f"CASE WHEN abs({quotient}) < 1e39 THEN {quotient} * {scale} END"
    rough = f"{single(dividend)} / nullif({single(divisor)}, 0) * {scale}"
    is_half = f"abs(abs({exact} - round({exact})) - 5e-1) < 1e-9 AND abs({rough} - {exact}) < 5e-1"
    scaled = query.add(
        f"CASE WHEN {is_half} THEN {rough} ELSE {exact} END", dividend, divisor, quotient, scale
    )
    return query.add(f"{rint(scaled)} / {scale}", scaled, scale)
