"""The cases for the cross-reference, as columns: the training cases, then the test cases."""

import os
from itertools import chain

import numpy as np

from c45py.arrays import Array
from c45py.data.dataset import Dataset, View
from c45py.data.schema import FIRST_VALUE, Kind, Schema
from c45py.data.values import spell_value
from c45py.errors import InputError
from c45py.evaluate.experiment import Experiment
from c45py.io.cases.blocks import blocks, opening
from c45py.io.cases.dialect import detect_dialect
from c45py.io.cases.parsing import ParsedFile
from c45py.io.cases.reader import BLOCK_BYTES
from c45py.io.chunks import chunks
from c45py.io.fields import fields_of
from c45py.report.html.packing import packed
from c45py.report.presenter import Record
from c45py.workers import Workers

MOST_COLUMNS = 100  # with more attributes, only those tested are worth their room


def case_columns(experiment: Experiment, workers: Workers) -> Record:
    application, training = experiment.application, experiment.fits[0].training
    schema, views = application.schema, list(filter(None, [experiment.cases, experiment.test]))
    repeats_class = None if schema.class_thresholds else schema.target
    shown = sorted(application.data.columns.keys() - {repeats_class})
    if len(shown) > MOST_COLUMNS:
        shown = sorted({number for each in training.built for number in each.tested_attributes})
    columns = workers.map(lambda number: _column(views, number, schema), shown)
    places = [np.flatnonzero(view.dataset.kept)[view.rows] for view in views]
    predicted = [training.classifier.predict(view, workers).labels for view in views]
    return {
        "trainingCount": len(experiment.cases.rows),
        "numbers": packed(np.concatenate(places).astype(np.uint32) + 1),
        "names": _names(experiment, views, places, workers),
        "labels": packed(np.concatenate([view.labels for view in views])),
        "predicted": packed(np.concatenate(predicted)),
        "columns": dict(zip(shown, columns, strict=True)),
    }


def _column(views: list[View], number: int, schema: Schema) -> Record:
    """Numbers, or codes. `words` pairs them with their spellings, unless they are plain numbers.

    Timestamps seldom repeat, so the page spells them itself, as minutes from the `epoch`.
    """
    attribute = schema.attributes[number]
    words: list[tuple[float, str]] = []
    has_epoch = attribute.kind is Kind.TIMESTAMP and not attribute.formula
    if attribute.is_numeric:
        values: Array = np.concatenate([v.dataset.columns[number].numbers(v.rows) for v in views])
        if attribute.kind is not Kind.CONTINUOUS and not has_epoch:
            met = np.unique(values[np.isfinite(values)]).tolist()
            words = [(value, spell_value(schema, number, value)) for value in met]
    else:
        values = np.concatenate([view.codes(number) for view in views])
        met = np.unique(values[values >= FIRST_VALUE]).tolist()
        words = [(code, attribute.value(code)) for code in met]
    return {
        "name": attribute.name,
        "isNumeric": attribute.is_numeric,
        "values": packed(values),
        "words": words,
        "epoch": schema.epoch.isoformat() if has_epoch else None,
    }


def _names(
    experiment: Experiment, views: list[View], places: list[Array], workers: Workers
) -> Record | None:
    """The values of the last label attribute, which is the one that `predict` shows."""
    application = experiment.application
    attributes = application.schema.attributes
    labels = [number for number, each in enumerate(attributes) if each.kind is Kind.LABEL]
    if not labels:
        return None
    names: list[str] = []
    for view, in_file in zip(views, places, strict=True):
        path = application.stem + (".data" if view.dataset is application.data else ".test")
        read = _read_labels(path, view.dataset, labels[-1], workers)
        names += [read[place] for place in in_file.tolist()]
    return {"title": attributes[labels[-1]].name, "values": names}


def _read_labels(path: str, dataset: Dataset, label: int, workers: Workers) -> list[str]:
    """Learning skips labels, so they take a second reading, which a pipe cannot give."""
    fields, blanks = fields_of(dataset.schema), [""] * len(dataset.kept)
    if not os.path.isfile(path):
        return blanks
    for field in fields:
        field.names_cases = field.number == label
    texts = chunks(path, BLOCK_BYTES)
    first = opening(texts)
    dialect = detect_dialect(first, fields, lambda already_given: None)
    if not any(field.names_cases for field in dialect.fields):  # its header lacks the column
        return blanks
    names = []
    for block in blocks(chain([first], texts), dialect):
        names += ParsedFile(path, [block], dialect, workers).case_names(block.text)
    if len(names) != len(blanks):
        raise InputError(f"{path} changed before --html-cases could read its labels; run again")
    return names
