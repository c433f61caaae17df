"""Small trees and scorecards: against brute force, and against their own printed text."""

import csv
import io
import re
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
from conftest import load, write
from support.by_hand import by_scorecard, by_tree
from support.synthetic import write_application

from c45py._kernels.binned.grower import Grower
from c45py._kernels.binned.rule_search import best_conditions
from c45py._kernels.binned.tree_search import TreeSearch
from c45py.data.values import shortest_between
from c45py.kinds.table import load_model
from c45py.learn.distilling import Examples
from c45py.learn.growth import BinnedView, Growth, class_statistics
from c45py.learn.tree_search import Draft, best_tree, pruned
from c45py.models.binning import Bins
from c45py.models.calibration import Calibration
from c45py.models.scorecard import shares_of
from c45py.models.scores import settled

SIZES = ["--max-leaves", "--max-rules"]


def binned_cases(seed, count=60, n_classes=2):
    """Two ordered columns and an unordered one, each of unknown, N/A and four values."""
    rng = np.random.default_rng(seed)
    columns = [Bins(n, by_code=np.arange(6, dtype=np.uint8), is_ordered=n < 2) for n in range(3)]
    bins = rng.integers(6, size=(3, count)).astype(np.uint8)
    effects = rng.normal(size=(3, 6, n_classes))
    scores = sum(effects[n][bins[n]] for n in range(3)) + rng.normal(size=(count, n_classes))
    weights = rng.uniform(0.5, 2, count).astype(np.float32)
    cases = BinnedView(columns, bins, scores.argmax(axis=1), weights, n_classes)
    return cases, np.eye(n_classes, dtype=np.float32)[cases.labels] * weights[:, None]


def every_test(cases):
    """Which cases pass each test that is allowed."""
    for column, bins in zip(cases.columns, cases.bins, strict=True):
        for chosen in product([False, True], repeat=6):
            if not column.is_ordered or list(chosen[2:]) in (
                sorted(chosen[2:]),
                sorted(chosen[2:])[::-1],
            ):
                yield np.array(chosen)[bins]


def merit(targets):
    return (targets.sum(axis=0, dtype=float) ** 2).sum() / (targets.sum(dtype=float) or 1)


def grown(cases, targets, leaves):
    statistics, table = targets @ class_statistics(cases.n_classes), cases.native()
    grower = Grower(table, Growth(leaves, 3), len(targets), statistics.shape[1] // 4, 0)
    rows = np.arange(len(targets), dtype=np.uint32)
    return Draft(*TreeSearch(table, statistics).grow(grower, rows, bytearray(1)))


@pytest.mark.parametrize("seed", range(20))
def test_the_growers_split_is_the_best_of_all(seed):
    cases, targets = binned_cases(seed)
    best = max(merit(targets[left]) + merit(targets[~left]) for left in every_test(cases))
    assert grown(cases, targets, 2).worth(0) == pytest.approx(best, rel=1e-5)


@pytest.mark.parametrize("seed", range(10))
def test_pruning_gives_the_best_subtree_of_each_size(seed):
    draft = grown(*binned_cases(seed, 200, 5), 12)

    def subtrees(node):
        yield 1, draft.merits[node] - 0.5
        if child := draft.children[node]:
            for left, right in product(subtrees(child), subtrees(child + 1)):
                yield left[0] + right[0], left[1] + right[1]

    for size in range(1, 13):
        best = max(worth for n_leaves, worth in subtrees(0) if n_leaves <= size)
        found = pruned(draft, size, 0.5)
        assert np.count_nonzero(found.children == 0) <= size
        assert found.worth(0.5) == pytest.approx(best)


def test_trees_of_three_leaves_are_the_best_there_are_or_nearly(workers):
    shortfalls = []
    for seed in range(8):
        cases, targets = binned_cases(seed)
        tests = np.unique(list(every_test(cases)), axis=0)
        best = max(
            sum(merit(targets[leaf]) for leaf in leaves)
            for first, second in product(tests, tests)
            for leaves in [(~first, first & second, first & ~second)]
            if min(map(np.count_nonzero, leaves)) >= 2
        )
        found = best_tree(Examples(cases, targets, len(targets)), 3, 1e-3, seed, workers).worth(0)
        assert found <= best * (1 + 1e-5)
        shortfalls.append(1 - found / best)
    assert np.count_nonzero(np.array(shortfalls) < 1e-5) >= 6
    assert max(shortfalls) < 0.03


@pytest.mark.parametrize("seed", range(20))
def test_a_rules_next_condition_is_the_best_of_all(seed):
    cases, targets = binned_cases(seed, 120)
    statistics, covered = targets @ class_statistics(2), cases.bins[0] > 2
    best = max(
        merit(targets[covered & passes]) + merit(targets[~(covered & passes)])
        for passes in every_test(cases)
        if (covered & passes).any() and (covered & ~passes).any()
    )
    rows = np.flatnonzero(covered).astype(np.uint32)
    gains, _ = best_conditions(cases.native(), statistics, statistics.sum(axis=0), rows, 0, 0)
    unchanged = merit(targets[covered]) + merit(targets[~covered])
    assert max(gains.max() + merit(targets), unchanged) == pytest.approx(
        max(best, unchanged), rel=1e-4
    )


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("seed", range(12))
def test_the_printed_model_is_the_whole_model(c45py, size, seed):
    features = {"weights": seed % 4 == 1, "costs": seed % 3 == 1, "n_classes": 2 + seed % 2 * 2}
    write_application(Path("t"), seed, 6000 if seed > 9 else 500, 0.1, 0.1, **features)
    report = c45py("-f t", size, 1 + seed, "--balance" * (seed % 3 == 2)).out
    schema, lines = load().schema, Path("t.data").read_text().splitlines()[:300]
    names = [attribute.name for attribute in schema.attributes]
    cases = [dict(zip(names, line.split(","), strict=False)) for line in lines]
    for number, case in enumerate(cases[:150]):  # also where training had no unknown values
        case[names[number % len(names)]] = "?"
    write(cases="".join(",".join(row) + "\n" for row in [names, *map(dict.values, cases)]))
    rows = list(csv.DictReader(io.StringIO(c45py("predict -f t --probabilities").out)))
    for case, row in zip(cases, rows, strict=True):
        is_tree = size == "--max-leaves"
        label, shares = (
            by_tree(report, case) if is_tree else by_scorecard(report, case, schema.classes)
        )
        assert label == row["predicted"]
        assert shares == pytest.approx(
            {name: float(row[f"p({name})"]) for name in shares}, abs=1e-4
        )
    model = load_model(str(next(Path().glob("t.*.json"))), "t", print).classifier
    assert model.size <= 1 + seed
    assert all(1 <= len(rule.conditions) <= 3 for rule in getattr(model, "rules", ()))


def test_the_first_class_wins_a_tie_in_expected_cost():
    costs = 1 - np.eye(6, dtype=np.float32)
    totals = np.random.default_rng(0).integers(-9, 9, (2000, 6))
    labels = settled(shares_of(totals), Calibration(spread=1e-5, costs=costs))
    assert (labels == totals.argmax(axis=1)).all()


def write_numbers(count, rule, seed=0):
    """Five attributes from 0 to 100, of which the class depends on the first three at most."""
    values = np.random.default_rng(seed).uniform(0, 100, (count, 5)).round(4)
    rows = zip(values.tolist(), np.where(rule(*values.T[:3]), "yes", "no"), strict=True)
    names = "no, yes.\n" + "".join(f"{name}: continuous.\n" for name in "xyzuv")
    write(names=names, data="".join(",".join([*map(str, row), y]) + "\n" for row, y in rows))


@pytest.mark.parametrize("count", [1000, 20_000])
@pytest.mark.parametrize("size", ["--max-leaves 4", "--max-rules 1"])
def test_a_planted_rule_is_found_with_its_round_thresholds(c45py, size, count):
    write_numbers(count, lambda x, y, z: (x > 30) & (y <= 70) & (z > 25))
    body = c45py("-f t", size).body.partition("Evaluation")[0]
    found = set(re.findall(r"(\w) (?:>|<=) ([\d.]+)", body))
    assert found == {("x", "30"), ("y", "70"), ("z", "25")}


@pytest.mark.parametrize("count", [600, 6000])
def test_a_tree_finds_what_no_single_test_shows(c45py, count):
    write_numbers(count, lambda x, y, z: (x > 50) ^ (y > 50))
    assert c45py("-f t --max-leaves 4 --json").json["training"]["error_rate"] < 0.03


@pytest.mark.parametrize("size", SIZES)
def test_noise_gives_next_to_nothing(c45py, size):
    noise = np.random.default_rng(1).random(8000) < 0.3
    write_numbers(8000, lambda *values: noise)
    assert "has no tests" in c45py("-f t", size, 16).err


@pytest.mark.parametrize("size", SIZES)
def test_a_useless_attribute_of_many_values_is_not_tested(c45py, size):
    rng = np.random.default_rng(0)
    rows = zip(rng.normal(size=1000).round(3), rng.integers(200, size=1000), strict=True)
    data = "".join(f"{x},k{code},{'ab'[int(x + rng.normal() > 0)]}\n" for x, code in rows)
    write(names="a, b.\nx: continuous.\nzip: discrete 200.", data=data)
    assert "zip" not in c45py("-f t", size, 16).body


@pytest.mark.parametrize("seed", range(20))
def test_rounding_leaves_every_leaf_and_rule_two_cases(c45py, seed):
    noise = np.random.default_rng(seed + 100).normal(0, 20, 120)
    write_numbers(120, lambda x, y, z: x + y + noise > 100, seed)
    (tree,), (card,) = (c45py("-f t --json", size, 16).json["classifiers"] for size in SIZES)
    assert min(sum(each["class_weights"]) for each in tree["nodes"] + card["rules"]) >= 2


def test_values_and_times_are_printed_so_that_they_read_one_way(c45py):
    names = "a, b.\nk: p, p or unknown, q\\, r, s.\n"
    write(names=names, data="p,a\np or unknown,b\nq\\, r,b\ns,a\n" * 30)
    assert 'k in {"p or unknown", "q, r"}' in c45py("-f t --max-leaves 2").body
    write(names="a, b.\nk: [ordered] 1-4, 5-9, 10-19.", data="1-4,a\n5-9,a\n10-19,b\n" * 30)
    assert "k in {1-4, 5-9}" in c45py("-f t --max-leaves 2").body
    write(names="a, b.\nk: time.", data="09:45:43,a\n10:51:07,b\n" * 30)
    assert "k <= 10:00:00" in c45py("-f t --max-leaves 2").body


@pytest.mark.parametrize("seed", range(4))
def test_no_shorter_threshold_parts_the_same_cases(c45py, seed):
    write_numbers(150, lambda x, y, z: x + y * seed > z + 40, seed)
    c45py("-f t --max-leaves 8 --model m")
    tree, view = load_model("m", "t", print).classifier, load().data.view()
    assert tree.size > 2
    for node, places in tree.reached(view):
        if test := tree.tests[node]:
            numbers = view.dataset.columns[test.attribute].numbers(view.rows[places])
            threshold = test.high if np.isfinite(test.high) else test.low
            low, high = numbers[numbers <= threshold].max(), numbers[numbers > threshold].min()
            shortest = shortest_between(float(low), float(high))
            assert len(f"{threshold:e}".partition("e")[0].rstrip("0")) == len(
                f"{shortest:e}".partition("e")[0].rstrip("0")
            )


@pytest.mark.parametrize("options", ["--max-leaves 4", "--max-rules 3", "--learner forest"])
def test_costs_balance_and_weights_each_favour_a_class(c45py, options):
    chance = np.random.default_rng(1).random(1500)
    write_numbers(1500, lambda x, y, z: chance < x / 300)

    def n_given(extra=""):
        assert c45py("-f t", options, extra).status == 0
        return c45py("predict -f t t.data").out.count(",yes,0.")

    plain = n_given()
    assert n_given("--balance") > plain + 300
    write(costs="no, yes: 6")
    assert n_given() > plain + 300
    Path("t.costs").unlink()
    data = Path("t.data").read_text().replace(",yes", ",6,yes").replace(",no", ",1,no")
    write(names=Path("t.names").read_text() + "case weight: continuous.\n", data=data)
    assert n_given() > plain + 100


@pytest.mark.parametrize("options", ["--max-leaves 4", "--max-rules 3", "--learner forest"])
@pytest.mark.parametrize(
    "data",
    [
        "1,p,a\n",
        "1,p,a\n2,q,b\n",
        "1,p,a\n2,q,a\n3,p,a\n",
        "1,p,a\n1,p,b\n" * 5,
        "?,?,a\nN/A,N/A,c\n" * 5,
    ],
)
def test_hardly_any_data(c45py, options, data):
    write(names="a, b, c.\nx: continuous.\ny: p, q.", data=data, cases="5,q,?\n?,?,?\n")
    assert c45py("-f t", options).status == 0
    result = c45py("predict -f t --probabilities --explain --reasons 1 --format csv")
    assert (result.status, result.out.count("\n"), "nan" in result.out) == (0, 3, False)


@pytest.mark.parametrize("options", ["--max-leaves 4", "--max-rules 3", "--learner forest"])
def test_cross_validation_with_a_selector(c45py, samples, options):
    report = c45py("-f vote -X 3 -I 1 --select cfs --json", options).json
    assert report["cross_validation"]["mean"]["error_rate"] < 0.07


@pytest.mark.parametrize(
    "options",
    [
        *map(
            " ".join, combinations(["--max-leaves 4", "--max-rules 3", "--learner forest", "-b"], 2)
        ),
        "--max-leaves 0",
        "--max-rules 4 -m 5",
        "--learner forest --calibrate",
    ],
)
def test_options_that_would_mean_nothing_are_refused(c45py, samples, options):
    assert c45py("-f golf", options).status == 2


def test_a_scorecard_gives_no_rule_twice(c45py):
    rng = np.random.default_rng(0)
    cases = zip(rng.normal(size=300), rng.choice(list("xyzw"), 300), strict=True)
    write(
        names="no, yes.\na: continuous.\nb: x, y, z, w.\n",
        data="".join(f"{a},{b},{'yes' if a > 0 or b == 'x' else 'no'}\n" for a, b in cases),
    )
    assert c45py("-f t --max-rules 6 --model m").status == 0
    rules = load_model("m", None, print).classifier.rules
    assert len({frozenset(rule.conditions) for rule in rules}) == len(rules)
