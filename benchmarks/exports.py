"""Checks that exported SQL and Python predict what `c45py predict` does.

usage: exports.py [CASES [SET ...]]

SQL_ENGINES names the databases, by default all but Spark.
"""

import shutil
import sys
import tempfile
import time
from collections import Counter
from itertools import product
from pathlib import Path

from peer import HERE
from support.databases import ENGINES, Table, started
from support.exported import by_predict, differences, run, sample_cases, scores_by
from support.reference_data import data_sets
from support.synthetic import with_costs

OPTIONS = ["", "-r", "-b", "-p", "-b -r", "-s", "-b -p -s", "--learner c4.5"]
COSTED_OPTIONS = ["", "-r", "-b -p"]
MOST_COLUMNS = 1000  # in a table of MariaDB's. Only Python scores a wider set.


def faults(stem: Path, table: Table, seconds: Counter) -> list[str]:
    expected, found = by_predict(stem, table), []
    for way in ("python", *ENGINES * (len(table.names) <= MOST_COLUMNS)):
        scorer, start = None if way == "python" else started(way), time.perf_counter()
        found += (
            f"{way}, {each}" for each in differences(scores_by(scorer, stem, table), expected)
        )
        seconds[way] += time.perf_counter() - start
    return found


def main(count: str = "200", *wanted: str) -> int:
    stems = data_sets() or [HERE.parent / "sample_data" / "hypothyroid"]
    n_models = n_faults = 0
    for original in (stem for stem in stems if not wanted or stem.name in wanted):
        with tempfile.TemporaryDirectory() as scratch:
            stem, seconds = Path(scratch, original.name), Counter()
            for suffix in (".names", ".data"):
                shutil.copyfile(f"{original}{suffix}", stem.with_suffix(suffix))
            table = sample_cases(stem, int(count))
            costed = with_costs(stem, Path(scratch))
            for each, options in [*product([stem], OPTIONS), *product([costed], COSTED_OPTIONS)]:
                run("-f", each, *options.split(), "--threads", 1)
                found = faults(each, table, seconds)
                n_models, n_faults = n_models + 1, n_faults + len(found)
                for fault in found[:3]:
                    print(f"{each.name} {options}: {fault}")
        times = ", ".join(f"{way} {total:.1f} s" for way, total in seconds.items())
        print(f"{original.name}: {times}", flush=True)
    print(f"{n_models} models exported, and each scored {count} cases; {n_faults} faults")
    return 1 if n_faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
