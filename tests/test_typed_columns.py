"""Columns whose types other programs change on the way to scoring."""

import csv
import datetime
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter
from conftest import rows, write
from processes import finish, launch
from pyarrow import csv as arrow_csv, parquet
from support.databases import started
from support.exported import Table, by_python, rows_by_sql
from support.tables import write_workbook

from c45py import C50Classifier, load


def trained(c45py, column):
    """Each value has its own class, so that every threshold matters."""
    labels = ["ab"[n % 2] for n in range(len(column))]
    parquet.write_table(pa.concat_tables([pa.table({"x": column, "y": labels})] * 200), "t.parquet")
    summary = c45py("import t.parquet --target y").out
    assert c45py("-f t --json").json["training"]["errors"] == 0
    return labels, summary


@pytest.mark.parametrize("digits", [17, 15])
@pytest.mark.parametrize(
    "route", ["parquet", "csv", "cases", "python", "sqlite", "duckdb", "postgres"]
)
def test_float32_is_scored_alike_once_widened(c45py, route, digits):
    values = [-7.3e-9, -1e-9, 0.1, 0.2, 0.3, 0.7, 4.9, 5.1, 1234.567, 1234.5671, 1.1e20, 1.3e20]
    singles = np.array(values, np.float32)
    labels, _ = trained(c45py, singles)
    doubles = np.array([float(f"{each:.{digits}g}") for each in singles.tolist()])
    cases = Table(["x"], ["DOUBLE"], doubles[:, None].tolist())
    if route in ("parquet", "csv", "cases"):
        save = parquet.write_table if route == "parquet" else arrow_csv.write_csv
        save(pa.table({"x": doubles}), f"new.{route}")
        write("new", cases="".join(f"{each},?\n" for each in doubles.tolist()))
        rows = csv.DictReader(io.StringIO(c45py(f"predict -f t new.{route}").out))
        assert [row["predicted"] for row in rows] == labels
    elif route == "python":
        assert [r[0] for r in by_python(c45py("export -f t --to python").out, cases)] == labels
    else:
        query = c45py(f"export -f t --to sql --dialect {route}").out
        assert [row[0] for row in rows_by_sql(started(route), query, cases)] == labels


def test_durations_are_seconds_everywhere(c45py):
    durations = [datetime.timedelta(minutes=n, milliseconds=500) for n in (1, 5, 90, 3000)]
    labels, summary = trained(c45py, durations)
    assert "in seconds" in summary
    cases = Table(["x"], ["INTERVAL"], [[each] for each in durations])
    assert [row[0] for row in by_python(c45py("export -f t --to python").out, cases)] == labels
    assert "as a number of seconds" in c45py("export -f t --to sql").err


@pytest.mark.parametrize("name", ["t.csv", "l'été.csv"])
def test_no_output_replaces_the_table_that_was_imported(c45py, name):
    arrow_csv.write_csv(pa.table({"x": [1.5, 2.5] * 9, "y": ["a", "b"] * 9}), name)
    c45py("import --target y -f t", name)
    c45py("-f t")
    for command in ("export -f t --to csv -o", "predict --model t.tree t.data -o"):
        assert "would overwrite the input file" in c45py(command, name).err


@pytest.mark.parametrize(
    ("declared", "given"),
    [("100.0, 101.0", ["100", "101"]), ("true, false", ["1", "0.0"]), ("1, 0", ["TRUE", "false"])],
)
def test_a_category_is_matched_after_a_change_of_type(c45py, declared, given):
    first, second = declared.split(", ")
    write(names=f"a, b.\nx: {declared}.", data=f"{first},a\n{second},b\n" * 5)
    c45py("-f t")
    Path("new.csv").write_text("\n".join(["x", *given, ""]))
    rows = csv.DictReader(io.StringIO(c45py("predict -f t new.csv --strict").out))
    assert [row["predicted"] for row in rows] == ["a", "b"]
    cases = Table(["x"], ["TEXT"], [[each] for each in given])
    by_sql = rows_by_sql(started("sqlite"), c45py("export -f t --to sql").out, cases)
    for found in (by_sql, by_python(c45py("export -f t --to python").out, cases)):
        assert [row[0] for row in found] == ["a", "b"]


def test_a_merged_cell_belongs_to_each_of_its_rows(c45py):
    with xlsxwriter.Workbook("t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range(0, 1, 0, 3, "A title")
        sheet.merge_range(1, 1, 2, 1, "region")
        sheet.merge_range(1, 3, 2, 3, "y")
        sheet.write_column(1, 2, ["x", "(cm)"])
        for top, region in ((3, "north"), (8, "south")):
            sheet.merge_range(top, 1, top + 4, 1, region)
            for row in range(top, top + 5):
                sheet.write_row(row, 2, [row / 4, "ab"[row % 2]])
    c45py("import t.xlsx --target y")
    regions = [line.split(",")[0] for line in Path("t.data").read_text().splitlines()]
    assert regions == ["north"] * 5 + ["south"] * 5


def test_a_sheet_without_the_class_is_as_good_for_scoring(c45py):
    trained(c45py, [1.5, 2.5])
    write_workbook("new.xlsx", {"Past": [["x", "y"], [1.5, "a"]], "Today": [["x"], [2.5]]})
    assert "choose one with --sheet" in c45py("predict -f t new.xlsx").err
    assert "Evaluation on 1 case" in c45py("evaluate -f t new.xlsx").out


def test_a_kept_duration_is_in_seconds(c45py):
    trained(c45py, [1, 2])
    spans = [datetime.timedelta(hours=2), None]
    parquet.write_table(pa.table({"x": [1, 2], "span": spans}), "u.parquet")
    scored = csv.DictReader(io.StringIO(c45py("predict -f t u.parquet --keep-columns span").out))
    assert [row["span"] for row in scored] == ["7200", ""]


@pytest.mark.parametrize("has_index", [False, True])
@pytest.mark.parametrize("names", [None, ["1", "2", "3"]])
def test_a_header_of_numbers_is_not_scored(c45py, names, has_index):
    rng = np.random.default_rng(0)
    cells = rng.integers(1, 6, (100, 3)) if names else rng.normal(size=(100, 3)).round(2)
    frame = pd.DataFrame(cells, columns=names)
    model = C50Classifier().fit(frame, np.where(cells[:, 0] > cells[:, 0].mean(), "a", "b"))
    model.save("m")
    (frame.iloc[:, ::-1] if names else frame).to_csv("t.csv", index=has_index)
    scored = rows(c45py("predict --model m t.csv"))
    assert [row["predicted"] for row in scored] == model.predict(frame).tolist()


@pytest.mark.parametrize("unit", ["Y", "Q", "M", "W", "D"])
def test_periods_are_their_first_days(c45py, unit):
    periods = pd.Series([*pd.period_range("2018-01-01", periods=6, freq=unit), None] * 20)
    frame = pd.DataFrame({"x": periods, "y": list("aaabbbb") * 20})
    frame.to_parquet("t.parquet")
    frame.assign(x=periods.dt.start_time).to_csv("u.csv", index=False)
    c45py("import u.csv --target y")
    assert finish(launch("import t.parquet --target y")).status == 0  # before pandas is loaded
    assert c45py("import t.parquet --target y -f v").status == 0
    assert Path("t.data").read_text() == Path("v.data").read_text() == Path("u.data").read_text()


def model_of_csv(c45py):
    c45py("import t.csv --target y")
    c45py("-f t")
    return load("t.tree")


def test_durations_are_refused_where_days_were_learnt(c45py):
    frame = pd.DataFrame({"x": pd.to_timedelta([1, 20] * 9, unit="D"), "y": list("ab") * 9})
    frame.to_csv("t.csv", index=False)
    model = model_of_csv(c45py)
    with pytest.raises(ValueError, match="was learnt in 'days'"):
        model.predict(frame)


@pytest.mark.parametrize(
    ("cases", "options"),
    [
        ("-999.0,a\n1.0,a\n2.0,b\n", "--unknown -999"),
        ("1,a\n1.0,a\nbeta,b\n", "--unknown x=1 --keep-value x=1.0"),
    ],
)
def test_a_marker_may_have_gained_a_decimal_point_unless_that_is_kept(c45py, cases, options):
    write(csv="x,y\n" + cases * 5)
    c45py("import t.csv --target y --type x=discrete", options)
    assert Path("t.data").read_text().startswith("?,a\n1.0,a\n")


def test_a_category_that_pandas_read_as_missing_is_noticed(c45py):
    write(csv="x,n,y\n" + "None,1.5,a\nLow,1.5,b\nHigh,2.5,b\n" * 9)
    model = model_of_csv(c45py)
    with pytest.warns(UserWarning, match="keep_default_na"):
        model.predict(pd.read_csv("t.csv"))
    as_typed = pd.read_csv("t.csv", dtype=str, keep_default_na=False)
    assert model.predict(as_typed).tolist() == as_typed["y"].tolist()


@pytest.mark.parametrize("cases", ["0,1,2\n", "0,1,2\n3,3,3\n1,0,0\n"])
def test_a_case_that_counts_from_zero_is_scored(c45py, cases):
    cells = np.random.default_rng(0).integers(0, 4, (100, 3))
    C50Classifier().fit(cells, cells[:, 0] > 1).save("m")
    write(cases=cases)
    result = c45py("predict --model m t.cases")
    assert len(rows(result)) == cases.count("\n")
    assert "took this row for a case" in result.err
    write(cases=cases.replace(",", ";").replace("\n", ";?\n"))
    assert len(rows(c45py("predict --model m t.cases"))) == cases.count("\n")


def test_a_repeated_header_of_numbers_is_left_out(c45py):
    write(csv=("0,1,2\n" + "0.5,1.5,0\n1.5,2.5,1\n" * 5) * 2)
    assert "(20 cases)" in c45py("import t.csv --target 3").out


def test_durations_are_scored_where_seconds_were_learnt(c45py):
    write(csv="x,y\n" + "5 s,a\n90 s,b\n" * 9)
    model = model_of_csv(c45py)
    frame = pd.DataFrame({"x": pd.to_timedelta([5, 90], unit="s")})
    assert model.predict(frame).tolist() == ["a", "b"]
