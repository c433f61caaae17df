import pytest
from conftest import load, table, write

from c45py.errors import InputError

NAMES = "a, b.\nx: continuous.\nx y: continuous.\ng: p, q.\nd: date.\nf := {}.\n"


def compute(formula, case="2,3,p,2024-03-01"):
    write(names=NAMES.format(formula), data=case + ",a\n")
    return table(load().data)["f"][0]


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("x + x y * 2", 8),
        ("2^3^2", 64),
        ("-x^2", -4),
        ("(0-7) % x y", -1),
        ("int(2.5) + int(2.7)", 5),
        ("1/3", 0.3),
        ("1/8", 0.1),
        ("1/0.3", 3),
        ("1.25/7", 0.179),
        ("27/0.4", 67),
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
