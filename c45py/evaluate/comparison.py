"""Compares learners with and without selection, over shared random splits."""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from c45py.arrays import Doubles, Mask
from c45py.data.splits import random_subsets
from c45py.evaluate.scoring import evaluate
from c45py.evaluate.student import two_sided_p
from c45py.io.application import Application
from c45py.select.selection import Pipeline, fit
from c45py.workers import Workers

SIGNIFICANCE = 0.05


class Test(NamedTuple):
    """A two-sided t-test of the differences in accuracy from no selection."""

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
    attributes: float
    size: float
    seconds: float
    paired: Test | None
    corrected: Test | None  # for the overlap of the splits (Nadeau and Bengio, 2003)


def compare(
    application: Application,
    n_training: int,
    pipelines: Sequence[Pipeline],
    runs: int,
    seed: int,
    workers: Workers,
) -> list[Outcome]:
    """Each learner's pipeline without selection must come before its others."""
    view = application.data.view()
    splits = random_subsets(len(view.rows), n_training, seed, runs, view.groups)

    def run(chosen: Mask, threads: Workers) -> list[tuple[float, int, int, float]]:
        training, test, figures = view.take(chosen), view.take(~chosen), []
        for pipeline in pipelines:
            started = time.perf_counter()
            selection, trained = fit(training, pipeline, threads)
            seconds = time.perf_counter() - started
            errors = evaluate(trained.classifier, test, threads).score.errors
            kept = len(selection.kept if selection else view.attributes)
            figures.append((1 - errors / len(test.rows), kept, trained.classifier.size, seconds))
        return figures

    by_pipeline = np.array(workers.share(run, list(splits), application.stem)).transpose(1, 2, 0)
    overlap = (len(view.rows) - n_training) / n_training
    outcomes, baseline = [], by_pipeline[0, 0]
    for (learner, selector), (accuracies, kept, sizes, seconds) in zip(
        pipelines, by_pipeline, strict=True
    ):
        baseline = baseline if selector else accuracies
        differences = accuracies - baseline
        outcomes.append(
            Outcome(
                application.stem,
                n_training,
                learner.name,
                selector.name if selector else "none",
                float(accuracies.mean()),
                float(accuracies.std(ddof=1)),
                float(kept.mean()),
                float(sizes.mean()),
                float(seconds.mean()),
                t_test(differences, 0) if selector else None,
                t_test(differences, overlap) if selector else None,
            )
        )
    return outcomes


def t_test(differences: Doubles, overlap: float) -> Test:
    mean, deviation = float(differences.mean()), float(differences.std(ddof=1))
    t, p = None, float(abs(mean) < 1e-12)
    if deviation > 1e-12:
        t = mean / (deviation * math.sqrt(1 / len(differences) + overlap))
        p = two_sided_p(t, len(differences) - 1)
    return Test(t, p, int(math.copysign(1, mean)) if p < SIGNIFICANCE else 0)
