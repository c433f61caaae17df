"""Selectors and rankers, against Weka's and fast-select's results and on synthetic tasks."""

import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from conftest import classifier_in, load, reference, write
from support.ranker_tasks import TASKS, successes
from support.synthetic import write_application, write_task

from c45py.data.splits import stratified_folds
from c45py.learn.parameters import LEARNERS
from c45py.select.mrmr import mrmr_order
from c45py.select.parameters import (
    SELECTORS,
    MRMRParameters,
    RankParameters,
)
from c45py.select.rankers import rank
from c45py.select.selection import select
from c45py.select.subset_scoring import SubsetScorer, scorer_for

CFS = {
    "mushroom": ([5], 0.5461, [7, 12, 17]),
    "vote": ([4], 0.7288, [3, 10, 11]),
    "vote1": ([3, 4, 11, 13], 0.5467, [1, 10]),
    "australian": ([9], 0.4279, [4, 6, 8, 11, 14, 15]),
    "lymph": ([1, 2, 7, 8, 9, 10, 11, 13, 15, 18], 0.4137, []),
    "primary-tumor": ([1, 2, 3, 4, 5, 9, 10, 13, 15, 16, 17], 0.2966, [7]),
    "breast-cancer": ([3, 4, 5, 6, 9], 0.0967, []),
    "dna-promoters": ([15, 16, 17, 39], 0.3888, [6, 18]),
    "audiology": ([1, 2, 15, 59, 64, 66], 0.6243, [6, 7, 11, 14, 20, 38, 57, 62, 67, 68]),
    "soybean": (
        [1, 3, 4, 7, 11, 12, 13, 15, 17, 18, 19, 22, 23, 24, 26, 28, 30, 35],
        0.7015,
        [5, 8, 9, 10],
    ),
    "horse-colic": ([1, 24], 0.3252, [5, 6]),
    "kr-vs-kp": ([10, 21, 33], 0.2573, [3, 15, 16, 32]),
}


def choose(view, workers, method="cfs", learner="c5.0", **search):
    return select(view, SELECTORS[method](**search), LEARNERS[learner](), workers)


def from_one(numbers):
    return [number + 1 for number in numbers]


@pytest.mark.parametrize("search", [{}, {"search": "greedy"}, {"direction": "backward"}], ids=str)
@pytest.mark.parametrize("name", CFS)
def test_cfs_finds_wekas_subsets(name, search, workers):
    selection = choose(load(reference(name)).data.view(), workers, **search)
    subset, merit, added = CFS[name]
    if name == "soybean" and "direction" in search:
        assert selection.merit == pytest.approx(0.7018, abs=1e-4)
        return
    assert from_one(sorted(selection.path[-1].subset)) == subset
    assert selection.merit == pytest.approx(merit, abs=1e-4)
    assert from_one(selection.kept) == sorted(subset + added)


def test_cfs_on_colon(workers):
    selection = choose(load(reference("colon")).data.view(), workers)
    kept = from_one(selection.kept)
    assert (len(kept), kept[:3], kept[-1]) == (26, [143, 249, 258], 1917)
    assert selection.merit == pytest.approx(0.7462, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "search", "order"),
    [
        ("kr-vs-kp", {}, [21, 10, 33, 32, 15, 8, 16, 18]),
        ("vote", {}, [4, 11, 3, 5, 12, 14, 9, 15]),
        ("vote", {"criterion": "miq"}, [4, 11, 9, 3, 14, 12, 5, 15]),
        ("colon", {"three_states": True}, [1771, 765, 1892, 1153, 1867, 869, 267, 1115]),
    ],
)
def test_mrmr_orders(name, search, order, workers):
    view = load(reference(name)).data.view()
    assert from_one(mrmr_order(view, 8, MRMRParameters(**search), workers)) == order


@pytest.mark.parametrize(
    ("method", "scores", "tolerance"),
    [
        ("gain", [0.698, 0.376, 1.418, 1.378], 0.001),
        ("gain-ratio", [0.381, 0.242, 0.734, 0.871], 0.001),
        ("chi2", [126.413, 70.640, 268.419, 266.908], 0.001),
        ("relief", [0.140, 0.122, 0.359, 0.376], 0.003),
    ],
)
def test_rankers_on_iris(method, scores, tolerance, workers):
    found = rank(load(reference("iris")).data.view(), RankParameters(method=method), workers)
    assert [found[number] for number in range(4)] == pytest.approx(scores, abs=tolerance)


def test_one_rule_scores_accuracy(c45py):
    rows = (f"{n},{'pq'[n % 2]},{'ab'[n >= 30]}\n" for n in [*range(20), *range(40, 80)])
    write(names="a, b.\nx: continuous.\ny: p, q.", data="".join(rows))
    ranking = c45py("rank -f t --method oner --json").json["ranking"]
    assert [row["attribute"] for row in ranking] == ["x", "y"]
    assert [row["score"] for row in ranking] == pytest.approx([1, 2 / 3])


@pytest.mark.parametrize("task", TASKS)
def test_rankers_solve_the_synthetic_tasks(task, workers):
    counts = successes(task, Path("t"), workers)
    assert all(count >= 18 for method, count in counts.items() if method != "oner"), counts


@pytest.mark.parametrize("task", TASKS)
def test_selectors_solve_the_synthetic_tasks(task, workers):
    counts = Counter()
    for seed in range(20):
        truth, view = write_task(Path("t"), task, seed), load().data.view()
        for name in ("mid", "miq"):
            order = mrmr_order(view, len(truth), MRMRParameters(criterion=name), workers)
            counts[name] += set(order) == truth
        counts["bare"] += set(choose(view, workers, locally_predictive=False).kept) == truth
        counts["cfs"] += set(choose(view, workers).kept) == truth
        counts["reduct"] += choose(view, workers, "fuzzy-rough").path[len(truth)].subset == truth
    assert counts.pop("cfs") >= 16
    assert min(counts.values()) >= 18, counts


@pytest.mark.parametrize(
    "method",
    [
        "cfs",
        "mrmr --keep 5",
        "mrmr --direction backward",
        "fuzzy-rough",
        "wrapper --search greedy",
        "winnow",
    ],
)
def test_selection_on_pure_noise_leaks_nothing(c45py, method):
    rng = np.random.default_rng(3)
    cells = rng.choice(["p", "q"], (100, 1500))
    rows = (",".join(row) + f",{'ab'[number % 2]}\n" for number, row in enumerate(cells))
    write(names="a, b.\n" + "".join(f"x{n}: p, q.\n" for n in range(1500)), data="".join(rows))
    report = c45py("-f t --learner naive-bayes -X 4 -I 0 --json --select", method).json
    assert 0.4 <= report["cross_validation"]["mean"]["error_rate"] <= 0.6  # two standard errors
    assert report["cross_validation"]["kept"] or "backward" in method


@pytest.mark.parametrize(
    ("options", "outcome"),
    [
        ("", "2 attributes winnowed .*: 64% a3 19% a6 8% a4 4% a1 <1% a2 Decision tree"),
        ("-s", "2 attributes winnowed .*: 56% a3 12% a6 5% a4 4% a1 3% a2 Decision tree"),
        ("-r", "No attributes winnowed"),
    ],
)
def test_winnowing_merges_leaves_as_the_final_tree_does(c45py, options, outcome):
    """These are C5.0's outcomes. Leaves of one class are merged, except on the way to rules."""
    write_application(Path("t"), 45, unknown=0.1, not_applicable=0.1)
    assert re.search(outcome, " ".join(c45py("-f t -w", options).body.split()))


@pytest.mark.parametrize("learner", ["naive-bayes", "c4.5"])
def test_quick_scorers_agree_with_refitting(learner, workers, samples):
    # Discrete data, since C4.5's quick scorer leaves thresholds at their midpoints.
    stem = "vote" if learner == "c4.5" else "hypothyroid"
    view = load(stem).data.view()
    arguments = view, LEARNERS[learner](), stratified_folds(view.labels, 5, 0), workers
    subset = frozenset([2, 4, 10, 14])
    changes = [frozenset(change) for change in ([], [14], [3], [8], [4, 0], subset)]
    quick = scorer_for(*arguments).losses(subset, changes)
    assert quick == SubsetScorer(*arguments).losses(subset, changes)
    assert len(set(quick)) > 2


@pytest.mark.parametrize("learner", ["c5.0", "c4.5", "naive-bayes"])
@pytest.mark.parametrize("method", ["cfs", "wrapper", "mrmr"])
def test_useless_attributes_and_a_lone_case(c45py, method, learner):
    names = "a, b, c.\nconstant: continuous.\nnever: continuous.\nnone: p, q.\nuseful: p, q.\n"
    write(names=names, data="1,?,?,p,a\n1,?,?,q,b\n" * 15 + "1,?,?,p,c\n")
    options = f"-f t --json --learner {learner} --select {method}"
    report = c45py(options).json
    assert (report["selection"]["selected"], report["training"]["errors"]) == (["useful"], 1)
    write(names=names + "attributes excluded: useful.")
    report = c45py(options).json
    assert report["selection"]["selected"] == []
    assert report["training"]["errors"] == 16


def test_write_makes_an_application_that_gives_the_same_model(c45py, samples):
    selected = c45py("select -f hypothyroid --write small --json").json["selected"]
    assert Path("small.names").read_text().endswith(",\n    ".join(selected) + ".\n")
    assert Path("small.test").read_text() == Path("hypothyroid.test").read_text()
    for command in ("-f small -X 3", "-f small -S 50", "-f small --calibrate", "compare -f small"):
        assert "chosen from its own cases, by c45py select --method cfs" in c45py(command).err
    c45py("-f small")
    c45py("-f hypothyroid --select cfs")
    assert classifier_in("small.tree") == classifier_in("hypothyroid.tree")
    assert "small.names exists" in c45py("select -f hypothyroid --write small").err
    assert "small.test would stay" in c45py("select -f vote --write small --force").err
    assert c45py("select -f small --write small --force").status == 2
    assert c45py("select -f small --write smaller --no-locally-predictive").status == 0
    assert Path("smaller.names").read_text().count("attributes included") == 1


def test_write_escapes_names_and_keeps_case_weights(c45py):
    names = "; banner\na, b.\nx\\, y\\. z: p, q.\ncase weight: continuous.\nf := 1 + 1"
    write(names=names, data="p,1,a\nq,2,b\n" * 5)
    assert c45py("select -f t --write u").status == 0
    assert (load("u").schema.testable, load("u").schema.case_weight) == ((0,), 1)
    write(data="p,1,a\np,2,b\n" * 5)
    assert c45py("select -f t --write v").status == 0
    assert (load("v").schema.testable, load("v").schema.case_weight) == ((), 1)


@pytest.mark.parametrize(
    "arguments",
    [
        "-f golf --keep 2",
        "-f golf --select cfs --criterion miq",
        "-f golf -w --select cfs",
        "-f golf --discretise",
        "-f golf --learner naive-bayes -m 5",
        "select -f golf --method cfs --learner c4.5",
        "rank -f golf --method relief --separate-unknowns",
        "compare -f golf -f vote --train 5 --train 6 --train 7",
    ],
)
def test_options_that_would_mean_nothing_are_refused(c45py, samples, arguments):
    assert c45py(arguments).status == 2


@pytest.mark.parametrize("criterion", ["mid", "miq"])
def test_mrmr_puts_a_copy_after_an_attribute_that_adds_something(criterion, workers):
    rows = [(n % 2, n // 2 % 4 // 3) for n in range(80)]
    data = "".join(f"{x},{x},{y},{'ab'[x or y]}\n" for x, y in rows)
    write(names="a, b.\nx: 0, 1.\ncopy: 0, 1.\ny: 0, 1.", data=data)
    assert mrmr_order(load().data.view(), 3, MRMRParameters(criterion=criterion), workers) == [
        0,
        2,
        1,
    ]


@pytest.mark.parametrize("kind", ["continuous", "0, 1, 2, 3"])
def test_mrmr_selects_nothing_from_noise(c45py, kind):
    rng = random.Random(0)
    rows = (",".join([*rng.choices("0123", k=20), rng.choice("ab")]) + "\n" for _ in range(300))
    write(names="a, b.\n" + "".join(f"x{n}: {kind}.\n" for n in range(20)), data="".join(rows))
    assert c45py("select -f t --method mrmr --json").json["selected"] == []


@pytest.mark.parametrize("seed", range(8))
def test_quickreduct_finds_what_comparing_every_pair_finds(seed, workers, monkeypatch):
    write_application(Path("t"), seed, cases=300, unknown=0.1 * (seed % 2), not_applicable=0.05)
    view = load().data.view()
    monkeypatch.setattr("c45py.select.kd_tree.LEAF_SIZE", 1000)
    plain = choose(view, workers, "fuzzy-rough")
    monkeypatch.setattr("c45py.select.kd_tree.LEAF_SIZE", 2)
    monkeypatch.setattr("c45py.select.fuzzy_rough.FEW_CASES", 0)
    assert choose(view, workers, "fuzzy-rough") == plain
