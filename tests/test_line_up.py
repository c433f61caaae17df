"""compare's --try and --all, against the same options run alone."""

import csv
import html
import math
import re
from pathlib import Path

import numpy as np
import pytest
from conftest import Result, write
from support.synthetic import write_application

from c45py.cli.line_up import STANDARD
from c45py.cli.main import main
from c45py.data.splits import random_subsets
from c45py.evaluate.student import critical_value, two_sided_p
from c45py.kinds.table import load_model
from c45py.report.html.line_up_chart import LABEL_SIDE, _labels

RUNS, N_TRAINING, SEED = 3, 120, 5
SPLITS = f"-f t --runs {RUNS} --train {N_TRAINING} -I {SEED}"


@pytest.fixture
def compare(capsys):
    def run(options, *tries):
        words = [word for each in tries for word in ("--try", each)]
        return Result(main(["compare", *options.split(), *words]), *capsys.readouterr())

    return run


@pytest.fixture
def votes(samples):
    """Lines of the data file, which has one case on each."""
    lines = [line for line in Path("vote.data").read_text().splitlines() if line[0] != "|"][:180]
    write(names=Path("vote.names").read_text(), data="\n".join(lines) + "\n")
    return np.array(lines)


def alone(c45py, lines, options):
    """The report of an ordinary run on each split, which leaves its model as `model`."""
    for chosen in random_subsets(len(lines), N_TRAINING, SEED, RUNS):
        training, test = ("\n".join(lines[part]) + "\n" for part in (chosen, ~chosen))
        write("one", names=Path("t.names").read_text(), data=training, test=test)
        yield c45py(f"-f one -I {SEED} --json --model model", options).json


def test_each_try_equals_its_options_run_alone(c45py, compare, votes):
    tries = ["", "-m 20", "-r -b 3", "-w", "--select chi2 --keep 2", "--learner naive-bayes"]
    tries += ["--max-leaves 6", "--max-leaves 3", "--max-leaves 3 --balance", "--max-rules 3"]
    results = compare(f"{SPLITS} --json", *tries).json["results"]
    assert [each["options"] for each in results] == tries
    errors = []
    for result in results:
        reports = list(alone(c45py, votes, result["options"]))
        for name in ("error_rate", "auc", "brier"):
            assert result[name] == pytest.approx(np.mean([r["test"][name] for r in reports]))
        tests = [report["test"] for report in reports]
        sizes = [each["size"] or sum(t["size"] for t in each["trials"]) for each in tests]
        assert result["size"] == pytest.approx(np.mean(sizes))
        errors.append([each["error_rate"] for each in tests])

    gaps = np.array(errors) - min(errors, key=np.mean)
    spreads = gaps.std(axis=1, ddof=1) * math.sqrt(1 / RUNS + 60 / N_TRAINING)
    for result, gap, spread in zip(results, gaps.mean(axis=1), spreads, strict=True):
        assert result["excess"] == pytest.approx(gap, abs=1e-9)
        assert result["paired_p"] is None
        if not result["best"] and spread > 1e-9:
            assert result["against_best_p"] == pytest.approx(two_sided_p(gap / spread, RUNS - 1))
            assert result["excess_margin"] == pytest.approx(spread * critical_value(0.05, 2))


def test_a_forest_counts_its_leaves(c45py, compare, votes):
    (result,) = compare(f"{SPLITS} --json", "--learner forest").json["results"]
    counts = []
    for _ in alone(c45py, votes, "--learner forest"):
        forest = load_model("model", None, print).classifier
        n_nodes = sum(len(each.trees.tests) for each in forest.ensembles)
        counts.append((n_nodes + forest.size) / 2)  # a binary tree has one more leaf than tests
    assert (result["size"], result["unit"]) == (pytest.approx(np.mean(counts)), "leaves")


def test_all_agrees_in_every_format_and_on_any_threads(compare, votes, monkeypatch):
    quicker = [each for each in STANDARD if "leaves" not in each or "leaves 4" in each]
    monkeypatch.setattr("c45py.cli.line_up.STANDARD", tuple(quicker))

    def results(options):
        found = compare(f"-f t --runs 2 --all --json {options}", "-m 20", "--rules").json
        return [row | {"seconds": 0} for row in found["results"]]

    rows = results("--threads 1 --html page.html")
    assert rows == results("--threads 4")
    assert {row["learner"] for row in rows} == {
        *("baseline", "small-tree", "scorecard", "c5.0", "forest")
    }
    assert [row["name"] for row in rows][-4:] == ["--rules", "--boost", "--learner forest", "-m 20"]
    text = compare("-f t --runs 2 --all", "-m 20").out
    table = csv.DictReader(compare("-f t --runs 2 --all --csv", "-m 20").out.splitlines())
    page = Path("page.html").read_text()
    for row, line in zip(rows, table, strict=True):
        assert (line["name"], float(line["brier"])) == (row["name"], row["brier"])
        figures = f"{row['error_rate']:.2%}", f"{row['auc']:.4f}", f"{row['brier']:.4f}"
        pattern = re.escape(row["name"]) + r"\W.*" + r"\D+".join(figures)
        assert re.search(pattern, text)
        assert re.search(pattern, page.replace("</th>\n", " "))
    assert page.count("<svg") == 3


def test_the_smallest_is_the_least_that_is_not_worse(compare):
    rng = np.random.default_rng(0)
    cases = rng.integers(2, size=(600, 4))
    labels = (cases[:, 0] & cases[:, 1]) ^ (rng.random(600) < 0.05)
    write(
        names="0, 1.\n" + "".join(f"x{n}: 0, 1.\n" for n in range(4)),
        data="".join(f"{','.join(map(str, row))}\n" for row in np.c_[cases, labels]),
    )
    tries = "-m 1000", "-b 5", "", "--select gain --keep 1"
    results = compare("-f t --json", *tries).json["results"]
    assert [row["smallest"] for row in results] == [False, False, True, False]
    assert [row["against_best_verdict"] for row in results][::3] == [-1, -1]
    words = " ".join(compare("-f t", *tries).out.split())
    assert "cannot tell from the best is the default tree, with 3.0 leaves." in words


def test_cannot_tell_is_not_called_equal(compare, samples):
    tries = "-m 20", "-b"
    small, boosted = compare("-f hypothyroid --runs 2 --json", *tries).json["results"]
    assert (small["smallest"], small["best"], boosted["best"]) == (True, False, True)
    words = " ".join(compare("-f hypothyroid --runs 2", *tries).out.split())
    assert "That does not make them equal" in words
    assert f"reaches {100 * (small['excess'] + small['excess_margin']):.2f} points" in words


@pytest.mark.parametrize(
    ("classes", "costs", "given"),
    [("aaab", "", "a"), ("aaab", "a, b: 9", "b"), ("aaaabbbc", "a, c: 20\nb, c: 20", "c")],
)
def test_the_baseline_gives_the_best_single_class(compare, classes, costs, given):
    labels = np.array(list(classes * 24))
    write(
        names=f"{', '.join(sorted(set(classes)))}.\nx: a, b, c.\n",
        data="".join(f"{label},{label}\n" for label in labels),
    )
    if costs:
        write(costs=costs + "\n")
    baseline = compare("-f t --all --runs 2 --train 60 --json").json["results"][0]
    shares = [np.mean(labels[~chosen] == given) for chosen in random_subsets(len(labels), 60, 0, 2)]
    assert baseline["accuracy"] == pytest.approx(np.mean(shares))
    assert (baseline["size"], baseline["attributes"], baseline["auc"]) == (1, 0, 0.5)


def test_with_nothing_to_learn_the_baseline_is_the_smallest(compare):
    write(names="a, b.\nx: continuous.\n", data="1,a\n2,a\n3,a\n4,a\n")
    results = compare("-f t --all --runs 2 --json --html page.html").json["results"]
    assert [row["name"] for row in results if row["smallest"]] == ["baseline"]


def test_the_input_options_apply_to_every_try(compare, votes):
    write(costs="democrat, republican: 9\n")
    assert re.search(r"size +cost +error(?s:.*)lowest mean cost", compare("-f t", "", "-r").out)
    results = compare("-f t -e --json", "", "--balance").json["results"]
    assert [row["mean_cost"] for row in results] == [None, None]
    refused = compare("-f t", "", "--balance")
    assert (refused.status, refused.out) == (1, "")
    assert "--try '--balance' on t: --balance and the .costs file" in refused.err


def test_naive_bayes_is_never_the_smallest(compare, votes):
    (result,) = compare("-f t --json --html page.html", "--learner naive-bayes").json["results"]
    assert (result["best"], result["smallest"], result["unit"]) == (True, False, "attributes")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("-m 0", "is not in the range"),
        ("-m", "requires an argument"),
        ("-m 2 -m 3", "it takes one value"),
        ("-m '2", "no closing quotation"),
        ("rules", "unexpected extra argument"),
        ("--max-leaves 8 -r", "-r does not apply to small-tree"),
        ("--max-leaves 8 --max-rules 8", "choose one of"),
        ("--select gain", "--keep N"),
        ("-w --select cfs", "one selector"),
        ("-u", "STEM.test"),
        ("-X 10", "-X is not an option that shapes a model"),
        ("--max-leave 8", "Did you mean --max-leaves?"),
        ("-e", "goes outside --try"),
        ("-I 3", "goes outside --try"),
        ("--json", "goes outside --try"),
        ("-h", "goes outside --try"),
    ],
)
def test_a_mistake_names_its_try(compare, text, message):
    result = compare("-f unread", "-r", text)
    assert (result.status, result.out) == (2, "")
    assert f"--try {text!r}: " in result.err
    assert message in result.err


@pytest.mark.parametrize("option", ["-m 5", "--learner forest", "--select cfs", "--balance"])
def test_building_options_belong_inside_a_try(compare, option):
    for result in compare(f"-f unread --all {option}"), compare(f"-f unread {option}", ""):
        assert result.status == 2
        assert f"{option.split()[0]} shapes a model" in result.err


def test_users_text_stays_text(compare):
    write_application(Path("=<b>&"), 4, cases=60)
    result = compare("-f =<b>& --runs 2 --csv --html page.html", "--min-cases=5", "")
    row = next(csv.DictReader(result.out.splitlines()))
    assert (row["stem"], row["name"], row["options"]) == ("'=<b>&", *["'--min-cases=5"] * 2)
    assert f"<h2>{html.escape('=<b>&')}</h2>" in Path("page.html").read_text()


def test_the_numbers_of_close_points_stay_apart():
    labels = _labels([(100, 100 + n) for n in range(10)])
    distances = [math.dist(a, b) for n, a in enumerate(labels) for b in labels[:n]]
    assert min(distances) > LABEL_SIDE - 1
