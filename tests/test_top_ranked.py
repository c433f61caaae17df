"""--select with a ranker, against `c45py rank`."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from conftest import write

from c45py.select.parameters import SELECTORS


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("gain", ""),
        ("gain", "--separate-unknowns"),
        ("gain-ratio", ""),
        ("chi2", ""),
        ("relief", "-I 3"),
        ("oner", "-I 3"),
    ],
)
def test_the_selection_is_the_top_of_the_ranking(c45py, samples, method, options):
    ranking = c45py(f"rank -f vote --json --method {method}", options).json["ranking"]
    chosen = c45py(f"select -f vote --json --method {method} --keep 4", options).json
    assert chosen["ranking"] == ranking
    assert set(chosen["selected"]) == {each["attribute"] for each in ranking[:4]}
    built = c45py(f"-f vote --json --select {method} --keep 4", options).json
    assert built["selection"].items() <= chosen.items()
    used = {each["attribute"] for each in built["training"]["attribute_usage"]}
    assert used <= set(chosen["selected"])


def test_it_is_reported_and_recorded(c45py, samples):
    report = c45py("-f vote --learner naive-bayes --select gain --keep 2 --html page.html").out
    assert "2 of 16 attributes selected by information gain:\n" in report
    assert "kept by information gain" in Path("page.html").read_text()
    assert json.loads(Path("vote.bayes.json").read_text())["selector"] == {
        "name": "gain",
        "parameters": {"keep": 2, "separate_unknowns": False},
    }
    assert c45py("predict --model vote.bayes.json vote.data").status == 0
    table = c45py("rank -f vote --method chi2").out
    assert c45py("select -f vote --method chi2 --keep 2").out.endswith(table)
    assert len(c45py("select -f golf --method chi2 --keep 99 --json").json["selected"]) == 4


def test_each_fold_ranks_for_itself(c45py):
    """In noise, attributes chosen from all the cases would seem to predict them."""
    cases = np.random.default_rng(0).integers(2, size=(60, 301))
    write(
        names="0, 1.\n" + "".join(f"x{n}: 0, 1.\n" for n in range(300)),
        data="".join(f"{','.join(map(str, row))}\n" for row in cases),
    )
    options = "-f t --learner naive-bayes --select gain --keep 10 --json"
    result = c45py(options, "-X 5 -I 1").json["cross_validation"]
    kept = Counter(name for fold in result["folds"] for name in fold["selection"]["selected"])
    assert kept == {each["attribute"]: each["folds"] for each in result["kept"]}
    assert len(kept) > 10
    assert result["error_rate"] > 0.35
    _, selected = c45py("compare", options).json["results"]
    assert (selected["selector"], selected["attributes"]) == ("gain", 10)
    assert selected["error_rate"] > 0.35


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-f t --select gain", "--keep N"),
        ("select -f t --method oner", "--keep N"),
        ("compare -f t --select cfs --select relief", "--keep N"),
        ("-f t --select gain --keep 0", "not in the range"),
        ("-f t --select relief --keep 2 --separate-unknowns", "does not apply to relief"),
        ("-f t --select gain --keep 2 --direction backward", "does not apply to gain"),
        ("select -f t --method gain --keep 2 -I 1", "does not apply to gain"),
        ("select -f t --method gain --keep 2 -m 5", "does not apply to gain"),
    ],
)
def test_a_wrong_command_line(c45py, arguments, message):
    result = c45py(arguments)
    assert result.status == 2
    assert message in result.err


def test_a_sample_may_be_seeded(c45py, samples):
    assert c45py("select -f vote --method gain --keep 2 -S 50 -I 1").status == 0


def test_the_record_needs_a_count():
    with pytest.raises(ValueError, match="keep must be given"):
        SELECTORS["gain"]()
