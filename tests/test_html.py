"""The page of --html, as far as it can be checked without a browser."""

import base64
import html
import json
import re
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from conftest import write
from support.synthetic import write_application

HELD_OUT = ["curves", "measures", "gains", "calibration", "cutoffs"]
AWKWARD = ["</script><b>", "<!--<script>", "a\"b'c&amp;", "back\\slash", "x\u2028y", "{{ 7 }}"]


def write_awkward():
    """Each awkward text is a class, a value and a label. The attribute's name has them all."""
    words = [re.sub(r'([\\"])', r"\\\1", text) for text in AWKWARD]
    listed = ", ".join(words)
    write(
        names=f"{listed}.\n{''.join(words)}: {listed}.\nid: label.\n",
        data="".join(f"{word},{word},{word}\n" for word in words) * 3,
    )


def write_mixed(**settings):
    write_application(Path("t"), 4, cases=300, not_applicable=0.1, **settings)
    write(test=Path("t.data").read_text())


class Page:
    def __init__(self, c45py, arguments):
        result = c45py(arguments, "--html page.html")
        assert result.status == 0, result.err
        self.report, self.source = result.out, Path("page.html").read_text()

    def words(self, section=None):
        """What a reader sees of one section, or of the page."""
        start = f'<section id="{section}"' if section else "<body"
        part = re.search(f"{start}.*?>(.*?)</{start[1:].split()[0]}>", self.source, re.S)[1]
        text = re.sub(r"<(script|svg).*?</\1>|<.*?>", " ", part, flags=re.S)
        return re.sub(r"[ \n]+", " ", html.unescape(text))

    @property
    def data(self):
        return json.loads(re.search('id="data">(.*?)</script>', self.source)[1], object_hook=unpack)


def unpack(record):
    if "deflated" not in record:
        return record
    return np.frombuffer(zlib.decompress(base64.b64decode(record["deflated"])), record["dtype"])


@pytest.mark.parametrize(
    ("arguments", "sections"),
    [
        ("-s -p --html-cases", "classifier confusion usage"),
        ("-u 3 --html-cases", "classifier bands confusion usage"),
        ("-r -b 3 -w --html-cases", "classifier trials confusion usage selection"),
        ("-S 60 --select mrmr --html-cases", "classifier confusion usage selection"),
        ("-m 1000 --html-cases", "classifier confusion"),
        ("-m 1000 -u 2 --html-cases", "classifier confusion"),
        ("--learner c4.5 --select wrapper --json", "classifier confusion usage selection"),
        ("--learner naive-bayes -b 3", "classifier trials confusion usage"),
        ("--learner naive-bayes --discretise --select cfs", "classifier confusion usage selection"),
        ("--learner fuzzy-id3 -b 3 --html-cases", "classifier fuzzy-sets trials confusion usage"),
        ("--learner fuzzy-rough-id3 -r --html-cases", "classifier fuzzy-sets confusion usage"),
        ("--max-leaves 3 --select cfs", "classifier sizes confusion usage selection"),
        ("--max-leaves 1 --html-cases", "classifier sizes confusion"),
        ("--max-rules 2 -S 70", "classifier totals sizes confusion usage"),
        ("--learner forest", "classifier importance confusion"),
        ("--max-leaves 3 -X 2", "folds confusion"),
        ("--max-rules 2 -X 2", "folds confusion"),
        ("--learner forest -X 2", "folds confusion"),
        ("-X 3 --select fuzzy-rough", "folds confusion selection"),
        ("-X 3 -b 3", "folds confusion"),
        ("-X 3 --repeats 2 -r", "folds"),
        ("--repeats 1 --learner naive-bayes", "folds"),
    ],
)
def test_each_kind_of_run_has_its_sections(c45py, arguments, sections):
    write_mixed(unknown=0.1, weights=True, costs=True)
    page = Page(c45py, f"-f t -I 1 {arguments}")
    found = re.findall('<section id="(.*?)"', page.source)
    assert [name for name in found if name not in HELD_OUT] == ["headline", *sections.split()]
    held_out = ["measures"] if "--repeats" in arguments else HELD_OUT[:4]
    assert [name for name in found if name in HELD_OUT[:4]] == held_out
    assert "mean cost on" in page.words("headline")
    assert "sizes" not in found or "Mean cost lower is better" in page.words("sizes")
    assert not re.search(r"\b(None|nan|inf)\b", page.words())


def test_the_figures_are_the_reports(c45py, samples):
    page = Page(c45py, "-f hypothyroid -b 4 -w")
    training, test = re.findall(r"^boost.*\( *(.*%)\)", page.report, re.M)
    headline = page.words("headline")
    assert headline.startswith(f" {test} error on 632 test cases")
    assert f"Training error {training}" in headline
    assert f"Always “negative” {100 * 30 / 632:.1f}%" in headline

    trials = re.findall(r"^ +(\d)\t +(\d+) +\d+\( *(.*%)\)", page.report, re.M)
    rows = [" ".join([*a, b[2]]) for a, b in zip(trials[:4], trials[4:], strict=True)]
    assert " ".join(rows) in page.words("trials")

    cells = re.findall(r"^\t +(\d+) +(\d+) +\(.\): class (.*)", page.report, re.M)
    assert len(cells) == 4
    for first, second, name in cells:
        assert f"{name} {int(first):,} {int(second):,}" in page.words("confusion")

    for section, margin in (("usage", "\t"), ("selection", "")):
        shares = re.findall(f"^{margin} +(<?\\d+%)  (.*)", page.report, re.M)
        assert len(shares) > 3
        assert " ".join(f"{name} {share}" for share, name in shares) in page.words(section)


@pytest.mark.parametrize("arguments", ["", "-X 3", "-X 3 --repeats 2"])
def test_under_costs_the_headline_judges_by_cost(c45py, arguments):
    """It errs on 30% of the cases, and always "well" on 10%. But that costs 2, and "ill" 0.9."""
    rows = "p,ill\n" * 9 + "p,well\n" * 27 + "q,well\n" * 54
    write(names="well, ill.\nx: p, q.\n", data=rows * 10, costs="well, ill: 20\n")
    page = Page(c45py, f"-f t -I 1 {arguments}")
    words = page.words("headline")
    assert re.match(r" 0.300 (± [\d.]+ )?mean cost on 900 ", words)
    assert "Always “ill” 0.900 67% lower cost than always giving the cheapest class" in words
    assert "Error rate 30.0%" in words
    assert not arguments or "Mean: 0.300" in page.words("folds")


def test_the_folds_are_the_reports(c45py, samples):
    page = Page(c45py, "-f vote -X 4 -I 2")
    *folds, mean, error = re.findall(r"^ +(\w+)\t +([\d.]+) +([\d.]+%)$", page.report, re.M)
    assert page.words("headline").startswith(f" {mean[2]} ± {error[2]} error on 435")
    assert len(folds) == 4
    assert " ".join(map(" ".join, folds)) in page.words("folds")


def test_the_leaves_and_rules_are_the_reports(c45py):
    write_mixed(unknown=0.2, weights=True)
    page = Page(c45py, "-f t -g")
    (tree,) = page.data["classifiers"]
    shown = (tree["childCounts"] == 0) & (np.array(tree["steps"]) != "")
    leaves = re.findall(r": \w+ \(([\d.]+)/?([\d.]*)\)$", page.report, re.M)
    assert sorted(zip(tree["weights"][shown], tree["errors"][shown], strict=True)) == sorted(
        (float(weight), float(errors or 0)) for weight, errors in leaves
    )
    page = Page(c45py, "-f t -r")
    (rules,) = page.data["classifiers"]
    printed = re.findall(r"\(([\d.]+)/?([\d.]*), lift (.*?)\).*?\]?  \[(.*?)\]", page.report, re.S)
    columns = (rules[key] for key in ("weights", "errors", "lifts", "confidences"))
    assert list(zip(*columns, strict=True)) == [
        tuple(float(each or 0) for each in rule) for rule in printed
    ]


def meets(membership, cases):
    """An oracle for hard conditions, under which an unknown value meets none."""
    attribute, _, codes, knots, degrees = membership
    column = cases["columns"][str(attribute)]
    values = column["values"]
    if not column["isNumeric"]:
        return np.isin(values, codes)
    if codes:
        return values == -np.inf
    return np.isfinite(values) & np.where(values <= knots[0], *degrees).astype(bool)


@pytest.mark.parametrize(("arguments", "unknown"), [("", 0), ("-s -S 70", 0), ("-r", 0.1)])
def test_the_cases_of_a_leaf_or_rule_are_as_many_as_it_says(c45py, arguments, unknown):
    write_mixed(unknown=unknown)
    data = Page(c45py, f"-f t -I 1 --html-cases {arguments}").data
    (classifier,), cases = data["classifiers"], data["cases"]
    paths = dict(enumerate(classifier.get("paths", [[]])))
    if classifier["kind"] == "tree":
        for node, parent in enumerate(classifier["parents"][1:], 1):
            paths[node] = [*paths[parent], node]
        paths = {node: paths[node] for node in np.flatnonzero(classifier["occupied"])}
    assert len(paths) > 5
    for number, path in paths.items():
        steps = [meets(classifier["memberships"][str(step)], cases) for step in path]
        labels = cases["labels"][: cases["trainingCount"]]
        labels = labels[np.logical_and.reduce(steps)[: len(labels)]]
        assert len(labels) == classifier["weights"][number]
        assert sum(labels != classifier["labels"][number]) == classifier["errors"][number]


def test_cases_keep_their_numbers_and_labels(c45py):
    write(
        names="a, b.\nid: label.\nday: date.\n",
        data="ann,2020/01/02,a\nbob,2020/01/03,?\n\ncy,?,b\n",
        test="day,id,class\n2021/05/06,di,b\n",
    )
    cases = Page(c45py, "-f t --html-cases").data["cases"]
    assert (cases["numbers"].tolist(), cases["trainingCount"]) == ([1, 3, 1], 2)
    assert cases["names"] == {"title": "id", "values": ["ann", "cy", "di"]}
    assert [word for _, word in cases["columns"]["1"]["words"]] == ["2020/01/02", "2021/05/06"]


@pytest.mark.parametrize(
    "command", ["-f {}/t", "-f {}/t -X 2", "compare -f {0}/t -f {0}/../t --runs 2"]
)
def test_no_cases_or_folders_without_the_option(c45py, tmp_path, command):
    (tmp_path / "private").mkdir()
    rows = "".join(f"patient{n},{n % 2},98765{n},{'ab'[n % 2]}\n" for n in range(20))
    for stem in ("private/t", "t"):
        write(stem, names="a, b.\nid: label.\nx: continuous.\npay: continuous.\n", data=rows)
    page = Page(c45py, command.format(tmp_path / "private"))
    assert not re.search(f"patient|98765|private|{tmp_path.name}", page.source)
    if 'id="data"' in page.source:
        assert page.data["cases"] is None


@pytest.mark.parametrize("arguments", ["--html-cases", "-X 3 -w", "--learner naive-bayes"])
def test_users_text_stays_text(c45py, arguments):
    write_awkward()
    page = Page(c45py, f"-f t {arguments}")
    n_scripts = 0 if "-X" in arguments else 2
    assert page.source.count("<script") == page.source.count("</script") == n_scripts
    assert "<!--" not in page.source
    assert all(text in page.words("confusion") for text in AWKWARD)
    assert not n_scripts or page.data["classes"] == AWKWARD


def test_many_classes_list_their_commonest_mistakes(c45py):
    classes = [f"c{number}" for number in range(60)]
    write(names=f"{', '.join(classes)}.\nx: continuous.\n", data="1,c0\n" * 3 + "1,c59\n" * 2)
    assert "Commonest mistakes c59 as c0 2 " in Page(c45py, "-f t").words("confusion")


def test_a_comparison_has_its_tables_figures(c45py, samples):
    page = Page(c45py, "compare -f vote -f golf --runs 3 --select cfs -r --json")
    words = page.words()
    assert "3 random splits, seed 0 Rule-based classifiers" in words
    for result in json.loads(page.report)["results"]:
        assert f"{result['selector']} {100 * result['accuracy']:.2f}%" in words
    assert page.source.count('class="spread"') == 4


def test_a_comparison_names_its_winners_and_draws_costs(c45py, samples):
    write("vote", costs="democrat, republican: 9\n")
    command = "compare -f vote -f golf --runs 3 --learner c5.0 --learner naive-bayes"
    page = Page(c45py, command)
    sentences = re.findall(r"^(?:vote:|golf:| ) (.* (?:has|share|is) .*)", page.report, re.M)
    assert len(sentences) == 4
    assert all(each in page.words() for each in [*sentences, page.report.splitlines()[-1]])
    for result in c45py(command, "--json").json["results"][:2]:
        figures = f"{result['mean_cost']:.3f} {result['accuracy']:.2%}"
        assert f"{result['learner']} {figures}" in page.words()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("-f golf --html golf.data", 2, "would overwrite the input file"),
        ("compare -f golf --html golf.names", 2, "would overwrite the input file"),
        ("-f golf --html golf.tree", 2, "another output"),
        ("-f golf --html nowhere/page.html", 1, "its folder does not exist"),
        ("-f golf --html -r", 2, "takes the name of a file"),
        ("-f golf --html-cases", 2, "give that too"),
        ("-f golf --html page.html --html-cases -X 3", 2, "cross-validation"),
        ("-f golf --html page.html --html-cases --learner naive-bayes", 2, "no leaves or rules"),
    ],
)
def test_refusals(c45py, samples, arguments, status, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = c45py(arguments)
    assert (result.status, result.out) == (status, "")
    assert message in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_failed_report_leaves_the_earlier_page(c45py, samples):
    write("page", html="earlier")
    assert c45py("-f golf --html page.html -o /dev/full").status == 1
    assert Path("page.html").read_text() == "earlier"


def test_a_run_without_a_page_imports_nothing_for_it(samples):
    command = [sys.executable, "-X", "importtime", "-m", "c45py", "-f", "golf"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "c45py.report.text" in imported
    assert not re.search("jinja2|markupsafe|report.html", imported)
