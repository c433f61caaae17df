"""Parses the formula of a defined attribute into postfix instructions, checking its types."""

import re
from collections.abc import Callable, Sequence
from enum import Enum

from c45py._kernels.parse.numerals import parse_numeral
from c45py.data.formula_units import COMPARISONS, Report, UnitCheck
from c45py.data.notations import NOTATIONS
from c45py.data.schema import Attribute, Instruction, Kind
from c45py.errors import did_you_mean, quoted

DEEPEST_NESTING = 50
FUNCTIONS = ("sin", "cos", "tan", "log", "exp", "int")
CALL = re.compile(rf"({'|'.join(FUNCTIONS)}) ?\(")
DATE, TIME = r"\d{4}([/-])\d\d\1\d\d", r"\d\d:\d\d(:\d\d)?"
LITERALS = (
    (re.compile(f"{DATE}[ T]{TIME}", re.ASCII), Kind.TIMESTAMP),
    (re.compile(DATE, re.ASCII), Kind.DATE),
    (re.compile(TIME, re.ASCII), Kind.TIME),
    (re.compile(r"\d+(\.\d+)?([eE][+-]?\d+)?", re.ASCII), Kind.CONTINUOUS),
)


class FormulaError(Exception):
    pass


class _Type(Enum):
    NUMBER = "a number"
    TEXT = "a discrete value"
    LOGICAL = "a condition"


class Scope:
    """The attributes that a formula may name, indexed once however many formulas there are."""

    def __init__(self, attributes: Sequence[Attribute]) -> None:
        self.attributes = attributes  # which grows as they are declared
        self.numbers: dict[str, int] = {}
        self.name_lengths: list[int] = []  # longest first
        self.kinds: dict[str, Kind] = {}  # of formulas' results, which keep their operands' units
        self._n_indexed = 0

    def catch_up(self) -> None:
        fresh = enumerate(self.attributes[self._n_indexed :], self._n_indexed)
        numbers = {a.name: number for number, a in fresh if not a.is_discarded}
        self.numbers |= numbers
        self.name_lengths = sorted({*self.name_lengths, *map(len, numbers)}, reverse=True)
        self._n_indexed = len(self.attributes)


def parse_formula(name: str, source: str, scope: Scope, warn: Report, doubt: Report) -> Attribute:
    """`doubt` is told of what C5.0 computes, but the writer cannot have meant."""
    scope.catch_up()
    parser = _FormulaParser(source, scope, warn, doubt)
    result = parser.disjunction()
    if parser.rest():
        raise parser.error("expected an operator, or a period at the end of the line")
    if result is _Type.TEXT:
        raise FormulaError('the result must be a number or a condition, such as `x = "value"`')
    scope.kinds[name] = parser.units.finish()
    kind, values = (Kind.DISCRETE, ("t", "f")) if result is _Type.LOGICAL else (Kind.CONTINUOUS, ())
    return Attribute(name, kind, values, formula=tuple(parser.program), source=source)


class _FormulaParser:
    """Recursive descent: one method for each level of precedence, loosest first."""

    def __init__(self, source: str, scope: Scope, warn: Report, doubt: Report) -> None:
        self.source = source
        self.position = 0
        self.earlier = scope.attributes
        self.numbers = scope.numbers
        self.name_lengths = scope.name_lengths
        self.defined_kinds = scope.kinds
        self.warn = warn
        self.units = UnitCheck(scope.attributes, doubt)
        self.program: list[Instruction] = []
        self.depth = 0
        self.last_type = _Type.NUMBER

    def rest(self) -> str:
        return self.source[self.position :].lstrip()

    def error(self, message: str) -> FormulaError:
        return FormulaError(f"at {quoted(self.rest()) if self.rest() else 'the end'}: {message}")

    def take(self, *words: str) -> str:
        self.position += self.source.startswith(" ", self.position)
        for word in words:
            if self.source.startswith(word, self.position):
                self.position += len(word)
                return word
        return ""

    def apply(self, operation: str, needs: _Type, *operands: _Type) -> None:
        for operand in operands:
            if operand is not needs:
                is_untested = (needs, operand) == (_Type.LOGICAL, _Type.TEXT)
                advice = '; test it, as in `x = "t"`' if is_untested else ""
                raise FormulaError(
                    f"`{operation}` needs {needs.value}, not {operand.value}{advice}"
                )
        self.program.append(Instruction(operation))
        self.units.apply(operation, len(operands))

    def push(self, operand: Instruction, kind: Kind = Kind.CONTINUOUS) -> None:
        self.program.append(operand)
        self.units.push(kind, operand)

    def chain(
        self, first: _Type, operand: Callable[[], _Type], needs: _Type, *operators: str
    ) -> _Type:
        while operator := self.take(*operators):
            self.apply(operator, needs, first, operand())
        return first

    def disjunction(self) -> _Type:
        return self.chain(self.conjunction(), self.conjunction, _Type.LOGICAL, "or")

    def conjunction(self) -> _Type:
        return self.chain(self.comparison(), self.comparison, _Type.LOGICAL, "and")

    def comparison(self) -> _Type:
        left = self.sum()
        if not (operator := self.take("!=", *COMPARISONS)):
            return left
        right = self.sum()
        operator = operator.replace("!=", "<>")
        if left is right is _Type.TEXT:
            self.warn_of_stray_value(*self.program[-2:])
        self.apply(operator, left if operator in ("=", "<>") else _Type.NUMBER, left, right)
        return _Type.LOGICAL

    def warn_of_stray_value(self, *operands: Instruction) -> None:
        named = {each.operation: each.operand for each in operands}
        number, text = named.get("attribute"), named.get("text")
        if isinstance(number, int) and isinstance(text, str):
            attribute = self.earlier[number]
            if not attribute.most_values and text not in attribute.values:
                self.warn(
                    f"attribute {quoted(attribute.name)} never equals {quoted(text)}"
                    + did_you_mean(text, attribute.values)
                )

    def sum(self) -> _Type:
        sign = self.take("+", "-")
        first = self.product()
        if sign:
            self.apply(f"unary {sign}", _Type.NUMBER, first)
        return self.chain(first, self.product, _Type.NUMBER, "+", "-")

    def product(self) -> _Type:
        return self.chain(self.power(), self.power, _Type.NUMBER, "*", "/", "%")

    def power(self) -> _Type:
        return self.chain(self.operand(), self.operand, _Type.NUMBER, "^")

    def operand(self) -> _Type:
        self.last_type = self.text() or self.attribute() or self.literal() or self.compound()
        return self.last_type

    def text(self) -> _Type | None:
        if not self.take('"'):
            return None
        end = self.source.find('"', self.position)
        if end < 0:
            raise self.error("the closing quote is missing")
        text, self.position = self.source[self.position : end], end + 1
        self.push(Instruction("N/A") if text == "N/A" else Instruction("text", text))
        return _Type.TEXT

    def attribute(self) -> _Type | None:
        """The longest name wins, so one called `t` does not hide `tan(`."""
        call = CALL.match(self.source, self.position)
        for length in self.name_lengths:
            name = self.source[self.position : self.position + length]
            if name in self.numbers and not (call and len(name) < len(call[0])):
                self.position += len(name)
                attribute = self.earlier[self.numbers[name]]
                kind = self.defined_kinds.get(name, attribute.kind)
                self.push(Instruction("attribute", self.numbers[name]), kind)
                return _Type.NUMBER if attribute.is_numeric else _Type.TEXT
        return None

    def literal(self) -> _Type | None:
        for pattern, kind in LITERALS:
            if match := pattern.match(self.source, self.position):
                notation = NOTATIONS[kind]
                value = parse_numeral(match[0], notation)
                if value is None:
                    raise self.error(f"this is not a valid {notation.name.lower()}")
                if kind is Kind.CONTINUOUS:
                    self.units.note_number(self.source, self.position)
                self.position = match.end()
                operation = "timestamp" if kind is Kind.TIMESTAMP else "number"
                self.push(Instruction(operation, value), kind)
                return _Type.NUMBER
        if special := self.take("?", "N/A"):
            self.push(Instruction(special))
            return self.last_type
        return None

    def compound(self) -> _Type:
        start = self.position
        function = self.take(*FUNCTIONS)
        if not self.take("("):
            self.position = start
            word = re.split(r"[-+*/%^()<>=!]| and | or ", self.rest())[0].strip()
            if any(each.name == word for each in self.earlier):
                raise self.error(
                    "an attribute that is `ignore` or `label` has no values; give it a type, and"
                    " list it under `attributes excluded:`"
                )
            raise self.error(
                "expected an attribute declared above, a value or `(`"
                + did_you_mean(word, self.numbers)
            )
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            raise FormulaError(
                f"parentheses are nested more than {DEEPEST_NESTING} deep;"
                " define the inner part as an attribute of its own"
            )
        result = self.disjunction()
        self.depth -= 1
        if not self.take(")"):
            raise self.error("expected `)`")
        if function:
            self.apply(function, _Type.NUMBER, result)
        return result
