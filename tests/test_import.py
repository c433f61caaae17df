import csv
import io
from pathlib import Path

import duckdb
import pytest
from conftest import load, table, write

CITIES = ["St. Louis, MO", "12:30", "> 200 DM", "a|b", 'say "hi"', "back\\slash", "end."]
HEADER = ["Customer ID", "city", "zip", "spend", "joined", "same", "No. of kids", "churned"]
ROWS = [
    [
        1000 + n,
        CITIES[n % 7],
        f"0{n % 3}10",
        n * 1.5,
        f"{n % 28 + 1}/03/2024",
        "x",
        n % 4,
        n % 7 // 4,
    ]
    for n in range(70)
]
ROWS[3][3], ROWS[4][3] = "", "NA"


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


CLEAN = as_csv([HEADER, *ROWS])
EUROPEAN = [[*row[:3], str(row[3]).replace(".", ","), *row[4:]] for row in ROWS]
SAME = {
    "clean": CLEAN,
    "UTF-16 with tabs": as_csv([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "European": as_csv([HEADER, *EUROPEAN], delimiter=";"),
    "title": "Customer export\n\n" + CLEAN,
    "padded title": "Customers,,,,,,,\n,,,,,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\r\n", "\r\n\r\n", 3) + ",,,,,,,\r\n",
    "total": CLEAN + "Total,,,3000,,,,\r\n",
    "all quoted": as_csv([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
}


@pytest.mark.parametrize("name", SAME)
def test_a_messy_table_becomes_a_model_and_scored_cases(c45py, name):
    write(csv=SAME[name])
    assert c45py("import t.csv --target churned").status == 0
    data = load().data
    kinds = [attribute.kind.value for attribute in data.schema.attributes]
    assert kinds[:6] == ["label", "discrete", "discrete", "continuous", "date", "ignore"]
    columns = table(data)
    assert columns["city"] == [row[1] for row in ROWS]
    assert columns["zip"][:3] == ["0010", "0110", "0210"]
    assert columns["spend"][:5] == [0, 1.5, 3, "?", "?"]
    assert columns["joined"][1] - columns["joined"][0] == 1
    assert data.schema.classes == ("0", "1")
    assert c45py("-f t").status == 0
    result = c45py("predict -f t t.csv")
    scored = list(csv.reader(result.out.splitlines()))[1:71]
    assert [row[:3] for row in scored] == [[str(row[0]), *[str(row[-1])] * 2] for row in ROWS]


def test_the_test_file_is_stratified_and_nothing_is_overwritten(c45py):
    write(csv=CLEAN)
    c45py("import t.csv --target Churned --test 20")
    assert sorted(load().test.labels.tolist()) == [0] * 8 + [1] * 6
    assert "t.names exists" in c45py("import t.csv --target churned --test 20").err
    assert "t.test would stay" in c45py("import t.csv --target churned --force").err
    assert c45py("import t.csv --target churned --test 30 --force").status == 0


@pytest.mark.parametrize(
    ("old", "new", "message", "remedy"),
    [
        (",4.5,", ",lots,", "column 'spend': 'lots' is not a number", "--type spend=ignore"),
        ("/03/2024", "/13/2024", "could be day first or month first", "--type joined=discrete"),
        ("churned", "left", "has no column 'churned'", "--target left"),
        ("1002,", "1002,extra,", "line 4", None),
    ],
)
def test_problems_name_their_cause(c45py, old, new, message, remedy):
    write(csv=CLEAN.replace(",7.5,", ",4.5,").replace(old, new))
    result = c45py("import t.csv --target churned")
    assert (result.status, Path("t.names").exists()) == (1, False)
    assert message in result.err
    if remedy:
        target = "" if "--target" in remedy else "--target churned"
        assert c45py("import t.csv", target, remedy).status == 0


def test_ambiguous_dates_take_an_option(c45py):
    write(csv="when,y\n" + "01/02/2024,true\n03/04/2024,false\n" * 3)
    assert "could be day first or month first" in c45py("import t.csv --target y").err
    c45py("import t.csv --target y --month-first")
    assert Path("t.data").read_text().startswith("2024/01/02,true\n")


def test_a_numeric_target_needs_cuts(c45py):
    write(csv=CLEAN)
    assert "--cuts" in c45py("import t.csv --target spend").err
    c45py("import t.csv --target spend --cuts 10,50")
    assert load().schema.classes == ("spend <= 10", "10 < spend <= 50", "spend > 50")


def test_arff_and_parquet(c45py):
    write(
        arff="@relation r\n@attribute 'a b' numeric\n@attribute c {2, 1}\n@data\n1.5,1\n?,2\n3,2\n"
    )
    c45py("import t.arff --target c")
    assert table(load().data) == {
        "a b": [1.5, "?", 3],
        "c": ["1", "2", "2"],
        "classes": ["1", "2", "2"],
    }
    duckdb.sql("select range * 2.5 as x, range > 1 as y from range(4)").write_parquet("p.parquet")
    c45py("import p.parquet --target y")
    assert table(load("p").data)["classes"] == ["false", "false", "true", "true"]


def test_predict_remembers_the_tables_conventions(c45py):
    write(
        csv="x;d;y\n"
        + "900;25.12.2023;a\n12,5;01.02.2024;a\n1.200;01.03.2024;b\n2.500;02.03.2024;b\n" * 3
    )
    c45py("import t.csv --target y")
    c45py("-f t")
    write(cases="x;d\n1.200;01.03.2024\n")
    assert c45py("predict -f t").out.endswith("1,?,b,1.0000\n")
    write(cases="Size;When\n1;01.03.2024\n")
    assert "neither a case nor a header" in c45py("predict -f t").err


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["$1.50", "($3.00)", "$1,200.00"], "", [1.5, -3, 1200]),
        (["12%", "7 %", "0%"], "", [12, 7, 0]),
        (["1.1", "1.10", "01.2"], "", ["1.1", "1.10", "01.2"]),
        (["1,200", "900", "13,000"], "--decimal point", [1200, 900, 13000]),
        (["1.200", "900", "13.000"], "", "could have a decimal mark"),
        (["1-Feb-24", "2-Feb-24", "3-Mar-24"], "", "is not valid"),
    ],
)
def test_spellings_of_numbers(c45py, cells, options, expected):
    rows = [["name", "x", "y"], *zip("pqr", cells, "aab", strict=True), ["Total", "", "3"]]
    write(csv=as_csv(rows, delimiter=";"))
    result = c45py("import t.csv --target y", options)
    assert (
        expected in result.err if isinstance(expected, str) else table(load().data)["x"] == expected
    )
