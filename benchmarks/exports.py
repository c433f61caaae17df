"""Checks that exported SQL and Python predict what `c45py predict` does.

usage: exports.py [CASES [FAMILY ...] [SET ...]]

The families of classifiers are c5.0, small and forest.
SQL_ENGINES names the databases, by default all but Spark.
"""

import shutil
import sys
import tempfile
import time
from collections import Counter
from itertools import chain, product
from pathlib import Path

from peer import HERE
from support.databases import ENGINES, Table, started
from support.exported import by_predict, differences, run, sample_cases, scores_by, tolerance_for
from support.reference_data import data_sets
from support.synthetic import with_costs

SMALL = ["--max-leaves 16", "--max-rules 16"]
# For each family of classifiers: those built without costs, and those built with them.
FAMILIES = {
    "c5.0": (
        ["", "-r", "-b", "-p", "-b -r", "-s", "-b -p -s", "--learner c4.5"],
        ["", "-r", "-b -p"],
    ),
    "small": (SMALL, SMALL),
    "forest": (["--learner forest"], []),
}
MOST_COLUMNS = 1000  # in a table of MariaDB's. Only Python scores a wider set.


def faults(stem: Path, table: Table, seconds: Counter) -> list[str]:
    expected, found = by_predict(stem, table), []
    for way in ("python", *ENGINES * (len(table.names) <= MOST_COLUMNS)):
        scorer, start = None if way == "python" else started(way), time.perf_counter()
        try:
            results = scores_by(scorer, stem, table)
        except RuntimeError as error:
            if "too large for SQL" not in str(error):
                raise
            print(f"{stem.name}: the forest is too large for SQL")
            break
        tolerance = tolerance_for(scorer, stem)
        found += (f"{way}, {each}" for each in differences(results, expected, tolerance))
        seconds[way] += time.perf_counter() - start
    return found


def main(count: str = "200", *wanted: str) -> int:
    stems = data_sets() or [HERE.parent / "sample_data" / "hypothyroid"]
    families = [FAMILIES[name] for name in wanted if name in FAMILIES] or FAMILIES.values()
    plain, with_cost = (list(chain(*lists)) for lists in zip(*families, strict=True))
    n_models, n_faults, sets = 0, 0, set(wanted) - FAMILIES.keys()
    for original in (stem for stem in stems if not sets or stem.name in sets):
        with tempfile.TemporaryDirectory() as scratch:
            stem, seconds = Path(scratch, original.name), Counter()
            for suffix in (".names", ".data"):
                shutil.copyfile(f"{original}{suffix}", stem.with_suffix(suffix))
            table = sample_cases(stem, int(count))
            costed = with_costs(stem, Path(scratch))
            for each, options in [*product([stem], plain), *product([costed], with_cost)]:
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
