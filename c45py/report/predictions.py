"""Scored cases as CSV, as JSON Lines, or in the layout of C5.0's sample program."""

import json
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from c45py._kernels.format.scored_rows import join_rows
from c45py.arrays import Array, Doubles
from c45py.models.probabilities import Estimated
from c45py.report.plain_tables import csv_cell

STEPS = 10_000  # confidences have four decimals


class Scored(NamedTuple):
    names: list[str] | None
    numbers: Array | None  # otherwise the rows are numbered in order
    given: Array
    estimated: Estimated
    explanations: list[str] | None


class CsvFormat:
    """CSV. A row is a start, a middle and a confidence that many rows share, and an end."""

    def __init__(self, classes: Sequence[str]) -> None:
        self.classes = classes
        self.n_written = 0
        self._confidences: list[bytes] = []

    def heading(self, named: bool, probabilities: bool, explanations: bool) -> str:
        extras = [f"p({name})" for name in self.classes] * probabilities + [
            "explanation"
        ] * explanations
        return ",".join(["case,given,predicted,confidence", *map(csv_cell, extras)]) + "\n"

    def starts(self, names: list[str] | None, numbers: Array) -> list[str] | None:
        """None for the bare numbers."""
        return None if names is None else list(map(csv_cell, names))

    def middle(self, given: str | None, predicted: str) -> str:
        return f",{csv_cell(given or '?')},{csv_cell(predicted)},"

    def steps(self, estimated: Estimated) -> Array:
        """The confidences as whole numbers. Rounding must not make one certain."""
        return np.rint(estimated.confidences * STEPS).astype(np.int64).clip(1, STEPS - 1)

    def confidence(self, confidence: float) -> str:
        return f"{confidence:.4f}"

    def end(self, probabilities: list[float] | None, explanation: str | None) -> str:
        extras = [
            *map(repr, probabilities or ()),
            *([] if explanation is None else [csv_cell(explanation)]),
        ]
        return "".join("," + extra for extra in extras) + "\n"

    def rows(self, scored: Scored) -> str:
        count, n_classes = len(scored.given), len(self.classes)
        numbers = (
            self.n_written + 1 + np.arange(count) if scored.numbers is None else scored.numbers
        )
        self.n_written += count
        steps, probabilities = self.steps(scored.estimated), scored.estimated.probabilities
        pairs = (
            np.maximum(scored.given, -1).astype(np.int64) + 1
        ) * n_classes + scored.estimated.predictions.labels
        met, places = np.unique(pairs, return_inverse=True)
        givens: list[str | None] = [None, *self.classes]
        middles = [
            self.middle(givens[p // n_classes], self.classes[p % n_classes]) for p in met.tolist()
        ]
        ends = None
        if probabilities is not None or scored.explanations is not None:
            shares = [None] * count if probabilities is None else _rounded(probabilities)
            reasons: Iterable[str | None] = scored.explanations or repeat(None)
            ends = list(map(self.end, shares, reasons, strict=False))
        if not self._confidences:
            ending = self.end(None, None) if ends is None else ""
            self._confidences = _encoded(
                [self.confidence(n / STEPS) + ending for n in range(STEPS + 1)]
            )
        starts = self.starts(scored.names, numbers)
        return join_rows(
            None if starts is None else _encoded(starts),
            numbers,
            _encoded(middles),
            places.astype(np.int64),
            self._confidences,
            steps,
            None if ends is None else _encoded(ends),
        ).decode()


class JsonLinesFormat(CsvFormat):
    def heading(self, named: bool, probabilities: bool, explanations: bool) -> str:
        return ""

    def starts(self, names: list[str] | None, numbers: Array) -> list[str] | None:
        return [
            f'{{"case": {case}'
            for case in (numbers.tolist() if names is None else map(json.dumps, names))
        ]

    def middle(self, given: str | None, predicted: str) -> str:
        return (
            f', "given": {json.dumps(given)}, "predicted": {json.dumps(predicted)}, "confidence": '
        )

    def end(self, probabilities: list[float] | None, explanation: str | None) -> str:
        shares = probabilities and dict(zip(self.classes, probabilities, strict=True))
        extras = {"probabilities": shares, "explanation": explanation}
        return (
            "".join(f', "{k}": {json.dumps(v)}' for k, v in extras.items() if v is not None) + "}\n"
        )


class SampleFormat(CsvFormat):
    def heading(self, named: bool, probabilities: bool, explanations: bool) -> str:
        return f"Case\t\tGiven\t\tPredicted\n {'ID' if named else 'No'}\t\tClass\t\tClass\n\n"

    def starts(self, names: list[str] | None, numbers: Array) -> list[str] | None:
        return (
            [f"{n:4}\t\t" for n in numbers.tolist()]
            if names is None
            else [f"{n:15.15} " for n in names]
        )

    def middle(self, given: str | None, predicted: str) -> str:
        return f"{given or '?':30.30} {predicted:30.30} "

    def steps(self, estimated: Estimated) -> Array:
        votes = np.nan_to_num(estimated.predictions.confidences).astype(float)
        steps: Array = np.rint(votes.clip(0, 1) * STEPS).astype(np.int64)
        return steps

    def confidence(self, confidence: float) -> str:
        return f"[{confidence:.2f}]"

    def end(self, probabilities: list[float] | None, explanation: str | None) -> str:
        shares = zip(self.classes, probabilities or (), strict=False)
        extras = [*(f"{name} {share:.2f}" for name, share in shares), *filter(None, [explanation])]
        return "".join("      " + extra for extra in extras) + "\n"


def _encoded(texts: list[str]) -> list[bytes]:
    return list(map(str.encode, texts))


def _rounded(probabilities: Doubles) -> list[list[float]]:
    """To six decimals that still add up to 1."""
    totals = np.rint(probabilities.cumsum(axis=1) * 1e6)
    rows: list[list[float]] = (np.diff(totals, axis=1, prepend=0) / 1e6).tolist()
    return rows


FORMATS = {"csv": CsvFormat, "jsonl": JsonLinesFormat, "sample": SampleFormat}
