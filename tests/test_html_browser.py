"""The page of --html in headless Chromium. Each test also fails on any message or request."""

import re
import shutil
from pathlib import Path

import pytest
from conftest import write
from test_html import AWKWARD, write_awkward, write_mixed

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

LEAVES = ".node:not([aria-expanded])"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("there is no chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, c45py):
    """Runs a command and opens its page."""
    page, address = browser.new_page(), Path("page.html").absolute().as_uri()
    complaints, requests = [], set()
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error.message))
    page.on("request", lambda request: requests.add(request.url))

    def run(arguments):
        result = c45py(arguments, "--html page.html")
        assert result.status == 0, result.err
        page.goto(address)
        page.wait_for_function("!document.querySelector('#view noscript')")
        return page

    yield run
    page.close()
    assert (complaints, requests) == ([], {address})


def column(page, table, title):
    titles = page.locator(f".{table} thead th").all_text_contents()
    return page.locator(f".{table} td:nth-child({titles.index(title) + 1})").all_text_contents()


def test_a_tree_opens_closes_and_is_searched(show, samples):
    page = show("-f hypothyroid")
    rows = page.locator(".node")
    expect(page.locator(LEAVES)).to_have_count(7)
    page.click("#collapse")
    expect(rows).to_contain_text(["All cases", "FTI <= 646 leaves", "FTI > 64negative"])
    expect(rows).to_have_count(3)
    rows.nth(1).click()
    expect(rows).to_have_count(5)
    page.keyboard.press("ArrowLeft")
    expect(rows).to_have_count(3)
    page.click("#expand")
    expect(rows).to_have_count(13)

    page.fill("#search", "ON THYROX")
    expect(page.locator("#status")).to_have_text("2 matches")
    expect(page.locator(".found")).to_have_text(["on thyroxine = f", "on thyroxine = t"])
    expect(rows).to_have_count(8)

    page.locator(LEAVES).first.click()
    expect(page.locator("dialog .chips li")).to_have_count(6)
    expect(page.locator(".cases")).to_have_count(0)


def test_rules_are_sorted_and_searched(show, samples):
    page = show("-f hypothyroid -r")
    covers = [int(text.replace(",", "")) for text in column(page, "rules", "Cases")]
    for descending in (True, False):
        page.click(".rules th:has-text('Cases')")
        expected = [f"{cover:,}" for cover in sorted(covers, reverse=descending)]
        assert column(page, "rules", "Cases") == expected
    page.fill("#search", "fti <=")
    expect(page.locator("#status")).to_have_text("2 of 7 rules")
    assert column(page, "rules", "Then") == ["hypothyroid"] * 2


def test_a_rule_lists_its_misclassified_cases_first(show, samples):
    page = show("-f hypothyroid -r --html-cases")
    page.click(".rules tbody tr:has(td:text-is('106'))")
    page.select_option("dialog select", index=1)
    given, predicted = (column(page, "cases", title) for title in ("Class", "Predicted"))
    wrong = [a != b for a, b in zip(given, predicted, strict=True)]
    assert (len(given), given.count("negative")) == (106, 5)
    assert any(wrong) and wrong == sorted(wrong, reverse=True)
    expect(page.locator(".misclassified")).to_have_count(sum(wrong))

    lines = Path("hypothyroid.data").read_text().splitlines()
    cases = [line.split(",") for line in lines if not line.startswith("|")]
    ages = [cases[int(number) - 1][1] for number in column(page, "cases", "Case")]
    assert column(page, "cases", "age") == ages


@pytest.mark.parametrize(
    ("arguments", "unknown"), [("-m 15", 0.1), ("--learner fuzzy-id3 --depth 1", 0)]
)
def test_the_shares_of_a_leafs_cases_add_up_to_its_count(show, arguments, unknown):
    write_mixed(unknown=unknown)
    page = show(f"-f t --html-cases {arguments}")
    counts = page.eval_on_selector_all(
        LEAVES,
        """leaves => leaves.map(leaf => {
            leaf.click();
            const chooser = document.querySelector("dialog select");
            chooser.selectedIndex = 1;
            chooser.dispatchEvent(new Event("change"));
            const total = chooser.nextSibling.textContent || chooser.value;
            document.querySelector("dialog").close();
            return [leaf.children[2].textContent, total];
        })""",
    )
    assert len(counts) > 2
    for count, total in counts:
        # Learning and listing both drop the smallest shares, but not the same ones.
        assert float(re.search(r"\d+(\.\d)?", total)[0]) == pytest.approx(float(count), abs=0.5)


def test_a_soft_threshold_divides_a_case(show):
    rows = [f"{x},{'ab'[x > 4]}\n" for x in (1, 2, 3, 4, 8, 9, 10, 11)]
    write(names="a, b.\nx: continuous.\n", data="".join(rows), test="5,a\n")
    page = show("-f t -p --html-cases")
    page.click(f"{LEAVES}:has-text('x <= 6 (soft from 4 to 8)')")
    assert column(page, "cases", "Share") == ["100%"] * 4 + ["75%"]


def test_each_trial_can_be_chosen(show, samples):
    page = show("-f hypothyroid -r -b 3")
    for number in (2, 1):
        page.select_option("#trial", index=number)
        size = re.search(r": (\d+) rules", page.input_value("#trial"))[1]
        expect(page.locator(".rules tbody tr")).to_have_count(int(size))


def test_a_large_tree_is_drawn_a_part_at_a_time(show):
    values = [f"v{number}" for number in range(500)]
    rows = [f"{value},{value}\n" * 2 for value in values]
    write(names=f"{','.join(values)}.\nx: {','.join(values)}.\n", data="".join(rows))
    page = show("-f t --learner c4.5")
    expect(page.locator(".node")).to_have_count(200)
    page.click("text=Show more (301 left)")
    expect(page.locator(".node")).to_have_count(400)
    page.fill("#search", "= v499")
    expect(page.locator(".node")).to_have_count(2)


def test_naive_bayes_is_searched(show, samples):
    page = show("-f golf --learner naive-bayes")
    page.fill("#search", "overcast")
    expect(page.locator(".bayes tbody td")).to_have_text([f"{5 / 12:.1%}", f"{1 / 8:.1%}"])


def test_users_text_stays_text(show):
    write_awkward()
    page = show("-f t --html-cases")
    assert page.locator(".outcome").all_text_contents() == AWKWARD
    page.locator(LEAVES).first.click()
    for title in ("id", "Class", "".join(AWKWARD)):
        assert column(page, "cases", title) == [AWKWARD[0]] * 3


@pytest.mark.parametrize("arguments", ["-f hypothyroid -b 3", "compare -f vote --select cfs"])
def test_the_page_fits_a_phone_and_follows_its_theme(show, samples, arguments):
    page = show(arguments)
    page.set_viewport_size({"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_css("color-scheme", scheme)
