from pathlib import Path

import numpy as np
import pytest
from conftest import load, write
from support.synthetic import write_application

from c45py._kernels.core.random import draws
from c45py.data.splits import c50_folds, sample
from c45py.evaluate.agreement import class_figures, kappa
from c45py.evaluate.cross_validation import cross_validate
from c45py.evaluate.holdout import train_and_test
from c45py.evaluate.scoring import evaluate
from c45py.learn.parameters import C50Parameters
from c45py.select.parameters import (
    CFSParameters,
    Pipeline,
)
from c45py.select.selection import Selection


def ten_cases():
    rows = (f"{number},{label}\n" for number, label in enumerate("aaaabbbccc"))
    write(names="a, b, c.\nx: continuous.", data="".join(rows))
    return load().data.view()


def test_c50s_random_numbers():
    expected = [0.4491638055301399, 0.5778125698096934, 0.7919334228748431, 0.5540167238320336]
    assert draws(0, 4).tolist() == expected
    assert draws(4097, 3).tolist() == expected[1:]


def test_c50s_sample():
    training, test = sample(ten_cases(), 40, 0)
    assert (training.rows + 1).tolist() == [4, 5, 8, 9]
    assert len(test.rows) == 4
    assert not set(test.rows) & set(training.rows)


def test_c50s_folds():
    folds = c50_folds(ten_cases().labels, 3, 0)
    held_out = [(np.flatnonzero(folds == fold) + 1).tolist() for fold in range(3)]
    assert held_out == [[3, 6, 8], [1, 7, 10], [2, 4, 5, 9]]


def test_a_selector_never_sees_held_out_cases(workers, monkeypatch):
    view, seen = ten_cases(), []

    def spy(training, settings, search, threads):
        seen.append(set(training.rows.tolist()))
        return Selection("spy", training.attributes, 1)

    monkeypatch.setattr("c45py.select.cfs.cfs", spy)
    cross_validate(view, Pipeline(C50Parameters(), CFSParameters()), 3, 0, workers)
    folds = c50_folds(view.labels, 3, 0)
    expected = [set(np.flatnonzero(folds != fold).tolist()) for fold in range(3)]
    assert sorted(map(sorted, seen)) == sorted(map(sorted, expected))


def test_a_printed_seed_repeats_the_run(c45py, samples):
    options = "-f vote -X 5 --learner naive-bayes --select wrapper"
    first = c45py(options)
    seed = first.out.partition("Random seed ")[2].split()[0]
    assert c45py(options, "--threads 7 -I", seed).body == first.body
    assert not Path("vote.bayes.json").exists()


def test_repeats_are_the_means_of_successive_seeds(c45py, samples):
    rows = c45py("-f vote -X 4 --repeats 3 --json").json["repeats"]["rows"]
    runs = [c45py("-f vote -X 4 --json -I", seed).json for seed in range(3)]
    assert rows == [run["cross_validation"]["mean"] for run in runs]
    assert "\tXVal      Decision Tree   \n" in c45py("-f vote --repeats 2").out


def test_folds_are_reduced_and_equal_folds_have_no_spread(c45py):
    write(names="a, b.\nx: continuous.", data="1,a\n2,a\n3,a\n")
    out = c45py("-f t -X 10").out
    assert "*** folds reduced to number of cases" in out
    assert "  SE\t   0.0        0.0%" in out


def test_too_small_a_sample_is_an_error(c45py, samples):
    assert "gives 0 cases to learn from" in c45py("-f golf -S 1").err


def test_agreement_figures():
    confusion = np.array([[20, 5, 0], [10, 15, 0], [0, 0, 0]])
    assert kappa(confusion) == pytest.approx(0.4)
    first, _, absent = class_figures(confusion)
    assert first == pytest.approx((25, 10, 5, 2 / 3, 0.8, 8 / 11))
    assert absent == (0, 0, 0, None, None, None)


def test_json_and_text_tell_the_same_story(c45py, samples):
    text, report = c45py("-f hypothyroid -b").out, c45py("-f hypothyroid -b --json").json
    assert (report["format"], report["version"]) == ("c45py-report", 1)
    assert len(report["classifiers"]) == report["boosting"]["trials_kept"] == 10
    for part in (report["training"], report["test"]):
        assert f"boost\t       {part['errors']:4}({100 * part['error_rate']:4.1f}%)" in text
        assert part["cases"] - np.trace(part["confusion"]) == part["errors"]
    for node in report["classifiers"][0]["nodes"][1:]:
        if "threshold" in (condition := node["condition"]):
            assert (
                f"{condition['attribute']} {condition['operator']} {condition['threshold']:g}:"
                in text
            )


def test_repeats_give_a_corrected_interval_and_keep_the_counts(c45py, samples):
    options = "-f vote -X 4 --select cfs --json"
    report = c45py(options, "--repeats 3").json["repeats"]
    runs = [c45py(options, "-I", seed).json["cross_validation"] for seed in range(3)]
    rates = np.array([row["error_rate"] for run in runs for row in run["rows"]])
    error = np.sqrt(rates.var(ddof=1) * (1 / 12 + 1 / 3))
    assert report["standard_error"]["error_rate"] == pytest.approx(error, rel=1e-4)
    assert report["interval"] == pytest.approx(
        rates.mean() + np.array([-2.201, 2.201]) * error, abs=1e-4
    )
    assert report["kept"][0] == {"attribute": "physician-fee-freeze", "folds": 12}
    assert "physician-fee-freeze" in c45py("-f vote -X 4 --select cfs --repeats 3").out


@pytest.mark.parametrize("seed", range(24))
def test_boostings_own_votes_give_the_evaluation_of_a_fresh_one(seed, workers):
    """Some of these stop early, discard a member, or have costs or cases of no weight."""
    write_application(Path("t"), seed, unknown=0.1, weights=seed % 4 == 0, costs=seed % 5 == 0)
    if seed % 8 == 0:
        first, *rest = Path("t.data").read_text().splitlines()
        *values, _, label = first.split(",")
        Path("t.data").write_text("\n".join([",".join([*values, "0", label]), *rest, ""]))
    view, pipeline = load().data.view(), Pipeline(C50Parameters(trials=12, rules=seed % 3 == 0))
    result = train_and_test(view, None, pipeline, workers)
    fresh = evaluate(result.fit.training.classifier, view, workers, with_usage=True)
    assert np.array_equal(result.on_training.confusion, fresh.confusion)
    assert result.on_training._replace(sparse_confusion=0) == fresh._replace(sparse_confusion=0)
