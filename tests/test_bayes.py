import json
import math
from pathlib import Path
from statistics import NormalDist

import pytest
from conftest import load, reference, write

from c45py.learn.discretising import mdl_cuts
from c45py.learn.learner import learn
from c45py.learn.parameters import BayesParameters
from c45py.learn.weights import Costs, initial_weights


def test_probabilities_by_hand(workers):
    data = "p,0,a\np,2,a\nq,?,a\nq,4,b\n?,6,b\n"
    write(names="a, b.\nx: p, q, r.\ny: continuous.", data=data, test="p,2.9,a\n")
    application = load()
    model = learn(application.data.view(), BayesParameters(), workers).classifier
    # The step is 2, so 2.9 is rounded to 2 and stands for 1 to 3.
    masses = [NormalDist(mean, 1).cdf(3) - NormalDist(mean, 1).cdf(1) for mean in (1, 5)]
    expected = [4 / 7 * 3 / 6 * masses[0], 3 / 7 * 1 / 4 * masses[1]]
    scores = model.log_scores(application.test.view())[0]
    assert scores == pytest.approx([math.log(value) for value in expected])
    confidence = model.predict(application.test.view(), workers).confidences[0]
    assert confidence == pytest.approx(expected[0] / sum(expected))


def test_mdl_cuts_on_iris():
    view = load(reference("iris")).data.view()
    cuts = [mdl_cuts(view, n, view.labels, initial_weights(view, Costs())) for n in range(4)]
    expected = [(5.55, 6.15, 7.05), (2.95, 3.35), (2.45, 4.75, 5.15), (0.8, 1.75)]
    assert cuts == [pytest.approx(row) for row in expected]


def test_the_report_and_the_saved_model(c45py, samples):
    assert "\n  overcast    0.417   0.125\n" in c45py("-f golf --learner naive-bayes").out
    model = json.loads(Path("golf.bayes.json").read_text())
    fixture = json.loads((Path(__file__).parent / "models/format-1/golf.bayes.json").read_text())
    assert (model["format"], model["version"]) == ("c45py-model", 2)
    assert model["classifiers"][0]["factors"][0] == fixture["classifiers"][0]["factors"][0]


@pytest.mark.parametrize("options", ["", "--discretise", "-b 3", "-w"])
def test_costs_change_the_decision(c45py, options):
    write(names="a, b.\nx: continuous.", data="1,a\n" * 30 + "1,b\n" * 10, costs="a, b: 4")
    report = c45py("-f t --json --learner naive-bayes", options).json
    assert report["training"]["confusion"] == [[0, 30], [0, 10]]


def test_values_met_only_in_held_out_cases_are_unknown(c45py):
    rows = (f"k{n},m{n},{'ab'[n % 10 > 6]}\n" for n in range(100))
    write(names="a, b.\nx: discrete 200.\ny: discrete 200.", data="".join(rows))
    report = c45py("-f t --learner naive-bayes -X 10 --json").json
    assert report["cross_validation"]["confusion"] == [[70, 0], [30, 0]]


def test_a_class_without_cases_and_a_huge_constant_change_nothing(c45py):
    rows = [f"{0 if n % 3 else n},123456789012345,{'ab'[n % 7 > 3]}\n" for n in range(200)]
    write(names="a, b.\nx: continuous.\ny: ignore.", data="".join(rows))
    errors = c45py("-f t --learner naive-bayes --json").json["training"]["errors"]
    write(names="a, b, never.\nx: continuous.\ny: continuous.")
    assert c45py("-f t --learner naive-bayes --json").json["training"]["errors"] == errors


@pytest.mark.parametrize(("low", "high"), [(-1, 1), (3, 5)])
def test_values_halfway_between_steps_stay_apart(c45py, low, high):
    write(names="a, b.\nx: continuous.", data=f"{low},a\n{high},b\n" * 10)
    assert c45py("-f t --learner naive-bayes --json").json["training"]["errors"] == 0
