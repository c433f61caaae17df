"""Prints how good the classes and probabilities are, for c45py and for the peers installed.

It exits with 1 if c45py misses a target. Arguments pick the rows whose names contain them.
"""

import sys
from collections.abc import Iterator

import numpy as np
from quality_peers import installed_peers
from support.quality import MEASURES, by_c45py, cross_validated, mean_cost, quality_sets, read_view

from c45py.learn.parameters import (
    BayesParameters,
    C50Parameters,
    ForestParameters,
    ScorecardParameters,
    SmallTreeParameters,
)

TREE, BOOSTED = C50Parameters(), C50Parameters(trials=10)
OURS = {  # with the worst that each measure may be
    "tree": (TREE, {"Brier": 0.244, "log loss": 0.50, "ECE": 4.6}),
    "`--calibrate`": (C50Parameters(calibrate=True), {"ECE": 4.0}),
    "`-r`": (C50Parameters(rules=True), {"Brier": 0.241, "log loss": 0.50, "ECE": 5.0}),
    "`-r --calibrate`": (C50Parameters(rules=True, calibrate=True), {"ECE": 3.4}),
    "`-b`": (BOOSTED, {"Brier": 0.206, "log loss": 0.44, "ECE": 4.5}),
    "`-b --calibrate`": (C50Parameters(trials=10, calibrate=True), {"ECE": 2.8}),
    "`-b -r`": (C50Parameters(trials=10, rules=True), {}),
    "`-t 100`": (C50Parameters(trials=100), {}),
    "`--learner naive-bayes`": (BayesParameters(), {}),
    "`--max-leaves 16`": (SmallTreeParameters(), {"error": 18.6, "Brier": 0.260, "AUC": 0.878}),
    "`--max-rules 16`": (ScorecardParameters(), {"error": 18.5, "Brier": 0.248, "AUC": 0.878}),
    "`--learner forest`": (ForestParameters(), {"error": 13.0, "Brier": 0.188, "AUC": 0.918}),
}
DIGITS = {"error": 2, "Brier": 3, "log loss": 3, "AUC": 3, "ECE": 1}
# What missing the rarer class costs, where the other error costs 1.
COST_SETS = [
    {"credit-g": 5, "diabetes": 4, "breast-cancer": 4, "australian": 3},
    {"adult": 4, "horse-colic": 4, "kr-vs-kp": 5, "spambase": 8, "vote1": 5, "labor": 2},
]
MOST_COST_RATIO = 0.95


def quality_table(wanted: list[str]) -> Iterator[str]:
    """Prints it, and yields the targets missed."""
    views = [read_view(stem) for stem in quality_sets()]
    rows = {f"c45py {name}": (by_c45py(each), most) for name, (each, most) in OURS.items()}
    rows |= {name: (method, {}) for name, method in installed_peers()}
    print(f"| model | {' | '.join(MEASURES)} |\n|---|{'--:|' * len(MEASURES)}")
    for name, (method, targets) in rows.items():
        if wanted and not any(word in name for word in wanted):
            continue
        results = [cross_validated(view, method) for view in views]
        means = {m: np.mean([measure(*r) for r in results]) for m, measure in MEASURES.items()}
        cells = (f"{mean:.{DIGITS[measure]}f}" for measure, mean in means.items())
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
        for measure, worst in targets.items():
            if means[measure] < worst if measure == "AUC" else means[measure] > worst:
                yield f"{name}: {measure} is {means[measure]:.4f}, against {worst}"


def cost_table() -> Iterator[str]:
    stems = {stem.name: stem for stem in quality_sets()}
    print("\n| data, cost of a miss | tree | `-b` | ratio |\n|---|--:|--:|--:|")
    for cost_set in COST_SETS:
        ratios = []
        for name, cost in cost_set.items():
            view = read_view(stems[name], cost)
            tree, boosted = (mean_cost(view, by_c45py(each)) for each in (TREE, BOOSTED))
            ratios.append(boosted / tree)
            print(f"| {name}, {cost} | {tree:.3f} | {boosted:.3f} | {ratios[-1]:.2f} |")
        print(f"| mean | | | {np.mean(ratios):.2f} |")
        if np.mean(ratios) > MOST_COST_RATIO:
            yield f"boosting costs {np.mean(ratios):.3f} times what a tree does"


def main(wanted: list[str]) -> int:
    if not quality_sets():
        sys.exit("the reference data is not here; see docs/accuracy.md")
    missed = [*quality_table(wanted), *(cost_table() if "costs" in wanted or not wanted else ())]
    print(*(f"missed: {each}" for each in missed), sep="\n", file=sys.stderr)
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
