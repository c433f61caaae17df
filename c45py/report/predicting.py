"""Scores a file of cases, block by block, so that its size does not matter."""

__lazy_modules__ = ["c45py.report.explanations", "c45py.report.presenter"]

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from c45py.io import scoring
from c45py.io.batches import Parser
from c45py.models.model import Model
from c45py.models.probabilities import estimate
from c45py.report.explanations import explainer
from c45py.report.predictions import FORMATS, Scored
from c45py.report.presenter import Presenter
from c45py.workers import Workers

MOST_BLOCKS_AT_ONCE = 3


class Request(NamedTuple):
    layout: str = "csv"
    probabilities: bool = False
    explain: bool = False
    reading: scoring.Request = scoring.Request()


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
    reading = scoring.Scoring(schema, classifier.tested_attributes, request.reading, warn)

    def score(parser: Parser, threads: Workers) -> tuple[Scored, Counter[str]]:
        batch = reading.batch(parser, threads)
        view = batch.dataset.view()
        estimated = estimate(classifier, view, threads, request.probabilities)
        reasons = explain(view, estimated.predictions.labels, threads) if explain else None
        scored = Scored(batch.names, batch.numbers, batch.given, estimated, reasons)
        return scored, batch.unseen

    layout = FORMATS[request.layout](schema.classes)
    heading, ahead = None, min(workers.count, MOST_BLOCKS_AT_ONCE)
    for scored, missed in workers.stream(score, reading.parsers(path), ahead):
        unseen += missed
        if heading is None:
            is_named = scored.names is not None
            heading = layout.heading(is_named, request.probabilities, request.explain)
        yield heading + layout.rows(scored)
        heading = ""
        workers.progress(f"Scored {layout.n_written} cases", 0, 1)
