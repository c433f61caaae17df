"""Columns whose types other programs change on the way to scoring."""

import csv
import datetime
import io

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import csv as arrow_csv, parquet
from support.databases import started
from support.exported import Table, by_python, rows_by_sql


def trained(c45py, column):
    """Each value has its own class, so that every threshold matters."""
    labels = ["ab"[n % 2] for n in range(len(column))]
    parquet.write_table(pa.concat_tables([pa.table({"x": column, "y": labels})] * 200), "t.parquet")
    summary = c45py("import t.parquet --target y").out
    assert c45py("-f t --json").json["training"]["errors"] == 0
    return labels, summary


@pytest.mark.parametrize("route", ["parquet", "csv", "python", "sqlite", "duckdb", "postgres"])
def test_float32_is_scored_alike_once_widened(c45py, route):
    values = [-7.3e-9, -1e-9, 0.1, 0.2, 0.3, 0.7, 4.9, 5.1, 1234.567, 1234.5671, 1.1e20, 1.3e20]
    singles = np.array(values, np.float32)
    labels, _ = trained(c45py, singles)
    doubles = singles.astype(np.float64)
    cases = Table(["x"], ["DOUBLE"], doubles[:, None].tolist())
    if route in ("parquet", "csv"):
        save = parquet.write_table if route == "parquet" else arrow_csv.write_csv
        save(pa.table({"x": doubles}), f"new.{route}")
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
