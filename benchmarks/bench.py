"""Times c45py beside C5.0, prints a Markdown table, and says which targets hold.

Arguments pick the jobs that have all those words, or whose group does; `reading` and `growth` are
groups too.
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median

import growth
import races
import reading
from peer import HERE, run_c45py, run_process
from races import Race, workload

# A job is a shape, a number of cases, and what to do with them. The cases may also be "real", or
# "enough" for the peer to take some seconds. Each run draws new shapes, which nothing was tuned to.
DRAWN = [f"drawn{number}" for number in random.sample(range(100, 1000), 3)]
GROUPS = {
    "trees": """numeric 200000, cover 500000, census 1000000, wide 2500, classes 200000,
        unknown 150000, values 1000000, rare 1000000, sorted 300000, deep 100000,
        discrete 1200000, survey 800000, mixed 200000, patchy 150000,
        numeric 50000 -b, cover 100000 -b, census 150000 -b, wide 600 -b, classes 20000 -b,
        unknown 100000 -b, values 150000 -b, rare 100000 -b, sorted 50000 -b, deep 50000 -b,
        discrete 200000 -b, survey 150000 -b, mixed 40000 -b, patchy 20000 -b,
        numeric 50000 -X 10 -I 1, cover 100000 -X 10 -I 1, census 150000 -X 10 -I 1,
        wide 600 -X 10 -I 1, discrete 200000 -X 10 -I 1, mixed 40000 -X 10 -I 1"""
    + "".join(f", {shape} enough, {shape} enough -b" for shape in DRAWN),
    "rules": """numeric 100000 -r, cover 100000 -r, census 100000 -r, wide 2500 -r,
        classes 30000 -r, unknown 150000 -r, values 150000 -r, rare 200000 -r, sorted 50000 -r,
        deep 20000 -r, discrete 100000 -r, survey 50000 -r, mixed 200000 -r,
        census 20000 -b -r, cover 20000 -b -r"""
    + "".join(f", {shape} enough -r" for shape in DRAWN),
    "options": """census 500000 -s, classes 200000 -s, values 300000 -s, numeric 200000 -w,
        census 500000 -w, wide 2500 -w, numeric 200000 -p, cover 500000 -p, census 1000000 -p,
        cover 500000 costs, census 1000000 costs, census 1000000 predict -b,
        cover 1000000 predict -b, census 1000000 predict -r""",
    "scoring": "census 1000000 predict, numeric 2000000 predict",
    "real": """adult real, letter real, shuttle real, adult real -b, letter real -b,
        shuttle real -b, adult real -r, letter real -r, shuttle real -r""",
    "scale": """census 1000000, census 10000000, numeric 200000, numeric 2000000,
        classes 200000, classes 2000000, unknown 150000, unknown 1500000,
        values 1000000, values 10000000, blank 100000, blank 1000000,
        census 100000 -r, census 1000000 -r""",
}
LEAST_RATIOS = {"trees": 10, "rules": 20, "options": 8, "scoring": 5}
LEAST_MEANS = {"trees": 20, "rules": 50}
LONG_ENOUGH = 6  # seconds of the peer's, for a ratio to count; scoring is seldom so long
MOST_START_UP = 1.3
MOST_TIME_FOR_TEN, MOST_MEMORY_FOR_TEN = 15, 11
START_UP_RUNS = 40

Verdict = tuple[bool, str]


def race(group: str, job: str, scratch: Path) -> Race:
    shape, cases, *options = job.split()
    stem, verb = workload(shape, cases), options[0] if options else ""
    if verb == "predict":
        return races.scoring(shape, stem, options[1:], scratch)
    if group == "scale":
        return races.alone(stem, options, scratch)
    return races.learning(stem, options, scratch)


def row(job: str, result: Race) -> str:
    ours, peer = result.ours, result.peer_seconds
    cells = [
        f"`{job}`",
        f"{peer:.{1 if peer >= 1 else 2}f} s" if peer else "-",
        f"{ours.seconds:.2f} s",
        f"{peer / ours.seconds:.1f}" if peer else "-",
        f"{ours.peak_megabytes:.0f} MB",
        result.agreement,
    ]
    return f"| {' | '.join(cells)} |"


def start_up(scratch: Path) -> tuple[float, float]:
    """The seconds of a small run and of the imports that it cannot avoid, taken in turns."""
    stem, imports = HERE.parent / "sample_data" / "hypothyroid", "import click, numpy"
    pairs = [
        (
            run_c45py(stem, ["-b", "10"], scratch).seconds,
            run_process([sys.executable, "-c", imports], scratch).seconds,
        )
        for _ in range(START_UP_RUNS)
    ]
    return median(small for small, _ in pairs), median(bare for _, bare in pairs)


def speed_verdicts(group: str, results: dict[str, Race]) -> Iterator[Verdict]:
    ratios = {
        job: result.peer_seconds / result.ours.seconds
        for job, result in results.items()
        if result.peer_seconds and (result.peer_seconds > LONG_ENOUGH or "predict" in job)
    }
    if group not in LEAST_RATIOS or not ratios:
        return
    worst, wanted = min(ratios, key=ratios.get), LEAST_RATIOS[group]
    n_short = sum(ratio < wanted for ratio in ratios.values())
    yield (
        not n_short,
        f"{group}: {n_short} of {len(ratios)} ratios are under {wanted};"
        f" the least is {ratios[worst]:.1f} (`{worst}`)",
    )
    if wanted := LEAST_MEANS.get(group, 0):
        mean = geometric_mean(ratios.values())
        yield mean >= wanted, f"{group}: the geometric mean is {mean:.1f}, for {wanted}"


def memory_verdict(results: dict[str, Race]) -> Verdict:
    over = []
    for job, result in results.items():
        allowed = 100 + 2e-6 * workload(*job.split()[:2]).with_suffix(".data").stat().st_size
        if not {"-X", "-r"} & {*job.split()} and result.ours.peak_megabytes > allowed:
            over.append(f"`{job}` takes {result.ours.peak_megabytes:.0f} MB for {allowed:.0f}")
    return not over, f"memory: {'; '.join(over) or 'within 100 MB plus twice the .data file'}"


def scale_verdicts(results: dict[str, Race]) -> Iterator[Verdict]:
    for job, small in results.items():
        shape, cases, *options = job.split()
        if large := results.get(" ".join([shape, cases + "0", *options])):
            time = large.ours.seconds / small.ours.seconds
            memory = large.ours.peak_megabytes / small.ours.peak_megabytes
            yield (
                time <= MOST_TIME_FOR_TEN and memory <= MOST_MEMORY_FOR_TEN,
                f"ten times `{job}`: {time:.1f} times the time, for {MOST_TIME_FOR_TEN},"
                f" and {memory:.1f} times the memory, for {MOST_MEMORY_FOR_TEN}",
            )


def verdicts(results: dict[str, dict[str, Race]], scratch: Path) -> Iterator[Verdict]:
    for group, of_group in results.items():
        yield from speed_verdicts(group, of_group)
    if held := results["trees"] | results["scale"]:
        yield memory_verdict(held)
    yield from scale_verdicts(results["scale"])
    if set(sys.argv[1:]) <= {"reading"}:
        yield from reading.import_verdicts(scratch)
        yield from reading.format_verdicts(scratch)
    if set(sys.argv[1:]) <= {"growth"}:
        yield from growth.verdicts(scratch)
    small, bare = start_up(scratch)
    yield (
        small <= MOST_START_UP * bare,
        f"a small run takes {1000 * small:.0f} ms, {small / bare:.2f} times the imports,"
        f" for {MOST_START_UP}",
    )
    if real := results["real"]:
        slow = [job for job, r in real.items() if r.ours.seconds > r.peer_seconds + small]
        yield not slow, f"real data slower than C5.0 plus that: {', '.join(slow) or 'none'}"


def main(scratch: Path) -> int:
    print("| job | C5.0 | c45py | times as fast | peak memory | same answer |")
    print("|---|--:|--:|--:|--:|---|")
    results: dict[str, dict[str, Race]] = {group: {} for group in GROUPS}
    for group, jobs in GROUPS.items():
        for job in map(str.strip, jobs.split(",")):
            shape, cases, *options = job.split()
            is_wanted = set(sys.argv[1:]) <= {group, *job.split()}
            if is_wanted and cases == "enough":
                job = job.replace(cases, races.enough_cases(shape, options, scratch))
            if is_wanted and (cases != "real" or workload(shape, cases).parent.is_dir()):
                results[group][job] = race(group, job, scratch)
                print(row(job, results[group][job]), flush=True)
    print()
    judged = list(verdicts(results, scratch))
    for holds, text in judged:
        print(f"{'holds' if holds else 'SHORT'}  {text}")
    return not all(holds for holds, _ in judged)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)))
