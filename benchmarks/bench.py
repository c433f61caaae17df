"""Times c45py beside C5.0, prints a Markdown table, and says which targets hold.

Arguments pick the jobs that have all those words, or whose group does; `reading` is one too.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median

import races
import reading
from peer import HERE, run_c45py, run_process
from races import Race, workload

# A job is a shape, a number of cases or "real", and what to do with them.
GROUPS = {
    "trees": """numeric 200000, cover 500000, census 1000000, wide 2500, classes 200000,
        unknown 150000, values 1000000, rare 1000000, sorted 300000, deep 100000,
        numeric 50000 -b, cover 100000 -b, census 150000 -b, wide 600 -b, classes 20000 -b,
        unknown 100000 -b, values 150000 -b, rare 100000 -b, sorted 50000 -b, deep 50000 -b,
        numeric 50000 -X 10 -I 1, cover 100000 -X 10 -I 1, census 150000 -X 10 -I 1,
        wide 600 -X 10 -I 1""",
    "rules": """numeric 100000 -r, cover 100000 -r, census 100000 -r, wide 2500 -r,
        classes 30000 -r, unknown 150000 -r, values 150000 -r, rare 200000 -r, sorted 50000 -r,
        deep 20000 -r""",
    "options": """census 500000 -s, classes 200000 -s, values 300000 -s, census 20000 -b -r,
        cover 20000 -b -r, numeric 200000 -w, census 500000 -w, wide 2500 -w, numeric 200000 -p,
        cover 500000 -p, census 1000000 -p, cover 500000 costs, census 1000000 costs,
        census 1000000 predict -b, cover 1000000 predict -b, census 1000000 predict -r""",
    "scoring": "census 1000000 predict, numeric 2000000 predict",
    "real": """adult real, letter real, shuttle real, adult real -b, letter real -b,
        shuttle real -b, adult real -r, letter real -r, shuttle real -r""",
    "alone": """cover 500000 export --to sql,
        cover 500000 export --to python, cover 500000 --html, census 200000 --learner c4.5,
        census 200000 --learner naive-bayes, numeric 200000 --learner fuzzy-id3 --depth 6,
        numeric 200000 --learner fuzzy-rough-id3 --depth 6, census 200000 select --method cfs,
        census 5000 select --method mrmr --keep 10, census 200000 select --method winnow,
        census 20000 select --method wrapper --learner naive-bayes,
        census 5000 select --method wrapper --learner c4.5,
        census 5000 select --method fuzzy-rough""",
    "scale": "census 1000000, census 10000000, numeric 200000, numeric 2000000",
}
LEAST_RATIOS = {"trees": 7, "rules": 15, "options": 5, "scoring": 3}
LEAST_MEANS = {"trees": 12, "rules": 30}
LEAST_MEAN_ALONE = 7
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
    if verb == "export":
        return races.exporting(stem, options[1:], scratch)
    if verb == "select":
        return races.alone(stem, options[1:], scratch, verb)
    if group in ("alone", "scale"):
        return races.alone(stem, options + [f"{scratch}/page.html"] * (verb == "--html"), scratch)
    return races.learning(stem, options, scratch, with_one_thread=group == "trees")


def row(job: str, result: Race) -> str:
    ours, peer, single = result.ours, result.peer_seconds, result.seconds_alone
    cells = [
        f"`{job}`",
        f"{peer:.{1 if peer >= 1 else 2}f} s" if peer else "-",
        f"{ours.seconds:.2f} s",
        f"{peer / ours.seconds:.1f}" if peer else "-",
        f"{peer / single:.1f}" if peer and single else "-",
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
        job: (result.peer_seconds / result.ours.seconds, result)
        for job, result in results.items()
        if result.peer_seconds and (result.peer_seconds > LONG_ENOUGH or "predict" in job)
    }
    if group not in LEAST_RATIOS or not ratios:
        return
    worst = min(ratios, key=lambda job: ratios[job][0])
    least, wanted = ratios[worst][0], LEAST_RATIOS[group]
    yield least >= wanted, f"{group}: the least ratio is {least:.1f} (`{worst}`), for {wanted}"
    if wanted := LEAST_MEANS.get(group, 0):
        mean = geometric_mean(ratio for ratio, _ in ratios.values())
        yield mean >= wanted, f"{group}: the geometric mean is {mean:.1f}, for {wanted}"
    if alone := [r.peer_seconds / r.seconds_alone for _, r in ratios.values() if r.seconds_alone]:
        mean = geometric_mean(alone)
        yield (
            mean >= LEAST_MEAN_ALONE,
            f"one thread: the mean is {mean:.1f}, for {LEAST_MEAN_ALONE}",
        )


def memory_verdict(results: dict[str, Race]) -> Verdict:
    over = []
    for job, result in results.items():
        allowed = 100 + 2e-6 * workload(*job.split()[:2]).with_suffix(".data").stat().st_size
        if "-X" not in job and result.ours.peak_megabytes > allowed:
            over.append(f"`{job}` takes {result.ours.peak_megabytes:.0f} MB for {allowed:.0f}")
    return not over, f"memory: {'; '.join(over) or 'within 100 MB plus twice the .data file'}"


def scale_verdicts(results: dict[str, Race]) -> Iterator[Verdict]:
    for job, small in results.items():
        if large := results.get(job + "0"):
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
    print("| job | C5.0 | c45py | times as fast | with one thread | peak memory | same answer |")
    print("|---|--:|--:|--:|--:|--:|---|")
    results: dict[str, dict[str, Race]] = {group: {} for group in GROUPS}
    for group, jobs in GROUPS.items():
        for job in map(str.strip, jobs.split(",")):
            shape, cases = job.split()[:2]
            is_wanted = set(sys.argv[1:]) <= {group, *job.split()}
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
