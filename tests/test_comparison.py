import csv
import shutil

import numpy as np
import pytest
from conftest import write

from c45py.evaluate.comparison import t_test
from c45py.evaluate.student import critical_value, two_sided_p

COMMAND = "compare -f vote -f golf --train 218 --train 50% --learner naive-bayes --select cfs"


@pytest.mark.parametrize(("degrees", "t"), [(1, 12.7062), (2, 4.3027), (9, 2.2622), (49, 2.0096)])
def test_critical_values(degrees, t):
    assert two_sided_p(t, degrees) == pytest.approx(0.05, abs=1e-5)
    assert critical_value(0.05, degrees) == pytest.approx(t, abs=1e-4)


def test_the_corrected_test_is_stricter():
    differences = np.tile([0.0, 0.02], 25)
    assert t_test(differences, 0).t / t_test(differences, 0.5).t == pytest.approx(26**0.5)
    assert [t_test(np.full(5, d), 0).verdict for d in (-0.1, 0, 0.1)] == [-1, 0, 1]


def test_results_repeat_and_agree_in_every_format(c45py, samples):
    def results(options):
        return [row | {"seconds": 0} for row in c45py(COMMAND, "--json", options).json["results"]]

    rows = results("--threads 1")
    assert rows == results("--threads 5") != results("-I 1")
    assert [(row["stem"], row["n_training"], row["selector"]) for row in rows] == [
        ("vote", 218, "none"),
        ("vote", 218, "cfs"),
        ("golf", 7, "none"),
        ("golf", 7, "cfs"),
    ]
    assert f"{100 * rows[1]['accuracy']:.2f}+" in c45py(COMMAND).out
    table = list(csv.DictReader(c45py(COMMAND, "--csv").out.splitlines()))
    assert [float(row["accuracy"]) for row in table] == [row["accuracy"] for row in rows]


def test_under_costs_the_tests_and_the_winner_go_by_cost(c45py):
    """CFS drops b, which tells only that a few may be ill. That is worth some false alarms."""
    counts = {"p,p,well": 440, "q,p,sick": 440, "p,q,well": 50, "q,q,sick": 50}
    counts |= {"p,q,ill": 5, "q,q,ill": 5}
    write(
        names="well, sick, ill.\na: p, q.\nb: p, q.\n",
        data="".join(f"{row}\n" * count for row, count in counts.items()),
        costs="well, ill: 40\nsick, ill: 40\n",
    )
    command = "compare -f t --learner naive-bayes --select cfs --no-locally-predictive"
    plain, selected = c45py(command, "--json").json["results"]
    assert plain["accuracy"] < selected["accuracy"]
    assert plain["mean_cost"] < selected["mean_cost"]
    assert (selected["paired_verdict"], plain["best"], selected["best"]) == (-1, True, False)
    text = c45py(command).out
    assert f"{selected['mean_cost']:.3f}-" in text
    assert f"{100 * selected['accuracy']:.2f}\n" in text
    assert f"t: naive-bayes has the lowest cost, {plain['mean_cost']:.3f}." in text
    assert c45py(command, "-e --json").json["results"][0]["mean_cost"] is None


def test_the_winner_is_named_with_those_too_close_to_call(c45py, samples):
    command = "compare -f vote --learner naive-bayes --learner c5.0 --select cfs"
    results = c45py(command, "--json").json["results"]
    assert [row["best"] for row in results] == [False, False, True, False]
    assert [row["against_best_verdict"] for row in results] == [-1, 0, None, 0]
    assert c45py(command).out.splitlines()[-2:] == [
        f"vote: c5.0 has the highest accuracy, {max(row['accuracy'] for row in results):.2%}.",
        "  By the corrected test, that is not significantly better than naive-bayes with cfs or"
        " c5.0 with cfs.",
    ]
    assert "highest" not in c45py("compare -f vote -f golf").out


def test_a_tie_has_no_single_winner(c45py):
    for stem in "tu":
        write(stem, names="a, b.\nx: p, q.\n", data="p,a\nq,b\n" * 30)
    text = c45py("compare -f t -f u --learner c5.0 --learner c4.5").out
    assert "t: c5.0 and c4.5 share the highest accuracy, 100.00%." in text
    assert text.endswith("c5.0 and c4.5 are each best on 2 of the 2 data sets.\n")


def test_a_stem_stays_text_in_a_spreadsheet(c45py, samples):
    for suffix in ("names", "data"):
        shutil.copy(f"golf.{suffix}", f"=1+1.{suffix}")
    assert c45py("compare -f =1+1 --csv").out.splitlines()[1].startswith("'=1+1,")


def test_training_on_every_case_is_refused(c45py, samples):
    assert "leaves one side of the split empty" in c45py("compare -f golf --train 14").err


def test_accuracy_is_of_held_out_cases_and_the_correction_is_for_their_share(c45py):
    rng = np.random.default_rng(0)
    rows = (
        ",".join([*map(str, rng.integers(4, size=9)), rng.choice(["a", "b"])]) for _ in range(300)
    )
    write(
        names="a, b.\n" + "".join(f"x{n}: 0, 1, 2, 3.\n" for n in range(9)),
        data="\n".join(rows) + "\n",
    )
    plain, selected = c45py("compare -f t -m 1 -g -c 100 --select cfs --json").json["results"]
    assert (
        plain["accuracy"]
        < 0.6
        < 1 - c45py("-f t -m 1 -g -c 100 --json").json["training"]["error_rate"]
    )
    ratio = selected["paired_t"] / selected["corrected_t"]
    assert ratio == pytest.approx((1 + 10 * 100 / 200) ** 0.5)
