"""Times c45py beside C5.0, and prints a Markdown table. Arguments pick jobs by name."""

import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from statistics import median

from peer import HERE, Run, classify_with_peer, first_difference, run_c45py, run_peer

WORKLOADS = HERE.parent / "build" / "workloads"
SEED = 7
REPEATS = 3
TRAINING_CASES = "100000"  # for the model that a predict job uses
JOBS = [
    "numeric 200000",
    "cover 500000",
    "census 500000",
    "wide 2000",
    "numeric 100000 -b",
    "cover 100000 -b",
    "census 100000 -b",
    "numeric 100000 -r",
    "cover 100000 -r",
    "census 100000 -r",
    "numeric 200000 -X 10",
    "cover 200000 -X 10",
    "census 200000 -X 10",
    "census 1000000 predict",
    "census 1000000 predict -b",
    "numeric 200000 --learner fuzzy-id3 --depth 6",
    "numeric 200000 --learner fuzzy-rough-id3 --depth 6",
]


def workload(shape: str, cases: str) -> Path:
    stem = WORKLOADS / f"{shape}-{cases}-{SEED}"
    if not stem.with_suffix(".done").exists():
        WORKLOADS.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, HERE / "make-workload", shape, cases, stem, str(SEED)]
        subprocess.run(command, check=True)
        stem.with_suffix(".test").unlink()  # the peer would not read it
        stem.with_suffix(".done").touch()
    return stem


@cache
def peer_run(stem: Path, options: tuple[str, ...], scratch: Path) -> Run:
    return run_peer(stem, list(options), scratch)


def train(stem: Path, options: list[str], scratch: Path) -> tuple[Run, list[Run], str]:
    """What the peer cannot do is measured against one of its trees."""
    beyond = "-X" in options or "--learner" in options
    peer = peer_run(stem, () if beyond else tuple(options), scratch)
    runs = [run_c45py(stem, options, scratch) for _ in range(REPEATS)]
    return (
        peer,
        runs,
        "-" if beyond else "no" if first_difference(runs[0].model, peer.model) else "yes",
    )


def score(
    stem: Path, trainer: Path, options: list[str], scratch: Path
) -> tuple[Run, list[Run], str]:
    model, cases = scratch / "saved.model", stem.with_suffix(".data")
    model.write_text(run_c45py(trainer, options, scratch).model)
    arguments = ["--model", str(model), str(cases)]
    runs = [run_c45py(stem, arguments, scratch, "predict") for _ in range(REPEATS)]
    return classify_with_peer(stem, model, cases, False), runs, "-"


def measure(job: str, scratch: Path) -> str:
    shape, cases, *options = job.split()
    stem = workload(shape, cases)
    if "predict" in options:
        peer, runs, same = score(stem, workload(shape, TRAINING_CASES), options[1:], scratch)
    else:
        peer, runs, same = train(stem, options, scratch)
    seconds = median(run.seconds for run in runs)
    return (
        f"| `{job}` | {peer.seconds:.1f} s | {seconds:.2f} s | {peer.seconds / seconds:.1f}"
        f" | {max(run.peak_megabytes for run in runs):.0f} MB | {same} |"
    )


def main() -> None:
    print("| job | C5.0 | c45py | times as fast | peak memory | same model |")
    print("|---|--:|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for job in JOBS:
            if all(word in job.split() for word in sys.argv[1:]):
                print(measure(job, Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
