"""Applies a model to the rows of X."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from c45py.arrays import Array, Doubles, Labels
from c45py.data.arithmetic import with_formulas
from c45py.data.columns import Column, column_of_meanings, column_of_one
from c45py.data.dataset import Cases, Dataset, View
from c45py.data.schema import LARGEST_NUMBER, Kind
from c45py.errors import MOST_SHOWN, quoted
from c45py.estimators.frames import DOUBLE, Frame
from c45py.estimators.messages import warn
from c45py.estimators.reading import CellReader
from c45py.io.fields import Field
from c45py.io.scoring import Request, Scoring
from c45py.io.tables.arrow import undo_widening, widened
from c45py.kinds.table import kind_of
from c45py.models.classifier import Classifier
from c45py.models.leaf_finder import LeafFinder, leaf_finder
from c45py.models.model import Model
from c45py.models.node_tables import with_node_tables
from c45py.models.probabilities import probabilities_of
from c45py.report.explanations import explainer
from c45py.workers import LEAST_ROWS_PER_PART, Workers

MOST_CELLS_PER_BLOCK = 1 << 20
MISSING_TO_PANDAS = ("None", "NA", "NULL", "null", "n/a")


class _Source(NamedTuple):
    """The columns of one X that the model needs."""

    frame: Frame
    places: Array  # in X, of each field
    numbers: Array | None  # all of X, if its numbers need no reading
    arrays: list[Any]  # otherwise, by field
    unseen: set[str]  # columns that have had values new to the model


class Scorer:
    """What it works out from the model is kept for later calls, but is not pickled."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def __reduce__(self) -> tuple[type, tuple[Model]]:
        return Scorer, (self.model,)

    @cached_property
    def _classifier(self) -> Classifier:
        return with_node_tables(self.model.classifier)

    @cached_property
    def reading(self) -> Scoring:
        return Scoring(self.model.schema, self.model.classifier.tested_attributes, Request(), warn)

    @cached_property
    def fields(self) -> list[Field]:
        """Those that a case must give."""
        return [field for field in self.reading.fields if not field.is_optional]

    @cached_property
    def _reader(self) -> CellReader:
        return CellReader(self.fields)

    @cached_property
    def _takes_numbers(self) -> bool:
        return all(
            field.attribute.kind is Kind.CONTINUOUS and not field.reading.unknown
            for field in self.fields
        )

    @cached_property
    def _singles(self) -> list[int]:
        """The places of the fields that were in single precision in training."""
        return [place for place, field in enumerate(self.fields) if field.was_single]

    @cached_property
    def _finder(self) -> LeafFinder | None:
        numbers = [field.number for field in self.fields]
        finder = leaf_finder(self._classifier, numbers)
        if finder:
            _break_ties(finder.probabilities, finder.labels)
        return finder

    def labels(self, frame: Frame, places: Array, workers: Workers) -> Labels:
        def of_view(view: View, threads: Workers) -> Array:
            return self._classifier.predict(view, threads).labels

        by_leaf = self._finder.labels if self._finder else None
        return self._by_row(frame, places, workers, of_view, by_leaf)

    def probabilities(self, frame: Frame, places: Array, workers: Workers) -> Doubles:
        def of_view(view: View, threads: Workers) -> Array:
            predictions, table = probabilities_of(self._classifier, view, threads)
            _break_ties(table, predictions.labels)
            return table

        by_leaf = self._finder.probabilities if self._finder else None
        return self._by_row(frame, places, workers, of_view, by_leaf)

    def explanations(self, frame: Frame, places: Array, workers: Workers) -> Array:
        classifier = self._classifier
        explain = explainer(classifier, self.model.schema, kind_of(classifier))

        def of_view(view: View, threads: Workers) -> Array:
            labels = classifier.predict(view, threads).labels
            return np.fromiter(explain(view, labels, threads), object)

        return self._by_row(frame, places, workers, of_view, None)

    def _by_row(
        self,
        frame: Frame,
        places: Array,
        workers: Workers,
        of_view: Callable[[View, Workers], Array],
        by_leaf: Array | None,
    ) -> Array:
        """Only the rows that do not reach a leaf whole are coded, and given to the classifier."""
        numbers = frame.numbers() if self._takes_numbers else None
        arrays = [frame.column(p).array for p in places.tolist()] if numbers is None else []
        source = _Source(frame, places, numbers, arrays, set())
        for field, array in zip(self.fields, arrays, strict=False):
            _warn_of_lost_values(field, array)

        def score(span: tuple[int, int], threads: Workers) -> Array:
            if by_leaf is None:
                return of_view(self._view(self._meanings(source, np.arange(*span))), threads)
            leaves, meanings = self._leaves(source, *span)
            results = by_leaf.take(leaves, axis=0)
            if len(rest := np.flatnonzero(leaves < 0)):
                if meanings is None:
                    meanings = self._meanings(source, span[0] + rest)
                else:
                    meanings = meanings[:, rest]
                results[rest] = of_view(self._view(meanings), threads)
            return results

        spans = _spans(frame.n_rows, len(places), workers)
        if len(spans) == 1:
            results = score(spans[0], workers)
        else:
            results = np.concatenate(workers.share(score, spans))
        if source.unseen:
            names = ", ".join(map(quoted, sorted(source.unseen)[:MOST_SHOWN]))
            warn(f"values not met in training were read as unknown, in {names}")
        return results

    def _leaves(self, source: _Source, start: int, stop: int) -> tuple[Array, Doubles | None]:
        """With the rows' meanings, if it took them to find the leaves."""
        finder = self._finder
        assert finder
        if source.numbers is None or (self._singles and source.numbers.dtype == DOUBLE):
            meanings = self._meanings(source, np.arange(start, stop))
            return finder.leaves(meanings.T, np.arange(len(meanings))), meanings
        if source.numbers.dtype != DOUBLE:
            finder.allow_singles(widened)
        return finder.leaves(source.numbers[start:stop], source.places), None

    def _meanings(self, source: _Source, rows: Array) -> Doubles:
        """By field and row. The rows ascend, and only numbers may have gaps between them."""
        meanings: Doubles
        arrays: Sequence[Any] = [each.slice(rows[0], len(rows)) for each in source.arrays]
        if source.numbers is not None:
            chosen = source.numbers[rows].T[source.places]
            if not (np.abs(chosen) > LARGEST_NUMBER).any():
                if chosen.dtype != DOUBLE:
                    return widened(chosen)
                meanings = chosen + 0.0
                for place in self._singles:
                    undo_widening(meanings[place])
                return meanings
            arrays = list(map(pa.array, chosen))  # for the reader to say what is wrong
        meanings, lines = np.empty((len(arrays), len(rows))), rows + 1
        for place, array in enumerate(arrays):
            meanings[place], has_unseen = self._reader.read(place, array, lines)
            if has_unseen:
                source.unseen.add(source.frame.name(source.places[place]))
        return meanings

    def _view(self, meanings: Doubles) -> View:
        schema, count = self.model.schema, meanings.shape[1]
        encode: Callable[..., Column] = column_of_one if count == 1 else column_of_meanings
        cells = meanings[:, 0].tolist() if count == 1 else meanings
        by_field = zip(self.fields, cells, strict=True)
        columns = {field.number: encode(field.attribute, values) for field, values in by_field}
        columns = with_formulas(schema, columns, count, self.reading.needed)
        dataset = Dataset(Cases(schema, columns, count), labelled=False)
        return View(dataset, np.arange(count, dtype=np.uint32), tuple(columns))


def _spans(n_rows: int, n_columns: int, workers: Workers) -> list[tuple[int, int]]:
    n_cells = n_rows * n_columns
    if n_rows < 2 * LEAST_ROWS_PER_PART and n_cells <= MOST_CELLS_PER_BLOCK:
        return [(0, n_rows)]
    return workers.split(n_rows, 1 + n_cells // (MOST_CELLS_PER_BLOCK * workers.count))


def _warn_of_lost_values(field: Field, array: Any) -> None:
    for value in MISSING_TO_PANDAS if array.null_count else ():
        if value in field.meanings and value not in array.unique().to_pylist():
            warn(
                f"column {quoted(field.attribute.name)} has missing values, and lacks its category"
                f" {quoted(value)}; if pandas read that as missing, give it keep_default_na=False"
            )


def _break_ties(probabilities: Doubles, labels: Labels) -> None:
    """By the last bit, and in favour of the class predicted, so that `argmax` finds it."""
    likeliest = probabilities.argmax(axis=1)
    rows = np.flatnonzero(likeliest != labels)
    rows = rows[probabilities[rows, labels[rows]] == probabilities[rows, likeliest[rows]]]
    probabilities[rows, labels[rows]] = np.nextafter(probabilities[rows, labels[rows]], 1)
