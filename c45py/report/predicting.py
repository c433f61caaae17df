"""Scores a file of cases, block by block, so that its size does not matter."""

__lazy_modules__ = ["c45py.report.explanations", "c45py.report.presenter"]

import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from c45py.io.cases.blocks import blocks, opening
from c45py.io.cases.streaming import BLOCK_BYTES, Scoring
from c45py.io.chunks import chunks
from c45py.io.text import Place
from c45py.models.model import Model
from c45py.report.explanations import explainer
from c45py.report.predictions import FORMATS, Scored
from c45py.report.presenter import Presenter
from c45py.workers import Workers

MOST_BLOCKS_AT_ONCE = 3


class Request(NamedTuple):
    layout: str = "csv"
    probabilities: bool = False
    explain: bool = False
    strict: bool = False
    day_first: bool | None = None


def predicted_rows(
    model: Model,
    kind: Presenter,
    path: str,
    request: Request,
    unseen: Counter[str],
    workers: Workers,
    warn: Callable[[str], None],
) -> Iterator[str]:
    """`unseen` gains a count, by attribute, of the categories that were read as unknown."""
    classifier, schema = model.classifier, model.schema
    explain = explainer(classifier, schema, kind) if request.explain else None
    texts = chunks(None if path == "-" else path, BLOCK_BYTES)
    first, used = opening(texts), classifier.tested_attributes
    reading = Scoring(first, schema, used, warn, strict=request.strict, day_first=request.day_first)

    def score(block: Place, threads: Workers) -> tuple[Scored, Counter[str]]:
        batch = reading.batch(block, threads)
        view = batch.dataset.view()
        predictions = classifier.predict(view, threads)
        probabilities = classifier.probabilities(view, threads) if request.probabilities else None
        reasons = explain(view, predictions.labels, threads) if explain else None
        return Scored(batch.names, batch.given, predictions, probabilities, reasons), batch.unseen

    layout = FORMATS[request.layout](schema.classes)
    heading = layout.heading(reading.has_names, request.probabilities, request.explain)
    # With dates, the first block goes alone, since it may settle their order for the others.
    rest = blocks(itertools.chain([first], texts), reading.dialect)
    lone = [score(next(rest), workers)] if reading.has_dates else []
    ahead = min(workers.count, MOST_BLOCKS_AT_ONCE)
    for scored, missed in itertools.chain(lone, workers.stream(score, rest, ahead)):
        unseen += missed
        yield heading + layout.rows(scored)
        heading = ""
        workers.progress(f"Scored {layout.n_written} cases", 0, 1)
