"""Works out from its first lines how a case file is laid out.

The declarations say what a case looks like, so nothing is guessed from the text alone, and
nothing that could be a case is passed over.
"""

import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from c45py._kernels.parse.tokens import Grammar, Scanner
from c45py.data.schema import Attribute, Kind
from c45py.errors import InputError, counted, did_you_mean, quoted
from c45py.io.cases.fields import Field, folded, unquoted
from c45py.io.text import Text

SEPARATORS = ",;\t"
SAMPLE_LINES = 200
SAMPLE_BYTES = 1 << 17
MOST_TITLE_LINES = 50


class Dialect(NamedTuple):
    separator: str
    decimal_mark: str  # empty if the file does not show it
    start: int  # of the first case
    fields: list[Field]  # in the file's order
    has_header: bool = False
    grammar: Grammar = Grammar.CASES


class _Line(NamedTuple):
    start: int
    end: int
    tokens: list[str]


def detect_dialect(
    text: Text, fields: list[Field], warn: Callable[[str], None], usual_mark: str = ""
) -> Dialect:
    """`usual_mark` is the decimal mark to assume if this file does not show its own."""
    first = _sample(text, ",", len(fields), 1)
    plain = usual_mark != "," and text.content.find(b'"', 0, SAMPLE_BYTES) < 0
    if not first or (plain and _starts_plainly(first[0].tokens, fields)):
        return Dialect(",", usual_mark, 0, fields)

    samples = {mark: _sample(text, mark, len(fields), SAMPLE_LINES) for mark in SEPARATORS}
    separator = max(SEPARATORS, key=lambda mark: _fit(samples[mark], fields))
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
    mark = _decimal_mark(lines, fields) or usual_mark
    if separator == ";" and not mark:
        _refuse_doubtful_points(text, lines, fields)
    return Dialect(separator, mark, start, fields, header is not None)


def detect_for_scoring(
    text: Text, fields: list[Field], warn: Callable[[str], None], usual_mark: str
) -> Dialect:
    """A file with a header is a plain table. One without may lack the class."""
    samples = [
        _sample(text, mark, len(fields), SAMPLE_LINES, 0, Grammar.TABLE) for mark in SEPARATORS
    ]
    separator, lines = max(zip(SEPARATORS, samples, strict=True), key=lambda p: _fit(p[1], fields))
    lines = [line for line in lines if not line.tokens[0].startswith("|")]  # comments are no header
    header = _find_header(lines, fields)
    if header is not None and any(_named_fields(lines[header], fields)):
        ordered = _in_header_order(text, lines[header], fields, lambda message: None)
        mark = _decimal_mark(lines[header + 1 :], ordered) or usual_mark
        if separator == ";" and not mark:
            _refuse_doubtful_points(text, lines[header + 1 :], ordered)
        return Dialect(separator, mark, lines[header].end, ordered, True, Grammar.TABLE)
    if header is None and lines and len(lines[0].tokens) > 1 and _is_all_words(lines[0], fields):
        needed = [field.attribute.name for field in fields if not field.is_optional]
        raise InputError(
            f"{text.place(lines[0].start)}: this is neither a case nor a header that names the"
            f" columns needed ({quoted(', '.join(needed))})"
        )
    classless = [field for field in fields if not field.is_class or not field.is_optional]
    for mark in SEPARATORS:
        lines = _sample(text, mark, len(fields), SAMPLE_LINES)
        fitting = sum(_is_case(line.tokens, classless) for line in lines)
        if 2 * fitting > len(lines) and all(len(line.tokens) < len(fields) for line in lines):
            return detect_dialect(text, classless, warn)
    return detect_dialect(text, fields, warn)


def _sample(
    text: Text,
    separator: str,
    n_fields: int,
    most: int,
    start: int = 0,
    grammar: Grammar = Grammar.CASES,
) -> list[_Line]:
    """The first lines that are not empty, without their empty last fields."""
    scanner = Scanner(text.content, separator, grammar)
    scanner.position = start
    lines: list[_Line] = []
    while len(lines) < most and scanner.more():
        if len(lines) > MOST_TITLE_LINES and scanner.position > SAMPLE_BYTES:
            break
        start = scanner.position
        tokens = scanner.next_fields(n_fields)
        if grammar == Grammar.CASES:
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
        field.meaning(token) is not None
        or (field.attribute.is_numeric and bool(re.fullmatch(r'"?[-+]?\d[-\d.,/: ]*"?', token)))
        for token, field in zip(tokens, fields, strict=False)
        if field.is_checked and unquoted(token)
    ]


def _is_case(tokens: list[str], fields: list[Field]) -> bool:
    return len(tokens) == len(fields) and all(_valid(tokens, fields))


def _starts_plainly(tokens: list[str], fields: list[Field]) -> bool:
    """A hundred good values rule out a header, and the parser will check the rest."""
    return len(tokens) == len(fields) and _is_case(tokens[-100:], fields[-100:])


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
    """A line that names the attributes, or else a full one with no possible value."""
    nameless = None
    for index, line in enumerate(lines[:MOST_TITLE_LINES]):
        if _is_case(line.tokens, fields) or _resembles_case(line.tokens, fields):
            return nameless
        is_full = len(line.tokens) == len(fields)
        named = set(_named_fields(line, fields)) - {None}
        needed = {field for field in fields if not field.is_optional}
        if 2 * len(named) >= len(fields) and (is_full or len(named) > 1):
            return index
        if needed != set(fields) and (len(named) > 1 or (needed and needed <= named)):
            return index
        valid = _valid(line.tokens, fields)
        is_wordy = not any(re.fullmatch("[-+]?inf(inity)?", folded(t)) for t in line.tokens)
        if is_full and is_wordy and nameless is None and len(valid) > 1 and not any(valid):
            nameless = index
    return None


def _in_header_order(
    text: Text, header: _Line, fields: list[Field], warn: Callable[[str], None]
) -> list[Field]:
    place, named = text.place(header.start), _named_fields(header, fields)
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
    if len(named) - len(others) != len(claimed - {None}):
        twice = next(field for field in fields if named.count(field) > 1)
        raise InputError(f"{place}: the header has {quoted(twice.attribute.name)} more than once")
    if len(missing) == len(others) == 1 and missing[0].is_class and not missing[0].is_optional:
        return [found or missing[0] for found in named]
    if missing := [field for field in missing if not field.is_optional]:
        name = missing[0].attribute.name
        raise InputError(
            f"{place}: the header has no column {quoted(name)}{did_you_mean(name, others)};"
            " add it, or give its column that name"
        )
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


def _decimal_mark(lines: list[_Line], fields: list[Field]) -> str:
    pairs = (pair for line in lines for pair in zip(line.tokens, fields, strict=False))
    return decimal_mark_of(
        unquoted(t) for t, field in pairs if field.attribute.kind is Kind.CONTINUOUS
    )


def decimal_mark_of(words: Iterable[str]) -> str:
    """The mark that numbers use where it cannot be a thousands separator, if they agree."""
    marks = {
        match[2]
        for word in words
        if not re.fullmatch(r"[-+]?[1-9]\d?\d?([.,])\d\d\d(\1\d\d\d)*", word)
        and (match := re.fullmatch(r"[-+]?\d*([.,\s]\d\d\d)*([.,])\d+([eE][-+]?\d+)?", word))
    }
    return marks.pop() if len(marks) == 1 else ""


def doubtful_point(words: Collection[str]) -> str | None:
    """Between semicolons, 1.200 in a column that also has 900 may well mean 1200."""
    whole = {len(word.lstrip("-")) for word in words if re.fullmatch(r"-?\d+", word)}
    pointed = (word for word in words if re.fullmatch(r"-?[1-9]\d?\d?\.\d\d\d", word))
    return next(pointed, None) if max(whole, default=0) == 3 else None


def _refuse_doubtful_points(text: Text, lines: list[_Line], fields: list[Field]) -> None:
    for place, field in enumerate(fields):
        cells = {unquoted(line.tokens[place]): line for line in lines if len(line.tokens) > place}
        if field.attribute.kind is Kind.CONTINUOUS and (token := doubtful_point(cells)):
            line = cells[token]
            raise InputError(
                f"{text.place(line.start)}: attribute {quoted(field.attribute.name)}:"
                f" {quoted(token)} {field.complaint(token)}"
            )
