"""Classifies one case with a ruleset, as csrc/predict/rulesets.pyx does."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from c45py.export.runtime.basics import Decision, Value, single


def holds(value: Value, relation: str, operand: Any) -> bool:
    if relation == "in":
        return value in operand
    return isinstance(value, float) and (value > operand) == (relation == ">")


class Rule(NamedTuple):
    predicted: str
    vote: int  # its confidence in thousandths
    cover: float
    conditions: Sequence[tuple[str, str, Any]]


class Ruleset(NamedTuple):
    default_class: str
    rules: Sequence[Rule]

    def classify(self, values: Mapping[str, Value], classes: Sequence[str]) -> Decision:
        """The rules that apply vote. The winner's most specific rule gives the confidence."""
        voters: dict[str, list[Rule]] = {name: [] for name in (self.default_class, *classes)}
        for rule in self.rules:
            if all(holds(values[name], *test) for name, *test in rule.conditions):
                voters[rule.predicted].append(rule)
        winner = max(voters, key=lambda name: sum(rule.vote for rule in voters[name]))
        if not any(rule.vote for rule in voters[winner]):
            return winner, 0.5
        narrowest = min(voters[winner], key=lambda rule: (rule.cover, -rule.vote))
        return winner, single(narrowest.vote / 1000)
