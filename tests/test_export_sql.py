"""What is particular to SQL: the databases' types, settings, names and limits."""

import contextlib
import sqlite3

import numpy as np
import pytest
from conftest import write
from support.databases import Table, started
from support.exported import (
    by_predict,
    by_sql,
    differences,
    faults,
    rows_by_sql,
    run,
    sample_cases,
)
from support.synthetic import write_application
from test_export_scoring import (
    EMPTY,
    OPTIONS,
    STEM,
    classes_by_sql,
    exported,
    node,
    texts,
    train,
    write_tree,
)

from c45py._kernels.format.case_lines import escaped
from c45py.cli.export import export
from c45py.export.sql import syntax
from c45py.export.sql.dialects import mysql
from c45py.export.sql.dialects.table import DIALECTS

CASE_BLIND = {
    "sqlite": "TEXT COLLATE NOCASE",
    "duckdb": "TEXT COLLATE NOCASE",
    "postgres": "TEXT COLLATE blind",
    "mysql": "VARCHAR(9) CHARACTER SET latin1 COLLATE latin1_general_ci",
    "spark": "STRING COLLATE UTF8_LCASE",
}
BLIND = """CREATE COLLATION IF NOT EXISTS blind
    (provider = icu, locale = 'und-u-ks-level1', deterministic = false)"""
ZONE = {  # a type that has one, and how a session's is set
    "duckdb": ("TIMESTAMPTZ", "SET TimeZone = '{}'"),
    "postgres": ("TIMESTAMPTZ", "SET TimeZone = '{}'; SET DateStyle = 'SQL, DMY'"),
    "spark": ("TIMESTAMP", "SET TIME ZONE '{}'"),
}
ODD_SETTINGS = {
    "postgres": ["SET standard_conforming_strings = off"],
    "mysql": [
        "SET sql_mode = 'ANSI,TRADITIONAL,NO_BACKSLASH_ESCAPES,ONLY_FULL_GROUP_BY'",
        "SET NAMES utf8mb4 COLLATE utf8mb4_unicode_ci",
    ],
}


def test_the_option_offers_every_dialect():
    [option] = (each for each in export.params if each.name == "dialect")
    assert list(option.type.choices) == list(DIALECTS)


@pytest.mark.parametrize("options", OPTIONS)
def test_the_default_text_also_runs_in_duckdb(options):
    write_application(STEM, 2, 400, 0.1, 0.1, costs="-p" in options)
    run("-f", STEM, *options.split())
    cases, duckdb = sample_cases(STEM, 100), started("duckdb")
    results = rows_by_sql(duckdb, exported("sql", "--probabilities"), cases)
    assert differences(results, by_predict(STEM, cases)) == []
    in_order = [(row[-3], row[-2]) for row in duckdb.query(exported("sql"))[1]]
    assert in_order == [(str(place), result[0]) for place, result in enumerate(results)]


def test_a_tree_reads_as_a_nested_case():
    rows = ["p,1,a", "p,2,b", "q,1,c", "q,2,c"] * 4
    train("a, b, c.\nv: p, q.\nx: continuous.\n", rows)
    case = """
    CASE
      WHEN "v#0" = 'p' THEN CASE
        WHEN "x#1" <= 1 THEN 4  -- a
        WHEN "x#1" > 1 THEN 5  -- b
        ELSE -2 END
      WHEN "v#0" = 'q' THEN 2  -- c
      ELSE -1 END
"""
    assert case in exported("sql", "--dialect", "postgres")


@pytest.mark.parametrize(
    ("kind", "types", "low", "high"),
    [
        ("continuous", ["REAL", "DECIMAL(9, 3)", "DOUBLE", "CHAR(9)"], "0.1", "0.101"),
        ("continuous", ["DOUBLE"], "0.30000000000000004", "0.3000000000000001"),
        ("continuous", ["FLOAT"], "10000", "10000.04"),
        ("continuous", ["FLOAT"], "0.1", "0.1000001"),
        ("continuous", ["FLOAT"], "123456.78", "123456.79"),
        ("continuous", ["FLOAT"], "-12345.68", "-12345.67"),
        ("continuous", ["BOOLEAN"], "0", "1"),
        ("continuous", ["BIGINT"], "-9000000001", "-9000000000"),
        ("date", ["DATE", "TIMESTAMP"], "2024-02-29", "2024-03-01"),
        ("time", ["TIME"], "09:05:00", "09:05:01"),
        ("timestamp", ["TIMESTAMP"], "2024-01-01 00:00:29", "2024-01-01 00:00:30"),
    ],
)
def test_columns_of_the_databases_own_types(database, kind, types, low, high):
    train(f"a, b.\nx: {kind}.\n", [f"{low},a", f"{high},b"] * 4)
    if (database.dialect, kind) == ("spark", "time"):
        pytest.skip("Spark's tables have no such type")
    for each in types:
        assert classes_by_sql(database, Table(["x"], [each], [[low], [high]])) == ["a", "b"], each


def test_categories_may_be_of_a_type_that_is_no_number(database):
    if database.dialect in ("sqlite", "spark"):
        pytest.skip("it has no such type")
    low, high = (f"00000000-0000-4000-8000-00000000000{n}" for n in "ab")
    train(f"a, b.\nx: {low}, {high}.\n", [f"{low},a", f"{high},b"] * 4)
    assert classes_by_sql(database, Table(["x"], ["UUID"], [[low], [high]])) == ["a", "b"]


def test_a_moment_is_the_same_in_any_sessions_zone(database):
    train("a, b.\nx: timestamp.\n", ["2024-02-01 12:00:00,a", "2024-02-01 12:01:00,b"] * 4)
    moments = ["2024-02-01 21:00:00+09:00", "2024-02-01 07:01:00-05:00"]
    assert classes_by_sql(database, texts(x=moments)) == ["a", "b"]
    if database.dialect in ZONE:
        kind, setting = ZONE[database.dialect]
        database.load(Table(["x"], [kind], [[moment] for moment in moments]))
        query = exported("sql", "--dialect", database.dialect).removesuffix(";\n")
        outer = f"SELECT predicted FROM ({query}) AS scored ORDER BY x"
        try:
            for zone in ("Asia/Kathmandu", "America/St_Johns"):
                assert database.query(outer, [setting.format(zone)])[1] == [("a",), ("b",)]
        finally:
            database.query(setting.format("UTC"))


@pytest.mark.parametrize("options", ["", "-r"])
def test_a_collation_does_not_merge_categories(database, options):
    values = ["pink", "PINK", "pïnk"]
    rows = [f"{value},c{n}" for n, value in enumerate(values)] * 4
    train(f"c0, c1, c2.\nv: {','.join(values)}.\n", rows, *options.split())
    if database.dialect == "postgres":
        database.query(BLIND)
    cases = Table(["v"], [CASE_BLIND[database.dialect]], [[value] for value in values])
    assert classes_by_sql(database, cases) == ["c0", "c1", "c2"]


def test_settings_do_not_change_what_text_means(database):
    values = ["a\\", "\\'", "é", "b"]
    listed = ", ".join(map(escaped, values))
    rows = [f"{escaped(value)},2024-01-01,{escaped(value)}" for value in values] * 4
    formula = 'f := v = "b" or d > 2024/06/01.\n'
    train(f"{listed}.\nv: {listed}.\nd: date.\n{formula}", [*rows, *["é,2025-01-01,b"] * 4])
    cases = texts(v=[*values, "é", None], d=[*["2024-01-01"] * 4, "2025-01-01", None])
    settings = ODD_SETTINGS.get(database.dialect, [])
    results = by_sql(database, STEM, cases, "--probabilities", settings=settings)
    assert differences(results, by_predict(STEM, cases)) == []


def test_the_query_keeps_the_rows_and_columns_of_a_view(database):
    train("a, b.\nconfidence: continuous.\n", ["1,a", "2,b"] * 4)
    rows = [[2, 9], [1, 3], [2, 9], [None, 1]]
    database.load(Table(["confidence", "id"], ["INTEGER"] * 2, rows))
    name = "my_view" if database.dialect == "spark" else 'my "new". rows'
    table = f'{database.schema}."{name.replace('"', '""')}"'
    database.query(f"CREATE VIEW {database.identifier(name)} AS SELECT * FROM cases")
    try:
        names, found = database.query(
            exported("sql", "--dialect", database.dialect, "--table", table)
        )
    finally:
        database.query(f"DROP VIEW {database.identifier(name)}")
    assert names == ["confidence", "id", "predicted", "confidence_"]
    expected = [("2", "9", "b"), ("1", "3", "a"), ("2", "9", "b"), (None, "1", "a")]
    arranged = (
        (lambda rows: sorted(rows, key=str)) if database.dialect in ("mysql", "spark") else list
    )
    assert arranged(row[:3] for row in found) == arranged(expected)


def test_the_results_can_be_stored_whatever_the_classes_are_called(c45py, database):
    classes = ["yes", "YES", "é" * 70 + "1", "é" * 70 + "2", "\N{CAT}", "${x}"]
    rows = [f"{n},{escaped(name)}" for n, name in enumerate(classes)] * 4
    train(f"{', '.join(map(escaped, classes))}.\nx: continuous.\n", rows)
    result = c45py("export -f t --to sql --probabilities --dialect", database.dialect)
    database.load(texts(x=["1", "oops", None]))
    database.query("DROP TABLE IF EXISTS scored")
    database.query(f"CREATE TABLE scored AS {result.out}")
    names, found = database.query("SELECT * FROM scored WHERE x = '1'")
    assert names[:4] == ["x", "predicted", "confidence", "p(yes)"] and len(names) == 9
    assert found[0][1] == "YES" and found[0][2] == found[0][4]
    renamed = sum(name != f"p({each})" for name, each in zip(names[3:], classes, strict=True))
    assert result.err.count("so the added column is") == renamed > 0


def test_a_csv_file_is_scored_in_postgres(postgres):
    train("a, b.\nx: continuous.\n", ["1,a", "2,b"] * 4)
    write(csv="name,x\nann,2\nbob,\n")
    postgres.load_csv("t.csv", "today")
    rows = postgres.records(exported("sql", "--dialect", "postgres", "--table", "today"))
    assert [(row["name"], row["x"], row["predicted"]) for row in rows] == [
        ("ann", "2", "b"),
        ("bob", None, "a"),
    ]


def test_an_empty_table_gives_no_rows(database):
    train("a, b.\nx: continuous.\n", ["1,a", "2,b"] * 4)
    assert classes_by_sql(database, texts(x=[])) == []


@pytest.mark.parametrize("options", ["-b 100", "-b 100 -r"])
def test_many_trials(database, options):
    write_application(STEM, 3, 150)
    run("-f", STEM, *options.split())
    assert faults(database, STEM, sample_cases(STEM, 30)) == []


@pytest.mark.parametrize("options", ["", "-r"])
def test_many_classes(database, options):
    names = f"{', '.join(f'c{n}' for n in range(150))}.\nx: continuous.\n"
    train(names, [f"{n},c{n}" for n in range(150)] * 3, *options.split())
    assert faults(database, STEM, texts(x=["0", "77", "149", None])) == []


@pytest.mark.parametrize("kind", ["TEXT", "VARCHAR(255)"])
def test_many_attributes(database, kind):
    count, lines = 60, []
    for n in range(count):
        test = f'att="x{n}" forks="3"' + ' cut="0"' * (n % 2)
        lines += [node(count - n, 1, test), EMPTY, node(1, 0)]
    declared = "".join(f"x{n}: {'continuous' if n % 2 else '0, 1'}.\n" for n in range(count))
    write_tree(f"no, yes.\n{declared}", [*lines, node(0, 1)])
    cases = texts(**{f"x{n}": ["1", "0", None] for n in range(count)})
    assert faults(database, STEM, cases._replace(types=[kind] * count)) == []


@pytest.mark.parametrize(
    ("dialect", "names", "message"),
    [
        ("postgres", ["n" * 63 + "1", "n" * 63 + "2"], "PostgreSQL cannot tell the attributes"),
        ("mysql", ["É", "é"], "MySQL cannot tell the attributes"),
        ("spark", ["${x}", "y"], "for a variable"),
    ],
)
def test_names_that_a_database_cannot_take(c45py, dialect, names, message):
    declared = "".join(f"{escaped(name)}: continuous.\n" for name in names)
    train(f"a, b.\n{declared}", ["1,0,a", "2,0,b"] * 4)
    result = c45py("export -f t --to sql --dialect", dialect)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err


def test_a_tree_too_deep_for_mysql_is_refused(c45py):
    levels = range(DIALECTS["mysql"].most_levels + 1)
    tests = [[node(1, 1, f'att="x" forks="3" cut="{n}"'), EMPTY, node(1, 0)] for n in levels]
    write_tree("no, yes.\nx: continuous.\n", [*(line for t in tests for line in t), node(0, 1)])
    result = c45py("export -f t --to sql --dialect mysql")
    assert result.status == 1 and f"needs {len(levels)} levels" in result.err


def test_export_warns_of_a_query_too_long_for_mariadb(c45py, monkeypatch):
    train("a, b.\nx: continuous.\n", ["1,a", "2,b"] * 4)
    assert c45py("export -f t --to sql --dialect mysql").err == ""
    monkeypatch.setattr(mysql, "USUAL_PACKET", 100)
    result = c45py("export -f t --to sql --dialect mysql")
    assert result.status == 0 and "max_allowed_packet to at least 1M" in result.err


def test_more_attributes_than_a_database_has_columns(database):
    names = "a, b.\nid: label.\n" + "".join(f"x{n}: continuous.\n" for n in range(1999))
    train(names, ["k,1" + ",0" * 1998 + ",a", "k,2" + ",0" * 1998 + ",b"] * 4)
    loaded = 1999 if database.dialect == "sqlite" else 3
    database.load(texts(id=["k"], **{f"x{n}": ["2"] for n in range(loaded)}))
    _, rows = database.query(exported("sql", "--dialect", database.dialect))
    assert [row[:-1] for row in rows] == [("k", "2", "b")]


@pytest.mark.parametrize("options", ["-b 3 -p", "-b 3 -r"])
@pytest.mark.parametrize("added", ["", "--probabilities"])
def test_sqlite_does_work_in_proportion_to_the_rows(options, added):
    write_application(STEM, 3, 1500, costs="-r" in options)
    run("-f", STEM, *options.split())
    database = started("sqlite")

    def instructions(count):
        ticks = []
        database.load(sample_cases(STEM, count))
        database.connection.set_progress_handler(lambda: ticks.append(0), 1000)
        database.query(exported("sql", *added.split()))
        database.connection.set_progress_handler(None, 0)
        return len(ticks)

    assert instructions(2400) < 10 * instructions(300)


def test_sqlite_reads_literals_as_intended():
    decimals = np.random.default_rng(0).random(30_000).round(6).tolist()
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        rows = (f"({syntax.double(x)}, {x!r}, {syntax.threshold(x)})" for x in decimals)
        read = database.execute("VALUES " + ",".join(rows)).fetchall()
    assert [(exact, text <= cut) for exact, text, cut in read] == [(x, True) for x in decimals]


def test_constants_are_exact_and_round_to_single_precision(database):
    rng, dialect = np.random.default_rng(0), DIALECTS[database.dialect]
    halfway = (rng.integers(2**23, 2**24, 500) + 0.5) * 2.0 ** rng.integers(-50, 20, 500)
    numbers = sorted([*halfway.tolist(), *rng.random(500).tolist()])
    rows = dialect.rows({"x": float}, list(map(syntax.real, numbers)))
    _, found = database.query(f"WITH n(x) AS ({rows}) SELECT x, {dialect.single('x')} FROM n")
    assert sorted((float(x), float(single)) for x, single in found) == [
        (x, float(np.float32(x))) for x in numbers
    ]
