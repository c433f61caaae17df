"""The export command, and the formats that describe a classifier."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from conftest import write
from support.drawings import drawn_texts, needs_graphviz

from c45py._kernels.format.case_lines import escaped

TEXTS = ["=1+1", "@sum(1)", "-x+1", 'say "so"', "a\\nb\\", "</script>", "&lt;"]
LEARNERS = [
    "",
    "-r",
    "-b 3",
    "-b 3 -r",
    "--learner c4.5",
    "--learner fuzzy-id3",
    "--learner fuzzy-id3 -r",
]


def rows_of(result):
    assert result.status == 0, result.err
    return list(csv.DictReader(io.StringIO(result.out, newline="")))


@pytest.fixture
def awkward(c45py):
    listed = ", ".join(map(escaped, TEXTS))
    rows = (f"{escaped(text)},{escaped(text)}\n" * 4 for text in TEXTS)
    write(names=f"{listed}.\n+name: {listed}.\n", data="".join(rows))
    assert c45py("-f t").status == 0


def test_the_model_is_chosen_as_predict_chooses_it(c45py, samples):
    assert "build a classifier first" in c45py("export -f golf --to json").err
    c45py("-f golf -r")
    c45py("-f golf")
    for options, kind in (("", "tree"), ("-r", "rules"), ("--model golf.rules", "rules")):
        result = c45py("export -f golf --to json", options)
        assert result.json["classifiers"][0]["type"] == kind
        assert ("was built after" in result.err) == (not options)


def test_rules_are_exported_without_the_costs_that_they_do_not_consult(c45py, samples):
    write("hypothyroid", costs="negative, hypothyroid: 10\n")
    c45py("-f hypothyroid -r")
    assert c45py("export -f hypothyroid --to json").json["costs"] is None


def test_output_to_a_file(c45py, samples):
    c45py("-f golf")
    assert c45py("export -f golf --to sql -o q.sql") == (0, "", "")
    assert Path("q.sql").read_text() == c45py("export -f golf --to sql").out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "Missing option '--to'"),
        ("--to csv --table t", "--table is only for --to sql"),
        ("--to python --probabilities", "--probabilities is only for --to sql"),
        ("--to dot --strict", "--strict is only for --to sql or python"),
        ("--to sql --table a..b", "write NAME or SCHEMA.NAME"),
        ("--to sql -r --model golf.tree", "choose one of"),
        ("--to sql -o golf.tree", "would overwrite the input file"),
    ],
)
def test_wrong_command_lines(c45py, samples, options, message):
    c45py("-f golf")
    result = c45py("export -f golf", options)
    assert (result.status, result.out) == (2, "") and message in result.err


@pytest.mark.parametrize(
    ("names", "training", "options", "message"),
    [
        ("x: continuous.", "--learner naive-bayes", "--to sql", "cannot be exported"),
        ("x: continuous.", "--learner fuzzy-id3", "--to python", "cannot be exported"),
        ("x: continuous.", "--learner naive-bayes", "--to dot", "no rules or leaves"),
        ("x: continuous.", "--learner naive-bayes", "--to csv", "no rules or leaves"),
        ("x: continuous.", "", "--to sql --table _Walk", "--table main._Walk"),
        ("Y: continuous.", "", "--to sql", "cannot tell the attributes 'y' and 'Y' apart"),
        (f"x: continuous.\nf := x{'+1' * 70}.\nattributes included: f.", "", "--to sql", "stages"),
    ],
)
def test_refusals(c45py, names, training, options, message):
    write(names=f"a, b.\ny: ignore.\n{names}\n", data="0,1,a\n0,2,b\n" * 5, out="earlier")
    assert c45py("-f t", training).status == 0
    result = c45py("export -f t -o t.out", options)
    assert result.status == 1 and message in result.err and result.err.count("\n") == 1
    assert Path("t.out").read_text() == "earlier"


@pytest.mark.parametrize("target", ["sql", "python", "dot", "json", "csv"])
def test_a_model_with_an_infinite_figure_is_refused(c45py, target):
    lines = ['id="See5/C5.0 2.07 2020-01-01"', 'entries="1"', 'rules="1" default="a"']
    lines += [
        'conds="1" cover="2" ok="2" lift="1" class="b"',
        'type="2" att="x" cut="inf" result=">"',
    ]
    write(names="a, b.\nx: continuous.\n", rules="\n".join([*lines, ""]))
    result = c45py("export -f t --to", target)
    assert result.status == 1 and "not a finite number" in result.err


@pytest.mark.parametrize("options", [*LEARNERS, "--learner naive-bayes"])
def test_json_has_the_classifiers_that_were_built(c45py, samples, options):
    built = c45py("-f hypothyroid --json", options).json
    model = c45py("export -f hypothyroid --to json").json
    assert (model["format"], model["classes"]) == ("c45py-export", built["input"]["classes"])
    assert [each["name"] for each in model["attributes"]] == built["input"]["attributes"]
    for ours, theirs in zip(model["classifiers"], built["classifiers"], strict=True):
        assert ours.keys() >= theirs.keys()
        assert (ours["type"], ours["size"]) == (theirs["type"], theirs["size"])


def test_json_has_costs_and_formulas(c45py):
    names = "a, b.\nx: continuous.\nv: [ordered] p, q, r.\nf := x * 2.\nattributes excluded: x.\n"
    write(names=names, data="1,p,a\n2,p,b\n" * 5, costs="a, b: 2.5\n")
    c45py("-f t")
    model = c45py("export -f t --to json").json
    x, v, f = model["attributes"]
    assert model["costs"] == [[0, 2.5], [1, 0]] and model["classifiers"][0]["cut_off"] == 0.01
    assert f["formula"] == [["attribute", "x"], ["number", 2], ["*", None]]
    assert (x["needed"], v["needed"], v["values"], v["ordered"]) == (True, False, [*"pqr"], True)


@pytest.mark.parametrize("options", LEARNERS)
def test_csv_has_a_row_for_each_rule_or_leaf(c45py, samples, options):
    built = c45py("-f hypothyroid --json", options).json
    rows = rows_of(c45py("export -f hypothyroid --to csv"))
    for trial, classifier in enumerate(built["classifiers"]):
        own = [row for row in rows if row["trial"] == str(trial)]
        assert [int(row["rule"]) for row in own] == list(range(1, classifier["size"] + 1))
        if classifier["type"] != "rules":
            cover = sum(float(row["cover"]) for row in own)
            assert cover == pytest.approx(built["input"]["cases"], rel=1e-3)
            continue
        for row, rule in zip(own, classifier["rules"], strict=True):
            for key in ("cover", "errors", "confidence", "lift"):
                assert float(row[key]) == pytest.approx(rule[key], abs=1e-3)


def test_csv_of_a_tree(c45py):
    write(names="a, b.\nx: continuous.\n", data="1,a\n" * 9 + "1,b\n" + "2,b\n" * 10 + "3,a\n" * 5)
    c45py("-f t")
    write(cases="1\n2\n3\n")
    first, second, third = (float(row["confidence"]) for row in rows_of(c45py("predict -f t")))
    assert c45py("export -f t --to csv").out == (
        "trial,rule,conditions,class,cover,errors,confidence,lift\n"
        f"0,1,x <= 1,a,10,1,{first},1.6071\n"
        f"0,2,x > 1 and x <= 2,b,10,0,{second},2.2727\n"
        f"0,3,x > 2,a,5,0,{third},1.7857\n"
    )


@pytest.mark.parametrize("options", ["", "--balance", "--calibrate", "--learner fuzzy-id3"])
def test_a_leaf_has_the_confidence_that_predict_gives(c45py, options):
    data = "p,a\n" * 30 + "p,b\nq,a\n" * 3 + "q,b\n" * 9
    write(names="a, b.\nv: p, q.\n", data=data, cases="p\nq\n")
    c45py("-f t", options)
    leaves, cases = rows_of(c45py("export -f t --to csv")), rows_of(c45py("predict -f t"))
    expected = [float(case["confidence"]) for case in cases]
    assert [float(leaf["confidence"]) for leaf in leaves] == expected
    assert all(f"[{each:.2f}]" in c45py("export -f t --to dot").out for each in expected)


def estimates_in_json(member, classes, case):
    """As docs/model-files.md describes them, for a case with every value known."""

    def holds(condition):
        value = case[condition["attribute"]]
        if "values" in condition:
            return value in condition["values"]
        return (value > condition["threshold"]) == (condition["operator"] == ">")

    if member["type"] == "tree":
        reached = 0
        for number, node in enumerate(member["nodes"]):
            if node["parent"] == reached and holds(node["condition"]):
                reached = number
        return np.array(member["nodes"][reached]["estimates"])
    odds = np.exp(member["biases"])
    for rule in (rule for rule in member["rules"] if all(map(holds, rule["conditions"]))):
        odds[classes.index(rule["class"])] *= np.exp(rule["weight"])
    return odds / odds.sum()


@pytest.mark.parametrize("options", ["--balance", "-r --balance", "-b 3", "-b 3 -r --calibrate"])
def test_json_has_what_the_probabilities_need(c45py, options):
    points = [(x, y) for x in range(12) for y in range(12)]
    data = "".join(f"{x},{y},{'ab'[x + y > 13]}\n" for x, y in points)
    write(names="a, b.\nx: continuous.\ny: continuous.\n", data=data, cases=data)
    if "--balance" not in options:
        write(costs="a, b: 3\n")
    c45py("-f t", options)
    model = c45py("export -f t --to json").json
    power, factors, spread, costs, decides = model["calibration"].values()
    assert costs and decides == ("-b 3" in options)
    for (x, y), row in zip(points, rows_of(c45py("predict -f t --probabilities")), strict=True):
        case, members = {"x": x, "y": y}, model["classifiers"]
        odds = sum(estimates_in_json(m, model["classes"], case) for m in members) ** power * factors
        shares = odds / odds.sum() * (1 - spread) + spread / 2
        assert shares[1] == pytest.approx(float(row["p(b)"]), abs=2e-6)


def test_text_stays_text_in_csv_and_json(c45py, awkward):
    rows = rows_of(c45py("export -f t --to csv"))
    assert [row["conditions"] for row in rows] == [f"'+name = {text}" for text in TEXTS]
    assert [row["class"] for row in rows] == ["'" * (text[0] in "=@-") + text for text in TEXTS]
    text = c45py("export -f t --to json").out
    assert "</" not in text and json.loads(text)["classes"] == TEXTS


@needs_graphviz
def test_text_stays_text_in_a_drawing(c45py, awkward):
    texts = drawn_texts(c45py("export -f t --to dot"))
    assert [texts.count(text) for text in ("+name", *TEXTS)] == [1] + [2] * len(TEXTS)


@needs_graphviz
@pytest.mark.parametrize("options", [*LEARNERS, "-p -s"])
def test_a_drawing_has_every_rule_or_leaf(c45py, samples, options):
    built = c45py("-f vote --json", options).json
    texts = drawn_texts(c45py("export -f vote --to dot"))
    assert sum(text.endswith("]") for text in texts) == sum(c["size"] for c in built["classifiers"])
