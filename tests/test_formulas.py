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
