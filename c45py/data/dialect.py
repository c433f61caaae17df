"""Works out from its first lines how a case file is laid out.

The declarations say what a case looks like, so nothing is guessed from the text alone, and
nothing that could be a case is passed over.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from c45py._kernels.tokens import Scanner
from c45py.data.fields import Field, folded, unquoted
from c45py.data.schema import Kind
from c45py.data.text import Text
from c45py.errors import InputError, counted, quoted

SEPARATORS = ",;\t"
SAMPLE_LINES = 200
SAMPLE_BYTES = 1 << 17
MOST_TITLE_LINES = 50


class Dialect(NamedTuple):
    separator: str
    decimal_mark: str  # empty if the file does not show it
    start: int  # of the first case
    fields: list[Field]  # in the file's order


class _Line(NamedTuple):
    start: int
    end: int
    tokens: list[str]


def detect_dialect(text: Text, fields: list[Field], warn: Callable[[str], None]) -> Dialect:
    first = _sample(text, ",", 1)
    plain = text.content.find(b'"', 0, SAMPLE_BYTES) < 0
    if not first or (plain and _is_case(first[0].tokens, fields)):
        return Dialect(",", "", 0, fields)

    samples = {separator: _sample(text, separator, SAMPLE_LINES) for separator in SEPARATORS}
    separator = max(SEPARATORS, key=lambda mark: _fit(samples[mark], len(fields)))
    lines = samples[separator]
    header = _find_header(lines, fields)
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
    return Dialect(separator, _decimal_mark(lines, fields), start, fields)


def _sample(text: Text, separator: str, most: int, start: int = 0) -> list[_Line]:
    """The first lines that are not empty, without their empty last fields."""
    scanner = Scanner(text.content, separator)
    scanner.position = start
    lines: list[_Line] = []
    while len(lines) < most and scanner.more():
        if len(lines) > MOST_TITLE_LINES and scanner.position > SAMPLE_BYTES:
            break
        start = scanner.position
        tokens = scanner.next_fields()
        while tokens and not unquoted(tokens[-1]):
            tokens.pop()
        if tokens:
            lines.append(_Line(start, scanner.position, tokens))
    return lines


def _fit(lines: list[_Line], n_fields: int) -> tuple[int, int]:
    lengths = [len(line.tokens) for line in lines]
    return lengths.count(n_fields), sum(length > 1 for length in lengths)


def _valid(tokens: list[str], fields: list[Field]) -> list[bool]:
    """For each filled field that can be checked, whether it holds a possible value."""
    return [
        field.meaning(token) is not None
        or (field.attribute.is_numeric and bool(re.fullmatch(r'"?[-+]?\d[-\d.,/: ]*"?', token)))
        for token, field in zip(tokens, fields, strict=False)
        if field.is_checked and unquoted(token)
    ]


def _is_case(tokens: list[str], fields: list[Field]) -> bool:
    return len(tokens) == len(fields) and all(_valid(tokens, fields))


def _resembles_case(tokens: list[str], fields: list[Field]) -> bool:
    return 2 * sum(_valid(tokens, fields)) >= max(1, sum(field.is_checked for field in fields))


def _name_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", folded(name))


def _named_fields(line: _Line, fields: list[Field]) -> list[Field | None]:
    loose: dict[str, Field | None] = {}
    for field in fields:
        key = _name_key(field.attribute.name)
        loose[key] = None if key in loose else field
    exact = {field.attribute.name: field for field in reversed(fields)}
    return [exact.get(unquoted(token)) or loose.get(_name_key(token)) for token in line.tokens]


def _find_header(lines: list[_Line], fields: list[Field]) -> int | None:
    """A full line that names the attributes, or else the last one with no possible value."""
    nameless = None
    for index, line in enumerate(lines[:MOST_TITLE_LINES]):
        if _is_case(line.tokens, fields):
            return nameless
        if len(line.tokens) == len(fields):
            if 2 * sum(map(bool, _named_fields(line, fields))) >= len(fields):
                return index
            if nameless is None and not any(_valid(line.tokens, fields)):
                nameless = index
        if _resembles_case(line.tokens, fields):
            return nameless
    return None


def _in_header_order(
    text: Text, header: _Line, fields: list[Field], warn: Callable[[str], None]
) -> list[Field]:
    named = _named_fields(header, fields)
    if all(found in (None, field) for found, field in zip(named, fields, strict=True)):
        if 2 * sum(map(bool, named)) < len(fields):
            warn(f"{text.place(header.start)}: took this line for a header of other names")
        return fields
    claimed = set(named)
    unnamed = [field for field in fields if field not in claimed]
    if len(unnamed) == named.count(None) <= 1:
        return [found or unnamed[0] for found in named]
    found, field = next(p for p in zip(named, fields, strict=True) if p[0] not in (None, p[1]))
    assert found
    raise InputError(
        f"{text.place(header.start)}: the header has {quoted(found.attribute.name)} where"
        f" {quoted(field.attribute.name)} is declared; put the columns in the declared order,"
        " or give every column its declared name"
    )


def _count_titles(text: Text, lines: list[_Line], fields: list[Field]) -> int:
    """With no header to mark their end, titles must look nothing like cases, however split."""
    for index, line in enumerate(lines[:MOST_TITLE_LINES]):
        valid = _valid(line.tokens, fields)
        splits = [_sample(text, separator, 1, line.start) for separator in SEPARATORS + " "]
        if (
            valid[:1] == [True]
            or len(line.tokens) == len(fields)
            or any(_resembles_case(split[0].tokens, fields) for split in splits if split)
        ):
            return index
    return 0


def _decimal_mark(lines: list[_Line], fields: list[Field]) -> str:
    """The mark that numbers use where it cannot be a thousands separator."""
    marks = {
        match[1]
        for line in lines
        for token, field in zip(line.tokens, fields, strict=False)
        if field.attribute.kind is Kind.CONTINUOUS
        and not re.fullmatch(r"[-+]?[1-9]\d?\d?([.,])\d\d\d(\1\d\d\d)*", unquoted(token))
        and (match := re.fullmatch(r"[-+]?[\d.,\s]*([.,])\d+([eE][-+]?\d+)?", unquoted(token)))
    }
    return marks.pop() if len(marks) == 1 else ""
