"""Input that can be read, but may not mean what its writer thinks."""

import subprocess
from pathlib import Path

import pytest
from conftest import rows, write
from processes import finish, launch

NAMES = "no, yes.\nx: continuous.\ncase weight: continuous.\n"


def weighted(weight_of_no):
    rows = f"1,{weight_of_no},no\n" * 10 + "1,1,yes\n" * 4 + "2,1,yes\n" * 8
    write(names=NAMES, data=rows, test=rows)


def test_the_rare_class_is_rare_by_weight(c45py):
    weighted(9)
    assert "the recall for 'yes' is 0\n" in c45py("-f t --require recall>0.9").err
    c45py("-f t")
    assert "counts equally here, whatever its case weight" in c45py("evaluate -f t").out


@pytest.mark.parametrize("command", ["-f t", "evaluate -f t"])
def test_a_requirement_needs_a_class_where_neither_is_rare(c45py, command):
    weighted(1)
    write(test="1,1,no\n2,1,yes\n")
    c45py("-f t")
    assert "could be about 'no' or 'yes'" in c45py(command, "--require recall>0.5").err
    for options in ("recall>0.5 --positive no", "auc>0.5"):
        assert c45py(command, "--require", options).status == 0


def test_blank_weights_are_imported_and_named(c45py):
    Path("t.csv").write_text("x,case weight,y\n" + "1.5,6.67,no\n2.5,,yes\n" * 9)
    c45py("import t.csv --target y")
    assert "get the mean weight of the others" in c45py("-f t").err


@pytest.mark.parametrize(
    ("costs", "message"),
    [("yes, yes: 3", "line 1: ignored"), ("no, yes: 1,000", "write a cost with no comma")],
)
def test_odd_costs_are_named(c45py, costs, message):
    weighted(1)
    write(costs=costs)
    assert message in c45py("-f t").err


def test_a_feed_with_no_cases_leaves_the_earlier_list_under_strict(c45py):
    weighted(1)
    c45py("-f t")
    Path("feed.csv").write_text("x,note\n")
    Path("list.csv").write_text("earlier")
    assert c45py("predict -f t feed.csv --strict -o list.csv").status == 1
    assert Path("list.csv").read_text() == "earlier"
    assert c45py("predict -f t feed.csv").status == 0


def test_of_several_labels_the_one_that_groups_is_named(c45py):
    rows = "".join(f"{n // 2},{n},{n},{'ab'[n % 2]}\n" for n in range(20))
    write(names="a, b.\nid: label.\nrow: label.\nx: continuous.", data=rows)
    assert "only cases that share the last, 'row'" in c45py("-f t -X 3").err
    assert "labels" not in c45py("-f t -X 3 --group id").err + c45py("-f t").err


def test_a_listing_may_be_in_any_letter_case(c45py):
    write(
        names="a, b.\nx: continuous.\nz: continuous.\nAttributes Excluded: x.",
        data="1,1,a\n2,2,b\n" * 5,
    )
    assert "z <= 1" in c45py("-f t").out


def test_escaped_commas_do_not_make_a_header_of_a_case(c45py):
    names = "y.\nb: continuous.\nd: date.\nc: a\\, b, e.\ny: p, q.\nattributes included: b."
    rows = "1,2024-01-06,e,p\n2,2024-01-07,a\\, b,q\n" + "2,2024-01-07,a\\, b,q\n1,2024-01-06,e,p\n"
    write(names=names, data=rows * 3)
    c45py("-f t")
    assert len(c45py("predict -f t t.data").out.splitlines()) == 13


def test_a_backslash_does_not_make_a_case_of_a_header(c45py):
    write(names="p, q.\na: discrete 5.\nb: discrete 5.", data="u,u,p\nv,u,q\n" * 5)
    c45py("-f t")
    Path("new.csv").write_text("a,note\nu,C:\\tmp\nv,ok\n")
    assert len(c45py("predict -f t new.csv").out.splitlines()) == 3


def test_weights_that_stress_a_rare_class_leave_it_the_rare_one(c45py):
    rows = "1,1,no\n" * 18 + "1,40,yes\n" * 2
    write(names=NAMES, data=rows, test=rows)
    assert "the precision for 'yes'" in c45py("-f t --require precision>0.9").err


def write_table():
    rows = (f"{-999 * (n == 3) or n / 4},s{n // 4},2024-01-{n + 1:02} 09:00,{n}" for n in range(20))
    Path("t.csv").write_text("\n".join(["Income,site,seen,y", *rows, "1.5,s9,,7", ""]))


@pytest.mark.parametrize("column", ["Income", "income", "1"])
def test_a_marker_finds_its_column_as_other_options_do(c45py, column):
    write_table()
    c45py(f"import t.csv --target y --cuts 5 --unknown {column}=-999")
    assert "-999" not in Path("t.data").read_text()
    assert "did you mean 'Income'" in c45py("import t.csv --target y -f u --unknown incme=0").err


def test_the_group_of_an_import_applies_to_later_folds(c45py):
    write_table()
    c45py("import t.csv --target y --cuts 5 --test 25 --group site --type site=ignore")
    assert "site" in c45py("-f t -X 3 -I 1").out
    assert "site" not in c45py("-f t -X 3 -I 1 --group none").out


def test_cuts_show_their_classes(c45py):
    write_table()
    result = c45py("import t.csv --target y --cuts 4.5,100")
    assert "Cases in each class: 5 up to 4.5, 16 up to 100, 0 above." in result.out
    assert "a class with no cases" in result.err


@pytest.mark.parametrize("value", ["2024-01-12", "12/01/2024 --day-first"])
def test_a_date_to_test_after_means_all_of_that_day(c45py, value):
    write_table()
    result = c45py(f"import t.csv --target y --cuts 5 --test-after seen={value}")
    assert "t.data (13 cases) and t.test (8 cases)" in result.out
    assert "1 row with no 'seen' went to training" in result.err
    assert (
        "has no day" in c45py("import t.csv --target y --cuts 5 -f u --test-after seen=2024-01").err
    )


def test_reordered_declarations_are_named(c45py):
    write(names="a, b.\nx: continuous.\nz: continuous.", data="1,2,a\n2,2,b\n" * 5, cases="1,2\n")
    c45py("-f t")
    write(names="a, b.\nz: continuous.\nx: continuous.")
    assert "in another order" in c45py("predict -f t").err


@pytest.mark.parametrize("values", ["1 2 3", "p q r"])
@pytest.mark.parametrize("marker", ["N/A", "n/a", "x=N/A"])
def test_not_applicable_can_be_made_unknown(c45py, values, marker):
    rows = [f"{value},b\nN/A,a\nn/a,a\n" for value in values.split() * 4]
    Path("t.csv").write_text("x,y\n" + "".join(rows))
    assert c45py("import t.csv --target y --unknown", marker).status == 0
    assert Path("t.data").read_text().count("?,a") == 24
    c45py("-f t")
    assert c45py("predict -f t t.csv").out == c45py("predict -f t t.data").out


def test_what_is_said_of_one_column_overrules_what_is_said_of_all(c45py):
    Path("t.csv").write_text("land,x,y\n" + "NA,NA,a\nDE,p,b\nFR,q,b\n" * 3)
    c45py("import t.csv --target y --unknown NA --keep-value land=NA")
    assert Path("t.data").read_text().startswith("NA,?,a\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--type y=ignore", "the target 'y' cannot be ignore"),
        ("--type y=discrete --cuts 1", "the target 'y' cannot be discrete"),
        ("--type x=discrete --type X=ignore", "two types"),
        ("--keep-value ?", "always means unknown"),
        ("--unknown x=1 --keep-value X=1", "both have '1' for 'x'"),
        ("-I 3", "-I applies only with --test"),
    ],
)
def test_import_refuses_options_that_it_could_not_obey(c45py, options, message):
    Path("t.csv").write_text("x,y\n" + "1,1\n2,2\n" * 3)
    result = c45py("import t.csv --target y", options)
    assert result.status != 0
    assert message in result.err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("-f golf -X 3 -u 3", "reports no bands"),
        ("-f golf --model -", "takes the name of a file"),
        ("-f golf -X 5 --group outlook", "folds reduced to number of groups"),
        ("predict -f gulf --model golf.rules golf.data", "there is no gulf.names"),
        ("predict -f golf -r golf.data", "golf.rules does not hold rules"),
    ],
)
def test_options_that_would_mislead_are_named(c45py, samples, command, message):
    c45py("-f golf --model golf.rules")
    result = c45py(command)
    assert message in result.err + result.out


def test_trials_do_not_boost_c45_beside_another_learner(c45py, samples):
    def size(options):
        return rows(c45py("compare -f vote --learner c4.5 --runs 2 --csv", options))[0]["size"]

    assert size("--learner c5.0 -t 5") == size("") != size("-b 5")


def test_the_training_cases_are_known_on_standard_input(c45py, samples):
    c45py("-f golf")
    with subprocess.Popen(["cat", "golf.data"], stdout=subprocess.PIPE) as cat:
        result = finish(launch("evaluate -f golf - --require auc>0", stdin=cat.stdout))
    assert (result.status, result.out) == (1, "")
    assert "--require judges held-out cases" in result.err


@pytest.mark.parametrize("last", ["4,3,monthly,All", "4,3,annual,Total"])
def test_a_last_case_may_hold_a_word_for_totals(c45py, last):
    write(names="no, yes.\nplan: annual, monthly.\n", data="annual,no\nmonthly,yes\n" * 5)
    write(csv=f"id,tenure,plan,channel\n1,50,annual,Email\n2,30,annual,SMS\n{last}\n")
    c45py("-f t")
    assert len(rows(c45py("predict -f t t.csv"))) == 3
