"""Scores a file of cases, block by block, so that its size does not matter."""

__lazy_modules__ = [
    "c45py.report.drift",
    "c45py.report.explanations",
    "c45py.report.presenter",
    "c45py.report.ranking",
    "c45py.report.reasons",
    "fractions",
]

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from fractions import Fraction
from itertools import starmap
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles, Labels, Mask
from c45py.data.dataset import View
from c45py.errors import InputError, counted, quoted
from c45py.evaluate.drift import Drift
from c45py.io import scoring
from c45py.models.ensemble import members_of
from c45py.models.model import Model
from c45py.models.node_tables import with_node_tables
from c45py.models.probabilities import CELLS_AT_ONCE, calibrate, estimates_of
from c45py.report.drift import drift_warnings
from c45py.report.explanations import explainer
from c45py.report.predictions import FORMATS, Contents, Words
from c45py.report.presenter import Presenter
from c45py.report.ranking import ranked
from c45py.report.reasons import Reasons
from c45py.report.scored import MILLION, Scored, in_millionths, values_of
from c45py.workers import Workers

# Rows are written a few at a time, since one can take kilobytes.
MOST_ROWS_WRITTEN, MOST_CELLS_WRITTEN = 1 << 16, 1 << 19
MOST_CHARACTERS_WRITTEN = 1 << 22  # of explanations
CELLS_PER_EXPLANATION = 32  # of one member
CELLS_FOR_WORKING = 128  # in finding a row's reasons or explanation


class Request(NamedTuple):
    layout: str = "csv"
    probabilities: bool = False
    explain: bool = False
    reading: scoring.Request = scoring.Request()
    n_reasons: int = 0
    rank_by: int | None = None  # a class
    top: int | Fraction | None = None  # a number of cases, or a share of them
    threshold: tuple[int, float] | None = None  # a class, and the probability at which it is given
    allowed_drift: Collection[str] = ()


class Prediction:
    """One run over one file."""

    def __init__(
        self, model: Model, kind: Presenter, request: Request, warn: Callable[[str], None]
    ) -> None:
        self.classifier = classifier = with_node_tables(model.classifier)
        self.schema = schema = model.schema
        self.request, self.warn, self.tested = request, warn, classifier.tested_attributes
        self.reading = scoring.Scoring(schema, self.tested, request.reading, warn)
        self.drift = Drift(model, request.allowed_drift) if model.summary else None
        self.explain = explainer(classifier, schema, kind) if request.explain else None
        self.reasons = Reasons(classifier, schema, kind) if request.n_reasons else None
        named = [request.rank_by, request.threshold[0] if request.threshold else None]
        self.named = [label for label in dict.fromkeys(named) if label is not None]
        self.shown = list(range(len(schema.classes))) if request.probabilities else self.named

    def rows(self, path: str, workers: Workers) -> Iterator[str]:
        request, classes = self.request, self.schema.classes
        shown, kept = [classes[label] for label in self.shown], request.reading.keep
        layout = FORMATS[request.layout](
            Contents(classes, shown, kept, request.n_reasons, request.explain)
        )
        parts = self._in_order(path, workers)
        if request.rank_by is not None:
            parts = iter([ranked(parts, request.top)])
        step = self._rows_at_once()
        for number, part in enumerate(parts):
            if not number:
                yield layout.heading(bool(part.names.shape[1]))
            for start in range(0, part.n_cases, step):
                scored = part.take(slice(start, start + step))
                yield from starmap(layout.rows, self._with_words(scored, workers))

    def _rows_at_once(self) -> int:
        cells = 1 + len(self.shown)
        if self.explain:
            cells += CELLS_PER_EXPLANATION * len(members_of(self.classifier))
        if self.explain or self.reasons:
            cells += CELLS_FOR_WORKING + len(self.tested) + len(self.schema.classes)
        return min(max(MOST_CELLS_WRITTEN // cells, 64), MOST_ROWS_WRITTEN)

    def _in_order(self, path: str, workers: Workers) -> Iterator[Scored]:
        """At least one part. What the file as a whole shows is said before this ends."""
        n_scored, unseen = 0, Counter[str]()
        for parts, missed, is_numbered in self.reading.stream(self._score, path, workers):
            unseen += missed
            for part in parts:
                yield part if is_numbered else part._replace(numbers=part.numbers + n_scored)
            n_scored += sum(part.n_cases for part in parts)
            workers.progress(f"Scored {n_scored} cases", 0, 1)
        if self.request.reading.strict and not n_scored:
            name = "standard input" if path == "-" else path
            raise InputError(f"{name} has no cases to score; check the feed, or drop --strict")
        if unseen:
            counts = ", ".join(f"{n} of {quoted(name)}" for name, n in unseen.most_common(5))
            total = counted(unseen.total(), "unseen value")
            self.warn(f"read {total} as unknown ({counts}); --strict fails")
        departures = self.drift.departures() if self.drift else []
        if any(each.is_gross for each in departures):
            messages = drift_warnings(departures, self.schema)
            messages.append("check the feed; if this is expected, rebuild or give --allow-drift")
            if self.request.reading.strict:
                raise InputError(*messages)
            for message in messages:
                self.warn(message)

    def _score(
        self, batch: scoring.Batch, workers: Workers
    ) -> tuple[list[Scored], Counter[str], bool]:
        """A block, in parts whose probabilities fit in memory; and whether it numbers its rows."""
        view, count = batch.dataset.view(), len(batch.dataset)
        numbers = np.arange(1, count + 1) if batch.numbers is None else batch.numbers
        explained = self.tested if self.explain or self.reasons else []
        extras = (
            _columns([] if batch.names is None else [batch.names], count),
            _columns(batch.kept, count),
            values_of(batch.dataset, explained),
        )
        parts, step = [], max(1, CELLS_AT_ONCE // len(self.schema.classes))
        for start in range(0, max(1, count), step):
            part = slice(start, start + step)
            figures = self._figures(view._replace(rows=view.rows[part]), workers)
            own = numbers[part].astype(np.int64), batch.given[part]
            parts.append(Scored._make([*own, *figures, *(extra[part] for extra in extras)]))
        return parts, batch.unseen, batch.numbers is not None

    def _figures(self, view: View, workers: Workers) -> tuple[Array, ...]:
        (labels, votes), table = estimates_of(self.classifier, view, workers)
        ranking = [] if self.request.rank_by is None else [self.request.rank_by]
        untied = table[:, :0]
        if ranking:  # many cases tie where the predicted class is made a likeliest
            calibrate(untied := table.copy(), self.classifier, None, workers)
        calibrate(table, self.classifier, labels, workers)
        if self.drift:
            self.drift.add(view, labels)
        if len(self.shown) > 1:
            millionths = in_millionths(table, self.named[0] if self.named else 0)[:, self.shown]
        else:  # the first class's rounding owes nothing to the others
            millionths = in_millionths(table[:, self.shown], 0)
        if self.request.threshold:
            label, least = self.request.threshold
            is_given = millionths[:, self.shown.index(label)] / MILLION >= least
            labels = self._decided(labels, table, label, is_given)
        priorities = millionths[:, [self.shown.index(label) for label in ranking]] * (MILLION + 1)
        priorities += np.rint(untied[:, ranking] * MILLION).astype(np.int64)
        return labels, votes, table[np.arange(len(table)), labels], millionths, priorities

    def _decided(self, labels: Labels, table: Doubles, label: int, is_given: Mask) -> Labels:
        """A case that loses the class gets the likeliest or, with costs, the cheapest other."""
        costs, losers = self.classifier.calibration.costs, (labels == label) & ~is_given
        losses = -table[losers] if costs is None else table[losers] @ costs.T
        losses[:, label] = np.inf
        labels = labels.copy()
        labels[losers], labels[is_given] = losses.argmin(axis=1), label
        return labels

    def _with_words(self, scored: Scored, workers: Workers) -> Iterator[tuple[Scored, Words]]:
        """In parts, if the explanations are long."""
        if not (self.explain or self.reasons):
            yield scored, Words([], None)
            return
        view, labels, reasons = scored.view(self.schema), scored.labels, []
        if self.reasons:
            targets = np.full_like(labels, self.named[0]) if self.named else labels
            reasons = self.reasons.strongest(self.request.n_reasons, view, targets, workers)
        if not self.explain:
            yield scored, Words(reasons, None)
            return
        start = 0
        for texts in _in_lots(self.explain(view, labels, workers)):
            part = slice(start, start := start + len(texts))
            yield scored.take(part), Words([each[part] for each in reasons], texts)


def _in_lots(texts: Iterable[str]) -> Iterator[list[str]]:
    lot, size = [], 0
    for text in texts:
        lot.append(text)
        if (size := size + len(text)) >= MOST_CHARACTERS_WRITTEN:
            yield lot
            lot, size = [], 0
    if lot:
        yield lot


def _columns(columns: list[list[str]], count: int) -> Array:
    """By case and column."""
    return np.array(columns, object).reshape(len(columns), count).T
