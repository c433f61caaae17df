"""Reads a .costs file: entries of the form `predicted class, true class: cost`."""

import re
from collections.abc import Callable

from c45py._kernels.parse.numerals import Notation, parse_numeral
from c45py._kernels.parse.tokens import Grammar, Scanner
from c45py.arrays import Singles
from c45py.data.costs import GREATEST_COST, LEAST_COST, cost_matrix
from c45py.data.schema import FIRST_VALUE, Attribute, Kind, Schema
from c45py.errors import MOST_SHOWN, InputError, quoted
from c45py.io.fields import Field
from c45py.io.text import Text


def parse_costs(text: Text, schema: Schema, warn: Callable[[str], None]) -> Singles | None:
    """costs[predicted, true], or None if every error costs 1."""
    entries: dict[tuple[int, int], float] = {}
    classes = Field(0, Attribute("class", Kind.DISCRETE, schema.classes), True, 0)
    scanner = Scanner(text.content, grammar=Grammar.DECLARATIONS)
    problems: list[str] = []
    while scanner.more() and len(problems) < MOST_SHOWN:
        start = scanner.position
        try:
            predicted, truth, cost = _read_entry(scanner, classes)
        except ValueError as error:
            is_split = re.fullmatch(rb"\d,\d", text.content[max(start - 2, 0) : start + 1])
            fault = "write a cost with no comma, as in 1000 or 2.5" if is_split else error
            problems.append(f"{text.place(start)}: {fault}")
        else:
            if predicted == truth and cost:
                warn(f"{text.place(start)}: ignored, since a right answer always costs 0")
            entries[predicted, truth] = cost
    if problems:
        raise InputError(*problems)
    return cost_matrix(entries, len(schema.classes))


def _read_entry(scanner: Scanner, classes: Field) -> tuple[int, int, float]:
    tokens: list[str] = []
    while len(tokens) < 3 and scanner.more():
        tokens.append(scanner.next_token()[0])
    if len(tokens) < 3:
        raise ValueError(
            f"{quoted(', '.join(tokens))} is not of the form `predicted class, true class: cost`"
        )
    numbers = []
    for token in tokens[:2]:
        if not (code := classes.meaning(token)):
            raise ValueError(f"{quoted(token)} {classes.complaint(token)}")
        numbers.append(int(code) - FIRST_VALUE)
    cost = parse_numeral(tokens[2], Notation.NUMBER)
    if cost is None or not (cost == 0 or LEAST_COST <= cost <= GREATEST_COST):
        raise ValueError(
            f"the cost {quoted(tokens[2])} must be 0 or a number from {LEAST_COST:g} to"
            f" {GREATEST_COST:g}"
        )
    return numbers[0], numbers[1], cost
