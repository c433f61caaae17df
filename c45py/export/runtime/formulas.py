"""Computes formulas for one case, as data/arithmetic.py does for columns."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from c45py.export.runtime.basics import NOT_APPLICABLE, Value, single
from c45py.export.runtime.numerals import LARGEST_NUMBER


def divide(dividend: float, divisor: float) -> float:
    """Keeps the dividend's decimals, and one more for each digit of the divisor."""
    errors = (abs(round(dividend * 10**n) / 10**n - dividend) for n in range(6))
    decimals = next((n for n, error in enumerate(errors) if error <= 2e-6 * abs(dividend)), 6)
    scale = 10.0 ** (decimals + math.ceil(math.log10(max(abs(divisor), 1))))
    scaled = dividend / divisor * scale
    if abs(abs(scaled - round(scaled)) - 0.5) < 1e-9 and single(divisor):
        rough = single(dividend) / single(divisor) * scale
        scaled = rough if abs(rough - scaled) < 0.5 else scaled
    return round(scaled) / scale


def to_twelve_digits(number: float, operand: float = 0) -> float | None:
    """With no decimals beyond the operand's fifteenth digit."""
    size = max(abs(number), min(abs(operand) / 1e3, 1e11), 1e-280)
    decimals = 11 - math.floor(math.log10(size))
    up, down = float(f"1e{max(decimals, 0)}"), float(f"1e{max(-decimals, 0)}")
    rounded = round(number * up / down) * down / up
    return rounded if abs(rounded) <= LARGEST_NUMBER else None


OF_ONE_NUMBER: dict[str, Callable[..., float]] = {
    "unary +": operator.pos,
    "unary -": operator.neg,
    "int": round,
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "log", "exp")},
}
OF_TWO_NUMBERS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "rounded /": divide,
    "%": math.fmod,
    "^": math.pow,
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}


def operate(operation: str, operands: Sequence[Value], cancels: bool) -> Value:
    """Conditions are 1 or 0."""
    if operation in ("=", "<>"):
        return float((operands[0] == operands[1]) == (operation == "="))
    numbers = [operand for operand in operands if isinstance(operand, float)]
    if operation in ("and", "or") and (decisive := float(operation == "or")) in numbers:
        return decisive
    if len(numbers) < len(operands):
        return None
    if operation in ("and", "or"):
        return numbers[0]
    functions = OF_ONE_NUMBER if len(numbers) == 1 else OF_TWO_NUMBERS
    try:
        result = to_twelve_digits(functions[operation](*numbers), numbers[0] if cancels else 0)
    except (ArithmeticError, ValueError):
        return None
    is_whole = cancels and operation == "%" and abs(result or 0) >= abs(numbers[1])
    return 0.0 if is_whole else result


class Formula(NamedTuple):
    instructions: Sequence[tuple[str, Value]]  # in postfix order
    is_condition: bool
    cancelling: Sequence[str]  # operations whose results are rounded by their left operands

    def compute(self, values: Mapping[str, Value]) -> Value:
        stack: list[Value] = []
        for operation, operand in self.instructions:
            if operation == "attribute":
                stack.append(values[str(operand)])
            elif operation in ("number", "text", "?", "N/A"):
                stack.append(NOT_APPLICABLE if operation == "N/A" else operand)
            else:
                count = 1 if operation in OF_ONE_NUMBER else 2
                stack[-count:] = [operate(operation, stack[-count:], operation in self.cancelling)]
        if self.is_condition:
            return "t" if stack[0] == 1 else "f" if stack[0] == 0 else None
        return stack[0]
