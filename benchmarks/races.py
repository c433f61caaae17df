"""Runs one job in c45py and, if it can do the job, in C5.0, and compares their answers."""

import csv
import math
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from peer import HERE, Run, classify_with_peer, run_c45py, run_peer
from support.model_files import first_difference
from support.reference_data import SHARED_DATA

from c45py.data.splits import c50_folds
from c45py.io.application import read_application
from c45py.io.chunks import read_text
from c45py.io.names.grammar import parse_names
from c45py.workers import Workers

WORKLOADS = HERE.parent / "build" / "workloads"
SEED = "7"
REPEATS = 3
LONG_RUN = 5  # seconds; one such run is steady enough
PEER_SECONDS = 9
TRAINING_CASES = "100000"  # for the model that scores cases
TREE_SIZE = re.compile(r"Size +Errors *\n\s+(\d+)")


class Race(NamedTuple):
    ours: Run  # the median run, with the highest peak of memory
    peer_seconds: float | None = None
    agreement: str = "-"


def workload(shape: str, cases: str) -> Path:
    if cases == "real":
        return SHARED_DATA / shape / shape
    stem = WORKLOADS / f"{shape}-{cases}-{SEED}"
    if not stem.with_suffix(".done").exists():
        WORKLOADS.mkdir(parents=True, exist_ok=True)
        subprocess.run(
            [sys.executable, HERE / "make-workload", shape, cases, stem, SEED], check=True
        )
        stem.with_suffix(".test").unlink()  # the peer would not read it
        stem.with_suffix(".done").touch()
    return stem


def enough_cases(shape: str, options: list[str], scratch: Path) -> str:
    """About as many as take the peer PEER_SECONDS, going by its growth on fewer."""
    cases, seconds = 2500, [0.0]
    while seconds[-1] < PEER_SECONDS / 8:
        cases *= 2
        seconds.append(run_peer(workload(shape, str(cases)), options, scratch).seconds)
    power = max(1.0, math.log2(seconds[-1] / seconds[-2])) if seconds[-2] else 1.0
    return str(int(round(cases * (PEER_SECONDS / seconds[-1]) ** (1 / power), -3)))


def typical(run: Callable[[], Run]) -> Run:
    runs = [run()]
    runs = sorted(runs + [run() for _ in range(REPEATS - 1) if runs[0].seconds < LONG_RUN])
    return runs[len(runs) // 2]._replace(peak_megabytes=max(each.peak_megabytes for each in runs))


def alone(stem: Path, options: list[str], scratch: Path, verb: str = "train") -> Race:
    return Race(typical(lambda: run_c45py(stem, options, scratch, verb)))


def learning(stem: Path, options: list[str], scratch: Path) -> Race:
    if "costs" in options:
        stem, options = _with_costs(stem, scratch), [o for o in options if o != "costs"]
    ours = typical(lambda: run_c45py(stem, options, scratch))
    if "-X" in options:
        seconds, agreement = _peer_folds(stem, options, ours, scratch)
    else:
        peer = run_peer(stem, options, scratch)
        seconds, agreement = peer.seconds, "yes"
        if first_difference(ours.model, peer.model):
            agreement = _share_alike(*(_classes(stem, run.model, scratch) for run in (ours, peer)))
    return Race(ours, seconds, agreement)


def scoring(shape: str, stem: Path, options: list[str], scratch: Path) -> Race:
    model = _saved(run_c45py(workload(shape, TRAINING_CASES), options, scratch).model, scratch)
    cases = stem.with_suffix(".data")
    ours = alone(stem, ["--model", str(model), str(cases)], scratch, "predict").ours
    classes = _class_names(stem)
    peer = classify_with_peer(stem, model, cases, "-r" in options, len(classes))
    theirs = [classes[int(number) - 1] for number in peer.report.split()]
    return Race(ours, peer.seconds, _share_alike(_predicted(ours), theirs))


def as_table(stem: Path, scratch: Path) -> Path:
    names = [a.name for a in parse_names(read_text(f"{stem}.names"), print).attributes]
    table = scratch / "table.csv"
    table.write_text(",".join([*names, "class\n"]) + stem.with_suffix(".data").read_text())
    return table


def _saved(model: str, scratch: Path) -> Path:
    (scratch / "saved.model").write_text(model)
    return scratch / "saved.model"


def _class_names(stem: Path) -> tuple[str, ...]:
    return parse_names(read_text(f"{stem}.names"), print).classes


def _linked(stem: Path, name: str, suffixes: list[str], scratch: Path) -> Path:
    for suffix in suffixes:
        (scratch / name).with_suffix(suffix).unlink(missing_ok=True)
        (scratch / name).with_suffix(suffix).symlink_to(stem.with_suffix(suffix))
    return scratch / name


def _with_costs(stem: Path, scratch: Path) -> Path:
    first, second, *_ = _class_names(stem)
    linked = _linked(stem, "costly", [".names", ".data"], scratch)
    linked.with_suffix(".costs").write_text(f"{first}, {second}: 3\n")
    return linked


def _predicted(run: Run) -> list[str]:
    return [row[2] for row in csv.reader(run.report.splitlines()[1:])]


def _classes(stem: Path, model: str, scratch: Path) -> list[str]:
    options = ["--model", str(_saved(model, scratch)), f"{stem}.data"]
    return _predicted(run_c45py(stem, options, scratch, "predict"))


def _share_alike(ours: list[str], theirs: list[str]) -> str:
    n_alike = sum(a == b for a, b in zip(ours, theirs, strict=True))
    return "yes" if n_alike == len(ours) else f"{10_000 * n_alike // len(ours) / 100}% of cases"


def _peer_folds(stem: Path, options: list[str], ours: Run, scratch: Path) -> tuple[float, str]:
    """The peer has no -X, so it builds each fold's tree, and is charged for only one reading."""
    n_folds, seed = (int(options[options.index(flag) + 1]) for flag in ("-X", "-I"))
    with Workers() as workers:
        folds = c50_folds(read_application(str(stem), workers, print).data.labels, n_folds, seed)
    lines = np.array(stem.with_suffix(".data").read_text().splitlines(keepends=True), object)
    part, runs = _linked(stem, "fold", [".names"], scratch), []
    for fold in range(n_folds):
        part.with_suffix(".data").write_text("".join(lines[folds != fold]))
        runs.append(run_peer(part, [], scratch))
    reading = run_peer(part, ["-m", "1000000"], scratch).seconds
    sizes = [TREE_SIZE.findall(run.report)[0] for run in runs]
    gap = max(
        abs(int(a) / int(b) - 1)
        for a, b in zip(TREE_SIZE.findall(ours.report)[:n_folds], sizes, strict=True)
    )
    seconds = sum(run.seconds for run in runs) - (n_folds - 1) * reading
    return seconds, f"sizes within {100 * gap:.1f}%" if gap else "same sizes"
