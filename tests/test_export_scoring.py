"""The exported SQL and Python against `c45py predict`."""

import ast
import csv
import datetime
import inspect
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import classifier_in, load, table, write
from support.exported import (
    Table,
    by_predict,
    by_sql,
    faults,
    load_module,
    run,
    sample_cases,
    scores_by,
    texts,
    train,
)
from support.synthetic import write_application

from c45py._kernels.format.case_lines import escaped
from c45py.export import runtime
from c45py.export.python_module import BORROWED
from c45py.export.sql.dialects.table import DIALECTS

STEM = Path("t")
OPTIONS = ["", "-r", "-p", "-s", "-b 4 -p -s", "-b 4 -r", "--learner c4.5", "-b 4"]


def exported(target, *options):
    return run("export", "-f", STEM, "--to", target, *options)


def write_tree(names, lines):
    """In C5.0's format."""
    write(
        names=names, tree='id="See5/C5.0 2.07 2020-01-01"\nentries="1"\n' + "\n".join([*lines, ""])
    )


def node(no, yes, test=""):
    kind = 0 if not test else 2 if "cut=" in test else 3 if "elts=" in test else 1
    return f'type="{kind}" class="no" freq="{no},{yes}" {test}'.rstrip()


EMPTY = 'type="0" class="no"'


def classes_by(scorer, cases):
    return [predicted for predicted, *_ in scores_by(scorer, STEM, cases)]


def classes_by_sql(database, cases, *options, settings=()):
    return [
        predicted for predicted, _ in by_sql(database, STEM, cases, *options, settings=settings)
    ]


@pytest.mark.parametrize("seed", range(24))
def test_random_applications(scorer, seed):
    write_application(STEM, seed, 400, 0.1, 0.1, weights=seed % 5 == 0, costs=seed % 3 == 0)
    run("-f", STEM, *OPTIONS[seed % len(OPTIONS)].split())
    assert faults(scorer, STEM, sample_cases(STEM, 150, seed)) == []


@pytest.mark.parametrize("options", ["", "-r", "-b 3", "-b 3 -r"])
@pytest.mark.parametrize("way", ["--balance", "--calibrate", "costs", "C5.0's file"])
def test_every_way_of_calibrating(scorer, options, way):
    write_application(STEM, 1, 400, 0.1, 0.1, costs=not way.startswith("--"))
    run("-f", STEM, *options.split(), *[way] * way.startswith("--"))
    if way == "C5.0's file":
        path = Path("t.rules" if "-r" in options else "t.tree")
        path.write_text(f'id="See5/C5.0 2.07 2020-01-01"\n{classifier_in(path)}\n')
    assert faults(scorer, STEM, sample_cases(STEM, 100)) == []


@pytest.mark.parametrize("options", ["", "-r"])
def test_a_classifier_without_tests(scorer, options):
    train("a, b.\nx: continuous.\n", ["1,a", "1,b", "1,b"], *options.split())
    assert faults(scorer, STEM, texts(x=["1", None, "1"])) == []


def test_a_deep_tree(scorer):
    depth, lines = (scorer and DIALECTS[scorer.dialect].most_levels) or 1500, []
    for level in range(depth):
        test = f'att="x" forks="3" cut="{level}"'
        lines += [node(depth - level, 2 * (depth - level) + 1, test), EMPTY]
        lines.append(node(*((3, 0) if level % 2 else (1, 2))))
    write_tree("no, yes.\nx: continuous.\n", [*lines, node(0, 1)])
    assert (
        faults(scorer, STEM, texts(x=["0", str(depth - 2), str(depth - 1), "2000", "N/A", None]))
        == []
    )
    rows = list(csv.DictReader(exported("csv").splitlines()))
    assert rows[-2]["conditions"].startswith(f"x > {depth - 2}") and len(rows) == depth + 1


def test_small_fractions_are_dropped_unless_all_are_small(scorer):
    values = [f"v{n}" for n in range(150)]
    below = [node(2, 2, 'att="x" forks="3" cut="0"'), EMPTY, node(0, 2), node(2, 0)]
    for last in (below, [node(4, 0)]):
        root = node(300, 300, 'att="v" forks="151"')
        write_tree(
            f"no, yes.\nv: {','.join(values)}.\nx: continuous.\n",
            [root, EMPTY, *below * 149, *last],
        )
        cases = texts(v=[None], x=["-1"])
        assert by_predict(STEM, cases)[0][0] == ("yes" if last is below else "no")
        assert faults(scorer, STEM, cases) == []


def test_a_value_in_no_group_stops_at_the_test(scorer):
    root = node(3, 5, 'att="v" forks="2" elts="a","c" elts="d"')
    write_tree("no, yes.\nv: a, b, c, d, e.\n", [root, node(3, 1), node(0, 4)])
    assert faults(scorer, STEM, texts(v=[*"abcde", "N/A", None])) == []


@pytest.mark.parametrize("bounds", [(1, 2, 3), (1, 1, 3), (1, 3, 3), (1e8, 1e8 + 1, 1e8 + 40)])
def test_the_edges_of_a_soft_threshold(scorer, bounds):
    test = 'att="x" forks="3" cut="{1}" low="{0}" mid="{1}" high="{2}"'.format(*bounds)
    write_tree("no, yes.\nx: continuous.\n", [node(7, 5, test), EMPTY, node(6, 1), node(1, 4)])
    near = [b * (1 + step * 2.0**-25) for b in bounds for step in range(-9, 10)]
    rows = [[x] for x in [*near, *np.linspace(bounds[0], bounds[2], 9).tolist()]]
    assert faults(scorer, STEM, Table(["x"], ["DOUBLE"], rows)) == []


@pytest.mark.parametrize("options", ["", "-r", "-p"])
def test_formulas_and_timestamps(scorer, options):
    rng, rows = random.Random(1), []
    for _ in range(400):
        when = datetime.datetime(2024, 2, 28) + datetime.timedelta(seconds=rng.randrange(250_000))
        x, y, kind = rng.randrange(100), rng.randrange(9), rng.choice("pq")
        rows.append(
            f"{when},{x},{y},{kind},{(when.day == 29) + (x > 12 * y) + (kind == 'p' and y > 3)}"
        )
    declared = "0, 1, 2, 3.\nwhen: timestamp.\nx: continuous.\ny: continuous.\nkind: p, q.\n"
    formulas = 'ratio := x / y.\nboth := kind = "p" and y > 3.\nattributes excluded: x, y, kind.\n'
    train(declared + formulas, rows, *options.split())
    cases = sample_cases(STEM, 150)
    cases.rows.extend(row.split(",")[:4] for row in rows[:100])
    assert all(word in exported("csv") for word in ("when", "ratio", "both"))
    assert faults(scorer, STEM, cases) == []


def random_formula(rng, depth, is_condition):
    def part(of_condition=False):
        return f"({random_formula(rng, depth - 1, of_condition)})"

    if is_condition:
        if depth <= 0:
            return rng.choice(['k = "p"', 'k <> "N/A"', "k = ?", "k = m", "x = N/A", "y = ?"])
        if rng.random() < 0.5:
            return f"{part(True)} {rng.choice(['and', 'or', '=', '<>'])} {part(True)}"
        return f"{part()} {rng.choice(['<', '<=', '=', '<>', '>=', '>'])} {part()}"
    if depth <= 0:
        return rng.choice(["x", "y", "x", "y", "day", "0.4", "3", "2020/01/01", "100000"])
    if rng.random() < 0.3:
        return rng.choice(["sin", "cos", "tan", "log", "exp", "int", "-", "+"]) + part()
    return f"{part()} {rng.choice('+-*///%^')} {part()}"


def to_twelve_digits(values):
    """The digits that a formula keeps. The bits after them depend on the machine's `pow`."""
    words = {None: "?", -1e39: "N/A"}
    return tuple(words.get(v) or (v if isinstance(v, str) else f"{v + 0.0:.12g}") for v in values)


@pytest.mark.parametrize("seed", range(3))
def test_every_operation_gives_the_same_value(scorer, seed):
    rng = random.Random(seed)
    numbers = ["0", "1", "-2", "27", "0.4", "2.5", "-1.25", "0.001", "123456.7", "3e38", "?", "N/A"]
    numbers += ["0.1", "1e-200", "-3e-290", "-1000"]
    choices = {"x": numbers, "y": numbers, "day": ["2020-02-29", "1900/03/01", "?"]}
    choices |= {"k": ["p", "q", "?", "N/A"], "m": ["q", "r", "?", "N/A"]}
    cases = texts(**{name: rng.choices(values, k=150) for name, values in choices.items()})
    formulas = {f"f{n}x": random_formula(rng, n % 4, n % 3 == 0) for n in range(36)}
    names = "no, yes.\nx: continuous.\ny: continuous.\nday: date.\nk: p, q.\nm: q, r.\n"
    tests = [
        f'type="1" att="{name}" val="t"' if n % 3 == 0 else f'type="2" att="{name}" val="N/A"'
        for n, name in enumerate(formulas)
    ]
    write(
        names=names + "".join(f"{name} := {text}.\n" for name, text in formulas.items()),
        data="".join(",".join(row) + ",no\n" for row in cases.rows),
        rules='id="See5/C5.0 2.07 2020-01-01"\nentries="1"\nrules="1" default="no"\n'
        + "\n".join([f'conds="{len(tests)}" cover="2" ok="2" lift="1" class="no"', *tests, ""]),
    )
    columns = table(load(rounds_division=True).data)  # as it is for a model of C5.0's
    expected = [
        to_twelve_digits(columns[name][n] for name in formulas) for n in range(len(cases.rows))
    ]
    if scorer:
        quoted = [scorer.identifier(f"{name}#{n}") for n, name in enumerate(formulas, len(choices))]
        steps = exported("sql", "--dialect", scorer.dialect).rpartition("\nSELECT ")[0]
        scorer.load(cases)
        _, rows = scorer.query(f"{steps}\nSELECT {', '.join(quoted)} FROM _inputs")
        values = ([v if v in (None, "t", "f") else float(v) for v in row] for row in rows)
        assert set(map(to_twelve_digits, values)) == set(expected)
        return
    module, computed = {}, []
    exec(exported("python"), module)
    for row in cases.rows:
        values = module["read_case"](
            dict(zip(cases.names, row, strict=True)), module["ATTRIBUTES"], True
        )
        computed.append(tuple(module["FORMULAS"][name].compute(values) for name in formulas))
    assert list(map(to_twelve_digits, computed)) == expected


@pytest.mark.parametrize("options", ["-p", "-r"])
def test_the_longest_formula_that_is_accepted(c45py, database, options):
    for length in range(31, 0, -1):
        names = f"a, b.\nx: date.\nf := x{'^1' * length}.\nattributes included: f.\n"
        train(names, ["2020-01-01,a", "2020-01-02,b"] * 5, options)
        if c45py("export -f t --to sql --dialect", database.dialect).status == 0:
            break
    assert 8 < length < 31
    assert faults(database, STEM, texts(x=["2020-01-01", "2020-01-02", None])) == []


def test_spellings_of_categories(scorer):
    values = ["Red", "pink", "PINK", "3", "NA", "Zürich", "two words"]
    rows = [f"{value},c{n}" for n, value in enumerate(values) for _ in range(3 + n)]
    train(f"c0, c1, c2, c3, c4, c5, c6.\nv: {','.join(values)}.\n", rows)
    sure = [*values, " red ", "RED", "Pink", "3.0", "na", "null", "", "?", "n/a", "blue", "Zurich"]
    assert faults(scorer, STEM, texts(v=sure, other=["k"] * len(sure))) == []
    doubtful = texts(v=["Zu\N{COMBINING DIAERESIS}rich", "3.00", "Two  Words"])
    if scorer:
        assert classes_by_sql(scorer, doubtful) == [None] * 3
        assert classes_by_sql(scorer, texts(v=["blue", "red", "?"]), "--strict") == [
            None,
            "c0",
            "c6",
        ]
        return
    assert faults(scorer, STEM, doubtful) == []
    for case in ({"v": "blue"}, {}):
        with pytest.warns(UserWarning, match="'v': .* so it is unknown"):
            assert load_module(exported("python"))(case).predicted == "c6"
        with pytest.raises(ValueError, match="attribute 'v'"):
            load_module(exported("python", "--strict"))(case)


@pytest.mark.parametrize(
    ("declared", "kind", "stored"),
    [
        ("t, f", "BOOLEAN", [True, False]),
        ("01, 02", "INTEGER", [1, 2]),
        ("1, 20000000", "DOUBLE", [1.0, 2e7]),
        ("1, 2.5", "DECIMAL(5, 2)", [1, 2.5]),
    ],
)
def test_categories_that_a_loader_converted(scorer, declared, kind, stored):
    first, second = declared.split(", ")
    train(f"a, b, c.\nv: {declared}.\n", [f"{first},a", f"{second},b"] * 3)
    assert classes_by(scorer, Table(["v"], [kind], [[value] for value in stored])) == ["a", "b"]


@pytest.mark.parametrize(
    ("kind", "low", "high", "bad"),
    [
        (
            "continuous",
            "1e-400",
            "2e0",
            ["12abc", "1,5", "inf", "1e39", "1e999", "$3", "1.2.3", "-"],
        ),
        ("date", "2023-02-28", "2024/02/29", ["2023-02-29", "01/02/2024", "2024-01-01 10:00", "7"]),
        ("time", "9:05", "17:00:01", ["24:00", "noon", ":", "1: :"]),
        ("timestamp", "2024-01-01", "2024-01-01T00:00:30", ["2024-13-01 00:00", "2024-01-01 3pm"]),
    ],
)
def test_bad_values_give_no_answer(scorer, kind, low, high, bad):
    train(f"a, b.\nx: {kind}.\n", [f"{low},a", f"{high},b"] * 4)
    if scorer:
        assert classes_by_sql(scorer, texts(x=[low, *bad, high])) == ["a", *[None] * len(bad), "b"]
        return
    predict = load_module(exported("python"))
    assert [predict({"x": value}).predicted for value in (low, high)] == ["a", "b"]
    for value in bad:
        with pytest.raises(ValueError, match="attribute 'x'"):
            predict({"x": value})


def test_the_decimal_comma_of_an_imported_table(scorer):
    names = "| Tables to be scored have a decimal comma.\na, b.\nx: continuous.\n"
    train(names, ["1.5,a", "2,b"] * 4)
    assert classes_by(scorer, texts(x=["1,5", "1,6"])) == ["a", "b"]
    assert classes_by(scorer, Table(["x"], ["DOUBLE"], [[1.5], [1.6]])) == ["a", "b"]
    if scorer:
        assert classes_by_sql(scorer, texts(x=["1.2"])) == [None]


@pytest.mark.parametrize("options", ["", "-r"])
def test_users_text_stays_text(scorer, options):
    words = ["it's", 'a "b" c', "back\\", "{0}%s", "--x;/*", "'''\"\"\"x`", "</script>", "é", "e"]
    words += [
        "\\' OR 1 = 1 --",
        "${java:user.dir}",
        ":x $$ @y #",
        "\N{CAT}",
        "\N{DOG}",
        "日本" * 40,
    ]
    names = ["id", "t", "x0", "c1", "a\"b'{}`\\", "select", "größe %s ;", "Long " * 11 + "name"]
    rng = random.Random(0)
    rows = [[rng.choice(words) for _ in names] for _ in range(6)] * 3
    rows += [
        [rng.choice(words) if n == k else word for n, word in enumerate(rows[0])]
        for k in range(len(names))
        for _ in range(60)
    ]
    listed = ", ".join(map(escaped, words))
    lines = [
        ",".join(map(escaped, [*row, words[sum(map(words.index, row)) % len(words)]]))
        for row in rows
    ]
    train(
        f"{listed}.\n" + "".join(f"{escaped(name)}: {listed}.\n" for name in names),
        lines,
        *options.split(),
    )
    assert faults(scorer, STEM, Table(names, ["TEXT"] * len(names), rows)) == []


def test_the_module_needs_nothing_but_python(samples):
    run("-f", "golf", "-b")
    Path("scorer.py").write_text(run("export", "-f", "golf", "--to", "python"))
    script = "import scorer; print(scorer.predict(dict.fromkeys(scorer.ATTRIBUTES)).predicted)"
    done = subprocess.run([sys.executable, "-ES", "-c", script], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) in [
        (name, "") for name in load("golf").schema.classes
    ]


def test_export_says_what_sql_cannot_read(c45py):
    write(csv="d,y\n" + "1st Jan 2024,a\n2nd Feb 2024,b\n" * 5)
    c45py("import t.csv --target y")
    c45py("-f t")
    assert "SQL cannot read the weekdays or ordinals" in c45py("export -f t --to sql").err
    source = c45py("export -f t --to python").out
    assert load_module(source)({"d": "3rd Mar 2024"}).predicted == "b"


def test_an_exported_module_is_valid_on_older_pythons():
    paths = list(Path(runtime.__file__).parent.glob("*.py"))
    assert len(paths) > 5
    for source in [*(path.read_text() for path in paths), *map(inspect.getsource, BORROWED)]:
        ast.parse(source, feature_version=(3, 11))
