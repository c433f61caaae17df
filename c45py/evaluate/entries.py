"""The entries of a comparison: building them on one split, and their sizes."""

__lazy_modules__ = ["c45py.learn.small_tree", "c45py.models.forest"]

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from c45py.data.dataset import View
from c45py.learn.learner import prepared
from c45py.learn.parameters import C50Parameters, SmallTreeParameters
from c45py.learn.small_tree import SmallTreeLearner
from c45py.models.classifier import Classifier
from c45py.models.forest import Forest
from c45py.select.parameters import Pipeline
from c45py.select.selection import fit
from c45py.workers import Workers

COMPARABLE_UNITS = ("leaves", "rules")  # a leaf is a rule: the tests on the path to it


class Entry(NamedTuple):
    name: str
    pipeline: Pipeline
    options: str | None = None  # those that build it, if it was asked for by them
    unselected: Entry | None = None  # the same without selection, if it is to be tested against it
    is_baseline: bool = False  # which sees no attributes, so it gives the best single class


BASELINE = Entry("baseline", Pipeline(C50Parameters()), is_baseline=True)


class Built(NamedTuple):
    classifier: Classifier
    n_attributes: int  # that the learner was given
    seconds: float


def in_batches(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Those that share work stay together, and any other is on its own."""
    batches: dict[SmallTreeParameters | Entry, list[Entry]] = {}
    for entry in entries:
        batches.setdefault(_shared_part(entry) or entry, []).append(entry)
    return list(batches.values())


def _shared_part(entry: Entry) -> SmallTreeParameters | None:
    parameters, selector = entry.pipeline
    if isinstance(parameters, SmallTreeParameters) and not selector:
        return replace(parameters, max_leaves=1)
    return None


def build_each(entries: Sequence[Entry], view: View, workers: Workers) -> Iterator[Built]:
    """Small trees that differ only in size share the slow part, and each counts its time."""

    @cache
    def small_trees(parameters: SmallTreeParameters) -> tuple[SmallTreeLearner, float]:
        started = time.perf_counter()
        learner = SmallTreeLearner(prepared(view, parameters), parameters.seed, workers)
        return learner, time.perf_counter() - started

    for entry in entries:
        parameters = entry.pipeline.learner
        cases = view._replace(attributes=()) if entry.is_baseline else view
        classifier: Classifier
        if isinstance(parameters, SmallTreeParameters) and (shared := _shared_part(entry)):
            learner, shared_seconds = small_trees(shared)
            started = time.perf_counter() - shared_seconds
            selection, classifier = None, learner.of_size(parameters.max_leaves)
        else:
            started = time.perf_counter()
            selection, training = fit(cases, entry.pipeline, workers)
            classifier = training.classifier
        kept = selection.kept if selection else cases.attributes
        yield Built(classifier, len(kept), time.perf_counter() - started)


def total_size(classifier: Classifier) -> tuple[int, str]:
    """With its unit. A forest's own size counts trees, which says little beside one tree."""
    if isinstance(classifier, Forest):
        children = (each.trees.tests["first_child"] for each in classifier.ensembles)
        return sum(int(np.count_nonzero(each == 0)) for each in children), "leaves"
    return classifier.size, classifier.unit
