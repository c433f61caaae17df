"""Case files as people save them, and as they get them wrong."""

import datetime
import random
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from conftest import load, table, write

NAMES = """stay, leave.
name: label.
spend: continuous.
plan: basic, café, pro.
joined: date.
city: discrete 5.
"""
HEADER = "name,spend,plan,joined,city,outcome\n"
CLEAN = (
    "Ann,1234.5,basic,2024-01-05,Oslo,stay\n"
    "Bo,?,café,2023-12-25,Zürich,leave\n"
    "Cy,-7,N/A,?,Oslo,stay\n"
)


def quote_all(text):
    return "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines())


def reorder(text):
    return "".join(",".join(line.split(",")[::-1]) + "\n" for line in text.splitlines())


SAME = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.rstrip(),
    "empty rows": "\n" + CLEAN.replace("\n", '\n \n,,,,,\n"",""\n'),
    "comments and periods": CLEAN.replace("\n", ".|id\n"),
    "cases sharing a line": CLEAN.replace("\n", ". "),
    "cases spanning lines": CLEAN.replace(",", ",\n"),
    "class on the next line": CLEAN.replace(",stay", ",\n  stay"),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", " , "),
    "header": HEADER + CLEAN,
    "title and header": "Customers, 2024\n\n" + HEADER + CLEAN,
    "title": "Customer export\n" + CLEAN,
    "other header": "A,B,C,D,E,F\n" + CLEAN,
    "reordered columns": reorder(HEADER + CLEAN),
    "row numbers": "row,"
    + HEADER.replace("outcome", "class")
    + "".join(f"{n},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
    "semicolons": CLEAN.replace(",", ";"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace("1234.5", "1.234,5"),
    "quoted decimal commas": CLEAN.replace("1234.5", '"1234,5"'),
    "thousands": CLEAN.replace("1234.5", '"1,234.5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "quotes": quote_all(HEADER + CLEAN),
    "awkward label": CLEAN.replace("Bo", '"St. Bo, ""B"" | x\nand more"'),
    "letter case": CLEAN.replace("basic", "BASIC").replace("leave", "Leave"),
    "decomposed accent": CLEAN.replace("café", unicodedata.normalize("NFD", "café")),
    "empty fields": CLEAN.replace("?", ""),
    "NA": CLEAN.replace("?", "NA"),
    "NaN": CLEAN.replace("?", "NaN"),
    "exponent": CLEAN.replace("1234.5", "+1.2345E3"),
    "unpadded date": CLEAN.replace("2024-01-05", "2024/1/5"),
    "day first": CLEAN.replace("2024-01-05", "05.01.2024").replace("2023-12-25", "25.12.2023"),
    "month first": CLEAN.replace("2024-01-05", "1/5/2024").replace("2023-12-25", "12/25/2023"),
    "month name": CLEAN.replace("2024-01-05", "5 Jan 2024"),
}


@pytest.mark.parametrize("name", SAME)
def test_same_cases_as_the_clean_file(name):
    write(names=NAMES, data=SAME[name])
    assert table(load().data) == {
        "spend": [1234.5, "?", -7],
        "plan": ["basic", "café", "N/A"],
        "joined": [739196, 739185, "?"],
        "city": ["Oslo", "Zürich", "Oslo"],
        "classes": ["stay", "leave", "stay"],
    }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-7", "seven", "line 3: attribute 'spend': 'seven' is not a number"),
        ("-7", "inf", "line 3: attribute 'spend': 'inf' is beyond the limit"),
        ("-7", "1e39", "'1e39' is beyond the limit"),
        ("1234.5", '"1,234"', "line 1: attribute 'spend': '\"1,234\"' could have a decimal mark"),
        ("basic", "basik", "line 1: attribute 'plan': 'basik' is not a declared value; did you"),
        (
            "leave",
            "leaf",
            "line 2: the class: 'leaf' is not a declared class; did you mean 'leave'",
        ),
        ("2024-01-05", "01/05/2024", "could be day first or month first"),
        ("2024-01-05", "2023-02-29", "'2023-02-29' is not valid"),
        ("Ann,", "", "line 1: '1234.5,basic,2024-01-05,Oslo,stay' has 5 values instead of 6"),
        (",Oslo,stay\nBo", "\nBo", "line 1: 'Ann,1234.5,basic,2024-01-05' has 4 values"),
        ("leave", "leave,x", "has 7 values instead of 6, running past the class"),
        ("Zürich", "St. Louis", "a period before a space ends a case"),
        ("Zürich", "a|b", "| starts a comment"),
        ("Bo", "B\0o", "line 2: found a NUL byte"),
        ("Ann", HEADER.replace("spend,plan", "plan,cost") + "Ann", "has no column 'spend'"),
        (CLEAN, "", "t.data has no cases in it"),
        (CLEAN, HEADER, "t.data has no cases in it"),
    ],
)
def test_errors_name_their_place_and_write_nothing(c45py, old, new, message):
    write(names=NAMES, data=CLEAN.replace(old, new), tree="earlier")
    result = c45py("-f t -o report")
    assert result.status == 1
    assert message in result.err
    assert Path("t.tree").read_text() == "earlier"
    assert not Path("report").exists()


def test_the_first_errors_are_shown_in_order(c45py):
    write(names="a, b.\nx: continuous.", data="1,a\r\n" + "".join(f"w{n},a\r\n" for n in range(50)))
    lines = c45py("-f t").err.splitlines()
    assert [line.split(":")[2] for line in lines[:-1]] == [
        f" t.data, line {n}" for n in range(2, 12)
    ]
    assert "more errors" in lines[-1]


def test_an_error_in_the_test_file_stops_the_run(c45py):
    write(names=NAMES, data=CLEAN, test=CLEAN.replace("-7", "x"))
    assert "t.test, line 3" in c45py("-f t").err
    assert not Path("t.tree").exists()


def test_lenient_counts_what_it_gives_up_on(c45py):
    write(names=NAMES, data=(CLEAN.replace("-7", "x").replace("leave", "gone")) * 3)
    result = c45py("-f t --lenient")
    assert result.status == 0
    assert "read 3 bad values of attribute 'spend' as unknown" in result.err
    assert "left out 3 cases of unknown class" in result.err


def test_what_c50_reads_keeps_its_meaning():
    write(
        names='a, b.\nid: label.\nv: NA, Yes, yes, "q", q.\nw: discrete 2.\nx: continuous.',
        data='"one,NA,NA,0x10,a\ntwo",Yes,x,1.,b\n3,yes,X,-0,a\n4,"q",NA,+.5,a\n',
        test="5,q,new,1,a\n",
    )
    application = load()
    assert table(application.data) == {
        "v": ["NA", "Yes", "yes", '"q"'],
        "w": ["NA", "x", "X", "NA"],
        "x": [16, 1, 0, 0.5],
        "classes": ["a", "b", "a", "a"],
    }
    assert table(application.test)["w"] == ["?"]


def test_an_ambiguous_letter_case_is_an_error(c45py):
    write(names="a, b.\nv: Yes, yes.", data="Yes,a\nYES,a\n")
    assert "could mean 'Yes' or 'yes'" in c45py("-f t").err


def test_an_empty_last_field_does_not_join_lines():
    write(names="y.\ny: a, b.\nx: continuous.", data="a,\nb,\na,3\nb,\n")
    assert table(load().data)["x"] == ["?", "?", 3, "?"]


@pytest.mark.parametrize("ending", ["\n", "\r\n\r\n", ". ", ",\n"])
@pytest.mark.parametrize("distinct", [50, 60_000])
def test_large_files_are_read_exactly(ending, distinct):
    rng = np.random.default_rng(distinct)
    pool = rng.normal(size=distinct) * 10.0 ** rng.integers(-8, 9, distinct)
    pool[::3] = np.round(pool[::3], 3) + 0.0
    pool[1::7] = 1.7e9 + rng.integers(0, 900, len(pool[1::7]))
    numbers, classes = rng.choice(pool, 60_000).tolist(), rng.choice(["a", "b"], 60_000).tolist()
    gap = ",\n" if ending == ",\n" else ","
    rows = (f"{x!r}{gap}{x!r},{y}{ending}" for x, y in zip(numbers, classes, strict=True))
    write(names="a, b.\nx: continuous.\nid: ignore.", data="".join(rows))
    data = load().data
    assert table(data) == {"x": numbers, "classes": classes}
    assert data.columns[0].values.tolist() == sorted(set(numbers))


def test_dates_are_c50s_day_numbers():
    rng = random.Random(1)
    days = [datetime.date.fromordinal(rng.randint(1, 3_000_000)) for _ in range(500)]
    write(names="a, b.\nd: date.", data="".join(f"{day},a\n" for day in days))
    assert table(load().data)["d"] == [day.toordinal() + 306 for day in days]


@pytest.mark.parametrize("seed", range(4))
def test_damaged_files_give_a_result_or_an_error(c45py, seed):
    rng = random.Random(seed)
    files = {
        "names": NAMES + "f := spend / 2.\n",
        "data": HEADER + CLEAN * 3,
        "costs": "stay, leave: 2",
    }
    for _ in range(100):
        damaged = {suffix: bytearray(text.encode()) for suffix, text in files.items()}
        content = damaged[rng.choice(list(files))]
        for _ in range(rng.randint(1, 4)):
            place = rng.randrange(len(content) + 1)
            content[place : place + rng.randint(0, 3)] = [rng.choice(b',.:;|\\"\n\r\t =?(1\xff')]
        write(**damaged)
        result = c45py("-f t")
        assert result.status == (1 if "c45py: error: " in result.err else 0)


TWO_NUMBERS = "a, b.\nx: continuous.\ny: continuous.\n"


def test_the_test_file_follows_the_training_files_conventions():
    names = "a, b.\nx: continuous.\nd: date."
    write(names=names, data="0,5;25.12.2023;a\n", test="1.300;05.01.2024;b\n")
    assert table(load().test) == {"x": [1300], "d": [739196], "classes": ["b"]}


def test_decimal_commas_in_every_column():
    write(names=TWO_NUMBERS, data="5,1;3,5;a\n4,9;3,0;b\n")
    assert table(load().data)["y"] == [3.5, 3]


def test_a_label_on_its_own_line_is_no_title():
    write(
        names="a, b.\nid: label.\nx: continuous.\ny: continuous.", data="k1,\n1,2,a\nk2,\n3,4,b\n"
    )
    assert table(load().data)["x"] == [1, 3]


def test_a_header_may_hold_periods():
    write(
        names="a, b.\nx: continuous.\nNo\\. of kids: continuous.", data="No. of kids,x,class\n1,2,a"
    )
    assert table(load().data)["x"] == [2]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"data": "y,x,class\n9,1,a\n", "test": "9,1,a\n"}, "give this file a header too"),
        ({"data": "900;1;a\n1.200;2;b\n"}, "line 2: attribute 'x': '1.200' could have"),
        ({"data": "inf,inf,A1\n1,2,a\n"}, "line 1: attribute 'x'"),
        ({"names": "a, b.\nc: discrete 5.", "data": "p,A1\nq,a\n"}, "line 1: the class"),
        (
            {"names": "a, b.\nc: discrete 5.\nx: continuous.", "data": "St. Louis,1,a\nOslo,2,b\n"},
            "a period before a space",
        ),
    ],
)
def test_a_doubtful_start_is_refused(c45py, files, message):
    write(**{"names": TWO_NUMBERS} | files)
    result = c45py("-f t")
    assert result.status == 1
    assert message in result.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "row",
    [
        "{x},é,{y}\n",
        "{x},é,{y}\r",
        "{x},é,{y},\r\n",
        "{x},\né,\n{y}\n",
        '{x},"two\nor, three\nlines",{y}\n',
        '{x},5" disk,{y}\n',
        "{x},é,{y} | note,\n\n",
        '{x},"two\nor, three, or, more\nlines",{y} | a 5" disk\n',
        '{x},"two\nlines",{y}\r',
        "{x},\n| x,id,class\né,{y}\n",
        '{x},"a|b",\n{y}\n',
        "{x},a\\\nb,{y}\n",
    ],
)
def test_blocks_end_where_cases_do(monkeypatch, row, encoding):
    monkeypatch.setattr("c45py.io.cases.reader.BLOCK_BYTES", 1)
    monkeypatch.setattr("c45py.io.cases.blocks.LOOK_AHEAD", 100)
    numbers, classes = [n / 4 for n in range(900)], ["ab"[n % 7 % 2] for n in range(900)]
    text = "".join(row.format(x=x, y=y) for x, y in zip(numbers, classes, strict=True))
    write(names="a, b.\nx: continuous.\nid: label.", data=text.encode(encoding))
    assert table(load().data) == {"x": numbers, "classes": classes}


def test_later_blocks_keep_their_line_numbers_and_settle_dates(c45py, monkeypatch):
    monkeypatch.setattr("c45py.io.cases.reader.BLOCK_BYTES", 1)
    cases = "01/02/2020,a\n" * 500 + "13/02/2020,b\n"
    write(names="a, b.\nd: date.", data=cases)
    first, *_, last = table(load().data)["d"]
    assert last - first == 12
    write(data=cases + "14/02/2020,c\n")
    assert "t.data, line 502: the class: 'c'" in c45py("-f t").err


@pytest.mark.parametrize("seed", range(12))
def test_short_decimals_are_ranked_as_their_values(seed):
    rng = random.Random(seed)
    reach, centre = 10 ** rng.randint(0, 4), rng.choice([0, 0, -134217, 1e8])
    words = [
        f"{centre + rng.uniform(-reach, reach):.{rng.randint(0, seed % 4)}f}" for _ in range(3000)
    ]
    words += ["?", "N/A", "-0.0", "1e1"][: seed % 5]
    write(names="a, b.\nx: continuous.", data="".join(f"{word},a\n" for word in words))
    data = load().data
    expected = [word if word in ("?", "N/A") else float(word) for word in words]
    assert table(data)["x"] == expected
    assert data.columns[0].values.tolist() == sorted({*expected} - {"?", "N/A"})


def test_one_encoding_and_one_count_of_lines_serve_all_blocks(c45py, monkeypatch):
    monkeypatch.setattr("c45py.io.cases.reader.BLOCK_BYTES", 1)
    cases = "café,k,a\r\r\n".encode() * 500
    write(names="a, b.\nc: discrete 9.\nid: label.", data=cases + b"tea,\xe9,b\n")
    assert "t.data, line 1001: this line is not in utf-8" in c45py("-f t").err
    write(data=b"tea,\xe9,b\n" + cases)
    assert "t.data, line 2: this line is in UTF-8, but line 1 is" in c45py("-f t").err
    write(data=cases + b"tea,k,c\n")
    assert "t.data, line 1001: the class: 'c'" in c45py("-f t").err


def test_a_header_below_a_block_of_comments(monkeypatch):
    monkeypatch.setattr("c45py.io.cases.reader.BLOCK_BYTES", 1)
    write(names="a, b.\nx: continuous.", data="| a note\n" * 900 + "x;class\n1;a\n2;b\n")
    assert table(load().data) == {"x": [1, 2], "classes": ["a", "b"]}


def test_a_class_in_the_first_column_is_diagnosed(c45py):
    write(names="ill, well.\nage: continuous.\nsex: M, F.", data="ill,70,M\nwell,20,F\n" * 3)
    assert "the class is in the first column" in c45py("-f t").err


def test_what_only_the_test_file_has_is_unknown_as_in_predict(c45py):
    names = "a, b.\nx: continuous.\nhue: red, blue."
    write(
        names=names, data="1,red,a\n" * 9 + "1,blue,b\n2,red,b\n" * 5, test="N/A,red,a\n1,pink,a\n"
    )
    assert table(load().test) == {"x": ["?", 1], "hue": ["red", "?"], "classes": ["a", "a"]}
    result = c45py("-f t")
    assert "read 1 new value of attribute 'x' as unknown" in result.err
    assert "read 1 new value of attribute 'hue' as unknown" in result.err
    assert "2 unseen values" in c45py("predict -f t t.test").err
    write(test="1,red,c\n")
    assert "'c' is not a declared class" in c45py("-f t").err


def test_a_model_remembers_how_its_data_wrote_numbers(c45py):
    write(names=TWO_NUMBERS, data="551;0,57;a\n2.030;0,76;b\n" * 5, cases="x;y\n2.500;1\n")
    c45py("-f t")
    assert "\n1,?,b," in c45py("predict --model t.tree t.cases").out


def test_a_noisy_attribute_with_many_values_is_named(c45py):
    rng = random.Random(0)
    rows = [(rng.random(), rng.randrange(80), rng.randrange(80)) for _ in range(2000)]
    lines = (f"{x},z{z},k{k},{'ab'[x + k % 2 * 0.3 > 0.6]}\n" for x, z, k in rows)
    write(names="a, b.\nx: continuous.\nzip: discrete 80.\nshop: discrete 80.", data="".join(lines))
    result = c45py("-f t")
    assert "'zip' has 80 values with no relation to the class" in result.err
    assert "shop" not in result.err


@pytest.mark.parametrize(("days", "is_read"), [([25], False), (range(20, 25), True)])
@pytest.mark.parametrize("n_between", [0, 300])
def test_it_takes_several_dates_to_overrule_an_order(c45py, days, is_read, n_between):
    write(names="a, b.\nwhen: date.\n", data="25/01/2024,a\n01/06/2024,b\n" * 5)
    telling = "".join(f"01/{day}/2024,a\n" for day in days)
    write(test=telling + "2024-01-01,a\n" * n_between + "06/01/2024,b\n")
    result = c45py("-f t --json")
    if is_read:
        assert result.json["test"]["errors"] == 0
    else:
        assert "t.test, line 1: attribute 'when': '01/25/2024' does not have the day" in result.err
