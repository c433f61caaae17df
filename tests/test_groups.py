"""Cases that belong together stay on one side of every split, so that estimates are honest."""

import random
from pathlib import Path

import numpy as np
import pytest
from conftest import load, table, write

from c45py.data import splits
from c45py.io import application

NAMES = "a, b.\ncustomer: label.\nx: continuous.\ny: continuous.\n"


def customers(count=300, rows_each=6):
    """The best error rate is 25%, but a tree can memorise each customer's own class."""
    rng, rows = random.Random(0), []
    for number in range(count):
        x, y = rng.random(), rng.random()
        label = "ab"[(x > 0.5) ^ (rng.random() < 0.25)]
        rows += [f"k{number},{x},{y},{label}\n"] * rows_each
    rng.shuffle(rows)
    return "".join(rows)


def test_the_estimate_is_that_of_new_customers(c45py):
    write(names=NAMES, data=customers())
    report = c45py("-f t -X 10 -I 1 --json").json
    assert report["input"]["grouped_by"] == "customer"
    assert report["cross_validation"]["mean"]["error_rate"] > 0.2
    assert "Cases that share `customer' stay together (300 groups)" in c45py("-f t -X 3").out
    assert c45py("-f t -S 50 -I 1 --json").json["test"]["error_rate"] > 0.2
    assert c45py("compare -f t --json").json["results"][0]["accuracy"] < 0.8
    leaky = c45py("-f t -X 10 -I 1 --group none --json").json
    assert leaky["cross_validation"]["mean"]["error_rate"] < 0.15


def test_the_estimate_is_within_sampling_error_of_the_truth(c45py):
    rows = customers(20_600, 1).splitlines(keepends=True)
    write(names=NAMES, data="".join(rows[:600] * 6), test="".join(rows[600:]))
    truth = c45py("-f t --json").json["test"]["error_rate"]
    Path("t.test").unlink()
    estimate = c45py("-f t -X 10 -I 1 --json").json["cross_validation"]["mean"]["error_rate"]
    assert estimate == pytest.approx(truth, abs=2 * (truth * (1 - truth) / 600) ** 0.5)


def test_another_attribute_can_be_named(c45py):
    write(names=NAMES.replace("label", "ignore"), data=customers())
    for name in ("customer", "x"):
        report = c45py("-f t -X 10 -I 1 --json --group", name).json
        assert report["cross_validation"]["mean"]["error_rate"] > 0.2
    assert "no attribute 'costumer'" in c45py("-f t -X 3 --group costumer").err


def test_labels_that_are_distinct_or_unknown_leave_c50s_folds(c45py):
    write(names=NAMES, data=customers(rows_each=1) + "?,0.1,0.1,a\n?,0.9,0.9,b\n")
    assert c45py("-f t -X 5 -I 1").body == c45py("-f t -X 5 -I 1 --group none").body


def test_no_split_parts_a_group():
    write(names=NAMES, data=customers(40, 3), test=customers(50, 1))
    view = load(group=None, test_file=application.TestFile.POOLED).data.view()
    labels, groups, size = view.labels, view.groups, len(view.rows)
    assert view.n_groups == 50
    for sides in (
        splits.c50_folds(labels, 4, 0, groups),
        *splits.stratified_folds(labels, 4, 0, 2, groups),
        splits.stratified_holdout(labels, 30, 0, groups),
        *splits.random_subsets(size, size - 1, 0, 2, groups),
        np.isin(np.arange(size), splits.alternate_halves(labels, groups)[0]),
        np.isin(np.arange(size), splits.sample(view, 30, 0)[0].rows),
    ):
        assert len(set(sides)) > 1
        assert len(set(zip(groups, sides, strict=True))) == 50


@pytest.mark.parametrize("options", ["--select wrapper", "--select mrmr --learner c4.5"])
def test_a_selectors_inner_folds_are_not_fooled(c45py, options):
    write(names=NAMES, data=customers(200))
    merit = c45py("-f t --json", options).json["selection"]["merit"]
    assert merit < 0.85


def test_calibrating_is_not_fooled(c45py):
    write(names=NAMES, data=customers(), cases=customers(1000, 1))
    c45py("-f t -m 1 -c 100 -g --calibrate")
    confidences = [float(row.split(",")[3]) for row in c45py("predict -f t").out.split()[1:]]
    assert np.mean(confidences) < 0.8


def test_import_keeps_a_customers_rows_in_one_file(c45py):
    write(csv="customer,x,y,class\n" + customers())
    assert "Rows that share 'customer'" in c45py("import t.csv --target class --test 30").out
    names = [
        {line.split(",")[0] for line in Path(f"t.{s}").read_text().split()}
        for s in ("data", "test")
    ]
    assert (len(names[0]), len(names[1]), names[0] & names[1]) == (210, 90, set())


def test_import_splits_by_time(c45py):
    write(
        csv="day,y\n" + "".join(f"{n}/01/2024,{'ab'[n % 2]}\n" for n in range(31, 0, -1)) + ",a\n"
    )
    result = c45py("import t.csv --target y --test-after day=2024-01-25")
    assert "t.data (26 cases) and t.test (6 cases)" in result.out
    assert min(Path("t.test").read_text().split()) == "2024/01/26,a"
    assert "no test cases" in c45py("import t.csv --target y -f u --test-after day=2025-01-01").err
    assert "'soon' is not valid" in c45py("import t.csv --target y -f u --test-after day=soon").err


def test_copies_of_training_cases_are_noticed(c45py):
    write(names=NAMES.replace("label", "ignore").replace("x:", "z: continuous.\nx:"))
    rng = random.Random(0)
    rows = [
        f"k{n},{rng.random()},{rng.random()},{rng.random()},{'ab'[n % 2]}\n" for n in range(400)
    ]
    write(data="".join(rows[:300] + rows[:100]))
    assert "about 50% of the held-out cases are copies" in c45py("-f t -X 5").err
    assert "t: about 50% of the held-out" in c45py("compare -f t --runs 2").err
    assert "copies" not in c45py("-f t -X 5 --group customer").err
    write(test="".join(rows[275:375]))
    assert "about 25% of the held-out cases are copies" in c45py("-f t").err
    write(test="".join(rows[300:]))
    assert "copies" not in c45py("-f t").err


def test_winnowing_is_not_misled_by_adjacent_copies(c45py):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(600, 20))
    classes = np.where(values[:, :3].sum(axis=1) + rng.normal(size=600) > 0, "a", "b")
    rows = [",".join([*map(str, row), y]) + "\n" for row, y in zip(values, classes, strict=True)]
    names = "a, b.\n" + "".join(f"x{n}: continuous.\n" for n in range(20))
    write(names=names, data="".join(row * 2 for row in rows))
    found = c45py("select -f t --method winnow --json").json["selected"]
    assert found == c45py("select -f t --method winnow --json --group x0").json["selected"]
    assert {"x0", "x1", "x2"} <= set(found)


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (["NA", "EU", "AS", "AF", "SA", "OC"], "--keep-value NA"),
        ([f"{n}{end}" for n in range(20, 32) for end in (".5", ".50")], ""),
    ],
)
def test_import_groups_cases_by_their_values_not_their_spellings(c45py, cells, options):
    lines = (f"{cells[n % len(cells)]},{n * 7 % 100},{'ab'[n % 7 > 3]}\n" for n in range(480))
    write(csv="site,x,y\n" + "".join(lines))
    assert c45py("import t.csv --target y --group site --test 30", options).status == 0
    application = load()
    sides = [set(table(side)["site"]) for side in (application.data, application.test)]
    assert not sides[0] & sides[1]
