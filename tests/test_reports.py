"""The report, against those that C5.0 printed."""

import re
import shutil
from pathlib import Path

import pytest
from conftest import reference, report_body, write
from support.reference_data import SHARED_DATA

EXPECTED = SHARED_DATA / "hypothyroid" / "expected"
RECORDED = sorted((Path(__file__).parent / "c50_reports").glob("*.txt"))


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
def test_report_on_a_sample_equals_c50s(c45py, samples, path):
    """The release of C5.0 that printed these gives usage to two decimals, and below 1%."""
    stem, *options = path.stem.split("_")
    Path(f"{stem}.test").unlink(missing_ok=True)
    usage = re.compile(r"(?m)^\t *([\d.]+)%\s+(\S.*)$")
    ours, theirs = c45py("-f", stem, *options).body.partition(".data\n")[2], path.read_text()
    assert usage.sub("", ours).split() == usage.sub("", theirs).split()
    shares = [{name: float(n) for n, name in usage.findall(text)} for text in (ours, theirs)]
    assert shares[0] == pytest.approx({a: n for a, n in shares[1].items() if n >= 1}, abs=0.5)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("tree", ""),
        ("boost", "-b 10"),
        ("boost", "-t 10"),
        ("utility", "-u 4"),
        ("soft", "-p"),
        ("winnow", "-w"),
        ("sample", "-S 60 -I 1"),
        ("xval", "-X 10 -I 1"),
        ("costs", ""),
    ],
)
def test_report_equals_c50s(c45py, name, options):
    stem = reference("hypothyroid")
    if name == "costs":
        shutil.copy(EXPECTED / "costs.costs", f"{stem}.costs")
    expected = report_body((EXPECTED / f"{name}.txt").read_text())
    assert len(expected) > 1000
    assert c45py("-f", stem, options, "--rounded-division").body == expected


@pytest.mark.parametrize(
    ("stem", "cases"),
    {
        "adult": 300,
        "allhypo": 300,
        "combined": 344,
        "golf": 14,
        "iris": 150,
        "labor-neg": 40,
    }.items(),
)
def test_files_as_published_run_without_a_message(c45py, stem, cases):
    reference("as-published")
    result = c45py("-f", stem)
    assert (result.status, result.err) == (0, "")
    assert f"Read {cases} cases" in result.out


def test_golf(c45py, samples):
    assert (
        "Decision tree:\n\n"
        "outlook = overcast: yes (4)\n"
        "outlook = sunny:\n"
        ":...humidity <= 75: yes (2)\n"
        ":   humidity > 75: no (3)\n"
        "outlook = rainy:\n"
        ":...windy = TRUE: no (2)\n"
        "    windy = FALSE: yes (3)\n"
    ) in c45py("-f golf").out


@pytest.mark.parametrize(
    ("kind", "low", "high", "printed"),
    [
        ("continuous", "16777216", "16777217", "16777216"),
        ("continuous", "0.1234567891", "0.1234567892", "0.1234567891"),
        ("continuous", "1e-45", "1.5777218e-30", "1e-45"),
        ("date", "2024-2-29", "2024/03/01", "2024/02/29"),
        ("time", "9:05:00", "09:05:01", "09:05:00"),
        ("timestamp", "1950-01-01 10:00:29", "1950-01-01T10:00:30", "1950/01/01 10:00:00"),
    ],
)
def test_close_values_stay_distinct(c45py, kind, low, high, printed):
    write(names=f"a, b.\nx: {kind}.", data=f"{low},a\n{high},b\n" * 5)
    assert f"x <= {printed}: a (5)\nx > {printed}: b (5)" in c45py("-f t").out


def test_input_summary(c45py):
    write(
        names="y.\nx: continuous.\ncase weight: continuous.\nz: p, q.\ny: a, b.\n"
        "attributes excluded: z.",
        data="1,2,p,a\n2,1,q,b\n3,1,q,?\n",
        costs="a, b: 2",
    )
    assert c45py("-f t").body.startswith(
        "Class specified by attribute `y'\n"
        "*** ignoring cases with bad or unknown class\n\n"
        "Read 2 cases (4 attributes) from t.data\n"
        "Using relative case weighting\n"
        "Read misclassification costs from t.costs\n\n"
        "Attributes excluded:\n    z\n"
    )


def test_many_classes_get_a_list_instead_of_a_matrix(c45py):
    classes = [f"k{number}" for number in range(21)]
    write(names=",".join(classes) + ".\nx: continuous.", data="1,k0\n1,k0\n1,k1\n")
    out = c45py("-f t").out
    assert "\t  Class   Cases   False   False\n" in out
    assert "\t  k0          2       1       0\n\t  k1          1       0       1\n" in out


def test_a_very_deep_tree_is_built_and_printed_in_subtrees(c45py):
    rows = (f"{number},{'ab'[number // 40 % 2]}\n" for number in range(60_000))
    write(names="a, b.\nx: continuous.", data="".join(rows))
    report = c45py("-f t -g --json").json
    depths = [0]
    for node in report["classifiers"][0]["nodes"][1:]:
        depths.append(depths[node["parent"]] + 1)
    assert max(depths) > 1000
    assert report["training"]["errors"] == 0
    assert "SubTree [S50]" in c45py("-f t -g").out
