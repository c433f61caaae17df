import pytest
from conftest import classifier_in, load, table, write
from support.databases import started
from support.exported import Table, by_python, rows_by_sql

from c45py.errors import InputError

NAMES = "a, b.\nx: continuous.\nx y: continuous.\ng: p, q.\nd: date.\nf := {}.\n"


def compute(formula, case="2,3,p,2024-03-01", **options):
    write(names=NAMES.format(formula), data=case + ",a\n")
    return table(load(**options).data)["f"][0]


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("x + x y * 2", 8),
        ("2^3^2", 64),
        ("-x^2", -4),
        ("(0-7) % x y", -1),
        ("int(2.5) + int(2.7)", 5),
        ("1/3", 0.333333333333),
        ("27/0.4", 67.5),
        ("4 / 9 > 0.43", "t"),
        ("0.1 + 0.2", 0.3),
        ("0.1 + 0.2 = 0.3", "t"),
        ("123456.3 - 123456", 0.3),
        ("123456.3 + (0 - 123456)", 0.3),
        ("7 % 0.1 + 0.3 % 0.05 + (0 - 1) % 0.1", 0),
        ("19999.99 % 1", 0.99),
        ("1234567890123457 % 10", 7),
        ("12:30", 45000),
        ("2020/01/02 00:00:00 - 2020-01-01T23:00", 60),
        ("(d - 2024/02/01) * 24/6/12", 9.66666666667),
        ("log(exp(x))", 2),
        ("d - 2024/02/28", 2),
        ("1970-01-01", 719469),
        ("01:00:30", 3630),
        ("x +  | a comment.\n x y", 5),
        ('g = "p" and x > 5 or x != 3', "t"),
        ("x/0", "?"),
        ("x % 0", "?"),
        ("log(0)", "?"),
        ("(0-x)^0.5", "?"),
        ("10^39", "?"),
        pytest.param("+".join(["x"] * 3000), 6000, id="long"),
    ],
)
def test_values(formula, value):
    assert compute(formula) == value


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("x + 1", "?"),
        ("x^0", "?"),
        ("x y < 1", "?"),
        ("x > 1 and 1 > 2", "f"),
        ("x > 1 and 2 > 1", "?"),
        ("x > 1 or 2 > 1", "t"),
        ("x = ?", "t"),
        ("x = x y", "f"),
        ("x y = N/A", "t"),
        ('g <> "p"', "t"),
    ],
)
def test_unknown_and_not_applicable(formula, value):
    assert compute(formula, "?,N/A,?,?") == value


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("x*-1", "expected an attribute"),
        ("5.*x", "expected an operator"),
        ("1 < x < 3", "expected an operator"),
        ("g", "must be a number or a condition"),
        ("g + 1", "needs a number"),
        ("x = g", "needs a number"),
        ("(x", "expected `)`"),
        ("2023-02-29", "not a valid date"),
        ("g and x > 1", 'test it, as in `x = "t"`'),
        ("d > 2020/6/1", "'2020/6/1' would be arithmetic"),
        ("01/06/2020 < d", "'01/06/2020' would be arithmetic"),
        ("d - 2020-6-1", "'2020-6-1' would be arithmetic"),
        ("d + 30 > 2020/01/01 00:00", "mixes dates, in days, with timestamps, in minutes"),
        ("d + 12:00:00", "mixes dates, in days, with times, in seconds"),
        ("d - 2020/01/01 > 00:30:00", "`>` mixes dates"),
        ("d % 7 < 10:00", "`<` mixes dates"),
        ("d > 20240201", "a number that is no day"),
        ("2024 <= d", "a number that is no day"),
        pytest.param("(" * 500 + "x" + ")" * 500, "nested more than", id="deep"),
    ],
)
def test_errors(formula, message):
    with pytest.raises(InputError) as caught:
        compute(formula)
    assert "t.names, line 6: in the formula for 'f'" in str(caught.value)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("formula", "value"),
    {"1/3": 0.3, "1/8": 0.1, "1/0.3": 3, "1.25/7": 0.179, "27/0.4": 67, "x/0": "?"}.items(),
)
def test_rounded_division_is_c50s(formula, value):
    assert compute(formula, rounds_division=True) == value


@pytest.mark.parametrize(("option", "expected"), [("", "b"), ("--rounded-division", "a")])
def test_a_model_divides_as_it_was_built_to(c45py, option, expected):
    names = "a, b.\nx: continuous.\ny: continuous.\nf := x / y > 0.43.\nattributes included: f."
    write(names=names, data="1,9,a\n8,9,b\n" * 5, cases="4,9\n")
    c45py("-f t", option)
    assert f"\n1,?,{expected}," in c45py("predict --model t.tree t.cases").out
    case = Table(["x", "y"], ["DOUBLE"] * 2, [[4, 9]])
    assert by_python(c45py("export -f t --to python").out, case)[0][0] == expected
    for engine in ("sqlite", "duckdb"):
        assert (
            rows_by_sql(started(engine), c45py("export -f t --to sql").out, case)[0][0] == expected
        )
    write(tree='id="See5/C5.0 2.07 GPL Edition 2027-01-02"\n' + classifier_in("t.tree") + "\n")
    assert "\n1,?,a," in c45py("predict -f t").out


@pytest.mark.parametrize(("options", "text"), [("", "f <= 0.43:"), ("-r", "f <= 0.43\n")])
def test_a_computed_threshold_has_the_fewest_digits_that_part_the_cases(c45py, options, text):
    names = "a, b.\nx: continuous.\ny: continuous.\nf := x / y.\nattributes included: f."
    write(names=names, data="1,7,a\n3,7,a\n4,9,b\n8,9,b\n" * 5)
    assert text in c45py("-f t", options).out


def test_a_short_name_does_not_hide_a_function():
    names = "a, b.\nl: continuous.\nlog: continuous.\nlog(l): continuous.\n"
    write(names=names + "f := log(l) + log(log) + l.\n", data="3,1,10,a\n")
    assert table(load().data)["f"] == [13]


def test_a_timestamp_is_compared_with_one_written_out(c45py):
    names = "a, b.\ns: timestamp.\ndue := s + 60.\nf := due > {}.\nattributes included: f."
    data = "2015-03-01 10:00,a\n2019-12-31 23:00,a\n2019-12-31 23:01,b\n2022-01-01 09:00,b\n" * 3
    write(names=names.format("2020/01/01"), data=data)
    assert "line 4: in the formula for 'f', `>` mixes dates" in c45py("-f t").err
    write(names=names.format("2020/01/01 00:00"))
    assert c45py("-f t --json").json["training"]["errors"] == 0
    cases = Table(["s"], ["TEXT"], [["2019-12-31 23:00:00"], ["2019-12-31 23:01:00"]])
    by_sql = rows_by_sql(started("sqlite"), c45py("export -f t --to sql").out, cases)
    for rows in (by_sql, by_python(c45py("export -f t --to python").out, cases)):
        assert [row[0] for row in rows] == ["a", "b"]


def test_a_model_already_built_on_a_doubtful_formula_still_opens(c45py):
    names = "a, b.\nx: continuous.\nd: date.\nf := d > {}.\n"
    write(names=names.format("2020/06/01"), data="1,2020/01/01,a\n2,2020/01/01,b\n" * 3)
    c45py("-f t")
    write(tree='id="See5/C5.0 2.07 GPL Edition 2027-01-02"\n' + classifier_in("t.tree") + "\n")
    write(names=names.format("2020/6/1"), cases="2,2020/01/01\n")
    result = c45py("predict -f t")
    assert "\n1,?,b," in result.out
    assert "would be arithmetic" in result.err


@pytest.mark.parametrize("engine", ["python", "sqlite", "duckdb"])
def test_exports_find_decimal_remainders_and_differences(c45py, engine):
    names = "a, b.\nx: continuous.\ny: continuous.\nf := x % 0.1 = 0 and x - y = 0.3.\n"
    rows = [[7, 6.7], [123456.3, 123456], [7.05, 6.75], [7, 6]]
    data = "".join(f"{x},{y},{label}\n" for (x, y), label in zip(rows, "aabb", strict=True))
    write(names=names + "attributes included: f.", data=data * 3)
    c45py("-f t")
    cases = Table(["x", "y"], ["DOUBLE"] * 2, rows)
    if engine == "python":
        found = by_python(c45py("export -f t --to python").out, cases)
    else:
        found = rows_by_sql(started(engine), c45py("export -f t --to sql").out, cases)
    assert [row[0] for row in found] == list("aabb")


def test_an_ignored_attribute_and_a_misspelt_weight_are_named(c45py):
    write(names="a, b.\ny: ignore.\nf := y + 1.\n", data="1,a\n2,b\n")
    assert "list it under `attributes excluded:`" in c45py("-f t").err
    write(names="a, b.\nCase_Weight: continuous.\n")
    assert "name it 'case weight' if" in c45py("-f t").err
