"""Counts how often each ranker puts a synthetic task's true attributes strictly first."""

import tempfile
from pathlib import Path

from synthetic import write_task

from c45py.data.application import read_application
from c45py.select.rankers import RANKERS, rank
from c45py.select.selection import Search
from c45py.workers import Workers

TASKS = ("product", "sum")
SAMPLES = 20


def successes(task: str, stem: Path, workers: Workers) -> dict[str, int]:
    counts = dict.fromkeys(RANKERS, 0)
    for seed in range(SAMPLES):
        truth = write_task(stem, task, seed)
        view = read_application(str(stem), workers, print).data.view()
        for method in RANKERS:
            scores = rank(view, method, Search(), workers)
            rest = [score for number, score in scores.items() if number not in truth]
            counts[method] += min(scores[number] for number in truth) > max(rest)
    return counts


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Workers() as workers:
        columns = [successes(task, Path(folder) / "task", workers) for task in TASKS]
    print("| ranker | x y z² > 0.125 | (x + y)³ < 0.125 |\n|---|--:|--:|")
    for method in RANKERS:
        print(f"| `{method}` | {' | '.join(str(column[method]) for column in columns)} |")


if __name__ == "__main__":
    main()
