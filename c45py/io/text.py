"""An input file as UTF-8, and places in it."""

__lazy_modules__ = ["bs4.dammit"]

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from c45py._kernels.parse.lines import count_line_ends
from c45py.errors import InputError

ENCODINGS = ("utf-8", "windows-1252", "latin-1")


class Text(NamedTuple):
    path: str
    content: bytes
    first_line: int = 1  # if this is part of the file

    def line_ends(self, start: int, stop: int) -> int:
        return count_line_ends(self.content[start:stop])

    def place(self, position: int) -> str:
        return f"{self.path}, line {self.first_line + self.line_ends(0, position)}"


class Place(NamedTuple):
    text: Text
    position: int

    def __str__(self) -> str:
        return self.text.place(self.position)


def read_text(path: str) -> Text:
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return decoded(path, content)


def decoded(
    path: str, content: bytes, first_line: int = 1, encodings: Sequence[str] = ENCODINGS
) -> Text:
    text = Text(path, content if content.isascii() else _as_utf8(content, encodings), first_line)
    if (position := text.content.find(b"\0")) >= 0:
        raise InputError(
            f"{text.place(position)}: found a NUL byte, so this is not plain text;"
            " save it as CSV or text, in UTF-8"
        )
    return text


def _as_utf8(content: bytes, encodings: Sequence[str]) -> bytes:
    return (UnicodeDammit(content, user_encodings=list(encodings)).unicode_markup or "").encode()
