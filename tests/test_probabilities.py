"""Probabilities against their definitions, and against data whose true ones are known."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from conftest import classifier_in, load, write
from support.synthetic import write_application

from c45py._kernels.predict.calibration import Calibrator
from c45py.kinds.table import load_model
from c45py.learn import rule_weights
from c45py.learn.learner import learn
from c45py.learn.parameters import C50Parameters
from c45py.models.calibration import Calibration
from c45py.models.probabilities import estimates_of, probabilities_of
from c45py.models.tree import PSEUDO_CASES
from c45py.workers import Workers

LEARNERS = ["", "-r", "-b", "-b -r", "-p", "--learner c4.5", "--learner naive-bayes"]
NAMES = "no, yes.\n" + "".join(f"x{n}: continuous.\n" for n in range(6))


def logistic(count, seed, slope=1.0, offset=0.0):
    """Cases as text, and the true probability of `yes` for each."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(count, 6)).round(3)
    chances = 1 / (1 + np.exp(-(slope * values[:, :3].sum(axis=1) + offset)))
    classes = np.where(rng.random(count) < chances, "yes", "no")
    rows = zip(values.tolist(), classes, strict=True)
    return "".join(",".join([*map(str, row), y]) + "\n" for row, y in rows), chances


def scored(c45py, options, cases="t.cases"):
    """The given and predicted classes, the confidences, and the probabilities."""
    assert c45py("-f t", options).status == 0
    rows = list(csv.reader(io.StringIO(c45py("predict -f t --probabilities", cases).out)))[1:]
    figures = np.array([row[3:] for row in rows], float)
    given, predicted = np.array([row[1:3] for row in rows]).T
    return given, predicted, figures[:, 0], figures[:, 1:]


@pytest.mark.parametrize("options", [*LEARNERS, "--learner fuzzy-id3 --depth 3", "--calibrate"])
@pytest.mark.parametrize("seed", range(3))
def test_they_sum_to_one_and_none_is_certain(c45py, workers, options, seed):
    write_application(Path("t"), seed, 300, 0.1, 0.1, weights=seed == 1, costs=seed == 2)
    assert c45py("-f t --model m", options).status == 0
    view, classifier = load().data.view(), load_model("m", "t", print).classifier
    predictions, table = probabilities_of(classifier, view, workers)
    assert table.sum(axis=1) == pytest.approx(1)
    assert 1e-6 < table.min() <= table.max() < 1 - 1e-6
    if view.costs is None:
        assert (table[np.arange(300), predictions.labels] == table.max(axis=1)).all()


@pytest.mark.parametrize("options", ["", "-r", "-b"])
def test_classes_that_never_overlap_are_not_printed_as_certain(c45py, options):
    write(names="a, b.\nx: continuous.", data="1,a\n2,b\n" * 50_000, cases="1,a\n2,b\n")
    *_, confidences, table = scored(c45py, options)
    assert 0 < table.min() < 0.001
    assert confidences.max() < 1


@pytest.mark.parametrize("options", LEARNERS)
def test_confident_predictions_are_seldom_wrong(c45py, options):
    write(names=NAMES, data=logistic(4000, 0)[0], cases=logistic(5000, 1)[0])
    given, predicted, confidences, _ = scored(c45py, options)
    is_wrong = (given != predicted)[confidences > 0.95]
    assert is_wrong.sum() < 5 + 0.1 * len(is_wrong)
    *_, confidences, _ = scored(c45py, options + " --calibrate")
    assert confidences.mean() == pytest.approx(np.mean(given == predicted), abs=0.04)


def test_a_trees_estimates_are_shrunk_along_its_paths(workers):
    write_application(Path("t"), 3, 400, n_classes=3)
    tree = learn(load().data.view(), C50Parameters(), workers).classifier
    counts, parents = tree.frequencies.astype(float), tree.nodes["parent"]

    def smoothed(node):
        prior = PSEUDO_CASES * smoothed(parents[node]) if node else np.full(3, 1 / 3)
        return (counts[node] + prior) / (counts[node].sum() + prior.sum())

    def shrunk(node):
        if not node:
            return smoothed(0)
        above = counts[parents[node]].sum()
        step = smoothed(node) - smoothed(parents[node])
        return shrunk(parents[node]) + step * above / (above + tree.calibration.shrinkage)

    assert len(counts) > 10
    expected = np.array([shrunk(node) for node in range(len(counts))])
    assert tree.estimates() == pytest.approx(expected, abs=1e-5)


def test_the_rules_weights_maximise_the_penalised_likelihood(workers, monkeypatch):
    monkeypatch.setattr(rule_weights, "LEAST_GAIN", 0)
    monkeypatch.setattr(rule_weights, "MOST_SWEEPS", 2000)
    write_application(Path("t"), 3, 400, n_classes=3)
    view = load().data.view()
    ruleset = learn(view, C50Parameters(rules=True), workers).classifier
    estimates = estimates_of(ruleset, view, workers)[1]
    residuals = np.eye(3)[view.labels] - estimates / estimates.sum(axis=1, keepdims=True)
    assert ruleset.size > 3
    for rule in ruleset.rules:
        covered = np.all([each.holds(view) for each in rule.conditions], axis=0)
        slope = residuals[covered, rule.label].sum()
        assert slope == pytest.approx(rule_weights.RIDGE * rule.weight, abs=0.02)


@pytest.mark.parametrize("options", ["", "-r", "-b", "--learner naive-bayes"])
def test_costs_change_the_classes_but_not_what_a_probability_means(c45py, options):
    data, cases = (logistic(3000, seed, offset=-1.5)[0] for seed in (0, 1))
    write(names=NAMES, data=data, cases=cases, costs="no, yes: 5")
    _, predicted, _, table = scored(c45py, options)
    _, plain_predicted, _, plain_table = scored(c45py, options + " -e")
    assert np.mean(predicted == "yes") > 1.5 * np.mean(plain_predicted == "yes")
    assert table[:, 1].mean() == pytest.approx(plain_table[:, 1].mean(), abs=0.03)


@pytest.mark.parametrize("options", ["-b", "-b -r"])
def test_boosting_gives_the_class_of_least_expected_cost(c45py, options):
    write(names=NAMES, data=logistic(1000, 0)[0], cases=logistic(5000, 1)[0], costs="no, yes: 4")

    def cost(given, predicted):
        return np.mean(np.where(given == "yes", 4, 1) * (given != predicted))

    of_tree = cost(*scored(c45py, "")[:2])
    given, predicted, _, table = scored(c45py, options)
    is_clear = abs(table[:, 1] - 0.2) > 1e-3
    assert ((predicted == "yes") == (table[:, 1] > 0.2))[is_clear].all()
    assert cost(given, predicted) < 0.95 * of_tree


def test_a_boosted_model_that_has_only_counts_keeps_its_vote(c45py, workers):
    write(names=NAMES, data=logistic(500, 0)[0], costs="no, yes: 4")
    c45py("-f t -b")
    first = Path("t.tree").read_text().partition("\n")[0]
    Path("c50.tree").write_text(
        f'id="See5/C5.0 2.07 GPL Edition {first[-11:]}\n{classifier_in("t.tree")}\n'
    )
    view, classifier = load().data.view(), load_model("c50.tree", "t", print).classifier
    votes = np.zeros((500, 2))
    for member in classifier.members:
        labels, confidences = member.predict(view, workers)
        votes[np.arange(500), labels] += confidences
    assert (classifier.predict(view, workers).labels == votes.argmax(axis=1)).all()


@pytest.mark.parametrize("options", ["", "-r", "-b"])
def test_the_advice_on_a_rare_class_works(c45py, options):
    cases, chances = logistic(20_000, 1, 0.6, -3.4)
    write(names=NAMES, data=logistic(2000, 0, 0.6, -3.4)[0], cases=cases)
    assert 0.04 < chances.mean() < 0.06
    assert "--balance" in c45py("-f t", options).err
    given, predicted, _, table = scored(c45py, options + " --balance")
    assert np.mean([np.mean(predicted[given == name] == name) for name in ("no", "yes")]) > 0.55
    assert table[:, 1].mean() == pytest.approx(chances.mean(), abs=0.015)


def test_balance_and_costs_do_not_mix(c45py):
    write(names=NAMES, data=logistic(100, 0)[0], costs="no, yes: 4")
    assert "drop --balance, or ignore the costs with -e" in c45py("-f t --balance").err
    assert c45py("-f t --balance -e").status == 0


@pytest.mark.parametrize("options", ["", "-r", "-b"])
def test_calibrating_leaves_the_classifier_as_it_was(c45py, options):
    write(names=NAMES, data=logistic(300, 0)[0])
    c45py("-f t --model plain", options)
    c45py("-f t --model fitted --calibrate", options)
    assert classifier_in("plain") == classifier_in("fitted")


@pytest.mark.parametrize("power", [0.01, 0.4, 1.6, 4, 1000])
@pytest.mark.parametrize("n_classes", [2, 7, 3000])
def test_estimates_of_any_size_are_raised_to_the_power(power, n_classes):
    rng = np.random.default_rng(n_classes)
    estimates = rng.random((301, n_classes)) ** rng.choice([1, 1, 30, 500], (301, 1))
    estimates[:, 0], estimates[::3, 1], estimates[1::9, 1] = 1, 0, 1e-315
    expected = estimates**power
    Calibrator(Calibration(power), n_classes).apply(estimates, np.zeros(301, np.uint16))
    assert estimates == pytest.approx(expected / expected.sum(1, keepdims=True), 1e-10, 1e-290)


@pytest.mark.parametrize(
    "options", ["-b", "-b -r", "--calibrate", "-b --calibrate", "--learner naive-bayes"]
)
def test_the_mean_probability_of_a_rare_class_is_its_share(c45py, options):
    cases, chances = logistic(20_000, 1, slope=1.5, offset=-4)
    write(names=NAMES, data=logistic(15_000, 0, slope=1.5, offset=-4)[0], cases=cases)
    assert scored(c45py, options)[3][:, 1].mean() == pytest.approx(chances.mean(), rel=0.1)


@pytest.mark.parametrize("options", ["-b", "-b --calibrate"])
def test_boosted_probabilities_go_by_the_case_weights(c45py, options):
    def weighted(rows):
        return rows.replace(",no", ",5,no").replace(",yes", ",1,yes")

    write(names=NAMES + "case weight: continuous.\n", data=weighted(logistic(4000, 0)[0]))
    write(cases=weighted(logistic(10_000, 1)[0]))
    given, _, _, table = scored(c45py, options)
    mean = np.average(table[:, 1], weights=np.where(given == "no", 5, 1))
    assert mean == pytest.approx(1 / 6, rel=0.12)


def test_boosted_probabilities_of_many_cases_do_not_depend_on_their_order(c45py):
    rows = logistic(15_000, 0, offset=-1)[0].splitlines(keepends=True)
    write(names=NAMES, data="".join(rows), cases=logistic(100, 1)[0])
    expected = scored(c45py, "-b 3")[3]
    write(data="".join(sorted(rows)))
    assert (scored(c45py, "-b 3")[3] == expected).all()


@pytest.mark.parametrize("options", ["--max-leaves 6", "--learner forest", "--calibrate"])
def test_equal_case_weights_change_nothing(c45py, options):
    rows = logistic(600, 0)[0]
    write(names=NAMES, data=rows)
    expected = scored(c45py, options, "t.data")[3]
    rows = rows.replace(",no", ",1,no").replace(",yes", ",1,yes")
    write(names=NAMES + "case weight: continuous.\n", data=rows)
    assert (scored(c45py, options, "t.data")[3] == expected).all()


def test_cases_whose_classes_were_made_equal_are_still_ranked(c45py):
    cases = logistic(3000, 1, offset=-2)[0]
    write(names=NAMES, data=logistic(600, 0, offset=-2)[0], cases=cases)
    c45py("-f t -b -r")
    model = load_model("t.rules", None, print)
    write("u", names=NAMES, data=cases)
    estimates = estimates_of(model.classifier, load("u").data.view(), Workers())[1]
    listed = csv.DictReader(io.StringIO(c45py("predict -f t --rank-by yes").out))
    tied = [int(row["case"]) - 1 for row in listed if row["p(yes)"] == "0.500000"]
    shares = estimates[tied, 1] / estimates[tied].sum(axis=1)
    assert len(set(shares)) > 10
    assert np.diff(shares).max() < 1e-5


def test_a_class_that_lies_in_one_group_keeps_its_share(c45py):
    rng = np.random.default_rng(0)
    labels = np.repeat([0, 1, 2], [250, 250, 100])
    sites = np.where(labels == 2, 0, rng.integers(1, 20, 600))
    rows = zip(sites, rng.normal(2 * labels), labels, strict=True)
    names = "c0, c1, c2.\nsite: label.\nx: continuous.\n"
    write(names=names, data="".join(f"s{site},{x:.2f},c{y}\n" for site, x, y in rows))
    table = scored(c45py, "--calibrate", "t.data")[3]
    assert table[:, 2].mean() == pytest.approx(1 / 6, rel=0.2)


@pytest.mark.parametrize("options", ["-b 5", "--learner naive-bayes"])
def test_a_cut_off_flags_the_cases_that_its_threshold_does(c45py, options):
    write("t", names=NAMES, data=logistic(600, 1, offset=-1)[0], test=logistic(900, 2)[0])
    assert c45py("-f t", options).status == 0
    report = json.loads(c45py("evaluate -f t t.test --positive yes --json").out)
    for row in report["models"][0]["cutoffs"]:
        rows = c45py(f"predict -f t t.test --threshold yes={row['cutoff']}").out.splitlines()
        assert [row.split(",")[2] for row in rows].count("yes") == row["flagged"]


def test_two_classes_made_equal_get_exactly_a_half():
    table = np.random.default_rng(0).random((500, 2))
    labels = table.argmin(axis=1).astype(np.uint16)
    Calibrator(Calibration(1.7, None, 0.0031), 2).apply(table, labels)
    assert (table == 0.5).all()
