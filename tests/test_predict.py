import io
import json
import shutil
from pathlib import Path

import pytest
from conftest import rows, write
from support.synthetic import write_application

BUILDS = ["", "-s -p", "-b 4", "-r", "-b 3 -r -s", "--learner c4.5", "--learner naive-bayes"]
BUILDS += ["--learner naive-bayes --discretise -b 3", "--learner fuzzy-id3 --depth 3"]
BUILDS += ["--learner fuzzy-rough-id3 -r --depth 3", "--select cfs"]
NAMES = "no, yes.\nid: label.\nsize: continuous.\nhue: red, blue.\nunused: continuous.\n"
DATA = "a,1,red,0,no\nb,9,red,0,no\nc,1,blue,0,no\nd,9,blue,0,yes\n" * 10
SCORED = "case,given,predicted,confidence\np,{},yes,0.7688\nq,{},no,0.9254\n"


@pytest.fixture
def built(c45py):
    write(names=NAMES, data=DATA)
    assert c45py("-f t").status == 0


def errors(result):
    return sum(row["given"] != row["predicted"] for row in rows(result))


@pytest.mark.parametrize("options", BUILDS)
@pytest.mark.parametrize("seed", [0, 4])
def test_predictions_are_those_of_the_report(c45py, options, seed):
    features = {"unknown": 0.15, "not_applicable": 0.1, "weights": True, "costs": seed == 0}
    write_application(Path("t"), seed, cases=600, **features)
    lines = Path("t.data").read_text().splitlines(keepends=True)
    write(data="".join(lines[:400]), test="".join(lines[400:]))
    report = c45py("-f t --json", options).json
    assert errors(c45py("predict -f t t.data")) == report["training"]["errors"]
    result = c45py("predict -f t t.test --probabilities --explain")
    assert errors(result) == report["test"]["errors"]
    for row in rows(result):
        assert sum(float(v) for k, v in row.items() if k.startswith("p(")) == pytest.approx(1)
        assert row["explanation"]


@pytest.mark.parametrize(
    ("cases", "given"),
    [
        ("p,9,blue,0,yes\nq,1,blue,x,?\n", ("yes", "?")),
        ("p,9,blue,0\nq,1,blue,0\n", "??"),
        ("| id, size, hue, unused\np,9,blue,0.\nq,1,blue,0. | note\n", "??"),
        ("hue,size,id\nblue,9,p\nblue,1,q\n", "??"),
        ("Export\n\nHUE;note;Size;id;class\nBlue;St. X|y;9,5;p;no\nblue;;1;q;\n", ("no", "?")),
        ("id\tsize\thue\r\np\t9\tblue\r\nq\t1\tblue".encode("utf-16"), "??"),
    ],
)
def test_layouts_of_cases(c45py, built, cases, given):
    write(cases=cases)
    assert c45py("predict -f t") == (0, SCORED.format(*given), "")


def test_output_formats(c45py, built):
    write(cases="=cmd,9,blue,0,yes\n")
    assert c45py("predict -f t").out.endswith("\n'=cmd,yes,yes,0.7688\n")
    record = json.loads(c45py("predict -f t --format jsonl --probabilities --explain").out)
    assert record == {
        "case": "=cmd",
        "given": "yes",
        "predicted": "yes",
        "confidence": 0.7688,
        "probabilities": pytest.approx({"no": 0.2312, "yes": 0.7688}, abs=1e-4),
        "explanation": "size > 1 and hue = blue -> yes",
    }
    assert c45py("predict -f t --format sample").out == (
        f"Case\t\tGiven\t\tPredicted\n ID\t\tClass\t\tClass\n\n{'=cmd':16}"
        f"{'yes':31}{'yes':31}[1.00]\n"
    )


def test_blocks_keep_their_order_and_line_numbers(c45py, built, monkeypatch):
    monkeypatch.setattr("c45py.io.scoring.BLOCK_BYTES", 256)
    cases = "id,size,hue\n" + "".join(f'"k\nx\n{n}",{n % 10},blue\n' for n in range(500))
    write(cases=cases)
    monkeypatch.setattr("c45py.io.tables.delimited.BLOCK_BYTES", 256)
    scored = rows(c45py("predict -f t"))
    assert [row["case"] for row in scored] == [f"k\nx\n{n}" for n in range(500)]
    assert [row["predicted"] == "yes" for row in scored] == [n % 10 > 1 for n in range(500)]
    write(cases=cases + "z,big,blue\n", out="earlier")
    assert "line 1502: attribute 'size': 'big'" in c45py("predict -f t -o t.out").err
    assert Path("t.out").read_text() == "earlier"


def test_unseen_categories_and_missing_columns(c45py, built):
    write(cases="id,size,hue\np,9,green\nq,9,green\n")
    result = c45py("predict -f t")
    assert [row["confidence"] for row in rows(result)] == ["0.5379"] * 2
    assert result.err.count("\n") == 1
    assert "2 of 'hue'" in result.err
    assert "line 2: attribute 'hue': 'green'" in c45py("predict -f t --strict").err
    write(cases="id,size,hew\np,9,red\n")
    assert "line 1: the header has no column 'hue'" in c45py("predict -f t").err


@pytest.mark.parametrize("options", ["", "-r", "--learner naive-bayes"])
@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"names": NAMES.replace("red, blue", "blue, red")}, "'hue' has another"),
        ({"names": NAMES.replace("no, yes", "yes, no")}, "the classes are not the same"),
        ({"names": NAMES.replace("size", "length")}, "'size' is gone"),
        ({"costs": "no, yes: 3"}, "t.costs is new"),
        ({"names": "| note\n" + NAMES.replace("id: label", "key: label")}, ""),
    ],
)
def test_changed_declarations(c45py, options, files, message):
    write(names=NAMES, data=DATA, cases=DATA)
    c45py("-f t", options)
    write(**files)
    result = c45py("predict -f t")
    assert result.status == bool(message)
    assert message in result.err


@pytest.mark.parametrize("options", ["", "-r", "--learner fuzzy-id3"])
def test_a_model_cut_short_or_altered_anywhere_is_refused(c45py, options):
    write(names=NAMES, data=DATA, cases=DATA)
    c45py("-f t --model m", options)
    whole = Path("m").read_bytes()
    for place in range(12, len(whole) - 1, 7):
        for content in (whole[:place], whole[:place] + b"#" + whole[place + 1 :]):
            Path("m").write_bytes(content)
            result = c45py("predict -f t --model m")
            assert (result.status, result.out) == (1, ""), content


def test_a_tree_that_c50_wrote_is_scored_in_single_precision(c45py):
    write(
        names="a, b.\nx: continuous.",
        tree='id="See5/C5.0 2.07 GPL Edition 2027-01-02"\nentries="1"\n'
        'type="2" class="a" freq="2,2" att="x" forks="3" cut="36.099998"\ntype="0" class="a"\n'
        'type="0" class="a" freq="2,0"\ntype="0" class="b" freq="0,2"\n',
        cases="36.1,a\n36.10001,b\n",
    )
    assert errors(c45py("predict -f t")) == 0
    shutil.copy("t.tree", "whole")
    write(tree=Path("whole").read_text()[:-32])
    assert "damaged" in c45py("predict -f t").err


def test_interactive_scoring_asks_only_what_it_needs(c45py, built, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("small\n1\nsize\n9\n?\nhue\nblue\n\n"))
    result = c45py("predict -f t --interactive")
    verdicts = [line for line in result.out.splitlines() if line.startswith("->")]
    assert verdicts == ["-> no [0.93]", "-> no [0.54]", "-> yes [0.77]"]
    assert (result.err.count("size: "), result.err.count("hue (red, blue): ")) == (3, 2)
    assert "unused" not in result.err


@pytest.mark.parametrize(
    ("cases", "names"),
    [
        ("id,size,hue\np,1,red\n,,\nq,9,blue\n", ["p", "", "q"]),
        ("id,size,hue\np,1,red\n\nq,9,blue\n,,\n", ["p", "q", ""]),
        ("p,1,red,0\n,,,\nq,9,blue,0\n", ["p", "", "q"]),
        ("key,size,hue\n7,1,red\n,,\n8,9,blue\n", ["row 1", "row 2", "row 3"]),
        ("id,size,hue\np,1,red\nq,9,blue\nTotal,10,\n", ["p", "q"]),
        ("id,size,hue\n-k0,1,red\n@me,1,red\n-1+A1,1,red\n", ["-k0", "@me", "'-1+A1"]),
    ],
)
def test_each_row_in_gives_one_row_out_or_a_warning(c45py, built, cases, names):
    write(cases=cases)
    result = c45py("predict -f t")
    assert [row["case"] for row in rows(result)] == names
    assert ("left out 1 row of totals" in result.err) == ("Total" in cases)
    assert ("no column 'id' to name the cases" in result.err) == ("key" in cases)


def test_a_blank_line_is_a_case_where_there_is_one_column(c45py):
    write(names="a, b.\nx: continuous.", data="1,a\n9,b\n" * 5, cases='x\n1\n\n""\n9,5\n\n')
    c45py("-f t")
    scored = rows(c45py("predict -f t"))
    assert [row["confidence"][2] + row["predicted"] for row in scored] == ["6a", "5a", "5a", "6b"]


@pytest.mark.parametrize("cell", ["N/A", "n/a", "#DIV/0!"])
def test_what_training_never_met_is_unknown_and_counted(c45py, built, cell):
    write(cases=f"id,size,hue\np,{cell},blue\np,?,blue\n")
    result = c45py("predict -f t")
    assert rows(result)[0] == rows(result)[1]
    assert "1 of 'size'" in result.err
    assert f"line 2: attribute 'size': '{cell}'" in c45py("predict -f t --strict").err


def test_a_class_after_the_only_number_is_no_unit(c45py):
    write(names="a, b.\nx: continuous.", data="1,a\n2,b\n" * 3, cases="2,b\n")
    c45py("-f t")
    assert c45py("predict -f t").out.endswith("1,b,b,0.6154\n")


def _with_amounts(c45py, separator, amounts):
    lines = (f"{amount}{separator}{label}\n" for amount, label in amounts)
    write(csv=f"x{separator}y\n" + "".join(lines) * 10)
    assert c45py("import t.csv --target y").status == 0
    assert c45py("-f t").status == 0


@pytest.mark.parametrize(
    ("separator", "usual", "thousands", "stray"),
    [(";", "12,5", "3.000", "12.5"), ("\t", "12.5", "3,000", "12,5")],
)
@pytest.mark.parametrize("others", [["3"], list(map(str, range(100))), ["3"] * 6000], ids=len)
def test_a_stray_decimal_mark_changes_no_other_number(
    c45py, separator, usual, thousands, stray, others
):
    _with_amounts(c45py, separator, [(usual, "low"), ("7", "low"), (thousands, "high")])
    write(
        cases="\n".join(
            [f"x{separator}y", *(f"{x}{separator}?" for x in [stray, *others, thousands]), ""]
        )
    )
    result = c45py("predict -f t")
    assert result.status == 1
    assert f"line 2: attribute 'x': '{stray}' does not fit this column's decimal" in result.err


@pytest.mark.parametrize("amounts", [["12.5"], ["3.000", "1.5", "2.5", "3.5", "4.5", "5.5"]])
@pytest.mark.parametrize("header", ["x;y\n", ""])
def test_a_file_may_change_its_decimal_mark_throughout(c45py, amounts, header):
    _with_amounts(c45py, ";", [("12,5", "low"), ("20", "low"), ("3.000", "high")])
    write(cases=header + "".join(f"{amount};?\n" for amount in amounts))
    result = c45py("predict -f t")
    assert {row["predicted"] for row in rows(result)} == {"low"}
    assert "read decimal points" in result.err


@pytest.mark.parametrize("command", ["predict t.cases", "evaluate t.cases", "export --to sql"])
@pytest.mark.parametrize("victim", ["t.data", "t.names"])
def test_a_model_given_by_file_guards_its_stem(c45py, built, command, victim):
    write(cases=DATA)
    result = c45py(command, "--model t.tree -o", victim)
    assert (result.status, "would overwrite" in result.err) == (2, True)
    assert (Path("t.names").read_text(), Path("t.data").read_text()) == (NAMES, DATA)


@pytest.mark.parametrize(
    ("cases", "answer"),
    [
        ("2181,5\t390\n", "big"),
        ("2.181,5\t31\n", "big"),
        ("2.181\t1\n" * 9 + "2.181\t1.5\n", None),
        ("2.181\t1.5\n" * 300, "small"),
    ],
    ids=["two fields either way", "thousands", "a slip in an unused column", "points throughout"],
)
def test_decimal_marks_between_tabs(c45py, cases, answer):
    lines = "12,5;1,5;small\n2.100,5;1,5;big\n12,5;2,5;small\n2.200,5;2,5;big\n"
    write(csv="x;unused;y\n" + lines * 9)
    c45py("import t.csv --target y")
    c45py("-f t")
    write(cases=cases)
    result = c45py("predict -f t")
    if answer:
        assert {row["predicted"] for row in rows(result)} == {answer}
    else:
        assert "line 10: attribute 'unused': '1.5' does not fit" in result.err
