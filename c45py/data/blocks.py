"""Reads a file of cases a block at a time, so that its text is never all in memory."""

import codecs
import re
from collections.abc import Callable, Iterator
from typing import BinaryIO

from c45py._kernels.case_parser import count_byte
from c45py.data.dialect import SEPARATORS
from c45py.data.text import Text, decoded
from c45py.errors import InputError

LINES_SEARCHED = 100
WIDE_ENCODINGS = {  # their line ends are not single bytes
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def blocks(path: str | None, size: int, n_fields: int = 0) -> Iterator[Text]:
    """At least one, each ending where a case does. With no path, they are standard input's.

    `n_fields`, if known, is the least that a whole case has.
    """
    name = path or "standard input"
    try:
        with open(path or 0, "rb", closefd=bool(path)) as stream:
            yield from _blocks(stream, name, size, n_fields)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None


def count_line_ends(content: bytes) -> int:
    return count_byte(content, ord("\n")) or count_byte(content, ord("\r"))


def _blocks(stream: BinaryIO, name: str, size: int, n_fields: int) -> Iterator[Text]:
    head, line = stream.read(4), 1
    as_bytes = _narrowing(head)
    rest = as_bytes(head)
    while True:
        wanted = max(size, len(rest))
        more = stream.read(wanted)
        content, is_last = rest + as_bytes(more), len(more) < wanted
        cut = len(content) if is_last else _last_case_end(content, n_fields)
        content, rest = content[:cut], content[cut:]
        if content or is_last:
            yield decoded(name, content, line)
        if is_last:
            return
        line += count_line_ends(content)


def _narrowing(head: bytes) -> Callable[[bytes], bytes]:
    encoding = WIDE_ENCODINGS.get(head) or WIDE_ENCODINGS.get(head[:2])
    if not encoding:
        return bytes
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    return lambda content: decoder.decode(content).encode()


def _last_case_end(content: bytes, n_fields: int) -> int:
    """The surest of the last line ends, or zero if a case might run past each of them."""
    mark = b"\n" if b"\n" in content else b"\r"
    end = content.rfind(mark, 0, -1)  # a last CR may be half of a line end
    n_quotes = count_byte(content, ord('"')) - content.count(b'"', end + 1)
    ends, precedes_whole = {(False, False, False): 0}, False
    for _ in range(LINES_SEARCHED):
        if end < 0 or (True, True, True) in ends:
            break
        start = content.rfind(mark, 0, end)
        line = content[start + 1 : end]
        is_closed = bool(re.search(rb"[^\s,;\\]\s*\Z", line.partition(b"|")[0][-200:]))
        is_whole = max(map(line.count, SEPARATORS.encode())) >= n_fields - 1
        if is_closed or (is_whole and precedes_whole):
            is_one_line = is_whole and line.count(b'"') % 2 == 0
            ends.setdefault((is_one_line, n_quotes % 2 == 0, is_closed), end + 1)
        n_quotes, end, precedes_whole = n_quotes - line.count(b'"'), start, is_whole
    return ends[max(ends)]
