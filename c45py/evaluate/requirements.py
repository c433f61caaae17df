"""Bounds that a classifier's measures must meet."""

import math
import operator
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from c45py.errors import did_you_mean, quoted
from c45py.evaluate.measure_names import MEASURES

RELATIONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
NAMES = {"cost": "mean_cost"} | {name: name for name in MEASURES}
FORM = re.compile(r"(\w+) *([<>]=?) *([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?) *(%?)", re.ASCII)
ROUNDING = 1e-7  # costs are in single precision


class Requirement(NamedTuple):
    text: str
    measure: str
    relation: str
    bound: float

    def holds_for(self, value: float | None) -> bool:
        if value is None:
            return False
        is_equal = math.isclose(value, self.bound, rel_tol=ROUNDING, abs_tol=1e-15)
        return bool(RELATIONS[self.relation](self.bound if is_equal else value, self.bound))


class Check(NamedTuple):
    requirement: Requirement
    value: float | None
    is_met: bool

    @property
    def shown(self) -> str:
        """The value, with enough digits that it does not seem to say otherwise."""
        if self.value is None:
            return "undefined"
        texts = (f"{self.value:.{digits}g}" for digits in range(4, 18))
        return next(t for t in texts if self.requirement.holds_for(float(t)) == self.is_met)


def parse_requirement(text: str) -> Requirement:
    """A ValueError says what is wrong with it."""
    if not (match := FORM.fullmatch(text.strip().lower())):
        raise ValueError(
            f"{quoted(text)} is not a measure, one of >= <= > <, and a number; write it as"
            " 'auc>=0.8', with the quotes, or the shell takes > and < for itself"
        )
    name, relation, number, percent = match.groups()
    if name not in NAMES:
        raise ValueError(
            f"there is no measure {quoted(name)}{did_you_mean(name, NAMES)};"
            f" choose from {', '.join(NAMES)}"
        )
    measure, bound = MEASURES[NAMES[name]], float(number)
    if percent or not measure.least <= bound <= measure.most:
        end = "up" if math.isinf(measure.most) else f"to {measure.most:.3g}"
        is_percentage = measure.most == 1 and 0 <= bound <= 100
        advice = f"; for {bound:g}%, write {bound / 100:g}" if is_percentage else ""
        raise ValueError(
            f"{name} runs from {measure.least} {end}, so is never {number}{percent}{advice}"
        )
    requirement = Requirement(name + relation + number, NAMES[name], relation, bound)
    if not any(map(requirement.holds_for, (measure.least, measure.most))):
        raise ValueError(f"no classifier can have {requirement.text}")
    return requirement


def check(requirements: Sequence[Requirement], values: Mapping[str, float | None]) -> list[Check]:
    return [
        Check(each, values[each.measure], each.holds_for(values[each.measure]))
        for each in requirements
    ]
