"""Judges saved models on one file of labelled cases."""

import os
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Singles
from c45py.data.dataset import View
from c45py.data.schema import Schema
from c45py.errors import InputError, counted, quoted
from c45py.evaluate.answers import Answers, answers_of, joined
from c45py.evaluate.assessment import Assessment, Difference, assess_together
from c45py.evaluate.drift import Departure, Drift
from c45py.evaluate.measures import choose_positive, class_named
from c45py.io.labelled import LabelledCases, Request
from c45py.io.scoring import Batch
from c45py.models.model import Model
from c45py.models.node_tables import with_node_tables
from c45py.workers import Workers


class Judged(NamedTuple):
    path: str
    schema: Schema
    is_trained_on_cases: bool
    departures: list[Departure] | None  # if the model has a summary of its training cases
    assessment: Assessment
    difference: Difference | None  # from the first model


class Judgement(NamedTuple):
    path: str  # of the cases
    classes: tuple[str, ...]  # in the first model's order, which every result has
    costs: Singles | None
    costs_from: str | None  # the path of a model
    n_classless: int
    grouped_by: str | None
    models: list[Judged]


def _is_trained_on(model: Model, cases: LabelledCases) -> bool:
    digest = model.provenance and model.provenance.data
    return bool(digest and cases.digest and digest.xxh3 == cases.digest.xxh3)


def judge(
    models: Mapping[str, Model],
    path: str,
    request: Request,
    positive: str | None,
    workers: Workers,
    warn: Callable[[str], None],
) -> Judgement:
    """`models` are by their paths."""
    classes = next(iter(models.values())).schema.classes
    chosen, summary = class_named(positive, classes), next(iter(models.values())).summary
    orders = {name: _class_order(name, models, classes) for name in models}
    costs_from, costs = _shared_costs(models, orders, warn)
    readers = _readers(models, path, request, warn)
    drifts = {name: Drift(model) for name, model in models.items() if model.summary}
    answers: dict[str, Answers] = {}
    for reader, names in readers:
        chosen_models = {name: models[name] for name in names}
        answers |= _answers(reader, chosen_models, orders, drifts, workers)
    first, truth = readers[0][0], next(iter(answers.values())).truth
    for name, each in answers.items():
        if not np.array_equal(each.truth, truth):
            raise InputError(
                f"{name} and {next(iter(models))} find different true classes in {first.name},"
                " so they cannot be compared; evaluate each on its own"
            )
    workers.progress("Measuring", 0, 1)
    groups = first.groups()
    several = [answers[name]._replace(costs=costs, groups=groups) for name in models]
    sought = choose_positive(several[0].class_counts, chosen, summary and summary.rare_class)
    results = assess_together(several, sought, workers)
    departures = {name: drift.departures() for name, drift in drifts.items()}
    judged = [
        Judged(name, model.schema, _is_trained_on(model, first), departures.get(name), *result)
        for (name, model), result in zip(models.items(), results, strict=True)
    ]
    grouped_by = None if groups is None else first.group_name
    return Judgement(first.name, classes, costs, costs_from, first.n_classless, grouped_by, judged)


def _class_order(name: str, models: Mapping[str, Model], classes: tuple[str, ...]) -> Array:
    """The model's own number for each of the classes."""
    numbers = {each: number for number, each in enumerate(models[name].schema.classes)}
    if odd := sorted(numbers.keys() ^ set(classes)):
        raise InputError(
            f"only one of {next(iter(models))} and {name} has the class {quoted(odd[0])}, so they"
            " cannot be compared; evaluate each on its own"
        )
    return np.array([numbers[each] for each in classes])


def _shared_costs(
    models: Mapping[str, Model], orders: Mapping[str, Array], warn: Callable[[str], None]
) -> tuple[str | None, Singles | None]:
    """Those of the first model that has any, since costs by two rules cannot be compared."""
    source, shared = None, None
    for name, model in models.items():
        if model.costs is not None:
            costs = model.costs[np.ix_(orders[name], orders[name])]
            if shared is None:
                source, shared = name, costs
            elif not np.array_equal(costs, shared):
                warn(f"{name} was built with other costs, but is judged by those of {source}")
    return source, shared


def _readers(
    models: Mapping[str, Model], path: str, request: Request, warn: Callable[[str], None]
) -> list[tuple[LabelledCases, list[str]]]:
    """Models with one schema share a reading of the file."""
    sharing: list[list[str]] = []
    for name, model in models.items():
        alike = next((names for names in sharing if models[names[0]].schema == model.schema), None)
        if alike:
            alike.append(name)
        else:
            sharing.append([name])
    if len(sharing) > 1 and (path == "-" or (os.path.exists(path) and not os.path.isfile(path))):
        raise InputError(
            f"{sharing[0][0]} and {sharing[1][0]} read cases differently, and a pipe can be read"
            " only once; put the cases in a file"
        )
    readers = []
    for names in sharing:
        used = {number for name in names for number in models[name].classifier.tested_attributes}
        readers.append((LabelledCases(path, models[names[0]].schema, used, request, warn), names))
        request = request.ungrouped()
    return readers


def _answers(
    reader: LabelledCases,
    models: Mapping[str, Model],
    orders: Mapping[str, Array],
    drifts: Mapping[str, Drift],
    workers: Workers,
) -> dict[str, Answers]:
    classifiers = {name: with_node_tables(model.classifier) for name, model in models.items()}

    def answer(batch: Batch, view: View, threads: Workers) -> dict[str, Answers]:
        truth, found = batch.given[view.rows].astype(np.uint16), {}
        for name, classifier in classifiers.items():
            answers = answers_of(classifier, view, threads, orders[name])
            found[name] = answers._replace(truth=truth)
            if name in drifts:
                drifts[name].add(view, answers.predicted)
        return found

    parts: dict[str, list[Answers]] = {name: [] for name in models}
    for by_model in reader.map(answer, workers):
        for name, answers in by_model.items():
            parts[name].append(answers)
        workers.progress(f"Scored {counted(reader.n_cases, 'case')}", 0, 1)
    return {name: _renumbered(joined(each), orders[name]) for name, each in parts.items()}


def _renumbered(answers: Answers, order: Array) -> Answers:
    numbers = order.argsort().astype(np.uint16)
    return answers._replace(truth=numbers[answers.truth], predicted=numbers[answers.predicted])
