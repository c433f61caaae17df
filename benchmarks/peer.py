"""Runs c45py and the peer, C5.0, on one stem, and compares the models that they save."""

import os
import re
import subprocess
import sys
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

HERE = Path(__file__).resolve().parent
SHARED_DATA = Path(os.environ.get("C45PY_DATA", HERE.parents[1] / "shared" / "data"))
FIELD = re.compile(r'(\w+)=((?:"(?:\\.|[^"\\])*",?)+)')
COUNTS = ("freq", "cover", "ok", "lift")
SINGLES = {"cut": 8, "low": 7, "mid": 7, "high": 7}  # with the digits that C5.0 writes


class Run(NamedTuple):
    seconds: float
    report: str
    model: str
    peak_megabytes: float = 0


def data_sets() -> list[Path]:
    """The stems NAME/NAME in the folder of reference data, which is not part of the project."""
    paths = sorted(SHARED_DATA.glob("*/*.names"))
    return [path.with_suffix("") for path in paths if path.stem == path.parent.name]


def run_peer(stem: Path, options: list[str], scratch: Path) -> Run:
    """The time is C5.0's own, without R's start-up."""
    model = scratch / "peer.model"
    command = [sys.executable, HERE / "c50-peer", "-f", stem, "--model", model, *options]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"the peer failed on {stem} {options}: {done.stderr}")
    return Run(float(done.stderr.split()[-1]), done.stdout, model.read_text())


def classify_with_peer(
    stem: Path, model: Path, cases: Path, rules: bool, n_classes: int = 26
) -> Run:
    """Its report is each case's class, as a number from 1."""
    command = [sys.executable, HERE / "c50-peer", "-f", stem, "--model", model, "--classify", cases]
    command += ["--classes", str(n_classes), *["-r"] * rules]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return Run(float(done.stderr.split()[-1]), done.stdout, "")


def run_process(command: list[str | Path], scratch: Path) -> Run:
    """The time is the whole process's."""
    report, figures = scratch / "process.report", scratch / "process.figures"
    with report.open("w") as stdout:
        measured = [sys.executable, "-S", HERE / "measure.py", figures, *command]
        done = subprocess.run(measured, stdout=stdout, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed: {done.stderr}")
    seconds, megabytes = map(float, figures.read_text().split())
    return Run(seconds, report.read_text(), "", megabytes)


def run_c45py(stem: Path, options: list[str], scratch: Path, verb: str = "train") -> Run:
    model = scratch / "c45py.model"
    command = [Path(sys.executable).with_name("c45py"), verb, "-f", stem, *options]
    model.write_text("")
    if verb == "train" and "-X" not in options:
        command += ["--model", model]
    return run_process(command, scratch)._replace(model=model.read_text())


def first_difference(ours: str, theirs: str) -> str | None:
    """Thresholds are compared in single precision, and counts to within 0.1%."""
    pairs = zip_longest(_model_lines(ours), _model_lines(theirs), fillvalue="")
    for number, (our_line, their_line) in enumerate(pairs, 2):
        if our_line != their_line and not _same_fields(our_line, their_line):
            return f"line {number}:\n  c45py: {our_line[:200]}\n  C5.0:  {their_line[:200]}"
    return None


def _model_lines(model: str) -> list[str]:
    return [line for line in model.splitlines()[1:] if not line.startswith("c45py ")]


def _same_fields(our_line: str, their_line: str) -> bool:
    ours, theirs = FIELD.findall(our_line), FIELD.findall(their_line)
    return [key for key, _ in ours] == [key for key, _ in theirs] and all(
        _same_value(key, a, b) for (key, a), (_, b) in zip(ours, theirs, strict=True)
    )


def _same_value(key: str, ours: str, theirs: str) -> bool:
    if key not in (*COUNTS, *SINGLES):
        return ours == theirs
    pairs = zip(*(map(float, text.strip('"').split(",")) for text in (ours, theirs)), strict=True)
    if key in COUNTS:
        return all(a == b or abs(a - b) <= 1e-3 * abs(b) + 1e-6 for a, b in pairs)
    rounded = ((np.float32(a), float(f"{np.float32(a):.{SINGLES[key]}g}"), b) for a, b in pairs)
    return all(single == np.float32(b) or printed == b for single, printed, b in rounded)
