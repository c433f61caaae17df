"""Prints the cross-validated error of a tree, rules and boosting on each reference data set."""

import json
import tempfile
from pathlib import Path
from statistics import geometric_mean, mean

from peer import run_c45py
from support.reference_data import data_sets

METHODS = {"tree": [], "rules": ["-r"], "boosted": ["-b"]}


def error_percent(stem: Path, options: list[str], scratch: Path) -> float:
    report = run_c45py(stem, ["-X", "10", "--repeats", "3", "--json", *options], scratch).report
    return 100 * json.loads(report)["repeats"]["mean"]["error_rate"]


def main() -> None:
    print("| data | tree | rules | boosted | boosted / tree |\n|---|--:|--:|--:|--:|")
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        for stem in data_sets():
            errors = [error_percent(stem, options, Path(scratch)) for options in METHODS.values()]
            ratio = f"{errors[-1] / errors[0]:.2f}" if errors[0] else "-"
            ratios += [errors[-1] / errors[0]] if errors[0] else []
            print(f"| {stem.name} | " + " | ".join(f"{e:.2f}" for e in errors) + f" | {ratio} |")
    print(f"\nMean ratio {mean(ratios):.2f}; geometric mean {geometric_mean(ratios):.2f}.")


if __name__ == "__main__":
    main()
