"""c45py evaluate, and the measures that it shares with the other commands."""

import csv
import json
import re
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from conftest import load, write
from support import tables
from support.oracle import expected_measures
from support.synthetic import write_application
from test_html import AWKWARD, Page, write_awkward

from c45py.data.splits import c50_folds, random_subsets
from c45py.evaluate.measure_names import MEASURES
from c45py.learn.learner import learn
from c45py.learn.parameters import C50Parameters
from c45py.models.probabilities import probabilities_of

NAMES = "a, b, c.\nx: continuous.\nid: label.\n"


def measures_in(record):
    return {name: record[name] for name in MEASURES}


def judged(c45py, arguments):
    return c45py("evaluate --json", arguments).json["models"][0]


def noisy_rows(seed, count=300, classes="abc", repeats=1):
    rng = np.random.default_rng(seed)
    labels = rng.integers(len(classes), size=count)
    rows = (
        f"{c + rng.normal() / 2:.2f},k{n},{classes[c]}\n" * repeats for n, c in enumerate(labels)
    )
    return "".join(rows)


@pytest.fixture
def built(c45py):
    write(names=NAMES, data=noisy_rows(0), test=noisy_rows(1))
    assert c45py("-f t").status == 0


def held_out_answers(training, test, workers):
    classifier = learn(training, C50Parameters(), workers).classifier
    predictions, table = probabilities_of(classifier, test, workers)
    return test.labels, predictions.labels, table


@pytest.mark.parametrize(
    "options", ["", "-r", "-b", "--learner naive-bayes", "--learner fuzzy-id3"]
)
def test_the_measures_are_scikit_learns_of_what_predict_says(c45py, samples, options):
    write("hypothyroid", costs="negative, hypothyroid: 7\n")
    report = c45py("-f hypothyroid --json", options).json
    classes, found = report["input"]["classes"], judged(c45py, "-f hypothyroid")
    scored = c45py("predict -f hypothyroid hypothyroid.test --probabilities --format jsonl")
    rows = list(map(json.loads, scored.out.splitlines()))
    truth, predicted = (
        np.array([classes.index(r[k]) for r in rows]) for k in ("given", "predicted")
    )
    table = np.array([[row["probabilities"][name] for name in classes] for row in rows])
    expected = expected_measures(truth, predicted, table, 0, False, np.array([[0, 1], [7, 0]]))
    assert measures_in(found) == pytest.approx(
        expected, abs=0.01 if "bayes" in options else 2e-4
    )  # predict rounds
    shared = found.keys() & report["test"].keys()
    assert shared > {*MEASURES, "intervals", "baseline", "gains", "calibration", "cutoffs"}
    assert {key: found[key] for key in shared} == {key: report["test"][key] for key in shared}


def test_cross_validation_pools_its_folds(c45py, workers):
    write_application(Path("t"), 4, cases=300, costs=True)
    view, found = load().data.view(), c45py("-f t -X 4 -I 3 --json").json["cross_validation"]
    folds = c50_folds(view.labels, 4, 3, None)
    parts = [
        held_out_answers(view.take(folds != n), view.take(folds == n), workers) for n in range(4)
    ]
    positive = view.schema.classes.index(found["positive"]), found["averaged"]
    answers = map(np.concatenate, zip(*parts, strict=True))
    assert measures_in(found) == pytest.approx(expected_measures(*answers, *positive, view.costs))

    other = c45py("-f t -X 4 -I 4 --json").json["cross_validation"]
    repeats = c45py("-f t -X 4 -I 3 --repeats 2 --json").json["repeats"]
    assert measures_in(repeats) == pytest.approx({n: (found[n] + other[n]) / 2 for n in MEASURES})


def test_compare_averages_its_splits(c45py, workers):
    write(names=NAMES, data=noisy_rows(0))
    view, command = load().data.view(), "compare -f t --runs 3 --train 200"
    runs = [
        expected_measures(*held_out_answers(view.take(it), view.take(~it), workers), 0, True)
        for it in random_subsets(300, 200, 0, 3, None)
    ]
    expected = {n: runs[0][n] and np.mean([run[n] for run in runs]) for n in MEASURES}
    assert measures_in(c45py(command, "--json").json["results"][0]) == pytest.approx(expected)
    assert f"AUC {expected['auc']:.4f}" in Page(c45py, command).words()


def test_the_text_and_the_pages_have_the_same_figures(c45py, built):
    found, page = judged(c45py, "-f t"), Page(c45py, "evaluate -f t")
    line = "AUC {:.4f} {:.4f} to {:.4f} 0.5000".format(found["auc"], *found["intervals"]["auc"])
    assert line in " ".join(page.report.split())
    assert line in page.words("measures")
    holdout = Page(c45py, "-f t")
    assert line in holdout.words("measures")
    assert all(page.words(name) == holdout.words(name) for name in ("gains", "calibration"))
    assert page.source.count('class="square"') == 4


@pytest.mark.parametrize("options", ["", "-X 3 -I 1", "-S 50 -I 1"])
def test_see5s_report_is_unchanged_and_loads_no_measures(c45py, built, options):
    assert c45py("-f t --html page.html", options).body == c45py("-f t", options).body
    command = [sys.executable, "-X", "importtime", "-m", "c45py", "-f", "t", *options.split()]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not re.search(r"evaluate\.(measures|assessment|answers|drift)|sklearn", imported)


def test_every_table_gives_the_same_figures_from_the_model_alone(c45py):
    columns = tables.random_table(3)
    columns.pop("ratio", None)  # it has more digits than a workbook keeps
    with open("t.csv", "w") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    assert c45py("import t.csv --target outcome").status == c45py("-f t --model m").status == 0
    expected = measures_in(judged(c45py, "--model m t.data"))
    for path in ("t.names", "t.data"):
        Path(path).unlink()
    tables.write_parquet("t.parquet", dict(reversed(columns.items())))
    tables.write_workbook("t.xlsx", {"cases": [columns, *zip(*columns.values(), strict=True)]})
    tables.write_arff("t.arff", columns)
    subprocess.run(["gzip", "-k", "t.csv"], check=True)
    for path in ("t.csv", "t.csv.gz", "t.parquet", "t.xlsx", "t.arff"):
        assert measures_in(judged(c45py, f"--model m {path}")) == expected, path
    command = [sys.executable, "-m", "c45py", "evaluate", "--json", "--model", "m", "-"]
    piped = subprocess.run(command, input=Path("t.csv").read_bytes(), capture_output=True)
    assert measures_in(json.loads(piped.stdout)["models"][0]) == expected


def test_the_class_may_be_cut_from_a_number(c45py):
    numbers = np.random.default_rng(0).normal(size=(2, 200, 2)).cumsum(axis=2)
    data, test = ("".join(f"{x:.2f},{y:.2f}\n" for x, y in rows) for rows in numbers)
    write(names="y: 0, 1.\nx: continuous.\ny: continuous.\n", data=data, test=test)
    expected = measures_in(c45py("-f t --json").json["test"])
    assert measures_in(judged(c45py, "--model t.tree t.test")) == expected


def test_cases_without_a_class_are_left_out_and_counted(c45py, built):
    expected = measures_in(judged(c45py, "-f t"))
    write(test="1,m,?\n" + noisy_rows(1) + "2,n,?\n")
    result = c45py("evaluate -f t --json")
    assert measures_in(result.json["models"][0]) == expected
    assert result.json["input"]["cases_without_class"] == 2
    assert "left out 2 cases of unknown class" in result.err


def test_a_class_unknown_to_the_model_is_an_error_unless_lenient(c45py, built):
    write(test=noisy_rows(1) + "1,m,z\n")
    result = c45py("evaluate -f t")
    assert (result.status, result.out) == (1, "")
    assert re.search("301.*'z'", result.err)
    assert judged(c45py, "-f t --lenient")["cases"] == 300


@pytest.mark.parametrize("rows", [noisy_rows(1, classes="ab"), "0,k,a\n1,m,a\n", "0,k,c\n"])
def test_classes_may_be_absent(c45py, built, rows):
    write(test=rows)
    c45py("-f t -b --model boosted")
    for arguments in ("-f t", "--model t.tree --model boosted t.test", "-f t --positive b"):
        page = Page(c45py, f"evaluate {arguments}")
        assert "No case has the class" in page.report
        assert not re.search(r"\b(None|nan|inf)\b", page.report + page.words())
        assert (judged(c45py, arguments)["auc"] is None) == (len(rows) < 20)


def test_models_may_list_their_classes_in_other_orders(c45py):
    for stem, names in (("t", NAMES), ("u", NAMES.replace("a, b, c", "c, a, b"))):
        write(stem, names=names, data=noisy_rows(0), test=noisy_rows(1), costs="a, b: 4\n")
        c45py(f"-f {stem} --learner naive-bayes --model {stem}.model")
    result = c45py("evaluate --json --model t.model --model u.model t.test")
    (first, second), (difference,) = result.json["models"], result.json["differences"]
    # The inner folds that calibrate them differ.
    assert measures_in(first) == pytest.approx(measures_in(second), rel=0.005)
    assert (first["confusion"], difference["verdict"], result.err) == (second["confusion"], 0, "")
    assert second["drift"] == judged(c45py, "--model u.model t.test")["drift"]


def test_two_models_get_a_verdict_by_the_costs_that_one_has(c45py, built):
    write(costs="a, b: 2\n")
    c45py("-f t -m 1000 --model leaf")
    c45py("-f t -e -r")
    page = Page(c45py, "evaluate --model t.tree --model leaf --model t.rules t.test")
    for words in (page.report, page.words()):
        assert "The costs are those of leaf." in words
        assert "t.tree is better than leaf: it costs significantly less." in words
        assert "These cases cannot tell whether t.rules or t.tree costs less." in words
    ids = re.findall(' id="(.*?)"', page.source)
    assert len(ids) == len(set(ids))


def test_copies_of_a_case_do_not_narrow_the_intervals(c45py, built):
    single = judged(c45py, "-f t")["intervals"]["error_rate"]
    write(test=noisy_rows(1, repeats=9))
    grouped, ungrouped = judged(c45py, "-f t"), judged(c45py, "-f t --group none")
    assert (grouped["groups"], ungrouped["groups"]) == (300, None)
    assert grouped["intervals"]["error_rate"] == pytest.approx(single, abs=1e-3)
    assert np.ptp(ungrouped["intervals"]["error_rate"]) < np.ptp(single) / 2.9
    assert judged(c45py, "-f t --group x")["groups"] < 300
    holdout = c45py("-f t --json").json["test"]
    assert holdout["intervals"]["auc"] == pytest.approx(grouped["intervals"]["auc"])


def test_the_training_file_is_said_to_flatter(c45py, built):
    write("copy", data=noisy_rows(0))
    result = c45py("evaluate -f t copy.data --json")
    assert result.json["models"][0]["trained_on_cases"]
    assert "expect it to do worse on new cases" in result.err
    assert not judged(c45py, "-f t")["trained_on_cases"]


def test_drift_is_reported_if_the_model_has_a_summary(c45py, built):
    assert not judged(c45py, "-f t")["drift"]["gross"]
    write(test=re.sub(r"(?m)^[^,]+", "?", noisy_rows(1)))
    (x,) = judged(c45py, "-f t")["drift"]["attributes"]
    assert (x["attribute"], x["fault"], x["unknown"]["batch"]) == ("x", "unknowns", 1)
    page = Page(c45py, "evaluate -f t")
    assert re.search(r"x +100.0% \(0.0%\).*<- gross", page.report)
    assert "x gross 100.0% (0.0%)" in page.words("drift")
    assert "unlike those that built t.tree in 'x'." in page.words()

    write(tree='id="See5/C5.0 2.07 GPL Edition 2020-01-01"\nentries="1"\n')
    with open("t.tree", "a") as file:
        file.write('type="0" class="a" freq="3,2,1"\n')
    assert judged(c45py, "-f t")["drift"] is None
    assert "Drift" not in Page(c45py, "evaluate -f t").words()


def test_users_text_stays_text_and_folders_private(c45py, tmp_path):
    write_awkward()
    c45py("-f t --model <u>")
    c45py("-f t -r")
    page = Page(c45py, f"evaluate --model {tmp_path}/<u> --model t.rules {tmp_path}/t.data")
    assert not re.search(f"<script|<!--|<u>|{tmp_path.name}", page.source)
    assert all(text in page.words("confusion-1") for text in AWKWARD)


def test_memory_does_not_grow_with_cases_times_classes(c45py):
    names, rng = [f"c{number}" for number in range(1000)], np.random.default_rng(0)
    data, test = (
        "".join(f"{n + rng.normal():.1f},c{n}\n" for n in rng.integers(1000, size=count))
        for count in (3000, 60_000)
    )
    write(names=f"{','.join(names)}.\nx: continuous.\n", data=data, cases=test)
    c45py("-f t")
    tracemalloc.start()
    status = c45py("evaluate -f t t.cases --threads 2").status
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert status == 0
    assert peak < 60_000 * 1000 * 8 / 3


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--model t.tree", 2, "name the file of labelled cases"),
        ("t.test", 2, "name a classifier"),
        ("--model t.tree --model t.tree t.test", 2, "given twice"),
        ("-f t --html t.tree", 2, "would overwrite the input file"),
        ("-f t --positive d", 1, "there is no class 'd'"),
        ("-f t --group y", 1, "no attribute 'y' to group by"),
        ("-f t nowhere.csv", 1, "nowhere.csv"),
        ("-f t t.cases", 1, "has no cases whose class is known"),
        ("-f u", 1, "there is no u.test"),
        ("--model t.tree --model u.tree t.test", 1, "only one of t.tree and u.tree has the class"),
    ],
)
def test_refusals(c45py, built, arguments, status, message):
    write(cases="1,k\n2,m\n")
    write("u", names=NAMES.replace(", c", ""), data=noisy_rows(0, classes="ab"))
    c45py("-f u")
    result = c45py("evaluate", arguments)
    assert (result.status, result.out) == (status, "")
    assert message in result.err
