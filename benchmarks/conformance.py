"""Checks that c45py saves the same models as C5.0, on real and on random applications."""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from peer import HERE, run_c45py, run_peer
from support.model_files import first_difference
from support.reference_data import SHARED_DATA, data_sets
from support.synthetic import with_costs, with_weights, write_application

from c45py.cpus import available_cpus

OPTIONS = ["", "-s", "-g", "-m 10 -c 10", "-b", "-r", "-u 4", "-w", "-p", "-b -r"]
VARIANT_OPTIONS = ["", "-r", "-b"]  # for each real set with costs, and with case weights
# These have no unknown values, so C5.0's drifting weights cannot tip a tie.
RANDOM_KINDS = {
    "not-applicable": {"not_applicable": 0.15},
    "weights": {"weights": True},
    "costs": {"costs": True},
}
RANDOM_OPTIONS = ["", "-s", "-g -m 1 -c 100", "-b", "-r -s", "-p", "-S 40 -I 5"]
RANDOM_SEEDS = range(4)

DRIFT = "C5.0's case weights drift where values are unknown"
DEPARTURES = {
    ("adult", "-r"): DRIFT,
    ("adult", "-u 4"): DRIFT,
    ("adult", "-b -r"): DRIFT,
    ("audiology", "-b"): DRIFT,
    ("audiology", "-b -r"): DRIFT,
    ("soybean", "-b -r"): DRIFT,
    ("audiology-costs", "-b"): DRIFT,
    ("audiology-weights", "-b"): DRIFT,
    ("soybean-costs", "-b"): DRIFT,
    ("soybean-weights", "-b"): DRIFT,
    ("dna-promoters-costs", "-r"): "with costs, C5.0 is left with no rules",
}


def list_jobs(scratch: Path) -> list[tuple[Path, str]]:
    samples = [path.with_suffix("") for path in sorted(HERE.parent.glob("sample_data/*.names"))]
    if not data_sets():
        print(f"No data sets in {SHARED_DATA}; set C45PY_DATA to check more than the samples.")
    jobs = [(stem, options) for stem in samples + data_sets() for options in OPTIONS]
    for stem in data_sets() or samples:
        for variant in (with_costs(stem, scratch), with_weights(stem, scratch)):
            jobs += [(variant, options) for options in VARIANT_OPTIONS]
    for kind, features in RANDOM_KINDS.items():
        for seed in RANDOM_SEEDS:
            stem = write_application(scratch / f"{kind}-{seed}", seed, **features)
            jobs += [(stem, options) for options in RANDOM_OPTIONS]
    return jobs


def compare(job: tuple[Path, str]) -> str | None:
    stem, options = job[0], job[1].split()
    ours = [*options, "--rounded-division", "--group", "none"]
    with tempfile.TemporaryDirectory() as scratch:
        alone = run_c45py(stem, [*ours, "--threads", "1"], Path(scratch))
        threaded = run_c45py(stem, [*ours, "--threads", "4"], Path(scratch))
        if alone.model.splitlines()[1:-1] != threaded.model.splitlines()[1:-1]:
            raise RuntimeError(f"threads changed the model of {job}")
        return first_difference(alone.model, run_peer(stem, options, Path(scratch)).model)


def main() -> int:
    same = unexplained = 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(available_cpus()) as pool:
        jobs = list_jobs(Path(scratch))
        compare(jobs[0])  # alone, because the first run installs the peer
        for (stem, options), difference in zip(jobs, pool.map(compare, jobs), strict=True):
            if difference is None:
                same += 1
            elif reason := DEPARTURES.get((stem.name, options)):
                print(f"{stem.name} {options}: differs, as expected: {reason}")
            else:
                unexplained += 1
                print(f"{stem} {options}: DIFFERS at {difference}")
    print(f"{same} of {len(jobs)} models equal C5.0's; {unexplained} unexplained")
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main())
