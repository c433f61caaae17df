import pytest
from conftest import load, table, write

from c45py.data.schema import Kind
from c45py.errors import InputError
from c45py.io.names.grammar import parse_names
from c45py.io.text import Text


def parse(source, warnings=None):
    return parse_names(
        Text("t.names", source.encode()), ([] if warnings is None else warnings).append
    )


def test_every_type():
    schema = parse(
        "; a banner\n| a comment\nyes,\n no. id: label. x : continuous\n"
        "a  b: p\\, q, r\\. s, 1.5.\no: [ordered]lo, mid, hi.\ntwo: [ordered] m, n.\n"
        "d: date. t: time. s: timestamp. n: discrete 7. i: ignore. one: only."
    )
    attributes = {attribute.name: attribute for attribute in schema.attributes}
    assert schema.classes == ("yes", "no")
    assert attributes["a b"].values == ("p, q", "r. s", "1.5")
    assert (attributes["o"].ordered, attributes["two"].ordered) == (True, False)
    assert [attributes[name].kind for name in "dts"] == [Kind.DATE, Kind.TIME, Kind.TIMESTAMP]
    assert attributes["n"].most_values == 7
    testable = [schema.attributes[number].name for number in schema.testable]
    assert testable == ["x", "a b", "o", "two", "d", "t", "s", "n"]


def test_a_continuous_target_is_cut_into_classes():
    write(names="y: 2.5, 7.\nx: continuous.\ny: continuous.", data="1,2.5\n1,2.6\n1,8\n1,?\n")
    assert table(load().data)["classes"] == ["y <= 2.5", "2.5 < y <= 7", "y > 7"]


@pytest.mark.parametrize(
    ("entry", "testable", "weight"),
    [
        ("", (0, 1), 2),
        ("attributes excluded: x.", (1,), 2),
        ("Attributes excluded: case weight", (0, 1), None),
        ("attributes included: x, x, case weight.", (0,), 2),
        ("attributes included: y.", (1,), None),
    ],
)
def test_included_and_excluded(entry, testable, weight):
    schema = parse(f"a, b.\nx: continuous.\ny: continuous.\ncase weight: continuous.\n{entry}")
    assert (schema.testable, schema.case_weight) == (testable, weight)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "t.names is empty"),
        ("a, b.", "line 1: no attributes"),
        ("a, b.\nx continuous.", "line 2: expected `name: type.`"),
        ("a, b.\nx: continuous.\nx: p, q.", "line 3: there is already an attribute named 'x'"),
        ("a, b.\nx: discrete 1.", "line 2: attribute 'x' needs the most values"),
        ("a, b.\nx: p, q,\ny: continuous.", "runs into a colon after 'y'"),
        ("a, b.\nx:", "empty entry"),
        ("a, b.\ncase weight: p, q.", "must be continuous"),
        ("a, b.\nsize: continuous.\nattributes excluded: sise.", "did you mean 'size'"),
        ("clas.\nclass: a, b.", "did you mean 'class'"),
        ("y.\ny: continuous.", "cut into classes"),
        ("y: 3, 2.\ny: continuous.", "must be greater"),
        ("x: continuous.\ny: a, b.", "must list the classes"),
        ("a, b.\n" + "x" * 20_000 + ": continuous.", "longer than the limit"),
    ],
    ids=lambda text: text[:30],
)
def test_errors(source, message):
    with pytest.raises(InputError) as caught:
        parse(source)
    assert message in str(caught.value)


def test_several_errors_are_reported_together():
    with pytest.raises(InputError) as caught:
        parse("a, b.\nx continuous.\ny: discrete.\nz := y + nothing.\n")
    assert [message.split(":")[0][-1] for message in caught.value.messages] == ["2", "3", "4"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("a, b.\nx: p, q, p.", "more than once"),
        ("a, b.\nx: p, ?.", "always means an unknown"),
        ('y.\ny: a, b.\nz := y = "a".', "gives away the target"),
        ('a, b.\nx: red, blue.\nz := x = "Red".', "did you mean 'red'"),
        ("a, b.\nx: p, q.\ncase weight: continuous.\nattributes included: x.", "unweighted"),
    ],
)
def test_warnings(source, message):
    warnings = []
    parse(source, warnings)
    assert len(warnings) == 1
    assert message in warnings[0]
