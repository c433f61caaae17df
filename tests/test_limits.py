"""Past a limit comes a refusal, below it nothing blows up, and no lack of memory is a crash."""

import os
import random
import resource
import sys
from pathlib import Path

import pytest
from conftest import write
from processes import MEGABYTE, folder_contents, run
from support.reference_data import ROOT

from c45py._kernels.parse.tokens import LONGEST_TOKEN
from c45py.cli.main import OUT_OF_MEMORY
from c45py.data.formula import DEEPEST_NESTING
from c45py.data.schema import MOST_ATTRIBUTES, MOST_CASES, MOST_CLASSES, MOST_VALUES
from c45py.errors import nearest
from c45py.models.files.c50_reader import MOST_FIGURES
from c45py.models.files.loading import MOST_BYTES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on address space")

CAPS = {resource.RLIMIT_AS: 800 * MEGABYTE, resource.RLIMIT_CPU: 20}
PLAIN = "a, b.\nx: continuous.\n"
HEADING = 'id="See5/C5.0 2.07 GPL Edition 2027-01-02"\nentries="{}"\n'
LEAF = 'type="0" class="v0"\n'


def capped(arguments):
    return run(f"{arguments} --threads 1", limits=CAPS)


def listed(count):
    return ",".join(f"v{number}" for number in range(count))


def nested(depth):
    return f"{PLAIN}f := {'(' * depth}x{')' * depth}.\n"


def wide_test(n_classes):
    counts = ",".join("1" * n_classes)
    return f'type="1" class="v0" freq="{counts}" att="x" forks="{MOST_VALUES + 1}"\n'


def test_the_manual_states_every_limit():
    table = (ROOT / "docs" / "files.md").read_text().partition("## Limits")[2]
    limits = [MOST_ATTRIBUTES, MOST_CASES, MOST_CLASSES, MOST_VALUES, MOST_BYTES, MOST_FIGURES]
    for limit in [*limits, DEEPEST_NESTING, LONGEST_TOKEN - 1]:
        assert f"| {limit:,}" in table


PAST_A_LIMIT = {
    "line 2000002: there are more than 2000000 attributes; leave": lambda: (
        "a, b.\n" + "x: date. | a: b\n" * (MOST_ATTRIBUTES + 1)
    ),
    "line 1: there are more than 4096 classes; merge": lambda: "a," * 20_000_000,
    "line 2: there are more than 4096 classes; merge": lambda: (
        f"\ny.\ny: {listed(MOST_CLASSES + 1)}."
    ),
    "line 3: attribute 'y' has more than 65000 values; declare": lambda: (
        PLAIN + "y: " + "v,\n" * 20_000_000
    ),
    "longer than the limit of 9999 bytes; shorten": lambda: PLAIN + "y" * 50_000_000,
    "line 3: in the formula for 'f', parentheses are nested more than 50 deep; define": lambda: (
        nested(1_000_000)
    ),
}


@pytest.mark.parametrize("message", PAST_A_LIMIT)
def test_declarations_past_a_limit(message):
    write(names=PAST_A_LIMIT[message]())
    result = capped("-f t")
    os.remove("t.names")
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert result.err.startswith("c45py: error: t.names, line ")
    assert message in result.err


@pytest.mark.parametrize(
    ("declaration", "message"),
    [("continuous", "line 1: attribute 'x': '111"), ("discrete 9", "longer than the limit")],
)
def test_a_value_past_the_limit(declaration, message):
    write(names=f"a, b.\nx: {declaration}.", data="1" * 5_000_000 + ",a\n")
    result = capped("-f t")
    assert result.status == 1
    assert message in result.err


AT_A_LIMIT = {
    "nesting": lambda: (nested(DEEPEST_NESTING), "1,a\n2,b\n"),
    "token": lambda: (f"a, b.\nx: p, {'q' * 9999}.", f"p,a\n{'q' * 9999},b\n"),
    "classes": lambda: (f"{listed(MOST_CLASSES)}.\nx: continuous.", "1,v0\n2,v4095\n"),
    "values in a formula": lambda: (
        f"a, b.\nx: {listed(MOST_VALUES)}.\nf := " + " or ".join(['x = "v7"'] * 5000) + ".",
        "v7,a\nv64999,b\n",
    ),
    "a chain of formulas": lambda: (
        "a, b.\nf0: continuous.\n" + "".join(f"f{n + 1} := f{n}.\n" for n in range(30_000)),
        "1,a\n2,b\n",
    ),
    "a warning for every attribute": lambda: (
        "a, b.\n" + "".join(f"x{n}: 0, 1, ?. | {'a gene ' * 20}\n" for n in range(30_000)),
        "0," * 30_000 + "a\n" + "1," * 30_000 + "b\n",
    ),
}


@pytest.mark.parametrize("shape", AT_A_LIMIT)
def test_large_declarations_fit_in_modest_time_and_memory(shape):
    names, data = AT_A_LIMIT[shape]()
    write(names=names, data=data * 3)
    result = capped("-f t --json")
    assert result.json["training"]["errors"] == 0
    assert "warning" not in shape or "line 30001: attribute 'x29999' lists '?'" in result.err


def test_a_suggestion_comes_from_anywhere_in_a_long_list():
    names = [f"gene {number} level" for number in range(50_000)]
    assert nearest("Gene 43210 levle", names) == "gene 43210 level"


SMALL_FILES_WITH_LARGE_CLAIMS = {
    "entries": (2, HEADING.format(10**15) + 'type="0" class="v0" freq="1,1"\n', "damaged"),
    "rules": (2, HEADING.format(1) + f'rules="{10**15}" default="v0"\n', "damaged"),
    "conditions": (2, HEADING.format(1) + f'rules="1"\nconds="{10**15}"\n', "damaged"),
    "branches": (2, HEADING.format(1) + wide_test(2) * 20_000, "ends too soon"),
    "one word": (2, "w" * 1_000_000, "damaged"),
    "figures": (
        MOST_CLASSES,
        HEADING.format(1) + wide_test(MOST_CLASSES) * 4 + LEAF * (4 * MOST_VALUES + 1),
        f"more than the limit of {MOST_FIGURES} class counts and routes; build a smaller",
    ),
}


@pytest.mark.parametrize("claim", SMALL_FILES_WITH_LARGE_CLAIMS)
def test_a_model_that_claims_too_much(claim):
    n_classes, model, message = SMALL_FILES_WITH_LARGE_CLAIMS[claim]
    write(names=f"{listed(n_classes)}.\nx: {listed(MOST_VALUES)}.", tree=model, cases="v0,?\n")
    result = capped("predict -f t")
    assert result.status == 1
    assert result.err.startswith("c45py: error: t.tree ")
    assert message in result.err


def test_a_model_file_past_the_limit_is_not_read():
    write(names=PLAIN, tree="")
    os.truncate("t.tree", MOST_BYTES + 1)
    result = capped("predict -f t")
    os.remove("t.tree")
    assert result.status == 1
    assert f"t.tree has more than the limit of {MOST_BYTES} bytes; build a smaller" in result.err


@pytest.mark.parametrize(
    "arguments", ["-f vote -b 3 -r", "predict -f vote vote.data -o scores", "rank -f vote -o ranks"]
)
def test_any_lack_of_memory_gives_a_message_and_changes_no_file(c45py, samples, arguments):
    c45py("-f vote")
    before = folder_contents()
    for megabytes in range(50, 1000, 9):
        result = run(f"{arguments} --threads 2", limits={resource.RLIMIT_AS: megabytes * MEGABYTE})
        if result.status == 0:
            break
        assert (result.status, result.err) == (1, f"c45py: error: {OUT_OF_MEMORY}\n"), megabytes
        assert folder_contents() == before
    assert (result.status, megabytes > 50) == (0, True)


@pytest.mark.parametrize("spare", [-4096, 8192, 16384])
def test_a_thread_with_room_for_little_more_than_its_stack(samples, spare):
    prelude = f"""
import concurrent.futures.thread, resource, threading
from c45py.workers import Workers
threading.stack_size(stack := 1 << 20)
def submit_in_no_room(*arguments, submit=Workers._submit):
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + stack + {spare},) * 2)
    return submit(*arguments)
Workers._submit = submit_in_no_room
"""
    result = run("-f vote -s --threads 2", prelude=prelude)
    assert (result.status, result.err) == (1, f"c45py: error: {OUT_OF_MEMORY}\n")
    assert not Path("vote.tree").exists()


def test_hundreds_of_branches_do_not_each_hold_bins_for_thousands_of_classes():
    rng = random.Random(0)
    cases = [f"rare,v0,{'a,' * 20}v{label}\n" for label in range(2, 2000)] * 2
    for value in [0] * 230 + list(range(1, 400)):
        share = [0.1, 0.9][value % 2] if value else 0.5
        for _ in range(130):
            noise = ",".join(rng.choices("abcd", k=20))
            cases.append(f"usual,v{value},{noise},v{rng.random() < share:d}\n")
    names = f"{listed(2000)}.\ng: rare, usual.\nw: {listed(400)}.\n"
    write(names=names + "".join(f"n{n}: a, b, c, d.\n" for n in range(20)), data="".join(cases))
    assert capped("-f t -o /dev/null").status == 0


@pytest.mark.parametrize("command", ["-f t -S 50", "-f t -X 2"])
def test_json_with_the_most_classes(command):
    """Its matrices have 16 million counts each."""
    cases = "".join(f"{n % 64},v{n % 64 * 64}\n" for n in range(640))
    write(names=f"{listed(MOST_CLASSES)}.\nx: continuous.\n", data=cases)
    caps = {resource.RLIMIT_AS: 700 * MEGABYTE}
    assert run(f"{command} --json --threads 1 -o /dev/null", limits=caps)[:2] == (0, "")


@pytest.mark.parametrize("options", ["-s", "-s -r", "-s -b 3", "--max-rules 4"])
def test_explanations_that_list_thousands_of_long_values(c45py, options):
    values = [f"{'v' * 900}{n}" for n in range(400)]
    cases = "".join(f"{values[n % 400]},{'ab'[n % 2 ^ (n % 23 == 0)]}\n" for n in range(4000))
    write(names=f"a, b.\nx: {','.join(values)}.\n", data=cases)
    assert c45py("-f t", options).status == 0
    assert capped("predict -f t t.data --explain -o /dev/null")[:2] == (0, "")
