"""predict's lists to act on: kept columns, ranking and thresholds."""

import csv
import io
import json
import weakref
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from conftest import load, rows, write
from support.synthetic import write_application

from c45py.report.ranking import ranked
from c45py.report.scored import Scored

NAMES = "no, <=yes.\nid: label.\nsize: continuous.\nhue: red, blue.\nnote: ignore.\n"
DATA = "a,1,red,0,no\nb,9,red,0,no\nc,1,blue,0,no\nd,9,blue,0,<=yes\n" * 10


@pytest.fixture
def built(c45py):
    write(names=NAMES, data=DATA)
    assert c45py("-f t").status == 0


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr("c45py.io.scoring.BLOCK_BYTES", 2048)
    monkeypatch.setattr("c45py.report.predicting.CELLS_AT_ONCE", 50)
    monkeypatch.setattr("c45py.report.predicting.MOST_ROWS_WRITTEN", 7)


def synthetic(c45py, options="", **features):
    """The name of the last of its three classes."""
    write_application(Path("t"), 4, cases=500, unknown=0.1, n_classes=3, **features)
    assert c45py("-f t", options).status == 0
    return load().schema.classes[-1]


def test_any_column_of_a_table_is_kept_as_typed(c45py, built):
    cells = ["007", "=1+1", "+44 20", 'a "b", c', "two\nlines", "", "né"]
    text = io.StringIO()
    csv.writer(text).writerows(
        [["Phone No", "size", "hue", "id", "case"], *([c, "09.50", "BLUE", "k", 5] for c in cells)]
    )
    write(cases=text.getvalue())
    command = "predict -f t --keep-columns size,phone_no,hue,case"
    found = rows(c45py(command))
    assert [*found[0]][4:] == ["size", "phone_no", "hue", "case (input)"]
    assert [row["phone_no"] for row in found] == [c.replace("=", "'=") for c in cells]
    assert {(row["case"], row["size"], row["hue"]) for row in found} == {("k", "09.50", "BLUE")}
    records = map(json.loads, c45py(command, "--format jsonl").out.splitlines())
    assert [record["columns"]["phone_no"] for record in records] == cells


def test_the_columns_of_a_case_file_are_kept_by_their_declared_names(c45py, built):
    write(cases='p,9.0,blue,"x, y",no\nq,?,red,=z,?\n')
    found = rows(c45py("predict -f t --keep-columns note,size,class,id"))
    assert [[*row.values()][4:] for row in found] == [
        ["x, y", "9.0", "no", "p"],
        ["'=z", "?", "?", "q"],
    ]


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        ("id,size,hue,notes\np,1,red,x\n", "no column 'nota' to keep (did you mean 'notes'?)"),
        ("id,size,hue,nota,nota\np,1,red,x,y\n", "'nota' more than once"),
        ("p,1,red,x\n", "no column 'nota' to keep (did you mean 'note'?)"),
    ],
)
def test_a_column_to_keep_must_be_there_once(c45py, built, cases, message):
    write(cases=cases)
    result = c45py("predict -f t --keep-columns nota")
    assert (result.status, result.out, message in result.err) == (1, "", True)


@pytest.mark.parametrize("options", ["", "-b 3 -r", "--learner naive-bayes"])
@pytest.mark.parametrize(("top", "count"), [(1, 1), (37, 37), (900, 500), ("7%", 35), (".1%", 1)])
def test_the_top_is_the_start_of_a_stable_sort(c45py, small_blocks, options, top, count):
    name = synthetic(c45py, options)
    command = f"predict -f t t.data --threshold {name}=0.4 --reasons 2 --explain --keep-columns a0"
    expected = sorted(rows(c45py(command)), key=lambda row: -float(row[f"p({name})"]))
    assert rows(c45py(command, "--rank-by", name, "--top", top)) == expected[:count]


def test_blocks_change_nothing(c45py, request):
    command = f"predict -f t t.data --probabilities --reasons 3 --rank-by {synthetic(c45py)}"
    whole = c45py(command)
    assert sorted(int(row["case"]) for row in rows(whole)) == [*range(1, 501)]
    request.getfixturevalue("small_blocks")
    assert c45py(command, "--threads 3") == whole


def test_only_the_rows_kept_are_given_reasons(c45py, monkeypatch):
    name, counts = synthetic(c45py), []

    def strongest(self, count, view, targets, workers):
        counts.append(len(targets))
        return [["why"] * len(targets)]

    monkeypatch.setattr("c45py.report.reasons.Reasons.strongest", strongest)
    assert len(rows(c45py(f"predict -f t t.data --rank-by {name} --top 5 --reasons 1"))) == 5
    assert counts == [5]


def test_a_top_number_does_not_hold_the_parts_that_it_has_passed():
    alive = []

    def parts():
        for start in range(0, 5000, 100):
            numbers = np.arange(start, start + 100)  # each part beats all before it
            alive.append(weakref.ref(numbers))
            yield Scored(*[numbers] * 5, *[numbers[:, None]] * 5)
            assert sum(each() is not None for each in alive) <= 2

    assert ranked(parts(), 10).numbers.tolist() == [*range(4999, 4989, -1)]


def test_a_share_is_rounded_up_exactly():
    numbers = np.arange(100)
    part = Scored(*[numbers] * 5, *[numbers[:, None]] * 5)
    assert [ranked([part], Fraction(n, 1000)).n_cases for n in (1, 70, 71)] == [1, 7, 8]


@pytest.mark.parametrize("least", [0, 0.1, 0.8, 1])
@pytest.mark.parametrize("with_costs", [False, True])
def test_a_threshold_decides_its_class_and_leaves_the_others(c45py, least, with_costs):
    name = synthetic(c45py)
    first, second, _ = load().schema.classes
    if with_costs:
        write(costs=f"{first}, {second}: 4")
        c45py("-f t")
    command = "predict -f t t.data --probabilities"
    decided = rows(c45py(command, f"--threshold {name}={least}"))
    for before, after in zip(rows(c45py(command)), decided, strict=True):
        p = {label: float(after[f"p({label})"]) for label in (first, second, name)}
        margin = p[first] - p[second] * (4 if with_costs else 1)
        if p[name] >= least:
            assert after["predicted"] == name
        elif before["predicted"] != name:
            assert after["predicted"] == before["predicted"]
        elif abs(margin) > 1e-5:
            assert after["predicted"] == (first if margin > 0 else second)
        assert float(after["confidence"]) == pytest.approx(p[after["predicted"]], abs=1e-4)


def test_a_list_as_json_lines(c45py, built):
    write(cases="p,1,red,x\nq,9,blue,y\n")
    options = "--rank-by <=yes --threshold <=yes=0.9 --top 1 --reasons 3 --keep-columns note"
    assert c45py("predict -f t --format jsonl", options).json == {
        "case": "q",
        "given": None,
        "predicted": "no",
        "confidence": 0.2312,
        "probabilities": {"<=yes": pytest.approx(0.7688, abs=1e-4)},
        "columns": {"note": "y"},
        "reasons": ["hue is blue: raises p(<=yes)", "size is over 1: raises p(<=yes)"],
    }


@pytest.mark.parametrize("top", ["3", "10%"])
def test_no_cases_give_only_the_heading(c45py, built, top):
    write(cases="id,size,hue\n")
    result = c45py("predict -f t --rank-by no --reasons 1 --keep-columns hue --explain --top", top)
    heading = "case,given,predicted,confidence,p(no),hue,reason 1,explanation\n"
    assert result == (0, heading, "")


@pytest.mark.parametrize(
    "options",
    [
        "--top 5",
        *(f"--rank-by no --top {top}" for top in ("0", "0%", "101%", "1.5", "-1", "ten", "%")),
        "--rank-by maybe",
        *(f"--threshold {it}" for it in ("no", "0.5", "no=2", "no=nan", "no=", "maybe=0.5")),
        "--threshold no=0.1 --threshold no=0.2",
        "--reasons 0",
        "--keep-columns id,,size",
        "--allow-drift sise",
        *(f"--format sample {it}" for it in ("--reasons 1", "--rank-by no", "--threshold no=0.5")),
        *(f"--interactive {it}" for it in ("--reasons 1", "--keep-columns id", "--rank-by no")),
    ],
)
def test_options_that_make_no_sense(c45py, built, options):
    write(cases=DATA)
    result = c45py("predict -f t", options)
    assert (result.status, result.out) == (2, "")
