"""Reads a file a chunk of whole lines at a time, so that its text is never all in memory."""

import codecs
import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from c45py._kernels.parse.lines import count_line_ends
from c45py.errors import InputError
from c45py.io.text import ENCODINGS, Text, decoded

WIDE_ENCODINGS = {  # their line ends are not single bytes
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def chunks(
    path: str | None, size: int, on_read: Callable[[bytes], None] | None = None
) -> Iterator[Text]:
    """At least one, as UTF-8. With no path, they are standard input's. `on_read` sees the bytes."""
    name, line = path or "standard input", 1
    try:
        with open(path or 0, "rb", closefd=bool(path)) as stream:

            def read(count: int) -> bytes:
                content = stream.read(count)
                if on_read:
                    on_read(content)
                return content

            head = read(4)
            wide = WIDE_ENCODINGS.get(head) or WIDE_ENCODINGS.get(head[:2])
            encodings: Sequence[str] = ()
            for content in _whole_lines(read, head, wide, size):
                if not (encodings or content.isascii()):
                    encodings = ENCODINGS if wide else _possible_encodings(path, size)
                yield decoded(name, content, line, encodings)
                line += count_line_ends(content)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None


def _whole_lines(
    read: Callable[[int], bytes], head: bytes, wide: str | None, size: int
) -> Iterator[bytes]:
    decode = codecs.getincrementaldecoder(wide or "ascii")("replace").decode
    rest = decode(head).encode() if wide else head
    while True:
        more = read(wanted := max(size, len(rest)))
        content = rest + (decode(more).encode() if wide else more)
        if len(more) < wanted:
            yield content
            return
        # A last CR may be half of a line end.
        cut = 1 + max(content.rfind(b"\n"), content.rfind(b"\r", 0, -1))
        content, rest = content[:cut], content[cut:]
        if content:
            yield content


def _possible_encodings(path: str | None, size: int) -> Sequence[str]:
    """The whole file decides, so that a word means the same all through it. A pipe cannot."""
    for first, encoding in enumerate(ENCODINGS if path and os.path.isfile(path) else ()):
        with contextlib.suppress(UnicodeError), open(path or "", encoding=encoding) as file:
            for _ in iter(partial(file.read, size), ""):
                pass
            return ENCODINGS[first:]
    return ENCODINGS
