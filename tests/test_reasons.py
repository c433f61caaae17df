"""Why a case has its probability, and its class."""

import re
from pathlib import Path

import numpy as np
import pytest
from conftest import load, rows, write
from support.synthetic import write_application

from c45py.kinds.table import kind_of, load_model
from c45py.models.classifier import normalised
from c45py.models.conditions import Condition
from c45py.models.coverage import Coverage
from c45py.models.ensemble import members_of
from c45py.models.probabilities import estimates_of
from c45py.report.explanations import merged_text
from c45py.report.reasons import Reasons

BUILDS = ["", "-s -p", "-b 4 -p", "-r -s", "-b 3 -r", "--learner c4.5", "--learner naive-bayes"]
BUILDS += ["--learner naive-bayes --discretise -b 3", "--learner fuzzy-id3 --depth 3"]


def built(c45py, options, seed, **features):
    write_application(Path("t"), seed, cases=600, not_applicable=0.1, **features)
    assert c45py("-f t --model m", options).status == 0
    model, view = load_model("m", None, print), load().data.view()
    return (
        model.classifier,
        view,
        Reasons(model.classifier, model.schema, kind_of(model.classifier)),
    )


def start_of(member):
    """Its estimates before any condition is known."""
    match member.kind:
        case "tree":
            return member.estimates()[0]
        case "rules":
            odds = member.base_odds
        case "naive-bayes":
            odds = member.priors ** (1 / member.temperature)
        case _:
            odds = member.proportions[0]
    return odds / odds.sum()


@pytest.mark.parametrize("options", BUILDS)
@pytest.mark.parametrize(("seed", "n_classes"), [(0, 2), (4, 2), (31, 4)])
def test_the_amounts_add_up_to_the_change_in_the_estimate(c45py, workers, options, seed, n_classes):
    classifier, view, reasons = built(c45py, options, seed, n_classes=n_classes)
    cases = np.arange(len(view.rows))
    targets = (cases % n_classes).astype(np.uint16)
    amounts, lows, highs = reasons.totals(view, targets, workers)
    starts = np.mean([start_of(member) for member in members_of(classifier)], axis=0)
    changes = (normalised(estimates_of(classifier, view, workers)[1]) - starts)[cases, targets]
    errors = np.abs(amounts.sum(axis=1) - changes)
    assert np.quantile(errors, 0.9) < (
        1e-3 if "-p" in options or n_classes > 2 else 1e-6
    )  # slivers of a divided case are not followed
    assert errors.max() < (0.02 if "-p" in options else 1e-3) or n_classes > 2
    for place, number in enumerate(reasons.attributes):
        if (column := view.dataset.columns[number]).values is not None:
            inside = (lows[:, place] < column.numbers()) & (column.numbers() <= highs[:, place])
            assert inside[np.isfinite(column.numbers())].all()


@pytest.mark.parametrize("options", ["", "-s"])
@pytest.mark.parametrize("seed", [0, 4, 31])
def test_a_divided_case_is_followed_down_every_branch(c45py, workers, options, seed):
    tree, view, reasons = built(c45py, options, seed, unknown=0.3)
    view, estimates, conditions = view.take(np.arange(60)), tree.estimates(), dict(tree.branches())

    def follow(case, node, fraction, amounts):
        attribute, first, count = tree.nodes[["attribute", "first_child", "n_children"]][
            node
        ].item()
        for child in range(first, first + count):
            if case.codes(attribute)[0] == 0:
                share = tree.nodes["weight"][child] / tree.nodes["weight"][node]
                share and follow(case, child, fraction * share, amounts)
            elif child in conditions and conditions[child].holds(case)[0]:
                step = estimates[child, 0] - estimates[node, 0]
                amounts[reasons.attributes.index(attribute)] += fraction * step
                follow(case, child, fraction, amounts)

    expected = np.zeros((60, len(reasons.attributes)))
    for place, amounts in enumerate(expected):
        follow(view.take([place]), 0, 1, amounts)
    found = reasons.totals(view, np.zeros(60, np.uint16), workers)[0]
    assert found == pytest.approx(expected, abs=5e-3)


def test_coverage_is_that_of_the_conditions(c45py, workers):
    ruleset, view, _ = built(c45py, "-r -s", 4, unknown=0.1)
    view, rules = view.take(np.arange(500, 100, -3)), [rule.conditions for rule in ruleset.rules]
    covered = np.array([np.all([c.holds(view) for c in rule], axis=0) for rule in rules])
    assert np.array_equal(Coverage(rules).find(view, workers), np.nonzero(covered.T))


@pytest.mark.parametrize("options", BUILDS)
def test_the_first_reason_is_the_attribute_that_decides(c45py, options):
    rng = np.random.default_rng(1)
    lines = [
        f"{rng.integers(100)},{x},{rng.choice(['p', 'q'])},{'ab'[(x > 50) != (n % 20 == 0)]}\n"
        for n, x in enumerate(rng.integers(100, size=400).tolist())
    ]
    names = "a, b.\nnoise: continuous.\n=x: continuous.\nhue: p, q."
    write(names=names, data="".join(lines), cases="40,90,p\n40,10,q\n40,?,q\n")
    c45py("-f t", options)
    high, _, unknown = found = rows(c45py("predict -f t --reasons 5 --threshold b=0.5"))
    for row, verb in zip(found, ["raises", "lowers"], strict=False):
        assert re.fullmatch(rf"'=x is .*\d: {verb} p\(b\)", row["reason 1"])
    assert not high["reason 4"] + high["reason 5"]
    assert "=x" not in "".join(unknown.values())
    assert rows(c45py("predict -f t --reasons 1"))[1]["reason 1"].endswith("raises p(a)")


@pytest.mark.parametrize(
    ("kind", "values", "reason", "explanation"),
    [
        ("continuous", ["1", "5", "9"], "x is over 1 and at most 5", "1 < x <= 5"),
        (
            "date",
            ["2024/01/01", "2024/02/01", "2024/03/01"],
            "x is after 2024/01/01 and no later than 2024/02/01",
            "2024/01/01 < x <= 2024/02/01",
        ),
        ("[ordered] lo, mid, hi", ["lo", "mid", "hi"], "x is mid", "x = mid"),
    ],
)
@pytest.mark.parametrize("options", ["", "-r"])
def test_conditions_on_one_attribute_merge(c45py, options, kind, values, reason, explanation):
    data = "".join(f"{value},{label}\n" for value, label in zip(values, "aba", strict=True))
    write(names=f"a, b.\nx: {kind}.", data=data * 20, cases=data)
    c45py("-f t", options)
    row = rows(c45py("predict -f t --reasons 1 --explain"))[1]
    assert row["reason 1"] == f"{reason}: raises p(b)"
    assert row["explanation"].rpartition(": ")[2] == f"{explanation} -> b"


def test_the_tightest_bounds_and_the_common_values_are_kept():
    write(names="a, b.\nx: continuous.\nhue: p, q, r, s.", data="1,p,a\n")
    bounds = [Condition(0, 9), Condition(0, 1, True), Condition(0, 7), Condition(0, 2, True)]
    path = [Condition(1, codes=(2, 3, 4)), *bounds, Condition(1, codes=(3, 4, 5))]
    assert merged_text(path, load().schema) == "hue in {q, r} and 2 < x <= 7"


@pytest.mark.parametrize("options", ["", "-r", "--learner fuzzy-id3"])
def test_a_classifier_without_tests_has_no_reasons(c45py, options):
    write(names="a, b.\nx: continuous.", data="1,a\n" * 9)
    c45py("-f t", options)
    assert {row["reason 1"] for row in rows(c45py("predict -f t t.data --reasons 1"))} == {""}
