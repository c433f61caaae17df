"""Sets the forest beside LightGBM, XGBoost, CatBoost and scikit-learn's extra trees.

usage: forests.py CATBOOST_PYTHON [NAME ...]

Times are of fitting and scoring data that is already in memory. Names pick the data sets.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from lightgbm import LGBMClassifier
from quality_peers import matrix
from sklearn.ensemble import ExtraTreesClassifier
from support.quality import N_FOLDS, quality_sets
from support.reference_data import SHARED_DATA
from xgboost import XGBClassifier

from c45py.cpus import available_cpus
from c45py.data.dataset import View
from c45py.io.application import read_application
from c45py.learn.learner import learn
from c45py.learn.parameters import ForestParameters, ScorecardParameters, SmallTreeParameters
from c45py.models.probabilities import probabilities_of
from c45py.workers import Workers

HERE = Path(__file__).parent
REAL = ("adult", "letter", "shuttle")
SHAPES = ("numeric", "cover", "census", "unknown", "values", "rare", "sorted", "deep", "classes")
CASES = dict.fromkeys(SHAPES, 200_000) | {"wide": 2500}
THREADS = available_cpus()
MOST_SECONDS = 240  # CatBoost is then stopped, and counted as taking that long


class Outcome(NamedTuple):
    errors: np.ndarray  # by case
    losses: np.ndarray
    seconds: float


def timed[Result](call: Callable[..., Result], *arguments: Any) -> tuple[Result, float]:
    started = time.perf_counter()
    return call(*arguments), time.perf_counter() - started


def splits(name: str, scratch: Path, workers: Workers) -> Iterator[tuple[View, View]]:
    """The test file, if there is one. Otherwise the folds of the quality table."""
    stem = scratch / name if name in CASES else SHARED_DATA / name / name
    if name in CASES:
        command = [sys.executable, HERE / "make-workload", name, str(CASES[name]), stem, "7"]
        subprocess.run(command, check=True)
    application = read_application(str(stem), workers, lambda _: None, use_costs=False)
    view = application.data.view()
    if application.test:
        yield view, application.test.view()
        return
    folds = np.random.default_rng(0).permutation(len(view.rows)) % N_FOLDS
    for fold in range(N_FOLDS if name in REAL else 1):
        yield view.take(folds != fold), view.take(folds == fold)


def outcome(test: View, probabilities: np.ndarray, seconds: float) -> Outcome:
    of_truth = probabilities[np.arange(len(test.rows)), test.labels]
    return Outcome(
        probabilities.argmax(axis=1) != test.labels, -np.log(of_truth.clip(1e-6)), seconds
    )


def by_peers(training: View, test: View, python: str | None, scratch: Path) -> dict[str, Outcome]:
    """CatBoost is given categories as numbers, which is by far its faster way."""
    known, unseen = (matrix(view, one_hot=False).astype(np.float32) for view in (training, test))
    classes, labels = np.unique(training.labels, return_inverse=True)
    is_category = [not training.schema.attributes[n].is_numeric for n in training.attributes]

    def widened(probabilities: np.ndarray, seconds: float) -> Outcome:
        table = np.zeros((len(test.rows), len(test.schema.classes)))
        table[:, classes] = probabilities
        return outcome(test, table, float(seconds))

    light = LGBMClassifier(verbose=-1, n_jobs=THREADS)
    categories = np.flatnonzero(is_category).tolist()
    seconds = timed(lambda: light.fit(known, labels, categorical_feature=categories))[1]
    found = {"LightGBM": widened(light.predict_proba(unseen), seconds)}
    types = ["qc"[each] for each in is_category]
    extreme = XGBClassifier(n_jobs=THREADS, enable_categorical=True, feature_types=types)
    seconds = timed(extreme.fit, known, labels)[1]
    found["XGBoost"] = widened(extreme.predict_proba(unseen), seconds)
    if python:
        np.savez(path := scratch / "arrays.npz", training=known, labels=labels, test=unseen)
        command = [python, HERE / "catboost_peer.py", path, str(THREADS)]
        try:
            subprocess.run(command, check=True, timeout=MOST_SECONDS + 10)
            found["CatBoost"] = widened(**np.load(path))
        except subprocess.TimeoutExpired:
            found["CatBoost"] = Outcome(np.array([np.nan]), np.array([np.nan]), MOST_SECONDS)
    return found


def other_times(training: View, test: View, forest: Any, workers: Workers) -> list[float]:
    """Of scoring, by the forest and by extra trees; and of building the two small models."""
    trees = ExtraTreesClassifier(random_state=0, n_jobs=THREADS)
    trees.fit(matrix(training, one_hot=False), training.labels)
    unseen = matrix(test, one_hot=False).astype(np.float32)
    return [
        min(timed(probabilities_of, forest, test, workers)[1] for _ in range(3)),
        min(timed(trees.predict_proba, unseen)[1] for _ in range(3)),
        *(
            timed(learn, training, it, workers)[1]
            for it in (SmallTreeParameters(), ScorecardParameters())
        ),
    ]


def measure(name: str, python: str, scratch: Path, workers: Workers) -> tuple[str, list[float]]:
    """A row of the table of accuracy, and the times. CatBoost and the times take only one split."""
    runs, times = [], list[float]()
    for training, test in splits(name, scratch, workers):
        trained, seconds = timed(learn, training, ForestParameters(), workers)
        ours = outcome(test, probabilities_of(trained.classifier, test, workers)[1], seconds)
        runs.append({"forest": ours} | by_peers(training, test, None if runs else python, scratch))
        if not times:
            others = other_times(training, test, trained.classifier, workers)
            times = [seconds, runs[0]["CatBoost"].seconds, *others]
    cells = []
    for peer in runs[0]:
        errors, losses = (
            np.concatenate([run[peer][n] for run in runs if peer in run]) for n in (0, 1)
        )
        cells.append(
            f"{100 * errors.mean():.2f} | {losses.mean():.{5 if losses.mean() < 0.01 else 4}f}"
        )
    return f"| {name} | {' | '.join(cells).replace('nan', '-')} |", times


def times_row(name: str, times: Any) -> str:
    forest, catboost, scoring, extra_trees, tree, scorecard = times
    return (
        f"| {name} | {forest:.2f} | {catboost:.1f} | {catboost / forest:.1f} |"
        f" {scoring:.3f} | {extra_trees:.3f} | {extra_trees / scoring:.1f} |"
        f" {tree:.2f} | {scorecard:.2f} |"
    )


def main(python: str, wanted: list[str]) -> None:
    small = [stem.name for stem in quality_sets() if stem.name not in REAL]
    rows, times = {}, {}
    with tempfile.TemporaryDirectory() as scratch, Workers(THREADS) as workers:
        for name in wanted or [*small, *REAL, *CASES]:
            rows[name], times[name] = measure(name, python, Path(scratch), workers)
            print(rows[name], times_row(name, times[name]), file=sys.stderr, flush=True)
    large = [name for name in times if name not in small]
    print("| data | forest: error | log loss | LightGBM | | XGBoost | | CatBoost | |")
    print(f"|---|{'--:|' * 8}", *(rows[name] for name in large), sep="\n")
    print(
        "\n| data | forest | CatBoost | ratio | scoring | extra trees | ratio | tree | scorecard |"
    )
    print(f"|---|{'--:|' * 8}", *(times_row(name, times[name]) for name in large), sep="\n")
    if of_small := [each for name, each in times.items() if name in small]:
        print(times_row(f"{len(of_small)} small sets", np.sum(of_small, axis=0)))
    print(times_row("all", np.sum(list(times.values()), axis=0)))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
