import csv
import datetime
import io
import random
from pathlib import Path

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
        ("/03/2024", "/13/2024", "'13/13/2024' is not valid", "--type joined=discrete"),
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


def test_predict_remembers_the_tables_conventions(c45py):
    write(
        csv="x;d;y\n"
        + "900;25.12.2023;a\n12,5;01.02.2024;a\n1.200;01.03.2024;b\n2.500;02.03.2024;b\n" * 3
    )
    c45py("import t.csv --target y")
    c45py("-f t")
    write(cases="x;d\n1.200;01.03.2024\n")
    assert c45py("predict -f t").out.endswith("1,?,b,0.7165\n")
    write(cases="Size;When\n1;01.03.2024\n")
    assert "neither a case nor a header" in c45py("predict -f t").err


def day(text):
    return datetime.date.fromisoformat(text).toordinal() + 306


def minute(text):
    moment = datetime.datetime.fromisoformat(text)
    epoch = datetime.datetime(datetime.date.today().year - 15, 6, 1)
    return (moment - epoch).total_seconds() / 60


def imported(c45py, cells, options="", name="x"):
    """The column as training reads it, its kind if it is left out, or the error."""
    rows = [(cell, "uv"[n % 2], "ab"[n // 2 % 2]) for n, cell in enumerate(cells)]
    write(csv=as_csv([[name, "z", "y"], *rows], delimiter=";"))
    result = c45py("import t.csv --target y", options)
    if result.status:
        return result.err
    data = load().data
    attribute = data.schema.attributes[0]
    return attribute.kind.value if attribute.is_discarded else table(data)[attribute.name]


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["$1.50", "($3.00)", "$1,200.00", "-$2"], "", [1.5, -3, 1200, -2]),
        (["12%", "7 %", "0"], "", [12, 7, 0]),
        (["12 kg", "7kg", "1.5 Kg"], "", [12, 7, 1.5]),
        (["1 year", "2 years", "5 years"], "", [1, 2, 5]),
        (["CHF 1'200.50", "CHF 3", "7"], "", [1200.5, 3, 7]),
        (["1.234,5 EUR", "-0,5 EUR", "1\xa0000 EUR"], "", [1234.5, -0.5, 1000]),
        (["1.5", "02.25", "3"], "", [1.5, 2.25, 3]),
        (["1,200", "900", "13,000"], "--decimal point", [1200, 900, 13000]),
        (["1", "-", "-999.0", "3"], "--unknown - --unknown x=-999", [1, "?", "?", 3]),
        (["1", "#REF!", "<NA>", "\\N", "n/a", "2"], "", [1, "?", "?", "?", "N/A", 2]),
        (
            ["1-Feb-68", "2-Feb-69", "3 March 24"],
            "",
            [day("2068-02-01"), day("1969-02-02"), day("2024-03-03")],
        ),
        (
            ["Jan-2011", "2012-07", "Dec-11"],
            "",
            [day("2011-01-01"), day("2012-07-01"), day("2011-12-01")],
        ),
        (
            ["1/13/24 12:05 AM", "1/2/24 1:00:29.9 pm", ""],
            "",
            [minute("2024-01-13 00:05"), minute("2024-01-02 13:00"), "?"],
        ),
        (
            ["2024-01-01T00:30+01:00", "2024-01-01 09:00:00Z", "NaT"],
            "",
            [minute("2023-12-31 23:30"), minute("2024-01-01 09:00"), "?"],
        ),
        (["9:05 AM", "21:00:01.5", "0:00"], "", [32700, 75601, 0]),
        (["AA", "Aa", "aa"], "", ["AA", "Aa", "aa"]),
        (["Basic", "basic", "basic.", "basic", "No", "no", "no"], "", ["basic"] * 4 + ["no"] * 3),
        (["Basic", "basic", "pro"], "--type x=discrete", ["Basic", "basic", "pro"]),
        (["Na", "K", "Ca"], "", ["Na", "K", "Ca"]),
        (["2019 Mar", "2021 Feb", ""], "", [day("2019-03-01"), day("2021-02-01"), "?"]),
        (["EMEA", "NA", "APAC"], "", ["EMEA", "NA", "APAC"]),
        (["Gravel", "NA", "Paved"], "", ["Gravel", "NA", "Paved"]),
        (["Gravel", "NA", "Paved"], "--unknown NA", ["Gravel", "?", "Paved"]),
        (["some", "null", "NULL"], "--keep-value null", ["some", "null", "?"]),
        (["1", "2", "3+", "2", "1"], "", ["1", "2", "3+", "2", "1"]),
        (["1st", "2nd", "3rd"] * 2 + ["*"], "", ["1st", "2nd", "3rd"] * 2 + ["*"]),
        (["010", "020", "010"], "", ["010", "020", "010"]),
        ([f"{n * 37:05}" for n in range(20)], "", [n * 37 for n in range(20)]),
        ([str(n) for n in range(18, 60)], "", list(range(18, 60))),
        ([str(n) for n in range(1, 60) if n != 7], "", "label"),
        ([f"K{n * 7}" for n in range(60)], "", "label"),
        (["5", "5.0", "5"], "", "ignore"),
    ],
)
def test_a_column_means_what_a_person_would_say(c45py, cells, options, expected):
    assert imported(c45py, cells, options) == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1.200", "900", "13.000"], "line 2: column 'x': '1.200' could have a decimal mark"),
        (["1.5", "2.5", "3,5"], "line 4: attribute 'x': '3,5' does not fit this column's decimal"),
        (["37%", "12%", "0.85"], "line 4: column 'x': '0.85' is in other units than '37%'"),
        (["12", "13", "14k"], "line 4: column 'x': '14k' is in other units"),
        (["1.5 kg", "2.5 kg", *(f"{n} g" for n in range(12))], "is in other units"),
        ([f"24-01-{n:02}" for n in range(1, 32)], "may have the year first"),
        ([f"{n:02}.20{n + 10}" for n in range(1, 13)], "may be a month and year"),
        ([f"{n}.50{'-' * (n % 3 > 0)}" for n in range(40)], "'1.50-' is not a number"),
        (["13/01/2024", "01/13/2024", "01/01/2024"], "the other way round"),
        ([*(f"{n}.5" for n in range(30)), *["<0.5"] * 20], "'<0.5' is not a number"),
        ([f"2024-01-{n:02} 09:00 EST" for n in range(1, 29)], "is not a valid date"),
    ],
)
def test_a_doubtful_column_stops_the_import(c45py, cells, message):
    assert message in imported(c45py, cells)
    assert not Path("t.data").exists()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("", "label"),
        ("Unnamed: 0", "label"),
        ("customerId", "label"),
        ("ID", "label"),
        ("EMPID", "label"),
        ("Ticket #", "label"),
        ("serial", "label"),
        ("lines of code", None),
        ("age", None),
        ("paid", None),
        ("price index", None),
    ],
)
def test_identifiers_are_known_by_name_even_with_gaps_and_repeats(c45py, name, expected):
    numbers = [5000 + n // 3 * 7 for n in range(90)]
    assert imported(c45py, numbers, name=name) == (expected or numbers)


def test_na_in_the_target_is_settled_or_asked_about(c45py):
    write(csv="x,y\n" + "1,low\n2,NA\n3,high\n" * 4)
    assert "--keep-value NA or --unknown NA" in c45py("import t.csv --target y").err
    c45py("import t.csv --target y --keep-value NA")
    assert load().schema.classes == ("NA", "high", "low")
    assert "left out 4 rows with no 'y'" in c45py("import t.csv --target y --unknown NA -f u").err


def test_many_values_are_ignored_only_if_they_are_noise(c45py):
    rng = random.Random(0)
    rows = [(f"z{rng.randrange(99)}", rng.randrange(99)) for _ in range(3000)]
    rows = [(zip_code, f"s{n}", "ab"[rng.random() < 0.4 + n % 2 * 0.2]) for zip_code, n in rows]
    write(csv=as_csv([["area", "shop", "y"], *rows]))
    assert "no relation to the class" in c45py("import t.csv --target y").err
    assert [a.kind.value for a in load().schema.attributes] == ["ignore", "discrete", "discrete"]


def test_a_category_that_falls_only_among_the_test_cases_is_not_declared(c45py):
    rows = [(f"rare{n}" if n < 8 else "usual", "ab"[n % 2]) for n in range(40)]
    write(csv=as_csv([["x", "y"], *rows]))
    c45py("import t.csv --target y --test 50")
    application = load()
    assert set(application.schema.attributes[0].values) == set(table(application.data)["x"])
    n_new = Path("t.test").read_text().count("rare")
    assert f"read {n_new} new values of attribute 'x' as unknown" in c45py("-f t").err


def test_a_reading_can_be_edited_and_goes_with_the_model(c45py):
    write(csv="x,y\n" + "5%,a\n90%,b\n" * 5, cases="x\n85%\nnone\n")
    c45py("import t.csv --target y")
    names = Path("t.names").read_text()
    assert 'x: continuous.  | read {units = ["%"]}' in names
    c45py("-f t")
    assert "line 3: attribute 'x': 'none' is not a number" in c45py("predict -f t").err
    write(names=names.replace('["%"]', '["%"], unknown = ["none"]'))
    assert c45py("predict -f t").out.endswith("1,?,b,0.6885\n2,?,a,0.5000\n")
    write(cases="x\n0.85\n")
    assert "'0.85' has no unit" in c45py("predict --model t.tree t.cases").err
    write(names=names.replace("units", "unit"))
    assert "t.names, line 6: the reading" in c45py("-f t").err


@pytest.mark.parametrize("pattern", ["Rs. {}", "{} L/100km", "20{}Q1", "{}Feb2021", "K{}"])
def test_a_quantity_that_cannot_be_read_is_not_dropped_in_silence(c45py, pattern):
    write(csv=as_csv([["x", "y"], *([pattern.format(n), "ab"[n % 2]] for n in range(10, 28))]))
    is_named = "is not read as a number or date" in c45py("import t.csv --target y").err
    assert is_named == (pattern != "K{}")


@pytest.mark.parametrize(
    ("usual", "beside", "stray", "message"),
    [
        ("3.100", "1,50", "12.5", "line 52: attribute 'x': '12.5' does not fit"),
        ("3.100", "1", "12,5", "say which with --decimal"),
        ("3,100", "1", "1,20", "could have a decimal mark or a thousands separator"),
        ("01/03/2024", "25/03/2024", "01/13/2024", "line 52: attribute 'x': '01/13/2024' does"),
    ],
)
def test_one_cell_does_not_settle_many(c45py, usual, beside, stray, message):
    write(csv="x;z;y\n" + f"{usual};{beside};a\n" * 50 + f"{stray};{beside};b\n")
    result = c45py("import t.csv --target y")
    assert (result.status, message in result.err) == (1, True), result.err


def test_a_date_that_settles_many_is_named(c45py):
    write(csv="x,y\n" + "01/03/2024,a\n" * 50 + "01/13/2024,b\n")
    warning = c45py("import t.csv --target y").err
    assert "month first, on the strength of '01/13/2024' on line 52" in warning


def test_na_stays_a_code_beside_a_rare_word(c45py):
    write(csv="region,n,y\n" + "EMEA,1,a\nNA,2,b\n" * 20 + "Other,NA,a\n")
    assert "kept 'NA' as a value" in c45py("import t.csv --target y").err
    assert Path("t.data").read_text().splitlines()[1] == "NA,2,b"


def test_na_is_unknown_among_truth_values_as_r_writes_them(c45py):
    write(csv="active,n,y\n" + "TRUE,1,a\nFALSE,2,b\nNA,NA,a\n" * 20)
    assert c45py("import t.csv --target y").err == ""
    assert Path("t.data").read_text().splitlines()[2] == "?,?,a"


def test_one_million_settles_many_thousands(c45py):
    write(csv="x,y\n" + '"150,000",a\n' * 60 + '"1,250,000",b\n')
    assert c45py("import t.csv --target y").status == 0
    assert table(load().data)["x"][0] == 150_000


def test_one_cell_does_not_settle_another_column(c45py):
    write(csv="x,z,y\n" + '"3,100",1,a\n' * 50 + '"4,100",12.5,b\n')
    assert "say which with --decimal" in c45py("import t.csv --target y").err
