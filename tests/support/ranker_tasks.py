"""Counts how often each ranker puts a synthetic task's true attributes strictly first."""

from pathlib import Path

from c45py.io.application import read_application
from c45py.select.parameters import RankParameters
from c45py.select.rankers import RANKERS, rank
from c45py.workers import Workers
from support.synthetic import write_task

TASKS = ("product", "sum")
SAMPLES = 20


def successes(task: str, stem: Path, workers: Workers) -> dict[str, int]:
    counts = dict.fromkeys(RANKERS, 0)
    for seed in range(SAMPLES):
        truth = write_task(stem, task, seed)
        view = read_application(str(stem), workers, print).data.view()
        for method in RANKERS:
            scores = rank(view, RankParameters(method=method), workers)
            rest = [score for number, score in scores.items() if number not in truth]
            counts[method] += min(scores[number] for number in truth) > max(rest)
    return counts
