"""Checks that saved models classify as reported: ours and C5.0's, read by each program."""

import csv
import json
import re
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from peer import HERE, classify_with_peer, run_c45py, run_peer
from support.model_files import first_difference
from support.reference_data import data_sets

from c45py.cpus import available_cpus

SHARED_OPTIONS = ["", "-r", "-b"]  # those that the peer has too
OWN_OPTIONS = ["-p -s"] + [
    f"--learner {name}" for name in ("c4.5", "naive-bayes", "fuzzy-id3", "fuzzy-rough-id3 -r")
]


def errors(stem: Path, model: Path, suffix: str, scratch: Path) -> int:
    output = run_c45py(stem, ["--model", str(model), f"{stem}{suffix}"], scratch, "predict").report
    return sum(row["given"] != row["predicted"] for row in csv.DictReader(output.splitlines()))


def faults(stem: Path, options: str, scratch: Path) -> Iterator[str]:
    ours, theirs = scratch / "ours", scratch / "theirs"
    run = run_c45py(stem, [*options.split(), "--rounded-division", "--json"], scratch)
    report = json.loads(run.report)
    ours.write_text(run.model)
    for part, suffix in (("training", ".data"), ("test", ".test")):
        if report[part] and errors(stem, ours, suffix, scratch) != report[part]["errors"]:
            yield f"predict and the report disagree on {suffix}"
    if options not in SHARED_OPTIONS:
        return
    peer = run_peer(stem, options.split(), scratch)
    theirs.write_text(peer.model)
    reported, found = (
        int(re.search(r"(\d+)\(.*<<", peer.report)[1]),
        errors(stem, theirs, ".data", scratch),
    )
    # C5.0 miscounts its training errors when boosting stops early.
    if found != reported and "boosting reduced" not in peer.report:
        yield f"C5.0 reports {reported} errors, and predict makes {found} with its model"
    if first_difference(run.model, peer.model) is None:
        cases, rules = Path(f"{stem}.data"), options == "-r"
        if (
            len({classify_with_peer(stem, model, cases, rules).report for model in (ours, theirs)})
            > 1
        ):
            yield "C5.0 classifies differently with our model and with its own"


def check(job: tuple[Path, str]) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        return [f"{job[0].name} {job[1]}: {fault}" for fault in faults(*job, Path(scratch))]


def main() -> int:
    stems = data_sets() or [HERE.parent / "sample_data" / "hypothyroid"]
    jobs = [(stem, options) for stem in stems for options in SHARED_OPTIONS + OWN_OPTIONS]
    with ThreadPoolExecutor(available_cpus()) as pool:
        found = [fault for faults in pool.map(check, jobs) for fault in faults]
    print(*found, f"{len(jobs)} models saved and read back; {len(found)} faults", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
