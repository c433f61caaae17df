"""The page of --html in Chromium and Firefox. Each test also fails on any message or request."""

import re
from pathlib import Path

import pytest
from conftest import rows as csv_rows, write
from support import browsers
from test_html import AWKWARD, write_awkward, write_mixed

LEAVES = ".node:not([aria-expanded])"
STEPS = ".branch > :first-child"


@pytest.fixture(scope="module", params=[browsers.chromium, browsers.firefox])
def tab(request):
    with request.param() as driver:
        yield browsers.Tab(driver)


@pytest.fixture
def show(tab, c45py):
    """Runs a command and opens its page."""

    def run(arguments, width=1280):
        result = c45py(arguments, "--html page.html")
        assert result.status == 0, result.err
        tab.open(Path("page.html"), width)
        return tab

    tab.complaints.clear()
    yield run
    assert tab.complaints == []


def write_a_class_for_each_value(count):
    values = [f"v{number}" for number in range(count)]
    rows = [f"{value},{value}\n" * 2 for value in values]
    write(names=f"{','.join(values)}.\nx: {','.join(values)}.\n", data="".join(rows))
    return values


def write_checklist(length):
    """Any one raised reading means "b", so its tree has a level for each."""
    names = "".join(f"glucose level {number}: continuous.\n" for number in range(length))
    rows = ["0," * place + "1," + "0," * (length - place - 1) + "b\n" for place in range(length)]
    write(names=f"a, b.\n{names}", data="".join(rows) * 30 + ("0," * length + "a\n") * 900)


def test_a_tree_opens_closes_and_is_searched(show, samples):
    page = show("-f hypothyroid")
    assert len(page.texts(LEAVES)) == 7
    page.click("#collapse")
    assert page.texts(".branch") == ["All cases", "FTI <= 646 leaves", "FTI > 64negative"]
    page.click(".node", "FTI <=")
    assert len(page.texts(".node")) == 5
    page.press("ARROW_LEFT")
    assert len(page.texts(".node")) == 3
    page.click("#expand")
    assert len(page.texts(".node")) == 13

    page.search("ON THYROX")
    assert page.text("#status") == "2 matches"
    assert page.texts(".found") == ["on thyroxine = f", "on thyroxine = t"]
    assert len(page.texts(".node")) == 8

    page.click(LEAVES)
    assert len(page.texts("dialog .chips li")) == 6
    assert not page.texts(".cases")


def test_opening_and_closing_leave_a_search_as_it_was(show, samples):
    page = show("-f hypothyroid")
    page.click("#collapse")
    before = page.texts(".node")
    page.search("on thyrox")
    found = page.texts(".node")
    for start in ("FTI <=", "All cases"):
        page.click(".node", start)
        assert len(page.texts(".node")) < len(found)
        page.click(".node", start)
        assert page.texts(".node") == found
    page.click("#collapse")
    assert page.texts(".branch") == ["All cases", "FTI <= 642 of 6 leaves"]
    page.click("#expand")
    assert page.texts(".node") == found
    page.search("")
    assert page.texts(".node") == before


def test_a_match_opens_on_all_that_is_under_it(show, samples):
    page = show("-f hypothyroid")
    page.search("FTI <= 64")
    assert page.texts(STEPS) == ["All cases", "FTI <= 64"]
    page.click("#expand")
    assert len(page.texts(LEAVES)) == 6


@pytest.mark.parametrize(("option", "unit"), [("-r", "rules"), ("", "leaves")])
def test_the_legend_filters_by_class(show, option, unit):
    rows = "safe,unsafe\nunsafe,safe\nrisky,safest\nother,safe\n"
    write(names="safe, unsafe, safest.\nx: safe, unsafe, risky, other.\n", data=rows * 5)
    page, classes = show(f"-f t --learner fuzzy-id3 {option}"), "#view :is(tr, .node) .class-name"
    page.click("#legend button", "safe")
    assert page.texts(classes) == ["safe"] * 2
    assert page.text("#status") == f"2 of 4 {unit}"
    page.click("#legend button", "safest")
    assert sorted(page.texts(classes)) == ["safe", "safe", "safest"]
    page.search("safe")
    assert page.texts(classes) == ["safe"]
    page.search("")
    for name in ("safe", "safest"):
        page.click("#legend button", name)
    assert (len(page.texts(classes)), page.text("#status")) == (4, "")


def test_rules_are_sorted_and_searched(show, samples):
    page = show("-f hypothyroid -r")
    covers = [int(text.replace(",", "")) for text in page.column("rules", "Cases")]
    for descending in (True, False):
        page.click(".rules th", "Cases")
        expected = [f"{cover:,}" for cover in sorted(covers, reverse=descending)]
        assert page.column("rules", "Cases") == expected
    page.search("fti <=")
    assert page.text("#status") == "2 of 7 rules"
    assert page.column("rules", "Then") == ["hypothyroid"] * 2


def test_lift_is_sorted_by_its_exact_value(show, c45py, samples):
    rules = c45py("-f hypothyroid -r --json").json["classifiers"][0]["rules"]
    page = show("-f hypothyroid -r")
    assert len(set(page.column("rules", "Lift"))) < len({rule["lift"] for rule in rules})
    for descending in (True, False):
        page.click(".rules th", "Lift")
        lifts = [rules[int(number) - 1]["lift"] for number in page.column("rules", "Rule")]
        assert lifts == sorted(lifts, reverse=descending)


def test_a_rule_lists_as_many_cases_and_errors_as_it_counts(show, samples):
    page = show("-f hypothyroid -r --html-cases")
    page.click(".rules td", "106")
    assert page.text("dialog .note").startswith("Cases 106 · Errors 5 ")
    assert page.text("dialog option:checked") == "106 training cases, 5 of another class"
    assert page.column("cases", "Class") == ["negative"] * 5 + ["hypothyroid"] * 101
    assert len(page.texts(".cases .error")) == 5

    lines = Path("hypothyroid.data").read_text().splitlines()
    cases = [line.split(",") for line in lines if not line.startswith("|")]
    ages = [cases[int(number) - 1][1] for number in page.column("cases", "Case")]
    assert page.column("cases", "age") == ages


def open_each(page, selector):
    """For each leaf or rule: its cases and errors, those of its list, the remarks, and its ✗s."""
    windows = page.each(
        selector,
        """{
            e.click();
            const parts = ["dialog .note", "dialog option", "dialog output"];
            const texts = parts.map(part => document.querySelector(part).textContent);
            document.querySelector("dialog").close();
            return [...texts, document.querySelectorAll(".misclassified").length];
        }""",
    )
    assert len(windows) > 2
    return [(counts_in(own), counts_in(listed), *rest) for own, listed, *rest in windows]


def counts_in(text):
    return [float(each) for each in re.findall(r"\d+(?:\.\d)?", text)[:2]]


def test_what_the_other_rules_overrule_is_told_apart_from_a_rules_errors(show):
    write_mixed(unknown=0.1)
    windows = open_each(show("-f t -r --html-cases"), ".rules tbody tr")
    assert any(own[1] != wrong for own, _, _, wrong in windows)
    for own, listed, remarks, wrong in windows:
        assert own == listed
        assert own[1] == wrong or f"misclassifies {wrong or 'none'} of these" in remarks


@pytest.mark.parametrize(
    ("arguments", "unknown"), [("-m 15", 0.1), ("--learner fuzzy-id3 --depth 1", 0)]
)
def test_the_shares_of_a_leafs_cases_add_up_to_its_counts(show, arguments, unknown):
    write_mixed(unknown=unknown)
    for own, listed, remarks, _ in open_each(show(f"-f t --html-cases {arguments}"), LEAVES):
        # Learning and listing both drop the smallest shares, but not the same ones.
        shared = counts_in(remarks) if "By their shares" in remarks else listed
        assert shared == pytest.approx(own, abs=0.5)


@pytest.mark.parametrize(
    ("arguments", "parts"), [("--max-leaves 10", LEAVES), ("--max-rules 8", ".rules tbody tr")]
)
def test_a_small_model_lists_as_many_cases_as_it_counts(show, arguments, parts):
    write_mixed(unknown=0.2, n_classes=2)
    page = show(f"-f t --html-cases {arguments}")
    assert all(word in page.text("#view") for word in ("or unknown", "<="))
    assert all(own == listed for own, listed, *_ in open_each(page, parts))
    for width in (360, 768):
        page.resize(width)
        assert not any(page.each("html, section, .scroll", "e.scrollWidth > e.clientWidth"))


def test_only_a_single_trees_leaf_has_a_probability(show, c45py, samples):
    page = show("-f golf")
    page.click(LEAVES, "outlook = overcast")
    write("case", data="overcast,70,70,false,?\n")
    (row,) = csv_rows(c45py("predict -f golf case.data"))
    estimate = f"Estimated probability of {row['predicted']}: {row['confidence']}"
    assert (page.text("dialog .estimate"), page.texts("dialog .bar b")) == (estimate, ["100.0%"])
    page = show("-f hypothyroid -b 3")
    page.click(LEAVES)
    assert page.texts("dialog .bar") and not page.texts("dialog .estimate")


def test_a_scorecard_is_sorted_filtered_and_printed(show, samples):
    page = show("-f hypothyroid --max-rules 5")

    def points():
        return [int(text.replace("\N{MINUS SIGN}", "-")) for text in page.texts(".rules .points b")]

    every = points()
    page.click(".rules th", "Points")
    assert points() == sorted(every, reverse=True)
    page.click("#legend button", "negative")
    assert sorted(points()) == sorted(each for each in every if each < 0)
    page.click("#legend button", "negative")
    page.search("fti")
    assert 0 < len(points()) < len(every)
    printed = page.printed()
    assert all(text in printed for text in [*page.texts(".totals dd"), "starts with", "chosen 5"])


def test_a_scorecard_of_many_classes_is_filtered_by_who_gets_points(show):
    write_awkward()
    page = show("-f t --max-rules 6 --group none")
    awards = page.each(
        ".rules .points", "[...e.querySelectorAll('.class-name')].map(c => c.textContent)"
    )
    assert {name for names in awards for name in names} <= set(AWKWARD)
    page.click("#legend button", awards[0][0])
    assert len(page.texts(".rules .points")) == sum(awards[0][0] in names for names in awards)


def test_a_forests_page_keeps_text_as_text_and_fits_a_phone(show):
    write_awkward()
    page = show("-f t --learner forest --group none", 360)
    assert page.texts("#importance .bar > :first-child") == ["".join(AWKWARD)]
    assert not any(page.each("html, #importance", "e.scrollWidth > e.clientWidth"))


def test_weighted_counts_are_said_to_be_so(show):
    write_mixed(weights=True)
    windows = open_each(show("-f t -m 15 --html-cases"), LEAVES)
    unlike = [text for own, listed, text, _ in windows if abs(own[0] - listed[0]) > 0.2]
    assert unlike and all("as they were weighted" in text for text in unlike)


def test_a_soft_threshold_divides_a_case(show):
    rows = [f"{x},{'ab'[x > 4]}\n" for x in (1, 2, 3, 4, 8, 9, 10, 11)]
    write(names="a, b.\nx: continuous.\n", data="".join(rows), test="5,a\n")
    page = show("-f t -p --html-cases")
    page.click(LEAVES, "x <= 6 (soft from 4 to 8)")
    assert page.column("cases", "Share") == ["100%"] * 4
    page.choose("dialog select", 1)
    assert page.column("cases", "Share") == ["75%"]


def test_timestamps_are_listed_as_written(show):
    early = ["1899/12/31 23:59:00", "1969/07/20 20:17:00", "2000/02/29 00:00:00"]
    late = ["2031/01/01 08:05:00", "9999/12/31 23:59:00"]
    rows = [f"{moment},{'ab'[moment in late]}\n" for moment in early + late]
    write(names="a, b.\nx: timestamp.\n", data="".join(rows))
    for leaf, moments in (("x <=", early), ("x >", late)):
        page = show("-f t --html-cases")
        page.click(LEAVES, leaf)
        assert page.column("cases", "x") == moments


def test_each_trial_can_be_chosen(show, samples):
    page = show("-f hypothyroid -r -b 3")
    for number in (2, 1):
        page.choose("#trial", number)
        size = int(re.search(r": (\d+) rules", page.text("#trial :checked"))[1])
        page.wait_until(lambda size=size: len(page.texts(".rules tbody tr")) == size)


def test_a_large_tree_is_drawn_a_part_at_a_time(show):
    write_a_class_for_each_value(500)
    page = show("-f t --learner c4.5")
    assert len(page.texts(".node")) == 200
    page.click(".more", "Show more (301 left)")
    assert len(page.texts(".node")) == 400
    page.search("= v499")
    assert len(page.texts(".node")) == 2


def test_naive_bayes_is_searched(show, samples):
    page = show("-f golf --learner naive-bayes")
    page.search("overcast")
    assert page.texts(".bayes tbody td") == [f"{5 / 12:.1%}", f"{1 / 8:.1%}"]


def test_users_text_stays_text(show):
    write_awkward()
    page = show("-f t --html-cases")
    assert page.texts(".outcome") == page.texts("#legend button") == AWKWARD
    page.click(LEAVES)
    for title in ("id", "Class", "".join(AWKWARD)):
        assert page.column("cases", title) == [AWKWARD[0]] * 3


@pytest.mark.parametrize(
    "arguments",
    [
        "-f hypothyroid -b 3",
        "-f hypothyroid -r",
        "-f vote -X 3",
        "compare -f vote -f golf --runs 3 --learner fuzzy-rough-id3 --select cfs",
        "compare -f vote -f golf --runs 2 --all",
    ],
)
def test_no_figure_is_off_a_narrow_screen(show, samples, arguments):
    write("vote", costs="democrat, republican: 5\n")
    page = show(arguments)
    for width in (360, 768):
        page.resize(width)
        assert not any(page.each("html, section, .scroll", "e.scrollWidth > e.clientWidth"))


def test_an_evaluation_fits_a_phone_and_is_printed_whole(show, c45py, samples):
    names = Path("hypothyroid.names")
    names.write_text(names.read_text().replace("on thyroxine", "on_thyroxine_at_the_last_visit"))
    write("hypothyroid", costs="negative, hypothyroid: 5\n")
    c45py("-f hypothyroid --model old")
    c45py("-f hypothyroid -b --model new")
    page = show("evaluate --model old --model new hypothyroid.test --require auc>0.9", 360)
    assert not any(page.each("html, section, .scroll", "e.scrollWidth > e.clientWidth"))
    printed = page.printed()
    rows = page.each(".figures tbody tr", "[...e.cells].slice(1).map(c => c.textContent).join(' ')")
    assert len(rows) > 100
    assert all(row in printed for row in rows)


def test_the_page_follows_the_readers_theme(show, samples):
    page = show("-f golf")
    for scheme in ("dark", "light"):
        # Firefox cannot emulate a theme, but a frame takes its own as the reader's.
        write("frame", html=f'<iframe src="page.html" style="color-scheme: {scheme}"></iframe>')
        page.driver.get(Path("frame.html").absolute().as_uri())
        page.driver.switch_to.frame(0)
        assert page.each("html", "getComputedStyle(e).colorScheme") == [scheme]


def test_a_deep_tree_keeps_each_condition_on_one_line(show):
    write_checklist(30)
    page = show("-f t", width=768)
    page.click("#expand")
    assert page.each(".node", "e.dataset.depth").count("25") == 2
    assert set(page.each(STEPS, "e.getClientRects().length")) == {1}
    steps = page.texts(STEPS)
    page.click("#collapse")
    printed = page.printed()
    assert [step for step in steps if f"{step} " not in printed] == []
    assert len(page.texts(".node")) == 3


def test_print_has_every_rule(show):
    values = [f"v{number}" for number in range(210)]
    rows = [f"{value},{'ab'[place % 2]}\n" * 3 for place, value in enumerate(values)]
    write(names=f"a, b.\nx: {','.join(values)}.\n", data="".join(rows))
    page = show("-f t -r --learner fuzzy-id3")
    assert sorted(re.findall(r"x is (v\d+)", page.printed())) == sorted(values)
    assert len(page.texts(".rules tbody tr")) == 200


def test_print_has_every_case_and_column_of_an_open_leaf(show):
    names = [f"reading{number}" for number in range(14)]
    write(
        names="a, b.\n" + "".join(f"{name}: continuous.\n" for name in names),
        data="".join(f"{'0,' * 13}{7000 + number},a\n" for number in range(210)),
    )
    page = show("-f t --html-cases")
    page.click(LEAVES)
    printed = page.printed()
    assert re.findall(r"\b7\d{3}\b", printed) == [str(7000 + number) for number in range(210)]
    assert all(printed.count(f"{name} ") == 210 for name in names)


def test_print_has_closed_sections_and_wide_tables(show):
    values = write_a_class_for_each_value(50)
    write(test="v49,v49\n" * 123)
    page = show("-f t --learner naive-bayes")
    page.search("prior")
    printed = page.printed()
    assert all(f"{value} 2.0%" in printed for value in values)
    assert re.search(r"v49 123 Class Cases .* On the training cases .* v49 2 Class Cases", printed)


def test_print_says_when_it_leaves_rows_out(show):
    write(names="a, b.\nx: continuous.\n", data="1,a\n" * 5003)
    page = show("-f t --html-cases")
    page.click(LEAVES)
    page.run("dispatchEvent(new Event('beforeprint'))")  # a hundred sheets would take too long
    assert page.text("dialog .omission") == "Not printed: 3 more rows."
