"""The conditions that most moved each case's probability of a class, in plain words."""

import math
from functools import lru_cache

import numpy as np

from c45py.arrays import Array, Doubles, Labels
from c45py.data.dataset import View
from c45py.data.schema import NOT_APPLICABLE_NUMBER, UNKNOWN, Kind, Schema
from c45py.data.twins import blank_cases
from c45py.data.values import spell_value
from c45py.models.classifier import Classifier
from c45py.models.ensemble import members_of
from c45py.report.presenter import Presenter
from c45py.workers import Workers

DIGITS = 12  # of an amount; the rest are the noise of its sum
MOST_REMEMBERED, MOST_CELLS_REMEMBERED = 1 << 14, 1 << 19


class Reasons:
    """An attribute gives one reason at most: all that the classifier asked of its value."""

    def __init__(self, classifier: Classifier, schema: Schema, kind: Presenter) -> None:
        self.schema, self.attributes = schema, classifier.tested_attributes
        self._members = [kind.influences(member) for member in members_of(classifier)]
        self._places = np.zeros(len(schema.attributes), np.intp)
        self._places[self.attributes] = range(len(self.attributes))
        self._words = lru_cache(MOST_REMEMBERED)(self._reason)
        self._of_blank: dict[bytes, Doubles] = {}  # by target and codes

    def totals(self, view: View, targets: Labels, workers: Workers) -> Doubles:
        """The amounts, the lows and the highs, each by case and tested attribute.

        A case with no known number visits much of a tree, so its figures are kept for its twins.
        """
        if (blank := blank_cases(view, self.attributes)) is None:
            return self._totals(view, targets, workers)
        if len(self._of_blank) * len(self.attributes) > MOST_CELLS_REMEMBERED:
            self._of_blank.clear()
        codes = np.column_stack([targets[blank], *map(view.take(blank).codes, self.attributes)])
        keys = [row.tobytes() for row in codes.astype(np.uint16)]
        new = {key: at for key, at in zip(keys, blank, strict=True) if key not in self._of_blank}
        is_needed = np.ones(len(targets), bool)
        is_needed[blank], is_needed[list(new.values())] = False, True
        table = np.empty((3, len(targets), len(self.attributes)))
        if is_needed.any():
            table[:, is_needed] = self._totals(view.take(is_needed), targets[is_needed], workers)
        self._of_blank |= {key: table[:, at].copy() for key, at in new.items()}
        table[:, blank] = np.stack([self._of_blank[key] for key in keys], axis=1)
        return table

    def _totals(self, view: View, targets: Labels, workers: Workers) -> Doubles:
        shape = len(targets), len(self.attributes)
        amounts, lows, highs = table = np.repeat([[0], [-np.inf], [np.inf]], math.prod(shape), 1)
        for influences in self._members:
            for each in influences(view, targets, workers):
                cells = each.cases * shape[1] + self._places[each.attributes]
                np.add.at(amounts, cells, each.amounts)
                np.maximum.at(lows, cells, each.lows)
                np.minimum.at(highs, cells, each.highs)
        amounts /= len(self._members)
        return table.reshape(3, *shape)

    def strongest(
        self, count: int, view: View, targets: Labels, workers: Workers
    ) -> list[list[str]]:
        """By rank and case. They are empty once no other condition moved the case."""
        totals, cases = self.totals(view, targets, workers), np.arange(len(targets))
        totals[0] = totals[0].round(DIGITS)
        columns = view.gather(self.attributes, workers).columns
        meanings = np.array([columns[number].meanings() for number in self.attributes], float)
        reasons = []
        for places in np.argsort(-np.abs(totals[0]), axis=1, kind="stable").T[:count]:
            amounts, lows, highs = totals[:, cases, places]
            values: Array = meanings[places, cases]
            values[np.isfinite(values) & (np.isfinite(lows) | np.isfinite(highs))] = np.inf
            values[amounts == 0] = 0  # which give no words, and so need not differ
            # A NaN is found in a cache only if it is the same object.
            shared = np.where(np.isnan(values), np.array(math.nan, object), values)
            parts = places, shared, lows, highs, np.sign(amounts), targets
            reasons.append(list(map(self._words, *(part.tolist() for part in parts), strict=True)))
        return reasons + [[""] * len(targets)] * (count - len(reasons))

    def _reason(
        self, place: int, value: float, low: float, high: float, sign: float, target: int
    ) -> str:
        """The value is infinite where its bounds are to be given instead."""
        if not sign:
            return ""
        number, schema = self.attributes[place], self.schema
        words = (
            _bounds(schema, number, low, high) if value == np.inf else _value(schema, number, value)
        )
        effect = f"{'raises' if sign > 0 else 'lowers'} p({schema.classes[target]})"
        return f"{schema.attributes[number].name} is {words}: {effect}"


def _value(schema: Schema, number: int, value: float) -> str:
    attribute = schema.attributes[number]
    if not attribute.is_numeric:
        return "unknown" if value == UNKNOWN else attribute.value(int(value))
    if math.isfinite(value):
        return spell_value(schema, number, value, approximate=bool(attribute.formula))
    return "N/A" if value == NOT_APPLICABLE_NUMBER else "unknown"


def _bounds(schema: Schema, number: int, low: float, high: float) -> str:
    is_plain = schema.attributes[number].kind is Kind.CONTINUOUS
    words = ("over", "at most") if is_plain else ("after", "no later than")
    return " and ".join(
        f"{word} {spell_value(schema, number, bound)}"
        for word, bound in zip(words, (low, high), strict=True)
        if math.isfinite(bound)
    )
