"""Reruns Hall and Smith's comparison of CFS with the wrapper, and prints Markdown tables.

Arguments are passed on to `c45py compare`.
"""

import json
import subprocess
import sys
from pathlib import Path

from support.reference_data import SHARED_DATA

# The training size, and the paper's naive Bayes accuracies: all attributes, CFS, wrapper.
PAPER = {
    "mushroom": (1000, 94.75, 98.53, 98.86),
    "vote": (218, 90.25, 95.20, 95.24),
    "vote1": (218, 87.20, 89.51, 88.95),
    "australian": (228, 78.21, 85.90, 85.16),
    "lymph": (98, 82.12, 83.92, 76.00),
    "primary-tumor": (226, 46.87, 46.73, 42.32),
    "breast-cancer": (191, 72.16, 72.06, 70.96),
    "dna-promoters": (69, 89.21, 90.58, 82.05),
    "audiology": (149, 80.24, 75.04, 79.33),
    "soybean": (450, 91.30, 92.69, 92.99),
    "horse-colic": (242, 83.13, 86.24, 87.70),
    "kr-vs-kp": (2110, 87.33, 94.24, 94.36),
}
OPTIONS = (
    "--runs 50 --learner naive-bayes --learner c4.5 --select cfs --select wrapper"
    " --no-locally-predictive --json"
)
SELECTORS = ("none", "cfs", "wrapper")
MARKS = {1: " +", -1: " -"}


def run() -> dict[tuple[str, str, str], dict]:
    command = [Path(sys.executable).with_name("c45py"), "compare", *OPTIONS.split(), *sys.argv[1:]]
    for name, (size, *_) in PAPER.items():
        command += ["-f", SHARED_DATA / name / name, "--train", str(size)]
    results = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return {(Path(r["stem"]).name, r["learner"], r["selector"]): r for r in results["results"]}


def accuracy(result: dict) -> str:
    return f"{100 * result['accuracy']:.2f}{MARKS.get(result['paired_verdict'], '')}"


def print_table(headings: list[str], rows: dict[str, list[str]]) -> None:
    print(f"\n| data | {' | '.join(headings)} |\n|---|{'--:|' * len(headings)}")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


def main() -> None:
    results = run()
    bayes, trees = (
        {name: [results[name, learner, selector] for selector in SELECTORS] for name in PAPER}
        for learner in ("naive-bayes", "c4.5")
    )
    print_table(
        ["all", "paper", "CFS", "paper", "wrapper", "paper"],
        {
            name: [
                cell
                for r, p in zip(row, PAPER[name][1:], strict=True)
                for cell in (accuracy(r), f"{p:.2f}")
            ]
            for name, row in bayes.items()
        },
    )
    print_table(
        ["all", "CFS", "wrapper", "leaves, all", "CFS", "wrapper"],
        {n: [*map(accuracy, row), *(f"{r['size']:.1f}" for r in row)] for n, row in trees.items()},
    )
    print_table(
        ["all", "CFS", "naive Bayes wrapper", "C4.5 wrapper"],
        {n: [f"{r['attributes']:.1f}" for r in (*bayes[n], trees[n][2])] for n in PAPER},
    )


if __name__ == "__main__":
    main()
