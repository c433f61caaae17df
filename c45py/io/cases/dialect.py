"""Works out from its first lines how a case file is laid out.

The declarations say what a case looks like, so nothing is guessed from the text alone, and
nothing that could be a case is passed over.
"""

__lazy_modules__ = ["c45py.io.headers"]

import re
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from c45py._kernels.parse.numerals import form_of
from c45py._kernels.parse.tokens import Scanner
from c45py.data.schema import Attribute, Kind
from c45py.errors import InputError, counted, first_few, quoted
from c45py.io.fields import Field, folded, unquoted
from c45py.io.headers import check_header, named_fields
from c45py.io.notation import CURRENCY_SIGNS, settle_dates, settle_numbers
from c45py.io.text import Place, Text

SEPARATORS = ",;\t"
ENOUGH_VALUES = 100  # of a line, to show how it is laid out
SAMPLE_LINES = 200
SAMPLE_BYTES = 1 << 17
MOST_TITLE_LINES = 50


class Dialect(NamedTuple):
    separator: str
    start: int  # of the first case
    fields: list[Field]  # in the file's order
    has_header: bool = False
    keeps_blank_rows: bool = False  # those that have a separator between each pair of fields


class _Line(NamedTuple):
    start: int
    end: int
    tokens: list[str]


def detect_dialect(
    text: Text,
    fields: list[Field],
    warn: Callable[[str], None],
    usual_separator: str = "",
    may_reorder: bool = True,
) -> Dialect:
    """Also settles the fields' readings. `may_reorder` lets dates overrule their recorded order."""
    if is_plain(text, fields):
        for field in fields:
            if field.reading.decimal == ",":
                field.reading = field.reading._replace(decimal=".")
        return Dialect(",", 0, fields)

    samples = {mark: _sample(text, mark, len(fields), SAMPLE_LINES) for mark in SEPARATORS}
    in_turn = "\t,;" if _has_tabs_between_numbers(text) else SEPARATORS  # the first wins a tie
    separator = max(in_turn, key=lambda mark: _fit(samples[mark], fields))
    lines = samples[separator]
    header = _find_header(lines, fields)
    if header is None or not any(named_fields(lines[header].tokens, fields)):
        _refuse_class_first(text, lines, fields)
    if header is not None:
        fields = _in_header_order(text, lines[header], fields, warn)
        n_titles, lines = header, lines[header + 1 :]
        start = samples[separator][header].end
    else:
        n_titles = _count_titles(text, lines, fields)
        lines = lines[n_titles:]
        start = lines[0].start if lines else 0
    if n_titles and (title := samples[separator][0]).tokens[0] != "sep=":
        warn(
            f"{text.place(title.start)}: took {counted(n_titles, 'line')} for a title, from"
            f" {quoted(text.content[title.start : title.end].decode())}"
        )
    tokens = {
        field: [(line.tokens[n], Place(text, line.start)) for line in lines if len(line.tokens) > n]
        for n, field in enumerate(fields)
        if field.attribute.is_numeric
    }
    is_whole = len(samples[separator]) < SAMPLE_LINES and len(text.content) <= SAMPLE_BYTES
    settle_numbers(
        tokens,
        separator,
        usual_separator,
        lambda m: warn(f"{text.path}: {m}"),
        is_table=False,
        is_whole=is_whole,
    )
    for field in (field for field in tokens if field.attribute.kind is not Kind.CONTINUOUS):
        settle_dates(field, (token for token, _ in tokens[field]), may_reorder, is_whole)
    return Dialect(separator, start, fields, header is not None)


def is_plain(text: Text, fields: list[Field]) -> bool:
    """Whether it starts as C5.0's files do. Good values rule out a header."""
    opening = text.content[:SAMPLE_BYTES]
    return (
        not any(mark.encode()[0] in opening for mark in ('"', *CURRENCY_SIGNS))
        and not any(field.attribute.kind in (Kind.DATE, Kind.TIMESTAMP) for field in fields)
        and starts_with_case(text, fields)
        and not _has_tabs_between_numbers(text)
    )


def starts_with_case(text: Text, fields: list[Field]) -> bool:
    return any(_ends_as_case(line.tokens, fields) for line in _sample(text, ",", len(fields), 1))


def _has_tabs_between_numbers(text: Text) -> bool:
    """Split at commas, `1,5<tab>200` would pass for 1 and 5 200."""
    opening = text.content[:SAMPLE_BYTES]
    return b"\t" in opening and bool(re.search(rb"\d\t[-+]?\d", opening))


def detect_for_scoring(
    text: Text, fields: list[Field], warn: Callable[[str], None], usual_separator: str
) -> Dialect:
    """Of cases without a header, which may lack the class."""
    classless = [field for field in fields if not field.is_class or not field.is_optional]
    samples = [_sample(text, mark, len(fields), SAMPLE_LINES) for mark in SEPARATORS]
    best = max(samples, key=lambda lines: _fit(lines, fields))
    first = best[:1]
    if first and len(first[0].tokens) > 1 and _is_all_words(first[0], fields):
        needed = [field.attribute.name for field in fields if not field.is_optional]
        raise InputError(
            f"{text.place(first[0].start)}: this is neither a case nor a header that names the"
            f" columns needed ({quoted(', '.join(needed))})"
        )
    # Split at another mark, the whole case `1.5,0` would pass for a number without its class.
    has_class = _are_mostly_cases(best, fields)
    for lines in [] if has_class else samples:
        is_shorter = all(len(line.tokens) < len(fields) for line in lines)
        if is_shorter and _are_mostly_cases(lines, classless):
            fields = classless
            break
    dialect = detect_dialect(text, fields, warn, usual_separator, may_reorder=False)
    return dialect._replace(keeps_blank_rows=True)


def _refuse_class_first(text: Text, lines: list[_Line], fields: list[Field]) -> None:
    """As many published files have it."""
    classes, last = fields[-1].attribute.values, fields[-1]
    full = [line for line in lines if len(line.tokens) == len(fields)]
    n_first = sum(unquoted(line.tokens[0]) in classes for line in full)
    n_cases = sum(_is_case(line.tokens, fields) for line in full)
    if last.is_class and n_first > 0.9 * len(full) and 2 * n_cases < len(full):
        shown = first_few(classes, 3, str)
        listed = [f.attribute.name for f in fields if f.attribute.values[:1] == ("continuous",)]
        raise InputError(
            f"{text.place(full[0].start)}: the class is in the first column, but the .names file"
            " puts it last; name it in the first entry, as `class.`, and declare it before the"
            f" other attributes, as `class: {shown}.`",
            *(
                f"attribute {quoted(name)} is read as a list of values, one of them 'continuous';"
                " declare it as just `continuous.`"
                for name in listed[:1]
            ),
        )


def _sample(text: Text, separator: str, n_fields: int, most: int, start: int = 0) -> list[_Line]:
    """The first lines that are not empty, without their empty last fields."""
    scanner = Scanner(text.content, separator)
    scanner.position = start
    lines: list[_Line] = []
    while len(lines) < most and scanner.more():
        if len(lines) > MOST_TITLE_LINES and scanner.position > SAMPLE_BYTES:
            break
        start = scanner.position
        tokens = scanner.next_fields(n_fields)
        tokens[-1] = tokens[-1].removesuffix(".").rstrip()
        while tokens and not unquoted(tokens[-1]):
            tokens.pop()
        if tokens:
            lines.append(_Line(start, scanner.position, tokens))
    return lines


def _fit(lines: list[_Line], fields: list[Field]) -> tuple[int, ...]:
    """Lengths alone can tie: decimal commas split `1,5;2,5;a` into three fields too."""
    lengths = [len(line.tokens) for line in lines]
    full = [line.tokens for line in lines if len(line.tokens) == len(fields)]
    valid = sum(sum(_valid(tokens[-20:], fields[-20:])) for tokens in full[-3:])
    names = {field.attribute.name.casefold() for field in fields}
    named = max(
        (len(names & {unquoted(t).casefold() for t in line.tokens}) for line in lines[:10]),
        default=0,
    )
    return (
        named > 1 and named,
        2 * len(full) > len(lines),
        valid,
        len(full),
        sum(length > 1 for length in lengths),
    )


def _valid(tokens: list[str], fields: list[Field]) -> list[bool]:
    """For each filled field that can be checked, whether it holds a possible value."""
    return [
        (field.attribute.is_numeric and _is_numeral(unquoted(token)))
        or field.meaning(token) is not None
        for token, field in zip(tokens, fields, strict=False)
        if field.is_checked and unquoted(token)
    ]


def _is_numeral(word: str) -> bool:
    """Or an attempt at one."""
    form, unit, _ = form_of(word)
    return bool(
        (form and unit in ("", *CURRENCY_SIGNS))
        or re.fullmatch(r"(?i)[-+]?\d[-\d.,/: ]*|n/a", word)
    )


def _is_case(tokens: list[str], fields: list[Field]) -> bool:
    return len(tokens) == len(fields) and all(_valid(tokens, fields))


def _ends_as_case(tokens: list[str], fields: list[Field]) -> bool:
    """Checking every value of a few wide lines would take longer than parsing the file."""
    last = slice(-ENOUGH_VALUES, None)
    return len(tokens) == len(fields) and _is_case(tokens[last], fields[last])


def _are_mostly_cases(lines: list[_Line], fields: list[Field]) -> bool:
    """Checking is slow, so it stops once more than half are."""
    cases = (line for line in lines if _ends_as_case(line.tokens, fields))
    return next(islice(cases, len(lines) // 2, None), None) is not None


def _resembles_case(tokens: list[str], fields: list[Field]) -> bool:
    """Whether half the values fit, counting from either end, since one may be missing."""
    fitting = max(sum(_valid(tokens, fields)), sum(_valid(tokens[::-1], fields[::-1])))
    return 2 * fitting >= max(1, sum(field.is_checked for field in fields))


def _is_all_words(line: _Line, fields: list[Field]) -> bool:
    """Whether it has no number, no comment, and no value of any field."""
    words = {folded(value) for field in fields for value in field.meanings}
    return not any(
        re.search(r"^\W*\d|^[|;]", t) or folded(t).rstrip(".") in words for t in line.tokens
    )


def _find_header(lines: list[_Line], fields: list[Field]) -> int | None:
    """A line that names the attributes, or else a full one with no possible value."""
    nameless = None
    for index, line in enumerate(lines[:MOST_TITLE_LINES]):
        if _is_case(line.tokens, fields) or _resembles_case(line.tokens, fields):
            return nameless
        is_full = len(line.tokens) == len(fields)
        named = set(named_fields(line.tokens, fields)) - {None}
        if 2 * len(named) >= len(fields) and (is_full or len(named) > 1):
            return index
        valid = _valid(line.tokens, fields)
        is_wordy = not any(re.fullmatch("[-+]?inf(inity)?", folded(t)) for t in line.tokens)
        if is_full and is_wordy and nameless is None and len(valid) > 1 and not any(valid):
            nameless = index
    return None


def _in_header_order(
    text: Text, header: _Line, fields: list[Field], warn: Callable[[str], None]
) -> list[Field]:
    place, named = text.place(header.start), named_fields(header.tokens, fields)
    same_length = len(named) == len(fields)
    is_partial = any(field.is_optional for field in fields)  # then position is no guide
    if (
        same_length
        and not is_partial
        and all(found in (None, f) for found, f in zip(named, fields, strict=True))
    ):
        if 2 * sum(map(bool, named)) < len(fields):
            warn(f"{place}: took this line for a header, although its names are not those declared")
        return fields
    claimed = set(named)
    missing = [field for field in fields if field not in claimed]
    others = [token for token, found in zip(header.tokens, named, strict=True) if not found]
    if len(missing) == len(others) == 1 and missing[0].is_class and not missing[0].is_optional:
        return [found or missing[0] for found in named]
    check_header(place, header.tokens, named, fields)
    if others:
        warn(f"{place}: left out the undeclared columns {', '.join(map(quoted, others))}")
    return [
        found or Field(-1, Attribute("", Kind.IGNORE), False, fields[0].epoch_day)
        for found in named
    ]


def _count_titles(text: Text, lines: list[_Line], fields: list[Field]) -> int:
    """With no header to mark their end, titles must look nothing like cases, however split."""
    for index, line in enumerate(lines[:MOST_TITLE_LINES]):
        valid = _valid(line.tokens, fields)
        splits = [_sample(text, mark, len(fields), 1, line.start) for mark in SEPARATORS + " "]
        if (
            valid[:1] == [True]
            or _is_case([t for each in lines[index:] for t in each.tokens][: len(fields)], fields)
            or len(line.tokens) >= min(len(fields), max(3, len(fields) / 2))
            or any(_resembles_case(split[0].tokens, fields) for split in splits if split)
        ):
            return index
    return 0
