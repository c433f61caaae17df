"""An unordered set of rules that vote, with a default class."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, count, pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from c45py._kernels.predict.rulesets import vote
from c45py._kernels.rules.conditions import Conditions
from c45py.arrays import Array, Doubles
from c45py.data.dataset import View
from c45py.models.calibration import ByClass, Calibration
from c45py.models.classifier import Consultations, Predictions
from c45py.models.conditions import Condition
from c45py.workers import Workers

RULES_PER_TREE = 100  # so many take about as long to apply as a tree does


class Rule(NamedTuple):
    conditions: tuple[Condition, ...]
    label: int
    cover: float  # the training weight that satisfies the conditions
    correct: float
    lift: float  # its estimated accuracy over the class's share of the cases
    vote: int  # its confidence in thousandths
    weight: float = 0.0  # what it adds to the log-odds of its class, for the probabilities


def vote_of(cover: Array | float, correct: Array | float) -> Array:
    """Laplace's estimate of a rule's accuracy, in thousandths."""
    votes: Array = np.floor(
        1000 * (np.asarray(correct, float) + 1) / (np.asarray(cover, float) + 2) + 0.5
    )
    return votes


class _Ballot(NamedTuple):
    """Some rules as the kernel takes them."""

    conditions: list[Condition]
    members: Array
    table: Array
    weights: Doubles


def _ballot_of(rules: Sequence[Rule]) -> _Ballot:
    flat = list(chain.from_iterable(map(attrgetter("conditions"), rules)))
    numbers = dict(zip(dict.fromkeys(flat), count(), strict=False))
    rows = [(r.label, r.vote, len(r.conditions), r.cover, r.weight) for r in rules]
    labels, votes, sizes, covers, weights = np.array(rows, float).reshape(-1, 5).T
    stops = sizes.cumsum()
    order = np.lexsort((votes, -covers))  # the most specific gives the confidence, so goes last
    return _Ballot(
        list(numbers),
        np.fromiter(map(numbers.__getitem__, flat), np.int32, len(flat)),
        np.stack([labels, votes, stops - sizes, stops], axis=1).astype(np.int32)[order],
        weights[order],
    )


class _Fields(NamedTuple):
    rules: tuple[Rule, ...]
    default_class: int
    biases: ByClass = ()  # the classes' log-odds where no rule applies
    calibration: Calibration = Calibration()


class Ruleset(_Fields):
    @cached_property
    def _ballot(self) -> _Ballot:
        """Kept, since a file is scored a block at a time."""
        return _ballot_of(self.rules)

    @property
    def size(self) -> int:
        return len(self.rules)

    @property
    def kind(self) -> str:
        return "rules"

    @property
    def unit(self) -> str:
        return "rules"

    @property
    def is_trivial(self) -> bool:
        return not self.rules

    def predict(
        self,
        view: View,
        workers: Workers,
        consulted: Consultations | None = None,
        estimates: Doubles | None = None,
    ) -> Predictions:
        return self._vote(self._ballot, view, workers, consulted, None, estimates)

    @property
    def tested_attributes(self) -> list[int]:
        return sorted({condition.attribute for condition in self._ballot.conditions})

    @property
    def base_odds(self) -> Doubles:
        odds: Doubles = np.exp(self.biases) * np.array(self.calibration.count_factors or 1)
        return odds

    def expected_error(self) -> float:
        """By its rules' confidences."""
        cover = sum(rule.cover for rule in self.rules)
        return 1 - sum(rule.cover * rule.vote for rule in self.rules) / 1000 / (cover or 1)

    def predict_by_prefix(
        self, lengths: Sequence[int], view: View, workers: Workers
    ) -> Iterator[Predictions]:
        """What the first so many rules would predict, for each of some ascending lengths."""
        totals = np.zeros((len(view.rows), len(view.schema.classes)), np.int32)
        for start, stop in pairwise([0, *lengths]):
            yield self._vote(_ballot_of(self.rules[start:stop]), view, workers, None, totals, None)

    def _vote(
        self,
        ballot: _Ballot,
        view: View,
        workers: Workers,
        consulted: Consultations | None,
        totals: Array | None,
        estimates: Doubles | None,
    ) -> Predictions:
        conditions, base_odds = Conditions(ballot.conditions, view.dataset.native), self.base_odds
        labels = np.empty(len(view.rows), np.uint16)
        confidences = np.empty(len(view.rows), np.float32)

        def classify(start: int, stop: int) -> None:
            part = slice(start, stop)
            vote(
                conditions,
                ballot.members,
                ballot.table,
                self.default_class,
                view.rows[part],
                labels[part],
                confidences[part],
                consulted.bits[:, part] if consulted else None,
                None if totals is None else totals[part],
                ballot.weights,
                base_odds,
                None if estimates is None else estimates[part],
            )

        workers.map_ranges(classify, len(view.rows), 1 + len(ballot.table) // RULES_PER_TREE)
        return Predictions(labels, confidences)
