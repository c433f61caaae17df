import pytest
from conftest import load, write

NAMES = "a, b.\nx: p, q.\n"
DATA = "p,a\n" * 20 + "q,a\n" * 12 + "q,b\n" * 8


@pytest.mark.parametrize("options", ["", "-r", "-b", "-w", "-p", "--learner c4.5"])
def test_a_costly_miss_changes_the_predictions(c45py, options):
    write(names=NAMES, data=DATA, costs="a, b: 10")
    training = c45py("-f t --json", options).json["training"]
    assert training["confusion"][1] == [0, 8]
    assert training["mean_cost"] == training["errors"] / 40
    assert c45py("-f t --json -e", options).json["training"]["mean_cost"] is None


@pytest.mark.parametrize("options", ["", "-r", "-b", "-w", "-p", "-b -r"])
def test_a_zero_cost_works(c45py, options):
    write(names=NAMES, data=DATA, costs="b, a: 0")
    assert c45py("-f t --json", options).json["training"]["mean_cost"] == 0


def test_the_last_entry_wins():
    write(names=NAMES, data=DATA, costs="a, b: 5\nB, A: 2.5. | why\na, b: 1\na, a: 3")
    assert load().costs.tolist() == [[0, 1], [2.5, 0]]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("a, c: 2", "'c' is not a declared class"),
        ("a, b: 3x", "the cost '3x' must be"),
        ("a, b: -1", "the cost '-1' must be"),
        ("a, b", "is not of the form"),
        ("a, b: 2,5", "with no comma"),
    ],
)
def test_bad_entries_fail_with_their_line(c45py, entry, message):
    write(names=NAMES, data=DATA, costs=f"b, a: 2\n\n{entry}\n")
    result = c45py("-f t")
    assert result.status == 1
    assert "t.costs, line 3" in result.err
    assert message in result.err


def test_costs_can_favour_a_class_that_has_no_cases(c45py):
    costs = "a, b: 9\nb, a: 9\nrefer, a: 0.2\nrefer, b: 0.2"
    write(names="a, b, refer.\nx: p, q, r.", data=DATA + "r,b\n" * 20, costs=costs)
    report = c45py("-f t -r --json").json
    assert [row[2] for row in report["training"]["confusion"]] == [12, 8, 0]
