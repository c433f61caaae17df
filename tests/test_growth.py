"""Every node of a grown tree against plain arithmetic, on data that takes each quick way."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from conftest import load, saved, write

from c45py import C50Classifier
from c45py.data import twins
from c45py.data.schema import FIRST_VALUE, UNKNOWN
from c45py.data.values import spell_number
from c45py.learn.parameters import C50Parameters
from c45py.learn.trees import TreeLearner
from c45py.models.tree import NODE, NodeKind, Tree


def write_table(rng, n_cases, n_numeric, arities, n_classes, unknown=0.0, blank=0.0):
    numbers = rng.normal(size=(n_numeric, n_cases)).round(4)
    codes = [rng.integers(arity, size=n_cases) for arity in arities]
    scores = rng.normal(size=(n_cases, n_classes))
    for signal in numbers[:3]:
        scores += np.outer(signal, rng.normal(size=n_classes))
    for column in codes[::2]:
        scores += rng.normal(size=(column.max() + 1, n_classes))[column]
    cells = np.array([*numbers.astype(str), *(np.char.add("v", c.astype(str)) for c in codes)])
    cells[rng.random(cells.shape) < unknown] = "?"
    cells[:n_numeric, rng.random(n_cases) < blank] = "?"
    names = [", ".join(f"c{label}" for label in range(n_classes))]
    names += [f"x{number}: continuous" for number in range(n_numeric)]
    names += [f"d{n}: " + ", ".join(f"v{v}" for v in range(k)) for n, k in enumerate(arities)]
    rows = zip(cells.T.tolist(), scores.argmax(axis=1).tolist(), strict=True)
    write(names=".\n".join(names) + ".\n", data="".join(f"{','.join(r)},c{y}\n" for r, y in rows))


def information(weights):
    """Of each row."""
    terms = weights * np.log2(np.where(weights > 0, weights, 1))
    totals = weights.sum(axis=-1)
    return totals * np.log2(np.where(totals > 0, totals, 1)) - terms.sum(axis=-1)


def counted(codes, labels, weights, n_classes):
    table = np.zeros((max(int(codes.max()), FIRST_VALUE) + 1, n_classes))
    np.add.at(table, (codes, labels), weights)
    return table


def grown(weights, workers, **parameters):
    view = load().data.view()
    learner = TreeLearner(view, C50Parameters(**parameters), workers)
    return view, learner.policy, Tree(*learner.grow(weights).arrays(NODE))


def visits(tree, view, weights):
    """Each node that has cases, with their weights there."""
    waiting = [(0, weights.astype(float))]
    while waiting:
        number, weights = waiting.pop()
        yield number, weights
        node = tree.nodes[number]
        if node["kind"] == NodeKind.LEAF:
            continue
        column = view.dataset.columns[node["attribute"]]
        branches = column.codes.astype(int) - 1
        if node["kind"] == NodeKind.THRESHOLD:
            branches = np.minimum(branches, 1) + (column.numbers() > node["threshold"])
        for branch in range(node["n_children"]):
            share = weights[branches == branch].sum() / weights[branches >= 0].sum()
            if share:
                taken = np.where(branches < 0, share, branches == branch)
                waiting.append((node["first_child"] + branch, weights * taken))


@pytest.mark.parametrize("seed", range(12))
def test_each_multiway_test_has_the_best_ratio_above_the_floor(seed, workers):
    rng = np.random.default_rng(seed)
    n_classes, unknown = int(rng.choice([2, 3, 9])), float(rng.choice([0, 0.1]))
    arities = rng.choice([2, 3, 5, 7, 9, 40], size=rng.integers(3, 80)).tolist()
    write_table(rng, 6000, 0, arities, n_classes, unknown)
    given = rng.choice([0.5, 1, 3] if seed % 2 else [1], 6000).astype(np.float32)
    view, policy, tree = grown(given, workers, min_cases=12)
    n_tests = 0
    for node, weights in visits(tree, view, given):
        by_class = np.bincount(view.labels, weights, n_classes)
        assert tree.frequencies[node] == pytest.approx(by_class, rel=1e-4, abs=0.05)
        if tree.nodes["kind"][node] == NodeKind.LEAF or (n_tests := n_tests + 1) > 25:
            continue
        gains, ratios = {}, {}
        for number in view.attributes:
            table = counted(view.codes(number), view.labels, weights, n_classes)
            known = table[UNKNOWN + 1 :]
            gain = information(known.sum(axis=0)) - information(known).sum()
            if (known.sum(axis=1) >= 12).sum() >= 2 and gain >= 1e-4 * weights.sum():
                gains[number], ratios[number] = gain, gain / information(table.sum(axis=1))
        floor = policy["mean_gain_factor"] * np.mean([*gains.values()])
        floor += policy["coding_cost_factor"] * np.log2(len(gains))
        chosen = tree.nodes["attribute"][node]
        assert gains[chosen] >= 0.998 * floor
        assert ratios[chosen] >= 0.995 * max(r for a, r in ratios.items() if gains[a] > floor)
    assert n_tests > 3


@pytest.mark.parametrize("seed", range(16))
def test_screening_gains_changes_no_choice(seed, workers):
    rng = np.random.default_rng(seed)
    n_cases, n_classes = int(rng.choice([400, 2500, 7000])), int(rng.choice([2, 3, 9]))
    arities = rng.choice([2, 2, 3, 5, 9, 25], size=rng.integers(9, 40)).tolist()
    write_table(rng, n_cases, seed % 3, arities, n_classes, float(rng.choice([0, 0.03, 0.3])))
    weights = rng.choice([0.001, 0.5, 1, 1, 3.7], n_cases).astype(np.float32)
    learner = TreeLearner(load().data.view(), C50Parameters(), workers)
    screened = learner.grow(weights).arrays(NODE)[0]
    learner.policy["screens_gains"] = False
    assert len(screened) > 50
    assert np.array_equal(screened, learner.grow(weights).arrays(NODE)[0])


def test_lists_so_large_that_their_pages_are_given_back():
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=(36, 140_000))
    labels = (numbers[:4].sum(axis=0) + rng.normal(size=140_000) > 0).astype(int)
    tree = C50Classifier(min_cases=2000).fit(numbers.T, labels)._fitted.model.classifier
    waiting, n_cuts = [(0, np.arange(140_000))], 0
    while waiting:
        number, rows = waiting.pop()
        assert tree.frequencies[number].tolist() == np.bincount(labels[rows], minlength=2).tolist()
        if (node := tree.nodes[number])["kind"] == NodeKind.THRESHOLD:
            assert node["attribute"] < 4
            is_low = numbers[node["attribute"], rows] <= node["threshold"]
            waiting.append((node["first_child"] + 1, rows[is_low]))
            waiting.append((node["first_child"] + 2, rows[~is_low]))
            n_cuts += 1
    assert n_cuts > 10


@pytest.mark.parametrize(
    ("n_cases", "n_numeric", "n_classes", "unknown", "min_cases"),
    [
        (3000, 4, 2, 0, 25),
        (3000, 4, 3, 0, 25),
        (3000, 4, 12, 0, 25),
        (3000, 4, 2, 0.2, 25),
        (3000, 4, 6, 0.2, 25),
        (80_000, 3, 2, 0, 3000),  # lists too long for the cache
        (40_000, 40, 3, 0.3, 1500),  # too many copies to make at once
    ],
)
def test_each_cut_is_the_best_of_its_attribute(
    n_cases, n_numeric, n_classes, unknown, min_cases, workers
):
    write_table(np.random.default_rng(n_classes), n_cases, n_numeric, [4], n_classes, unknown)
    view, _, tree = grown(np.ones(n_cases, np.float32), workers, min_cases=min_cases)
    assert np.count_nonzero(tree.nodes["kind"] == NodeKind.THRESHOLD) > 0
    for node, weights in visits(tree, view, np.ones(n_cases)):
        by_class = np.bincount(view.labels, weights, n_classes)
        assert tree.frequencies[node] == pytest.approx(by_class, rel=1e-4, abs=0.05)
        if tree.nodes["kind"][node] == NodeKind.THRESHOLD:
            column = view.dataset.columns[tree.nodes["attribute"][node]]
            low = counted(column.codes, view.labels, weights, n_classes)[FIRST_VALUE:].cumsum(0)
            high = low[-1] - low
            bits = information(low) + information(high)
            is_allowed = np.minimum(low.sum(axis=1), high.sum(axis=1)) > min_cases + 1e-3
            taken = np.searchsorted(column.values, tree.nodes["threshold"][node])
            assert bits[taken] <= bits[is_allowed].min(initial=np.inf) * (1 + 1e-6)


def best_cut_by_hand(numbers, labels, weights, n_classes):
    """Its lower value, its gain less its cost in bits, and the share of errors that it saves."""
    is_known = ~np.isnan(numbers)
    values, codes = np.unique(numbers[is_known], return_inverse=True)
    table = counted(codes, labels[is_known], weights[is_known], n_classes)[: len(values)]
    low, totals = table.cumsum(axis=0)[:-1], table.sum(axis=0)
    least = max(2, min(25, 0.1 * totals.sum() / n_classes))
    cuts = np.flatnonzero(np.minimum(low.sum(axis=1), (totals - low).sum(axis=1)) >= least)
    gains = information(totals) - information(low[cuts]) - information(totals - low[cuts])
    best = cuts[gains.argmax()]
    choices = min(len(cuts), (values[-1] - values[0]) / (values[best + 1] - values[best]))
    by_class = np.bincount(labels, weights, n_classes)
    share = low[best].sum() / totals.sum()
    below = low[best] + share * (by_class - totals)
    saved = below.max() + (by_class - below).max() - by_class.max()
    return values[best], gains.max() - np.log2(choices), saved / weights.sum()


@pytest.mark.parametrize(
    ("n_cases", "n_classes"), [(20, 2), *product([150, 1500, 5000], [2, 3, 4, 6])]
)
def test_a_cut_is_taken_just_when_it_pays_for_its_threshold(n_cases, n_classes, workers):
    rng, outcomes = np.random.default_rng(n_cases + n_classes), []
    for _ in range(25):
        labels = rng.permutation(n_cases) % n_classes
        lift = rng.uniform(0, 6) * np.sqrt(n_classes / n_cases)  # about what it takes to pay
        numbers = (rng.normal(size=n_cases) + lift * (labels == 0)).round(rng.choice([1, 2, 4]))
        numbers[rng.random(n_cases) < rng.choice([0, 0.1])] = np.nan
        weights = rng.uniform(0.7, 1.4, n_cases).astype(np.float32)
        rows = "".join(f"{x},c{y}\n" for x, y in zip(numbers, labels, strict=True))
        classes = ",".join(f"c{label}" for label in range(n_classes))
        write(names=f"{classes}.\nx: continuous.", data=rows.replace("nan", "?"))
        view, _, tree = grown(weights, workers)
        value, profit, saved = best_cut_by_hand(numbers, labels, weights, n_classes)
        root, values = tree.nodes[0], view.dataset.columns[0].values
        if profit < -1e-3:
            assert root["kind"] == NodeKind.LEAF
            outcomes.append(False)
        elif profit > 2e-4 * n_cases and saved > 0.002:
            assert root["kind"] == NodeKind.THRESHOLD
            assert values[np.searchsorted(values, root["threshold"])] == value
            outcomes.append(True)
    assert set(outcomes) == {False, True}


@pytest.mark.parametrize("seed", range(8))
def test_pruning_with_the_cases_as_grown_changes_nothing(seed, workers):
    rng = np.random.default_rng(seed)
    write_table(rng, 5000, seed % 3, [2, 3, 5, 9, 25], int(rng.choice([2, 7])))
    if seed % 4 == 3:
        Path("t.costs").write_text("c0, c1: 30\n")
    weights = rng.choice([0, 0.001, 0.5, 1, 3.7] if seed % 2 else [1], 5000).astype(np.float32)
    learner = TreeLearner(load().data.view(), C50Parameters(subsets=seed > 5), workers)
    kept, reloaded = (
        learner.prune(learner.grow(weights, easy), weights) for easy in (None, weights < 0)
    )
    assert len(kept.nodes) > 50
    assert np.array_equal(kept.nodes, reloaded.nodes)
    assert np.array_equal(kept.frequencies, reloaded.frequencies)


@pytest.mark.parametrize("options", ["", "-b 4", "-r", "-s", "-X 3 -I 1", "--learner c4.5"])
@pytest.mark.parametrize("arities", [[], [3, 12]])
def test_taking_blank_twins_as_one_changes_nothing(c45py, monkeypatch, options, arities):
    write_table(np.random.default_rng(1), 5000, 3, arities, 3, unknown=0.02, blank=0.55)
    view = load().data.view()
    assert twins.blank_twins(view, view.attributes).kept.sum() < 3000

    def outcome():
        report = c45py("-f t", options).body
        return report, [saved(path) for path in ("t.tree", "t.rules") if Path(path).exists()]

    merged = outcome()
    monkeypatch.setattr(twins, "FEWEST_BLANK", 10**9)
    assert twins.blank_twins(view, view.attributes) is None
    assert outcome() == merged


def test_more_twins_than_one_case_can_stand_for(c45py):
    write(names="a, b.\nx: continuous.", data="1,a\n2,b\n" * 50_000 + "?,a\n" * 70_000)
    assert "x <= 1: a (85000)\nx > 1: b (85000/35000)" in c45py("-f t").out


@pytest.mark.parametrize("seed", range(4))
def test_thresholds_of_any_size_are_written_in_full(c45py, seed):
    rng = np.random.default_rng(seed)
    digits, exponents = rng.integers(1, 10, 60), rng.integers(-18, 12, 60)
    drawn = (float(f"{rng.normal():.{d}g}e{e}") for d, e in zip(digits, exponents, strict=True))
    values = sorted({*drawn, 0.0, 1e-4, 9999999.0, 1e7})
    data = "".join(f"{value!r},c{place}\n" * 30 for place, value in enumerate(values))
    classes = ",".join(f"c{place}" for place in range(len(values)))
    write(names=f"{classes}.\nx: continuous.", data=data)
    report, model = c45py("-f t -g").out, Path("t.tree").read_text()
    for value in values[:-1]:
        assert f"x <= {spell_number(value)}:" in report
        assert f'cut="{spell_number(value)}"' in model
