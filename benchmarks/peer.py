"""Runs c45py and the peer, C5.0, on one stem."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent


class Run(NamedTuple):
    seconds: float
    report: str
    model: str
    peak_megabytes: float = 0
    cpu_seconds: float = 0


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
    seconds, megabytes, cpu_seconds = map(float, figures.read_text().split())
    return Run(seconds, report.read_text(), "", megabytes, cpu_seconds)


def run_c45py(stem: Path, options: list[str], scratch: Path, verb: str = "train") -> Run:
    model = scratch / "c45py.model"
    command = [Path(sys.executable).with_name("c45py"), verb, "-f", stem, *options]
    model.write_text("")
    if verb == "train" and "-X" not in options:
        command += ["--model", model]
    return run_process(command, scratch)._replace(model=model.read_text())
