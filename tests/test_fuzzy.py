import json
from pathlib import Path

import numpy as np
import pytest
from conftest import load, reference, table, write
from support.synthetic import write_application

from c45py._kernels.fuzzy.measures import significance
from c45py.learn.fuzzy_sets import find_peaks, whole_members
from c45py.learn.learner import learn
from c45py.learn.parameters import C50Parameters, FuzzyParameters, FuzzyRoughParameters
from c45py.models.fuzzy import positions
from c45py.select.parameters import (
    QuickReductParameters,
    RankParameters,
)
from c45py.select.rankers import rank
from c45py.select.selection import select

LEARNERS = {each.name: each for each in (FuzzyParameters, FuzzyRoughParameters)}
FIXTURES = Path(__file__).parent / "models" / "format-1"


def six_cases():
    write(
        names="no, yes.\na: continuous.\nb: continuous.\nc: continuous.",
        data="-0.4,-0.3,-0.5,no\n-0.4,0.2,-0.1,yes\n-0.3,-0.4,-0.3,no\n"
        "0.3,-0.3,0,yes\n0.2,-0.3,0,yes\n0.2,0,0,no\n",
    )
    return load().data.view()


def measures(view, attribute, peaks, degrees=1, weights=None):
    weights = np.ones(len(view.rows), np.float32) if weights is None else weights
    members = whole_members(view, weights > 0)
    members["degree"] = degrees
    places = positions(view, attribute, peaks)
    return significance(members, weights, len(view.schema.classes), places, 2 + len(peaks))


def quick_reduct(view, workers):
    path = select(view, QuickReductParameters(), C50Parameters(), workers).path
    picks = [min(path[n].subset - path[n - 1].subset) for n in range(1, len(path))]
    return picks, [step.score for step in path[1:]]


def test_jensen_and_shens_six_cases(workers):
    view = six_cases()
    found = [measures(view, attribute, (-0.5, 0, 0.5))[1] for attribute in range(3)]
    assert found == pytest.approx([2.2 / 6, 2.4 / 6, 1.6 / 6])
    assert quick_reduct(view, workers) == ([2, 1], pytest.approx([0.4078, 1], abs=1e-4))


def test_measures_on_iris(workers):
    view = load(reference("iris")).data.view()
    peaks = [find_peaks(view, attribute, 3) for attribute in range(4)]
    expected = [(5.0, 5.8, 6.7), (2.7, 3.0, 3.4), (1.5, 4.35, 5.5167), (0.2, 1.3, 2.0)]
    assert np.array(peaks) == pytest.approx(np.array(expected), abs=1e-4)
    found = np.array([measures(view, attribute, peaks[attribute]) for attribute in range(4)])
    assert found[:, 0] == pytest.approx([0.5322, 0.3052, 1.0121, 1.0037], abs=1e-4)
    assert found[:, 1] == pytest.approx([0, 0, 0.3627, 0.4048], abs=1e-4)
    ranking = rank(view, RankParameters(method="fuzzy-rough"), workers)
    assert ranking == pytest.approx({3: 0.5403, 2: 0.5192, 0: 0.0899, 1: 0}, abs=1e-4)
    gammas = pytest.approx([0.4765, 0.7425, 0.8614, 0.9465], abs=1e-4)
    assert quick_reduct(view, workers) == ([3, 2, 0, 1], gammas)


@pytest.mark.parametrize(("learner", "root"), [("fuzzy-id3", 2), ("fuzzy-rough-id3", 3)])
def test_trees_on_iris(learner, root, workers):
    view = load(reference("iris")).data.view()
    tree = learn(view, LEARNERS[learner](), workers).classifier
    errors = np.count_nonzero(tree.predict(view, workers).labels != view.labels)
    assert (tree.nodes["attribute"][0], tree.size, errors) == (root, 14, 3)


@pytest.mark.parametrize(
    ("name", "accuracies", "sizes", "points", "rules"),
    [
        ("iris", [96.0, 95.5], [10.3, 11.3], 1.5, 2),
        ("glass", [69.4, 66.8], [65.3, 70.9], 2.7, 4),
        ("vote", [95.8, 95.5], [5.8, 6.4], 0.7, 3),
    ],
)
def test_half_and_half_splits(c45py, name, accuracies, sizes, points, rules):
    options = "--runs 50 --train 50% --json --learner " + " --learner ".join(LEARNERS)
    results = c45py("compare -f", reference(name), options).json["results"]
    assert [100 * row["accuracy"] for row in results] == pytest.approx(accuracies, abs=points)
    assert [row["size"] for row in results] == pytest.approx(sizes, abs=rules)


@pytest.mark.parametrize("seed", range(10))
def test_dependency_equals_its_definition(seed):
    rng = np.random.default_rng(seed)
    labels, peaks = rng.integers(3, size=25), (0.0, 1.0, 1.5, 3.0)
    x, known = (labels + rng.normal(0, 0.4, 25)).round(2), rng.random(25) < 0.8
    degrees, weights = rng.uniform(0.05, 0.9, 25), rng.uniform(0.5, 2, 25).astype(np.float32)
    rows = zip(np.where(known, x.astype(str), "?"), labels, strict=True)
    write(names="0, 1, 2.\nx: continuous.", data="".join(f"{a},{b}\n" for a, b in rows))

    scaled = degrees[known] / degrees[known].max()
    sets = [np.minimum(scaled, np.interp(x[known], peaks, row)) for row in np.eye(len(peaks))]
    lower = [
        np.minimum(fuzzy_set, np.maximum(1 - fuzzy_set, labels[known] == label).min())
        for fuzzy_set in sets
        for label in range(3)
    ]
    share = (degrees * weights)[known].sum() / (degrees * weights).sum()
    expected = share * (np.max(lower, axis=0) @ weights[known]) / (scaled @ weights[known])
    assert measures(load().data.view(), 0, peaks, degrees, weights)[1] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_quick_reduct_equals_its_definition(seed, workers):
    write_application(Path("t"), seed, cases=60, unknown=0.1)
    view = load().data.view()
    picks, gammas = quick_reduct(view, workers)
    total = np.where(view.labels[:, None] == view.labels, 1.0, 0.0)
    assert picks
    for attribute, gamma in zip(picks, gammas, strict=True):
        column, codes = view.dataset.columns[attribute], view.codes(attribute)
        values = np.where(codes, codes, np.nan)
        if column.values is not None:
            values = column.numbers(view.rows) / np.nanstd(column.numbers(view.rows), ddof=1)
        total += np.nan_to_num(np.minimum(1, abs(values[:, None] - values)))
        assert gamma == pytest.approx(np.minimum(1, total.min(axis=1)).mean())


def score_with_saved_rules(ruleset, case):
    sets = {entry["attribute"]: entry for entry in ruleset["sets"]}

    def membership(condition):
        value, entry = case[condition["attribute"]], sets.get(condition["attribute"])
        if value == "?":
            return condition["share"]
        if not entry or "N/A" in (value, condition["is"]):
            return value == condition["is"]
        return np.interp(value, entry["peaks"], [n == condition["is"] for n in entry["names"]])

    return sum(
        np.prod([membership(c) for c in rule["conditions"]]) * np.array(rule["proportions"])
        for rule in ruleset["rules"]
    )


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("seed", [0, 4])
def test_a_saved_ruleset_classifies_as_its_tree(c45py, learner, seed, workers):
    write_application(Path("t"), seed, cases=150, unknown=0.15, not_applicable=0.1, weights=True)
    assert c45py("-f t -r --depth 3 --learner", learner).status == 0
    ruleset = json.loads(Path("t.fuzzy-rules.json").read_text())["classifiers"][0]
    data = load().data
    columns = table(data)
    cases = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    scores = np.array([score_with_saved_rules(ruleset, case) for case in cases])
    tree = learn(data.view(), LEARNERS[learner](depth=3), workers).classifier
    labels, confidences = tree.predict(data.view(), workers)
    assert max(len(rule["conditions"]) for rule in ruleset["rules"]) == 3
    assert scores.sum(axis=1) == pytest.approx(1)
    assert scores.round(9).argmax(axis=1).tolist() == labels.tolist()
    assert scores.max(axis=1) == pytest.approx(confidences, abs=1e-6)


@pytest.mark.parametrize(("name", "options"), [("tree", ""), ("rules", "-r")])
def test_format_1(c45py, samples, name, options):
    assert "humidity is high" in c45py("-f golf --learner fuzzy-id3", options).out
    path = f"golf.fuzzy-{name}.json"
    ours, fixture = (json.loads((folder / path).read_text()) for folder in (Path(), FIXTURES))
    assert ours["classifiers"] == fixture["classifiers"]


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(
    "options",
    [
        "-S 70",
        "-X 3 -r",
        "-b 3",
        "--select cfs",
        "--select fuzzy-rough",
        "--select wrapper --depth 1",
    ],
)
def test_fuzzy_learners_compose(c45py, learner, options):
    write_application(Path("t"), 1, cases=200, unknown=0.1, weights=True)
    write(costs="c0, c1: 2")
    runs = [c45py(f"-f t -I 1 --learner {learner} --threads {n}", options) for n in (1, 3)]
    assert "Fuzzy " in runs[0].body
    assert runs[0].body == runs[1].body
    assert c45py(f"-f t --json --learner {learner}", options).json["input"]["costs"]


@pytest.mark.parametrize("learner", LEARNERS)
def test_constant_and_unknown_attributes_leave_a_leaf(c45py, learner):
    write(names="a, b.\nx: continuous.\ny: continuous.\nz: p, q.", data="1,?,?,a\n1,?,?,b\n" * 5)
    result = c45py("-f t --learner", learner)
    assert " a (10.0) [0.500]" in result.out
    assert "single leaf" in result.err
    assert c45py("select -f t --method fuzzy-rough --json").json["selected"] == []


def test_quick_reduct_refuses_too_many_cases(c45py):
    write(names="a, b.\nx: continuous.", data="1,a\n2,b\n" * 30_000)
    assert "-S 83.3" in c45py("select -f t --method fuzzy-rough").err
    assert c45py("select -f t --method fuzzy-rough -S 5 --json").json["selected"] == ["x"]


@pytest.mark.parametrize(
    ("options", "leaf"), [("", "z is p: b (10.0) [0.300]"), ("-r", "class b  [0.300]")]
)
def test_a_leaf_shows_the_class_that_costs_make_it_give(c45py, options, leaf):
    data = "p,a\n" * 7 + "p,b\n" * 3 + "q,b\n" * 10 + "r,a\n" * 10
    write(names="a, b.\nz: p, q, r.", data=data, costs="a, b: 5", cases="p\n")
    assert leaf in c45py("-f t --learner fuzzy-id3 --model t.json", options).out
    row = c45py("predict --model t.json t.cases --explain").out.splitlines()[1]
    assert row.startswith("1,?,b,")
    assert row.endswith("-> b")
