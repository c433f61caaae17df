"""Times C50Classifier beside scikit-learn's DecisionTreeClassifier, in one process.

usage: bench_python.py [ROWS]

Each figure is the least of several runs, taken in turn. scikit-learn's large fits run once.
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_iris, make_classification
from sklearn.tree import DecisionTreeClassifier

from c45py import C50Classifier

THREADS = 2
type Call = Callable[[], object]
# What is timed, how many times as fast c45py must be, and each side's wall and CPU seconds.
type Race = tuple[str, float, np.ndarray]


def floats(n_rows: int) -> tuple[Any, Any]:
    return make_classification(n_rows, 20, n_informative=10, random_state=0)


def mixed(n_rows: int) -> tuple[Any, Any]:
    """Ten floats, two of them with gaps; two integers, six categoricals and two booleans."""
    numbers, y = floats(n_rows)
    columns = {f"number {n}": numbers[:, n] for n in range(10)}
    for n in (0, 1):
        columns[f"number {n}"][np.random.default_rng(n).random(n_rows) < 0.05] = np.nan
        columns[f"count {n}"] = (10 * numbers[:, 10 + n]).astype(int)
        columns[f"flag {n}"] = numbers[:, 12 + n] > 0
    for n, size in enumerate((3, 4, 5, 8, 12, 20)):
        names = [f"value {each}" for each in range(size)]
        columns[f"category {n}"] = pd.qcut(numbers[:, 14 + n], size, names).as_unordered()
    return pd.DataFrame(columns), y


def timed(call: Call) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    call()
    return time.perf_counter() - wall, time.process_time() - cpu


def least(theirs: Call, ours: Call, runs: int) -> np.ndarray:
    return np.min([[timed(theirs), timed(ours)] for _ in range(runs)], axis=0)


def races(n_rows: int) -> Iterator[Race]:
    for name, make in (("floats", floats), ("mixed frame", mixed)):
        X, y = make(2 * n_rows)
        X, y, new = X[:n_rows], y[:n_rows], X[n_rows:]
        declared = "from_dtype" if make is mixed else None
        tree = DecisionTreeClassifier(random_state=0, categorical_features=declared)
        model = C50Classifier(n_jobs=THREADS)
        fits = partial(tree.fit, X, y), partial(model.fit, X, y)
        ours = np.min([timed(fits[1]) for _ in range(3)], axis=0)
        yield f"fit, {name}", 10, np.array([timed(fits[0]), ours])
        for job, rows, target, runs in (("predict", new, 2, 15), ("one row", new[:1], 1, 300)):
            calls = partial(tree.predict, rows), partial(model.predict, rows)
            yield f"{job}, {name}", target, least(*calls, runs)
    for name, as_frame in (("array", False), ("frame", True)):
        X, y = load_iris(return_X_y=True, as_frame=as_frame)
        fits = partial(DecisionTreeClassifier().fit, X, y), partial(C50Classifier().fit, X, y)
        yield f"fit 150 cases, {name}", 0.5, least(*fits, 200)


def main(n_rows: str = "200000") -> int:
    print("| job | scikit-learn | c45py | times as fast | by CPU time | target | |")
    print("|---|--:|--:|--:|--:|--:|---|")
    verdicts = []
    for job, target, (theirs, ours) in races(int(n_rows)):
        wall, cpu = theirs / ours
        verdicts.append(wall >= target)
        print(
            f"| {job} | {1000 * theirs[0]:,.2f} ms | {1000 * ours[0]:,.2f} ms | {wall:.1f}"
            f" | {cpu:.1f} | {target} | {'holds' if verdicts[-1] else 'SHORT'} |",
            flush=True,
        )
    return not all(verdicts)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
