"""Compares learners with and without selection, over shared random splits."""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from c45py.arrays import Doubles, Mask
from c45py.data.splits import random_subsets
from c45py.evaluate.answers import answers_of
from c45py.evaluate.measures import Measured, mean_of, measure, positive_among
from c45py.evaluate.scoring import evaluate
from c45py.evaluate.student import SIGNIFICANCE, two_sided_p
from c45py.io.application import Application
from c45py.select.selection import Pipeline, fit
from c45py.workers import Workers

NEGLIGIBLE = 1e-12  # a difference that only rounding made


class Test(NamedTuple):
    """A two-sided t-test of the differences in accuracy or, under costs, in mean cost."""

    t: float | None  # none if the differences are all alike
    p: float
    verdict: int  # 1 for significantly better, -1 for worse, otherwise 0


class Outcome(NamedTuple):
    """The means over the runs of one learner and selector on one stem."""

    stem: str
    n_training: int
    learner: str
    selector: str
    accuracy: float
    deviation: float
    mean_cost: float | None
    cost_deviation: float | None
    attributes: float
    size: float
    seconds: float
    best: bool  # of the stem, perhaps jointly
    paired: Test | None  # against no selection
    corrected: Test | None  # for the overlap of the splits (Nadeau and Bengio, 2003)
    against_best: Test | None  # corrected too
    measured: Measured | None
    classes: tuple[str, ...]


def compare(
    application: Application,
    n_training: int,
    pipelines: Sequence[Pipeline],
    runs: int,
    seed: int,
    workers: Workers,
    measures: bool = False,
) -> list[Outcome]:
    """Each learner's pipeline without selection must come before its others."""
    view = application.data.view()
    splits = random_subsets(len(view.rows), n_training, seed, runs, view.groups)
    positive = positive_among(view)

    def run(chosen: Mask, threads: Workers) -> tuple[list[tuple[float, ...]], list[Measured]]:
        training, test = view.take(chosen), view.take(~chosen)
        figures, measured = list[tuple[float, ...]](), []
        for pipeline in pipelines:
            started = time.perf_counter()
            selection, trained = fit(training, pipeline, threads)
            seconds = time.perf_counter() - started
            classifier = trained.classifier
            score = evaluate(classifier, test, threads).score
            accuracy = 1 - score.errors / len(test.rows)
            kept = len(selection.kept if selection else view.attributes)
            figures.append((accuracy, score.mean_cost or 0, kept, classifier.size, seconds))
            if measures:
                measured.append(measure(answers_of(classifier, test, threads), positive, threads))
        return figures, measured

    by_run, measured = zip(*workers.share(run, list(splits), application.stem), strict=True)
    accuracies, costs, kept, sizes, seconds = np.array(by_run).T  # each by pipeline, then by run
    by_cost = view.costs is not None
    merits = -costs if by_cost else accuracies
    baseline, best = merits[0], merits[merits.mean(axis=1).argmax()]
    overlap = (len(view.rows) - n_training) / n_training
    outcomes = []
    for row, (learner, selector) in enumerate(pipelines):
        baseline = baseline if selector else merits[row]
        is_best = bool((best - merits[row]).mean() < NEGLIGIBLE)
        cost, cost_deviation = _mean_and_deviation(costs[row])
        outcomes.append(
            Outcome(
                application.stem,
                n_training,
                learner.name,
                selector.name if selector else "none",
                *_mean_and_deviation(accuracies[row]),
                cost if by_cost else None,
                cost_deviation if by_cost else None,
                float(kept[row].mean()),
                float(sizes[row].mean()),
                float(seconds[row].mean()),
                is_best,
                t_test(merits[row] - baseline, 0) if selector else None,
                t_test(merits[row] - baseline, overlap) if selector else None,
                None if is_best else t_test(merits[row] - best, overlap),
                mean_of([each[row] for each in measured]) if measures else None,
                view.schema.classes,
            )
        )
    return outcomes


def _mean_and_deviation(values: Doubles) -> tuple[float, float]:
    return float(values.mean()), float(values.std(ddof=1))


def t_test(differences: Doubles, overlap: float) -> Test:
    mean, deviation = _mean_and_deviation(differences)
    t, p = None, float(abs(mean) < NEGLIGIBLE)
    if deviation > NEGLIGIBLE:
        t = mean / (deviation * math.sqrt(1 / len(differences) + overlap))
        p = two_sided_p(t, len(differences) - 1)
    return Test(t, p, int(math.copysign(1, mean)) if p < SIGNIFICANCE else 0)
