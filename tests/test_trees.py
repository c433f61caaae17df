"""The fast search against brute force, and what must never change a classifier."""

import random
from pathlib import Path

import numpy as np
import pytest
from conftest import load, reference, saved, write
from support.synthetic import write_application

from c45py.learn.boosting import boost
from c45py.learn.learner import learn
from c45py.learn.parameters import C50Parameters
from c45py.learn.trees import TreeLearner
from c45py.models.ensemble import Poll
from c45py.models.tree import NODE


def information(weights):
    weights = weights[weights > 0]
    return weights.sum() * np.log2(weights.sum()) - (weights * np.log2(weights)).sum()


@pytest.mark.parametrize("seed", range(24))
def test_the_root_cut_is_the_best_by_brute_force(seed, workers):
    rng = np.random.default_rng(seed)
    n, n_classes = int(rng.choice([60, 700, 4000])), int(rng.choice([2, 3, 7]))
    x = np.round(rng.normal(size=n), rng.choice([1, 3]))
    labels = rng.integers(n_classes, size=n)
    is_sorted = rng.random(n) < 0.8  # so that the sides differ in class, and a test must pay
    labels[is_sorted] = (x > rng.normal(0, 0.4))[is_sorted]
    weights = rng.uniform(0.3, 2, n).astype(np.float32) if seed % 2 else np.ones(n, np.float32)
    rows = (f"{value},c{label}\n" for value, label in zip(x, labels, strict=True))
    classes = ",".join(f"c{label}" for label in range(n_classes))
    write(names=f"{classes}.\nx: continuous.", data="".join(rows))

    def bits(cut):
        sides = [np.bincount(labels[side], weights[side]) for side in (x <= cut, x > cut)]
        least = max(2, min(25, 0.1 * weights.sum() / n_classes))
        return sum(map(information, sides)) if min(map(sum, sides)) >= least else np.inf

    learner = TreeLearner(load().data.view(), C50Parameters(), workers)
    learner.policy["purity"] = 1
    root = learner.grow(weights).arrays(NODE)[0][0]
    assert root["n_children"]
    assert bits(root["threshold"]) == pytest.approx(min(map(bits, np.unique(x))), rel=1e-6)


@pytest.mark.parametrize(
    "options", ["", "-s -g", "-b 4", "-p", "-r", "-b 3 -r -s", "--learner c4.5"]
)
@pytest.mark.parametrize("seed", range(2))
def test_threads_and_row_order_change_nothing(c45py, seed, options):
    write_application(Path("t"), [4, 31][seed], cases=20_000, unknown=0.1, costs=seed == 1)
    path = "t.rules" if "-r" in options.split() else "t.tree"
    names = Path("t.names").read_text()
    for arity in (2, 3, 4, 7, 12, 30):  # the order of `discrete N` values is that of the rows
        names = names.replace(
            f"discrete {arity}.", ",".join(f"value{v}" for v in range(arity)) + "."
        )
    write(names=names)
    first = c45py("-f t --threads 1", options)
    model = saved(path)
    assert model.count("\n") > 30
    lines = Path("t.data").read_text().splitlines(keepends=True)
    random.Random(seed).shuffle(lines)
    write(data="".join(lines))
    assert c45py("-f t --threads 5", options).body == first.body
    assert saved(path) == model


def reference_scores(tree, dataset, row, node=0, fraction=1.0):
    """Classification as the manual words it, by recursion."""
    nodes = tree.nodes
    if not nodes["n_children"][node]:
        source = node if nodes["weight"][node] >= 1e-4 else nodes["parent"][node]
        return fraction * tree.frequencies[source] / nodes["weight"][source]
    column = dataset.columns[nodes["attribute"][node]]
    code, scores = column.codes[row], np.zeros(tree.frequencies.shape[1])
    for child, condition in tree.branches():
        if nodes["parent"][child] != node:
            continue
        share = float(code in condition.codes)
        if code == 0:
            share = nodes["weight"][child] / nodes["weight"][node]
        elif code > 1 and not condition.codes and fraction >= 0.01:
            share = float((column.values[code - 2] > condition.threshold) == condition.above)
        if share:
            scores += reference_scores(tree, dataset, row, child, fraction * share)
    return scores


@pytest.mark.parametrize("seed", range(4))
def test_predictions_follow_every_branch_of_an_unknown(seed, workers):
    write_application(Path("t"), seed, cases=200, unknown=0.2, not_applicable=0.1)
    view = load().data.view()
    tree = learn(view, C50Parameters(), workers).classifier
    labels, confidences = tree.predict(view, workers)
    expected = np.array([reference_scores(tree, view.dataset, row) for row in view.rows])
    assert confidences == pytest.approx(expected.max(axis=1), abs=1e-5)
    assert confidences == pytest.approx(expected[view.rows, labels], abs=1e-5)


def test_textbook_sized_data_can_test_few_valued_attributes(c45py):
    write(names="a, b.\nx: p, q.\ny: continuous.", data="p,1,a\nq,1,b\n" * 3)
    assert "x = p: a (3)\nx = q: b (3)" in c45py("-f t").out


def test_an_attribute_with_one_value_is_never_tested(c45py):
    write(names="a, b.\nx: only.", data="only,a\nN/A,b\n" * 10)
    assert "no attribute is available" in c45py("-f t").err


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ("1,a\n2,a\n", "every case is of class 'a'"),
        ("1,a\n2,b\n3,a\n", "two branches of 2 cases"),
        ("1,a\n" * 3000 + "2,b\n" * 2, "99.9% of the cases"),
        ("1,a\n1,b\n2,a\n2,b\n" * 5, "no test on one attribute"),
    ],
    ids=lambda text: text[:20],
)
def test_a_lone_leaf_is_explained(c45py, data, reason):
    write(names="a, b.\nx: continuous.", data=data)
    result = c45py("-f t")
    assert result.status == 0
    assert "the tree is a single leaf" in result.err
    assert reason in result.err


def test_boosting_that_stops_early_is_explained(c45py):
    write(names="a, b.\nx: continuous.", data="1,a\n2,b\n" * 10)
    result = c45py("-f t -b")
    assert "trial 0 made no errors" in result.err
    assert "*** boosting reduced to 1 trial since last classifier is very accurate" in result.out
    assert saved("t.tree").startswith('entries="1"')


@pytest.mark.parametrize("trials", [1, 2, 3, 12])
def test_any_number_of_trials(c45py, samples, trials):
    assert c45py("-f vote -b", trials).status == 0
    assert saved("vote.tree").startswith(f'entries="{trials}"')


def test_case_weights_decide_the_class(c45py):
    write(names="a, b.\nx: p, q.\ncase weight: continuous.", data="p,1,a\np,1,a\np,4,b\n")
    assert " b (3/1)" in c45py("-f t").out


def test_c45_prunes_iris_to_five_leaves_and_c50_to_four(c45py):
    reference("iris")
    runs = [c45py("-f iris --json --learner", name).json["training"] for name in ("c4.5", "c5.0")]
    assert [(run["size"], run["errors"]) for run in runs] == [(5, 3), (4, 4)]


def test_counts_stay_exact_past_single_precision(c45py):
    cases = b"p,a\n" * 17_000_001 + b"q,b\n" * 2_000_003 + b"p,b\n" * 7 + b"q,a\n" * 3
    write(names="a, b.\nx: p, q.", data=cases)
    report = c45py("-f t").out
    assert "x = p: a (17000008/7)\nx = q: b (2000006/3)\n" in report
    assert 'freq="17000001,7"' in Path("t.tree").read_text()
    nodes = c45py("export -f t --to json").json["classifiers"][0]["nodes"]
    assert nodes[0]["class_weights"] == [17_000_004, 2_000_010]
    assert [node["errors"] for node in nodes[2:]] == [7, 3]
    assert ",17000008,7," in c45py("export -f t --to csv").out
    assert "Rule 1: (17000008/7, lift 1.1)" in c45py("-f t -r").out
    assert ",17000008,7," in c45py("export -f t -r --to csv").out
    Path("t.data").unlink()


def test_late_trials_on_large_data_leave_out_cases_that_were_always_right(workers):
    write_application(Path("t"), 4, cases=5000)
    view, trials = load().data.view(), []
    learner = TreeLearner(view, C50Parameters(), workers)
    boost(
        Poll(view),
        20,
        learner.costs,
        lambda trial: trials.append(trial) or learner.build(trial),
        workers,
    )
    assert trials[1].easy is None
    assert 0 < trials[-1].easy.sum() < len(view.rows)
    assert trials[-1].weights[trials[-1].easy].max() <= 0.201


@pytest.mark.parametrize(
    "options", ["", "-b 3", "-r", "-w", "--select cfs", "--learner naive-bayes"]
)
def test_a_case_of_weight_0_takes_no_part_in_learning(c45py, options):
    names, rows = "a, b.\nx: continuous.\ncase weight: continuous.", "1,1,a\n5,2,b\n" * 10
    write(names=names, data=rows + "1,0,b\n5,0,a\n2,0,b\n" * 20)
    write("u", names=names, data=rows)
    models = [c45py("--json -f", stem, options).json["classifiers"] for stem in "tu"]
    assert models[0] == models[1]
