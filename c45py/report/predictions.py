"""Scored cases as CSV, as JSON Lines, or in the layout of C5.0's sample program."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from json.encoder import encode_basestring_ascii as json_string
from typing import NamedTuple

import numpy as np

from c45py._kernels.format.scored_rows import Cells, join_rows
from c45py.arrays import Array
from c45py.models.calibration import DECIMALS
from c45py.report.plain_tables import csv_cell
from c45py.report.scored import MILLION, Scored

STEPS = 10_000  # confidences have four decimals


class Contents(NamedTuple):
    """What the rows have."""

    classes: Sequence[str]
    shown: Sequence[str]  # the classes whose probabilities are given
    kept: Sequence[str]
    n_reasons: int
    has_explanation: bool


class Words(NamedTuple):
    reasons: list[list[str]]  # by rank and case
    explanations: list[str] | None


class CsvFormat:
    ending = "\n"

    def __init__(self, contents: Contents) -> None:
        self.contents = contents

    def heading(self, is_named: bool) -> str:
        _, shown, kept, n_reasons, has_explanation = self.contents
        first = ["case", "given", "predicted", "confidence", *(f"p({name})" for name in shown)]
        last = [f"reason {n + 1}" for n in range(n_reasons)] + ["explanation"] * has_explanation
        copied = [f"{name} (input)" if name in first + last else name for name in kept]
        return ",".join(map(csv_cell, first + copied + last)) + "\n"

    def rows(self, scored: Scored, words: Words) -> str:
        return join_rows(list(self.columns(scored, words)), self.ending, scored.n_cases)

    def columns(self, scored: Scored, words: Words) -> Iterator[Cells]:
        yield _case("", scored, csv_cell)
        yield self.classes(",", scored.given, lambda name: csv_cell(name or "?"))
        yield self.classes(",", scored.labels, lambda name: csv_cell(name or ""))
        yield _confidence(",", scored)
        yield from (Cells(",", None, column, DECIMALS) for column in scored.millionths.T)
        yield from (Cells(",", map(csv_cell, texts)) for texts in scored.kept.T)
        for texts in (*words.reasons, *filter(None, [words.explanations])):
            yield Cells(",", map(cache(csv_cell), texts))  # most of them repeat

    def classes(self, before: str, labels: Array, spell: Callable[[str | None], str]) -> Cells:
        """A negative label has no name."""
        names = [None, *self.contents.classes]
        return Cells(before, map(spell, names), np.maximum(labels.astype(np.int64) + 1, 0))


class JsonLinesFormat(CsvFormat):
    ending = "}\n"

    def heading(self, is_named: bool) -> str:
        return ""

    def columns(self, scored: Scored, words: Words) -> Iterator[Cells]:
        yield _case('{"case": ', scored, json_string)
        yield self.classes(', "given": ', scored.given, json.dumps)
        yield self.classes(', "predicted": ', scored.labels, json.dumps)
        yield _confidence(', "confidence": ', scored)
        close = ""
        for place, name in enumerate(self.contents.shown):
            start = ", " if place else ', "probabilities": {'
            yield Cells(f"{start}{json.dumps(name)}: ", None, scored.millionths[:, place], DECIMALS)
            close = "}"
        kept = dict(zip(self.contents.kept, scored.kept.T, strict=True))
        for place, (name, texts) in enumerate(kept.items()):
            start = ", " if place else f'{close}, "columns": {{'
            yield Cells(f"{start}{json.dumps(name)}: ", map(json_string, texts))
            close = "}"
        reasons = ([*filter(None, row)] for row in zip(*words.reasons, strict=True))
        for key, is_wanted, values in (
            ("reasons", words.reasons, reasons),
            ("explanation", words.explanations, words.explanations or ()),
        ):
            if is_wanted:
                yield Cells(f'{close}, "{key}": ', map(json.dumps, values))
                close = ""
        yield Cells(close, [""] * scored.n_cases)


class SampleFormat(CsvFormat):
    def heading(self, is_named: bool) -> str:
        return f"Case\t\tGiven\t\tPredicted\n {'ID' if is_named else 'No'}\t\tClass\t\tClass\n\n"

    def columns(self, scored: Scored, words: Words) -> Iterator[Cells]:
        if scored.names.size:
            yield Cells("", (f"{name:15.15} " for name in scored.names[:, 0]))
        else:
            yield Cells("", (f"{number:4}\t\t" for number in scored.numbers.tolist()))
        for labels in (scored.given, scored.labels):
            yield self.classes("", labels, lambda name: f"{name or '?':30.30} ")
        votes = np.rint(np.nan_to_num(scored.votes).astype(float).clip(0, 1) * STEPS) / STEPS
        met, places = np.unique(votes, return_inverse=True)
        yield Cells("", (f"[{vote:.2f}]" for vote in met.tolist()), places)
        for name, column in zip(self.contents.shown, scored.millionths.T, strict=True):
            yield Cells(f"      {name} ", None, (100 * column + MILLION // 2) // MILLION, 2)
        if words.explanations:
            yield Cells("      ", words.explanations)


def _case(before: str, scored: Scored, spell: Callable[[str], str]) -> Cells:
    if scored.names.size:
        return Cells(before, map(spell, scored.names[:, 0]))
    return Cells(before, None, scored.numbers)


def _confidence(before: str, scored: Scored) -> Cells:
    """Rounding must not make one certain."""
    steps = np.rint(scored.confidences * STEPS).astype(np.int64).clip(1, STEPS - 1)
    return Cells(before, None, steps, 4)


FORMATS = {"csv": CsvFormat, "jsonl": JsonLinesFormat, "sample": SampleFormat}
