"""The pages of small trees, scorecards and forests, as far as can be checked without a browser."""

import re
from pathlib import Path

import numpy as np
import pytest
from conftest import load, rows, write
from test_html import Page, write_mixed

from c45py.evaluate import size_ladder as ladders
from c45py.evaluate.experiment import run_experiment
from c45py.evaluate.plan import Plan
from c45py.learn.parameters import SmallTreeParameters
from c45py.select.parameters import SELECTORS, Pipeline


def test_a_forests_page_has_the_reports_figures_and_no_cases(c45py, samples):
    page = Page(c45py, "-f vote --learner forest")
    ensembles = re.findall(r"^\t +(\d+%) +(\d+)  (.*)", page.report, re.M)
    importances = re.findall(r"^\t *(\d+\.\d%) +([\d.]+)  (.*)", page.report, re.M)
    assert ensembles and importances
    assert all(f"{name} {int(n):,} {weight}" in page.words() for weight, n, name in ensembles)
    assert all(f"{name} {share} ({rise})" in page.words() for share, rise, name in importances)
    result = c45py("-f vote --learner forest --html page.html --html-cases")
    assert result.status == 2 and "does not apply to forest" in result.err


def test_a_scorecards_page_says_what_the_totals_mean(c45py, samples):
    page = Page(c45py, "-f hypothyroid --max-rules 2")
    decision, table = page.report.split("\n\nProbability of hypothyroid, by total:")
    pairs = re.findall(r"(-?\d+(?: to -?\d+)?): (0\.\d{4})", table)
    words = page.words("totals").replace("\N{MINUS SIGN}", "-")
    assert pairs and all(f" {total} {probability} " in words for total, probability in pairs)
    assert decision.splitlines()[-1] in words


@pytest.mark.parametrize("option", ["--max-leaves", "--max-rules"])
def test_each_size_scores_as_a_run_of_that_size(c45py, option):
    write_mixed(unknown=0.1)
    words = Page(c45py, f"-f t --balance {option} 3").words("sizes")
    assert "300 test cases" in words and "chosen 3 " in words
    for limit in (2, 3, 6):
        report = c45py(f"-f t --balance {option} {limit}").out
        size, error = re.findall(r"^\t +(\d+) +\d+\( *(.*%)\)", report, re.M)[-1]
        assert f" {limit} {size} {error} " in words


@pytest.mark.parametrize(
    ("chosen", "limits"),
    [(1, [1, 2]), (8, [1, 2, 4, 8, 16]), (9, [1, 2, 4, 9, 18]), (12, [1, 2, 4, 8, 12, 20])],
)
def test_the_sizes_run_to_twice_the_chosen_one_if_that_is_allowed(chosen, limits):
    assert ladders.limits_around(chosen, 20) == limits


def test_inner_folds_keep_groups_together_and_select_for_themselves(monkeypatch, workers):
    write(
        names="a, b.\nx: continuous.\n",
        data="".join(f"{number},{'ab'[number > 30]}\n" for number in range(60)),
    )
    pipeline = Pipeline(SmallTreeParameters(max_leaves=2), SELECTORS["cfs"]())
    experiment = run_experiment(load(), pipeline, Plan(), workers)
    groups, seen, select = np.arange(60) // 3, [], ladders.select
    monkeypatch.setattr(type(experiment.cases), "groups", property(lambda view: groups[view.rows]))
    monkeypatch.setattr(
        ladders, "select", lambda view, *rest: seen.append(view.rows) or select(view, *rest)
    )
    ladder = ladders.size_ladder(experiment, workers)
    assert (ladder.n_folds, ladder.n_folds_used, ladder.n_cases) == (5, 5, 60)
    assert np.bincount(np.concatenate(seen)).tolist() == [4] * 60
    assert all(set(np.bincount(groups[each])) == {0, 3} for each in seen)


def test_many_cases_need_fewer_folds_and_one_case_allows_none(c45py, monkeypatch):
    write_mixed()
    Path("t.test").unlink()
    monkeypatch.setattr(ladders, "ENOUGH_CASES", 100)
    words = Page(c45py, "-f t --max-leaves 2").words("sizes")
    assert "5 folds" in words and "2 of them" in words and "120 held-out cases" in words
    write(names="a, b.\nx: continuous.\n", data="1,a\n")
    for option in ("--max-leaves", "--max-rules"):
        assert 'id="sizes"' not in Page(c45py, f"-f t {option} 2").source


@pytest.mark.parametrize("arguments", ["", "-e", "--calibrate", "-e --balance", "--max-leaves 5"])
def test_the_leaves_have_the_probabilities_that_predict_gives(c45py, arguments):
    write_mixed(costs=True)
    data = Page(c45py, f"-f t {arguments}").data
    (tree,) = data["classifiers"]
    shown = {
        (data["classes"][tree["predictions"][leaf]], f"{tree['probabilities'][leaf]:.4f}")
        for leaf in np.flatnonzero(tree["occupied"])
    }
    predicted = rows(c45py("predict -f t t.data"))
    assert {(row["predicted"], row["confidence"]) for row in predicted} == shown


def test_no_sizes_are_tried_on_the_cases_that_chose_the_attributes(c45py, samples):
    assert c45py("select -f vote --write chosen").status == 0
    for stem, has_chart in (("vote", True), ("chosen", False)):
        Path(f"{stem}.test").unlink(missing_ok=True)
        assert c45py("-f", stem, "--max-leaves 3 --html page").status == 0
        assert ("Quality against size" in Path("page").read_text()) == has_chart
