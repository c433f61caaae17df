"""An input file as UTF-8, and places in it."""

from pathlib import Path
from typing import NamedTuple

from c45py.errors import InputError


class Text(NamedTuple):
    path: str
    content: bytes
    first_line: int = 1  # if this is part of the file

    def line_ends(self, start: int, stop: int) -> int:
        count = self.content.count
        return count(b"\n", start, stop) + count(b"\r", start, stop) - count(b"\r\n", start, stop)

    def place(self, position: int) -> str:
        return f"{self.path}, line {self.first_line + self.line_ends(0, position)}"


def read_text(path: str) -> Text:
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return decoded(path, content)


def decoded(path: str, content: bytes, first_line: int = 1) -> Text:
    text = Text(path, content if content.isascii() else _as_utf8(content), first_line)
    if (position := text.content.find(b"\0")) >= 0:
        raise InputError(
            f"{text.place(position)}: found a NUL byte, so this is not plain text;"
            " save it as CSV or text, in UTF-8"
        )
    return text


def _as_utf8(content: bytes) -> bytes:
    from bs4.dammit import UnicodeDammit

    encodings = ["utf-8", "windows-1252", "latin-1"]
    return (UnicodeDammit(content, user_encodings=encodings).unicode_markup or "").encode()
