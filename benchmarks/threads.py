"""Times large jobs with more and more threads, and prints a Markdown table.

The serial fraction is Karp and Flatt's: the share of one thread's time that would have to be serial
to explain the time with most threads. It includes start-up, and waiting for memory.
"""

import tempfile
from pathlib import Path

from races import alone, workload

from c45py.cpus import available_cpus

JOBS = "numeric 2000000, census 1000000, discrete 1200000, census 150000 -X 16 -I 1"


def main(scratch: Path) -> None:
    counts = [1 << power for power in range(available_cpus().bit_length())]
    print(f"| job | {' | '.join(map(str, counts))} | speed-up | serial fraction | peak memory |")
    print(f"|---|{'--:|' * (len(counts) + 3)}")
    for job in JOBS.split(", "):
        shape, cases, *options = job.split()
        stem = workload(shape, cases)
        runs = [alone(stem, [*options, "--threads", str(n)], scratch).ours for n in counts]
        speed_up, most = runs[0].seconds / runs[-1].seconds, counts[-1]
        serial = (most / speed_up - 1) / max(1, most - 1)
        cells = [*(f"{run.seconds:.2f} s" for run in runs), f"{speed_up:.1f}", f"{serial:.0%}"]
        print(f"| `{job}` | {' | '.join(cells)} | {runs[-1].peak_megabytes:.0f} MB |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
