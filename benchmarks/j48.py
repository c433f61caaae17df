"""Compares the training errors of --learner c4.5 with those of Weka's J48."""

import json
import tempfile
from pathlib import Path

from peer import run_c45py
from support.reference_data import data_sets
from weka import j48_errors, write_arff


def main() -> None:
    stems, same = data_sets(), 0
    with tempfile.TemporaryDirectory() as folder:
        for stem in stems:
            report = run_c45py(stem, ["--learner", "c4.5", "--json"], Path(folder)).report
            ours = json.loads(report)["training"]["errors"]
            theirs = j48_errors(write_arff(stem, Path(folder)))
            same += ours == theirs
            if ours != theirs:
                print(f"{stem.name}: c45py makes {ours} errors, J48 {theirs}")
    print(f"{same} of {len(stems)} data sets have J48's training errors")


if __name__ == "__main__":
    main()
