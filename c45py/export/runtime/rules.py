"""Classifies one case with a ruleset, as csrc/predict/rulesets.pyx does."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from c45py.export.runtime.basics import Decision, Value, first_highest, single, softmax

MOST_WEIGHT = 300  # of the rules for one class together


def holds(value: Value, relation: str, operand: Any) -> bool:
    if relation == "in":
        return value in operand
    return isinstance(value, float) and (value > operand) == (relation == ">")


class Rule(NamedTuple):
    predicted: str
    vote: int  # its confidence in thousandths
    cover: float
    weight: float  # what it adds to the log-odds of its class
    conditions: Sequence[tuple[str, str, Any]]


class Ruleset(NamedTuple):
    default_class: str
    biases: Sequence[float]  # the classes' log-odds where no rule applies
    rules: Sequence[Rule]

    def classify(self, values: Mapping[str, Value], classes: Sequence[str]) -> Decision:
        """The rules that apply vote. The winner's most specific rule gives the ruleset's vote."""
        voters: dict[str, list[Rule]] = {name: [] for name in classes}
        for rule in self.rules:
            if all(holds(values[name], *test) for name, *test in rule.conditions):
                voters[rule.predicted].append(rule)
        votes, log_odds = [], []
        for bias, rules in zip(self.biases, voters.values(), strict=True):
            votes.append(sum(rule.vote for rule in rules))
            weight = sum(rule.weight for rule in rules)
            log_odds.append(bias + min(max(weight, -MOST_WEIGHT), MOST_WEIGHT))
        label, vote = first_highest(votes, classes.index(self.default_class)), 0.5
        if votes[label]:
            narrowest = min(voters[classes[label]], key=lambda rule: (rule.cover, -rule.vote))
            vote = single(narrowest.vote / 1000)
        return Decision(label, softmax(log_odds), vote)
