from pathlib import Path

import numpy as np
import pytest
from conftest import load, write
from support.synthetic import write_application

from c45py.learn.learner import learn
from c45py.learn.parameters import C50Parameters
from c45py.learn.weights import Costs, initial_weights


def covered(rule, dataset):
    mask = np.ones(len(dataset), bool)
    for attribute, threshold, above, codes in rule.conditions:
        column = dataset.columns[attribute]
        if codes:
            mask &= np.isin(column.codes, codes)
        else:
            values = column.numbers(dataset.view().rows)
            mask &= (column.codes > 1) & ((values > threshold) == above)
    return mask


@pytest.mark.parametrize("seed", range(8))
def test_covers_and_votes_by_brute_force(seed, workers):
    features = {"unknown": 0.1, "not_applicable": 0.1, "weights": seed % 2}
    write_application(Path("t"), seed, cases=2500, **features)
    view = load().data.view()
    ruleset = learn(view, C50Parameters(rules=True, subsets=seed > 3), workers).classifier
    weights = initial_weights(view, Costs()).astype(float)
    votes = np.zeros((len(view.rows), len(view.schema.classes)))
    assert ruleset.rules
    for rule in ruleset.rules:
        mask = covered(rule, view.dataset)
        assert rule.cover == pytest.approx(weights[mask].sum())
        assert rule.correct == pytest.approx(weights[mask & (view.labels == rule.label)].sum())
        votes[mask, rule.label] += rule.vote
    votes[:, ruleset.default_class] += 0.5
    assert ruleset.predict(view, workers).labels.tolist() == votes.argmax(axis=1).tolist()


def test_vote_has_c50s_four_rules(c45py, samples):
    out = c45py("-f vote -r").out
    assert "\t     4   14( 3.2%)   <<" in out
    assert (
        ": (109/3, lift 1.6)\n"
        "\tadoption-of-the-budget-resolution = y\n"
        "\tsynfuels-corporation-cutback = y\n"
        "\t->  class democrat  [0.964]\n"
    ) in out


def test_each_band_scores_the_first_rules_alone(c45py, workers):
    write_application(Path("t"), 4, cases=1500)
    bands = c45py("-f t -u 5 --json").json["training"]["utility_bands"]
    view = load().data.view()
    ruleset = learn(view, C50Parameters(rules=True, bands=5), workers).classifier
    assert len(bands) == 4
    for band in bands:
        prefix = ruleset._replace(rules=ruleset.rules[: band["size"]])
        assert band["errors"] == np.count_nonzero(
            prefix.predict(view, workers).labels != view.labels
        )


def test_a_lone_leaf_gives_no_rules(c45py):
    write(names="a, b.\nx: continuous.", data="1,b\n2,b\n")
    assert "\nRules:\n\nDefault class: b\n" in c45py("-f t -u 3").out
