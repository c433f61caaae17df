"""How far some cases depart from those that a model was built on.

A departure is gross if it is both large and beyond chance. Chance allows for the sizes of the batch
and of the training set, and for the number of comparisons made.
"""

import math
import threading
from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from c45py._kernels.core.counting import count_codes
from c45py.arrays import Array, Labels
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE, NOT_APPLICABLE, UNKNOWN, Kind, Schema
from c45py.models.model import Model
from c45py.models.summary import REST, Histogram, Numbers, as_codes, category_cells, code_counts

FALSE_ALARMS = 0.01  # a bound on their rate, for all the comparisons together
COMPARISONS_EACH = 4
FEWEST_CASES = 10  # a handful may well have been picked out, or typed in
GROSS_SHARE = 0.15  # more cases that are unknown, or out of range
GROSS_DISTANCE = 0.25
GROSS_CLASS_DISTANCE = 0.35  # wider, since a model treats its own training cases differently
NEARLY_ALL = 0.99
MOVING_KINDS = (Kind.DATE, Kind.TIME, Kind.TIMESTAMP)
ENDS = [0, -1]  # the intervals outside the usual range
CLASSES = "predicted"  # the name of the predicted classes' record


class Fault(StrEnum):
    UNKNOWNS = "unknowns"
    RANGE = "range"
    DISTRIBUTION = "distribution"


class Change[Figure](NamedTuple):
    training: Figure
    batch: Figure


class Departure(NamedTuple):
    """Of one attribute, or of the predicted classes. A figure that it cannot have is None."""

    attribute: int | None
    name: str
    unknown: Change[float]  # shares of the cases
    out_of_range: Change[float] | None  # shares of the numbers other than zero
    median: Change[float] | None  # roughly, of the same numbers
    distance: float | None  # the share of the known values that would have to move
    most_changed: tuple[str, Change[float]] | None  # a category, and its shares of the same
    fault: Fault | None

    @property
    def is_gross(self) -> bool:
        return self.fault is not None


class Drift:
    """Gathers a batch, part by part, from any threads and in any order."""

    def __init__(self, model: Model, allowed: Collection[str] = ()) -> None:
        """The model must have a summary. Nothing is gross that is named as `allowed`."""
        assert model.summary
        self.schema, self.allowed, self.n_cases = model.schema, allowed, 0
        self._tallies = {
            number: _Tally(histogram, model.schema.attributes[number].values)
            for number, histogram in model.summary.attributes.items()
        }
        self._classes = _Tally(model.summary.predicted, model.schema.classes)
        self._lock = threading.Lock()

    def add(self, view: View, predicted: Labels) -> None:
        is_whole = view.is_whole
        for number, tally in self._tallies.items():
            column = view.dataset.columns[number]
            column = column if is_whole else column._replace(codes=view.codes(number))
            counts = code_counts(self.schema.attributes[number], column)
            tally.add(counts if column.values is None else Numbers(column.values, counts))
        self._classes.add(as_codes(count_codes(predicted, len(self.schema.classes))))
        with self._lock:
            self.n_cases += len(predicted)

    def departures(self) -> list[Departure]:
        """For each attribute that the model uses, and last for the predicted classes."""
        surprise = math.log(COMPARISONS_EACH * (len(self._tallies) + 1) / FALSE_ALARMS)
        least_surprise = surprise if self.n_cases >= FEWEST_CASES else math.inf
        found, is_explained = [], False
        for number, tally in self._tallies.items():
            name = self.schema.attributes[number].name
            departure = tally.departure(number, name, GROSS_DISTANCE, least_surprise)
            is_blank = departure.fault is Fault.UNKNOWNS or tally.shifts_to_not_applicable()
            if departure.fault and self._is_expected(number, is_blank):
                departure, is_explained = departure._replace(fault=None), True
            found.append(departure)
        classes = self._classes.departure(None, CLASSES, GROSS_CLASS_DISTANCE, least_surprise)
        # A model that knows its training cases by heart gives new ones the commonest class more.
        usual, now = self._classes.commonest()
        is_expected = is_explained or CLASSES in self.allowed or usual < now < NEARLY_ALL
        return [*found, classes._replace(fault=None) if is_expected else classes]

    def _is_expected(self, number: int, is_blank: bool) -> bool:
        """Dates and times move on, and so does whatever is computed from them."""
        return any(
            attribute.name in self.allowed or (attribute.kind in MOVING_KINDS and not is_blank)
            for attribute in (self.schema.attributes[n] for n in self.schema.with_inputs([number]))
        )


def root_causes(departures: list[Departure], schema: Schema) -> list[Departure]:
    """The gross ones, but for formulas whose inputs are gross too."""
    gross = {each.attribute: each for each in departures if each.is_gross}
    return [
        each
        for number, each in gross.items()
        if number is None or not (schema.with_inputs([number]) - {number}) & gross.keys()
    ]


class _Tally:
    """The batch's counts in the cells of one histogram."""

    def __init__(self, histogram: Histogram, values: tuple[str, ...]) -> None:
        codes = {value: code for code, value in enumerate(values, FIRST_VALUE)}
        self.histogram, self.codes = histogram, [codes[name] for name in histogram.categories]
        self.counts = np.zeros(len(histogram.counts), np.int64)
        self.medians: list[tuple[float, int]] = []  # of each part, and its number of numbers
        self._lock = threading.Lock()

    def add(self, part: Array | Numbers) -> None:
        if isinstance(part, Numbers):
            cells = part.cells(self.histogram.cuts)
            self.medians += [(part.at([part.count // 2])[0], part.count)] if part.count else []
        else:
            cells = category_cells(part, self.codes)
        with self._lock:
            self.counts += cells

    def departure(
        self, attribute: int | None, name: str, gross_distance: float, least_surprise: float
    ) -> Departure:
        table = self._table()
        known, numbers = table[:, UNKNOWN + 1 :], table[:, REST + 1 :]
        has_numbers = bool(self.histogram.cuts) and _has_both(numbers)
        parts = [*[known] * _has_both(known), *[numbers] * has_numbers]
        distances, unknown = list(map(_distance, parts)), _shares_in(table, [UNKNOWN])
        outside = _shares_in(numbers, ENDS) if has_numbers else None
        has_blanks_changed = (
            abs(unknown.batch - unknown.training) > GROSS_SHARE or unknown.batch == 1
        )
        is_wider = outside and outside.batch - outside.training > GROSS_SHARE
        far = [part for part, each in zip(parts, distances, strict=True) if each > gross_distance]

        def is_sure(part: Array) -> bool:
            return _surprise(part) > least_surprise

        fault = None
        if has_blanks_changed and is_sure(_split(table, [UNKNOWN])):
            fault = Fault.UNKNOWNS
        elif is_wider and is_sure(_split(numbers, ENDS)):
            fault = Fault.RANGE
        elif any(map(is_sure, far)):
            fault = Fault.DISTRIBUTION
        return Departure(
            attribute,
            name,
            unknown,
            outside,
            self._median(numbers[0]) if has_numbers else None,
            max(distances, default=None),
            self._most_changed(known) if parts and self.codes else None,
            fault,
        )

    def shifts_to_not_applicable(self) -> bool:
        shares = _shares_in(self._table(), [NOT_APPLICABLE])
        return shares.batch - shares.training > 2 * GROSS_DISTANCE

    def commonest(self) -> Change[float]:
        """The shares of the category that was commonest in training."""
        return _shares_in(self._table(), [REST + 1] if self.codes else [])

    def _table(self) -> Array:
        return np.array([self.histogram.counts, self.counts], float)

    def _median(self, trained: Array) -> Change[float]:
        medians, sizes = zip(*sorted(self.medians), strict=True)
        cuts = self.histogram.cuts
        return Change(cuts[min(_middle(trained), len(cuts) - 1)], medians[_middle(np.array(sizes))])

    def _most_changed(self, known: Array) -> tuple[str, Change[float]]:
        shares = _shares(known)[:, REST:]
        gains = shares[1] - shares[0]
        place = int((np.abs(gains) + 1e-9 * gains).argmax())  # of two classes, the one that rose
        return self.histogram.categories[place], Change(*shares[:, place].tolist())


# A table has two rows of counts: the training cases', and the batch's.


def _shares(table: Array) -> Array:
    shares: Array = table / np.maximum(table.sum(axis=1, keepdims=True), 1)
    return shares


def _has_both(table: Array) -> bool:
    return all(map(any, table.tolist()))


def _shares_in(table: Array, cells: list[int]) -> Change[float]:
    """In plain Python, which is quicker for so few cells; there can be thousands of tables."""
    return Change(*(sum(row[c] for c in cells) / max(sum(row), 1.0) for row in table.tolist()))


def _split(table: Array, cells: list[int]) -> Array:
    """Into these cells, and the others."""
    chosen = table[:, cells].sum(axis=1)
    return np.column_stack([chosen, table.sum(axis=1) - chosen])


def _distance(table: Array) -> float:
    """In total variation."""
    shares = _shares(table)
    return float(np.abs(shares[1] - shares[0]).sum() / 2)


def _surprise(table: Array) -> float:
    """Minus the log of the chance that two samples of one distribution differ as much.

    It is the G test, with Chernoff's bound on the tail of chi-squared.
    """
    degrees, is_met = int(np.count_nonzero(table.sum(axis=0))) - 1, table > 0
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    g = 2 * float((table[is_met] * np.log(table[is_met] / expected[is_met])).sum())
    return (g - degrees - degrees * math.log(g / degrees)) / 2 if g > degrees > 0 else 0.0


def _middle(counts: Array) -> int:
    return int(counts.cumsum().searchsorted(counts.sum() / 2))
