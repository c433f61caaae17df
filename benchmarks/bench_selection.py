"""Times the selectors beside Weka and fast-select, and prints a Markdown table.

fast-select is looked for in the Python that FAST_SELECT_PYTHON names, by default this one.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from peer import run_c45py
from support.reference_data import SHARED_DATA
from weka import run_weka, write_arff

SELECTION = "weka.attributeSelection."
LEARNERS = {
    "naive-bayes": "weka.classifiers.bayes.NaiveBayes",
    "c4.5": "weka.classifiers.trees.J48",
}
FAST_SELECT = """
import sys, time
import numpy as np
from fast_select import mRMR
table = np.loadtxt(sys.argv[1], delimiter=",", dtype=int)
mRMR(2, backend="cpu").fit(table[:, :9].copy(), table[:, -1])  # compiles it
started = time.perf_counter()
mRMR(50, backend="cpu").fit(table[:, :-1].copy(), table[:, -1])
print(time.perf_counter() - started)
"""


def write_wide(stem: Path, cases: int, attributes: int, discrete: bool) -> Path:
    """The class depends on the first 40 attributes."""
    values = np.random.default_rng(0).normal(size=(cases, attributes))
    labels = values[:, :40].sum(axis=1) > 0
    values[:, :40] += labels[:, None] * 0.5
    cells = np.digitize(values, [-1, 1]) if discrete else values
    kind, spelling = ("0, 1, 2", "%d") if discrete else ("continuous", "%.4f")
    stem.with_suffix(".names").write_text(
        "0, 1.\n" + "".join(f"a{number}: {kind}.\n" for number in range(attributes))
    )
    table = np.column_stack([cells, labels])
    np.savetxt(stem.with_suffix(".data"), table, [spelling] * attributes + ["%d"], ",")
    return stem


def write_census(scratch: Path, cases: int) -> Path:
    stem, maker = scratch / f"census-{cases}", Path(__file__).with_name("make-workload")
    subprocess.run([sys.executable, maker, "census", str(cases), stem, "7"], check=True)
    return stem


def show(
    stem: Path, options: str, scratch: Path, peer: float | None = None, repeats: int = 3
) -> None:
    runs = [run_c45py(stem, options.split(), scratch, "select") for _ in range(repeats)]
    seconds, memory = median(run.seconds for run in runs), max(run.peak_megabytes for run in runs)
    theirs, ratio = (f"{peer:.1f} s", f"{peer / seconds:.1f}") if peer else ("-", "-")
    row = [stem.name, f"`{options}`", theirs, f"{seconds:.2f} s", ratio, f"{memory:.0f} MB"]
    print(f"| {' | '.join(row)} |", flush=True)


def weka_seconds(stem: Path, scratch: Path, evaluator: str, *options: object) -> float:
    search = f"{SELECTION}BestFirst -D 1 -N 5"
    arff = write_arff(stem, scratch)
    return run_weka(SELECTION + evaluator, "-i", arff, "-s", search, *options)[1]


def main(scratch: Path) -> None:
    print("| data | options | peer | c45py | times as fast | peak memory |")
    print("|---|---|--:|--:|--:|--:|")
    for learner, peer in LEARNERS.items():
        for name in ("kr-vs-kp", "soybean"):
            stem, settings = SHARED_DATA / name / name, ["-B", peer, "-F", 5, "-T", 0.01, "-R", 1]
            seconds = weka_seconds(stem, scratch, "WrapperSubsetEval", *settings)
            show(stem, f"--method wrapper --learner {learner}", scratch, seconds)
    colon = SHARED_DATA / "colon" / "colon"
    show(colon, "--method cfs", scratch, weka_seconds(colon, scratch, "CfsSubsetEval"))

    show(colon, "--method wrapper", scratch)
    show(SHARED_DATA / "spambase" / "spambase", "--method mrmr", scratch)
    show(write_census(scratch, 6000), "--method wrapper", scratch)
    show(write_census(scratch, 200_000), "--method mrmr", scratch, repeats=1)

    show(SHARED_DATA / "spambase" / "spambase", "--method fuzzy-rough", scratch)
    stem = write_wide(scratch / "200x5000", 200, 5000, discrete=True)
    python = os.environ.get("FAST_SELECT_PYTHON", sys.executable)
    done = subprocess.run([python, "-c", FAST_SELECT, f"{stem}.data"], capture_output=True)
    show(stem, "--method mrmr --keep 50", scratch, None if done.returncode else float(done.stdout))
    stem = write_wide(scratch / "1000x20000", 1000, 20_000, discrete=False)
    show(stem, "--method cfs", scratch)
    show(stem, "--method mrmr --keep 50", scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
