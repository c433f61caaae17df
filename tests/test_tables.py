"""Every format and shape of table gives the clean table's result, or an error that says why not."""

import csv
import datetime
import decimal
import gzip
import io
import random
import re
import subprocess
from pathlib import Path

import pyarrow as pa
import pytest
from conftest import classifier_in, load, table, write
from processes import finish, launch
from pyarrow import parquet
from support.databases import started
from support.exported import Table, by_python, rows_by_sql
from support.tables import random_table, write_arff, write_parquet, write_text, write_workbook

from c45py._kernels.parse.table_rows import RowSplitter
from c45py.io.tables.grid import grid_of_text


def model_and_scores(c45py, path):
    result = c45py("import", path, "--target outcome -f t --force")
    assert result.status == 0, result.err
    assert c45py("-f t -m 1 -g -c 100").status == 0
    return classifier_in("t.tree"), c45py("predict --model t.tree --strict", path).out


@pytest.mark.parametrize("seed", range(12))
def test_every_format_and_dialect_gives_the_same_model_and_scores(c45py, monkeypatch, seed):
    if seed % 2:
        monkeypatch.setattr("c45py.io.tables.delimited.BLOCK_BYTES", 1500)
        monkeypatch.setattr("c45py.io.tables.delimited.BYTES_PER_COLUMN", 1)
        monkeypatch.setattr("c45py.io.scoring.BLOCK_BYTES", 1500)
    columns = random_table(seed)
    if "ratio" in columns:  # the workbook's writer keeps 16 digits
        columns["ratio"] = [value and float(f"{value:.16g}") for value in columns["ratio"]]
    write_parquet("t.parquet", columns)
    write_arff("t.arff", columns)
    write_workbook("t.xlsx", {"cases": [list(columns), *zip(*columns.values(), strict=True)]})
    model, scores = expected = model_and_scores(c45py, "t.parquet")
    assert (model.count("\n") > 12, scores.count("\n")) == (True, 151)
    for path in ("t.arff", "t.xlsx"):
        assert model_and_scores(c45py, path) == expected, path
    classes = [row["predicted"] for row in csv.DictReader(io.StringIO(scores))]
    for dialect in range(4):
        names, *rows = write_text("t.csv", columns, 4 * seed + dialect)
        assert model_and_scores(c45py, "t.csv") == expected, dialect
        text = Table(names, ["TEXT"] * len(names), rows)
        query, source = (c45py("export -f t --to", to) for to in ("sql", "python"))
        assert query.err == ""
        engine = ("sqlite", "duckdb")[dialect % 2]
        for scored in (by_python(source.out, text), rows_by_sql(started(engine), query.out, text)):
            assert [predicted for predicted, _ in scored] == classes, dialect


@pytest.mark.parametrize("seed", range(20))
def test_rows_are_split_as_the_csv_module_wrote_them(seed):
    rng, text = random.Random(seed), io.StringIO()
    cells = ["".join(rng.choices('ab1 ,;"\n\té', k=rng.choice([0, 2, 9, 90]))) for _ in range(400)]
    rows = [[str(n), *cells[n : n + 4]] for n in range(0, 400, 4)]
    separator = rng.choice(",;\t")
    csv.writer(text, delimiter=separator, lineterminator=rng.choice(["\n", "\r\n"])).writerows(rows)
    grid = grid_of_text(RowSplitter(text.getvalue().encode(), separator, 5, True), 1)
    assert [grid.cells(n) for n in range(len(grid.lines))] == [[c.strip() for c in r] for r in rows]
    assert grid.lines[-1] == 100 + sum(cell.count("\n") for row in rows[:-1] for cell in row)


BODY = "".join(f"{n * 7 % 20}.5,{'uv'[n % 2]},{n * 3},{'ab'[n % 3 == 0]}\n" for n in range(30))
HEADER = "x,z,w,y\n"
SHAPES = {
    "titles": "Report\nYear,2024\n\n" + HEADER + BODY,
    "group names": "Inputs,,,Result\n" + HEADER + BODY,
    "units": HEADER + "kg,,cm,\n" + BODY,
    "separator line": "sep=,\n" + HEADER + BODY,
    "code fence": "```csv\n" + HEADER + BODY + "```\n",
    "header ending in a separator": "x,z,w,y,\n" + BODY,
    "rows ending in a separator": HEADER + BODY.replace("\n", ",\n"),
    "R's row names": HEADER + "".join(f'"{n}",{r}\n' for n, r in enumerate(BODY.split(), 1)),
    "spaces": (HEADER + BODY).replace(",", "  "),
    "notes": HEADER + BODY + "\nSum for plan 1: 90\n(30 rows)",
    "padded notes": HEADER + BODY + "Source: a survey,,,\n",
    "scattered notes": HEADER + BODY + ",,see over,\n",
    "total and mean": HEADER + BODY + "300,Total,1305,-\n10,Mean,43.5,0.3\n",
    "mean after a dash": HEADER + BODY + "-,Mean,43.5,-\n",
    "total first": HEADER + "300,Total,1305,all\n" + BODY,
    "total and source": HEADER + BODY + "300,Total,1305,30\n\nSource: a survey, 2020\n",
    "a note with commas": HEADER + BODY + "\nNotes: p, q, r, and s\n",
    "bars at the edges": "".join(f"|{r.replace(',', '|')}|\n" for r in (HEADER + BODY).split()),
    "total in another column": HEADER + BODY + ",Total,1305,130\n",
    "total without gaps": HEADER + BODY + "300,Sum,1305,a\n",
    "total without a word": HEADER + BODY + ",,1305,\n",
    "subtotals": HEADER + BODY.replace("\n7.5", "\n9,North subtotal,9,\n7.5"),
    "joined files": HEADER + BODY.replace("\n7.5", f"\n\ufeff{HEADER}7.5"),
    "empty rows": HEADER + BODY.replace("\n7.5", "\n\n,,,\n7.5") + ",,,\n,,,\n",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_clean_tables_cases_and_accounts_for_the_rest(c45py, shape):
    write("clean", csv=HEADER + BODY)
    write(csv=SHAPES[shape])
    assert c45py("import clean.csv --target y").err == ""
    result = c45py("import t.csv --target y")
    assert table(load().data) == table(load("clean").data)
    n_lines = sum(map(bool, SHAPES[shape].splitlines()))
    counts = re.findall(r"(?:left out|skipped) (\d+)", result.err)
    assert 1 + 30 + sum(map(int, counts)) == n_lines
    c45py("-f clean")
    if shape != "empty rows":
        assert c45py("predict -f clean t.csv").out.count("\n") == 31


def test_total_may_be_a_category(c45py):
    write(csv="loss,x,y\n" + "Partial,1,a\nTotal,9,b\n" * 10 + "Total,,b\n")
    write("u", csv=HEADER + BODY.replace("\n7.5,v,3", "\n7.5,Total Wine,"))
    assert "(30 cases)" in c45py("import u.csv --target y").out
    assert "(21 cases)" in c45py("import t.csv --target y").out
    c45py("-f t")
    write(cases="loss,x\nPartial,1\nTotal,\n")
    assert c45py("predict -f t").out.count("\n") == 3


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        (
            HEADER + BODY.replace(",u,6,", ',"u,6,').replace(",u,18,", ',u",18,'),
            0,
            "line 4: a quote",
        ),
        (
            HEADER + BODY.replace(",u,6,", ',"u,x,6,'),
            1,
            "line 4: '14.5, \"u, x, 6, a' has 5 fields",
        ),
        (
            HEADER + BODY + "1.5,u",
            1,
            "line 32: '1.5, u' has 2 fields, but the table has 4 columns; the file may be cut",
        ),
        (
            HEADER + BODY.replace(",a\n", ",alpha\n") + "1.5,u,3,alp",
            1,
            "line 32: the file may be cut",
        ),
        (
            HEADER.encode() + (BODY + "1,é,1,a\n").encode() + b"1,\xe9,1,a\n",
            1,
            "but line 33 is in another encoding",
        ),
        (BODY, 1, "line 1: this row looks like a case"),
        ("x,x,y\n1,2,a\n", 1, "two columns are named 'x'"),
        (HEADER, 1, "has no rows"),
        (b"\xef\xbb\xbf\n", 1, "t.csv is empty"),
        (gzip.compress((HEADER + BODY).encode())[:-20], 1, "cannot read t.csv"),
        (b"PAR1 and no more", 1, "cannot read t.csv as Parquet"),
        (b"PK\x03\x04 and no more", 1, "cannot read t.csv as a workbook"),
    ],
    ids=range(12),
)
def test_damage_is_named(c45py, content, status, message):
    write(csv=content)
    result = c45py("import t.csv --target y")
    assert (result.status, message in result.err) == (status, True), result.err
    assert status or "(30 cases)" in result.out


def test_a_table_without_a_header(c45py):
    write(csv=BODY.replace("u,", "St. Ives|x,").replace(".5,", "%,"))
    assert c45py("import t.csv --no-header --target 4 --test 30").err == ""
    assert [a.name for a in load().schema.attributes][:2] == ["column 1", "column 2"]
    c45py("-f t -m 1")
    assert c45py("predict --model t.tree t.csv --strict").out.count("\n") == 31
    assert c45py("predict --model t.tree t.test --strict").out.count("\n") == 10


def test_a_named_encoding_serves_later_tables_too(c45py):
    write(csv=("город,y\n" + "Москва,a\nЖжжж,b\n" * 5).encode("cp1251"))
    assert "read as Windows-1252" in c45py("import t.csv --target y -f u").err
    assert c45py("import t.csv --target y --encoding cp1251").err == ""
    assert table(load().data)["город"][:2] == ["Москва", "Жжжж"]
    c45py("-f t")
    assert c45py("predict --model t.tree t.csv --strict").out.endswith("10,b,b,0.6885\n")
    assert c45py("import t.csv --target y --encoding rot13").status == 2


@pytest.mark.parametrize("path", ["t.csv", "t.parquet"])
def test_standard_input(c45py, path):
    write_text("t.csv", random_table(0), 3)
    write_parquet("t.parquet", random_table(0))
    expected = model_and_scores(c45py, path)[1]
    for arguments in ("import - --target outcome -f u", "predict -f t -"):
        with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
            result = finish(launch(arguments, stdin=cat.stdout))
    assert (Path("u.data").read_bytes(), result.out) == (Path("t.data").read_bytes(), expected)


def test_a_row_may_be_megabytes_long(c45py):
    rows = [[f"gene{n}" for n in range(30_000)] + ["y"]]
    rows += [[f"{row}.{'5' * 80}"] * 30_000 + ["ab"[row % 2]] for row in range(4)]
    write(csv="".join(",".join(row) + "\n" for row in rows))
    assert "(4 cases)" in c45py("import t.csv --target y").out


def test_sheets(c45py):
    rows = [["x", "y"], [1.001, "a"], ["2,5", "b"], ["=1/0", "a"], [4, "b"]]
    write_workbook(
        "t.xlsx", {"About": [["A survey"]], "2024": [["Title"], [], *rows], "2025": rows}
    )
    assert "has the sheets '2024', '2025'; choose" in c45py("import t.xlsx --target y").err
    assert "has no sheet 'Abuot'" in c45py("import t.xlsx --target y --sheet Abuot").err
    c45py("import t.xlsx --target y --sheet 2024")
    assert [table(load().data)["x"][row] for row in (0, 1, 3)] == [1.001, 2.5, 4]
    c45py("-f t")
    assert c45py("predict --model t.tree t.xlsx").out.count("\n") == 5


def test_typed_columns_keep_their_types_and_values(c45py):
    moment = datetime.datetime(2024, 1, 1, 10, 0, 0, 500, datetime.UTC)
    columns = {
        "id": [2**62 + 1, 2**62 + 2],
        "text": ["1,5", "2,25"],
        "X": [1.001, 2.5],
        "x": pa.array([0.1, 2], pa.float32()),
        "price": [decimal.Decimal("1.10"), decimal.Decimal("2.35")],
        "wait": [datetime.timedelta(seconds=1.5), datetime.timedelta(1)],
        "at": pa.array(
            [moment, moment + datetime.timedelta(hours=1)], pa.timestamp("ns", "+05:00")
        ),
        "tags": [[1], [2]],
        "y": [True, False],
    }
    Path("year=2024").mkdir()
    parquet.write_table(pa.table(columns), "year=2024/t.parquet")
    c45py("import year=2024/t.parquet --target y -f t")
    assert Path("t.data").read_text() == (
        "4611686018427387905,1.5,1.001,0.1,1.1,1.5,2024/01/01 10:00:00,?,true\n"
        "4611686018427387906,2.25,2.5,2,2.35,86400,2024/01/01 11:00:00,?,false\n"
    )
    assert [attribute.name for attribute in load().schema.attributes] == list(columns)


ARFF = """% a remark
@relation r
@attribute\t'it\\'s' INTEGER [0,9] % its range
@attribute day date "dd MMM yy"
@attribute y{None, null, 'a b'}
@data
1.2,'13 Jan 24',null,{2}
% another
2.7\t?\t'a b'
{1 '14 Jan 24'}, {0.5}
"""


def test_arff_as_weka_reads_it(c45py):
    write(arff=ARFF)
    c45py("import t.arff --target y")
    assert (
        Path("t.data").read_text() == "1.2,2024/01/13,null,2\n2.7,?,a b,1\n0,2024/01/14,None,0.5\n"
    )
    assert load().schema.case_weight == 3
    c45py("-f t")
    assert c45py("predict -f t t.arff").out.count("\n") == 4


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{None, null, 'a b'}", "{}", "line 5: attribute 'y' must be"),
        (
            "MMM yy",
            "MMM",
            "line 4: attribute 'day': the date format 'dd MMM' has a day but no year",
        ),
        ("null,{2}", "'50%'", "line 7: attribute 'y': '50%' is not one of"),
        ("2.7", "Infinity", "line 9: column \"it's\": 'Infinity' is beyond"),
        ("13 Jan", "33 Jan", "line 7: attribute 'day': '33 Jan 24' does not fit"),
        ("{1 ", "{7 ", "line 10: a sparse row"),
        ("2.7\t", "", "line 9: the row has 2 values"),
        ("@data", "", "has no line @data"),
    ],
)
def test_bad_arff(c45py, old, new, message):
    write(arff=ARFF.replace(old, new))
    assert message in c45py("import t.arff --target y").err
