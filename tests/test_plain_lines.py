"""Runs of plain cases are read a column at a time. They must mean what each case means alone."""

import random

import pytest
from conftest import load, table, write

from c45py.errors import InputError

WORDS = ["a", "b", "seventh", "eight888", "nine99999", "Married-civ-spouse", "x.y", "é"]
NAMES = f"no, yes.\nn: continuous.\nw: {', '.join(WORDS)}.\nid: ignore.\nm: continuous."
ODD_NUMBERS = ["1e3", "+5", "N/A", "  7", "0.1234567890123", "-.5", "00012", "-0", "123456789"]


def numeral(rng, oddness):
    if rng.random() < oddness:
        return rng.choice(ODD_NUMBERS)
    whole, decimals = rng.randrange(10 ** rng.randint(1, 5)), rng.randint(0, 3)
    fraction = f".{rng.randrange(10**decimals):0{decimals}}" if decimals else ""
    return "?" if rng.random() < 0.1 else f"{rng.choice(['', '-'])}{whole}{fraction}"


def meaning(text):
    return text if text in ("?", "N/A") else float(text)


@pytest.mark.parametrize("oddness", [0, 0.01, 0.3])
@pytest.mark.parametrize("separator", [",", ", ", ";", "\t"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_lines_mean_what_their_cells_do(oddness, separator, ending):
    rng = random.Random(f"{oddness}{separator}{ending}")
    rows, text = [], ""
    for number in range(3000):
        word, label = rng.choice([*WORDS, "?"]), rng.choice(["no", "yes"])
        rows.append([numeral(rng, oddness), word, f"r{number}", numeral(rng, oddness), label])
        after = rng.choice([".", " | a, b", ending, " "]) if rng.random() < oddness else ""
        text += separator.join(rows[-1]) + after + ending
    write(names=NAMES, data=text)
    n, w, _, m, classes = map(list, zip(*rows, strict=True))
    expected = {"n": [*map(meaning, n)], "w": w, "m": [*map(meaning, m)], "classes": classes}
    assert table(load().data) == expected


@pytest.mark.parametrize(
    "line",
    [
        *(f"{n},a,r,1,no" for n in ("1.2.3", "1-2", "--1", "-", "-?", "0?", "?1", "1x", "1/2")),
        "1,seventh7,r,1,no",
        "1,seven,r,1,no",
        "1,a,r,1,a",
        "1,a,r,no\n1,a,r,1,1,no",
        "1,a,r,1\tno",
    ],
)
def test_a_bad_line_among_plain_ones_is_named(line):
    plain = "1.5,seventh,r,-2,no\n3,a,r,?,yes\n" * 500
    write(names=NAMES, data=f"{plain}{line}\n{plain}")
    with pytest.raises(InputError, match="line 1001:"):
        load()
