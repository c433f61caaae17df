"""Turns a file's bytes into UTF-8, and names any line that is in another encoding than the rest."""

__lazy_modules__ = ["charset_normalizer"]

import codecs
import re

import charset_normalizer

from c45py._kernels.parse.lines import count_line_ends
from c45py.errors import InputError

# Other code pages cannot be told apart from a few words, so they have to be named.
UNICODE, WESTERN = ["utf_8", "utf_16", "utf_32"], "cp1252"
SAMPLE_BYTES = 4096


class Decoder:
    """Is given a file piece by piece. The first piece that is not ASCII shows the encoding."""

    def __init__(self, name: str, encoding: str = "", usual: str = "") -> None:
        """`usual` is the encoding of a file that is not Unicode, if not Windows-1252."""
        self.name, self.encoding, self.usual = name, encoding, usual or WESTERN
        self.is_given = bool(encoding)
        self._decoder: codecs.IncrementalDecoder | None = None

    def decode(self, piece: bytes, is_last: bool, line: int) -> bytes:
        """`line` is the one on which the piece starts."""
        if not self.encoding and piece.isascii():
            return piece
        is_first = self._decoder is None
        if self._decoder is None:
            self.encoding = codecs.lookup(self.encoding or self._detect(piece)).name
            # Python leaves five bytes of Windows-1252 undefined, which Windows does not.
            errors = "replace" if self.encoding == WESTERN else "strict"
            self._decoder = codecs.getincrementaldecoder(self.encoding)(errors)
        try:
            content = self._decoder.decode(piece, is_last).encode()
        except UnicodeError as error:
            before = piece[: getattr(error, "start", 0)].decode(self.encoding, "ignore").encode()
            raise InputError(
                f"{self.name}, line {line + count_line_ends(before)}: this line is not in"
                f" {self.encoding}; save the whole file in UTF-8, or name its --encoding"
            ) from None
        if not (self.is_given or self.encoding.startswith("utf")):
            self._refuse_utf8(piece, line)
        return content.removeprefix(codecs.BOM_UTF8) if is_first else content

    def _detect(self, piece: bytes) -> str:
        first = re.search(rb"[\x80-\xff]", piece)
        start = max(0, first.start() - 40) if first else 0
        end = start + SAMPLE_BYTES
        while start < end < len(piece) and piece[end - 1] >= 0x80:  # within a character, perhaps
            end -= 4
        sample = piece[start:end]
        found = charset_normalizer.from_bytes(sample, threshold=1, cp_isolation=UNICODE).best()
        return found.encoding if found else self.usual

    def _refuse_utf8(self, piece: bytes, first_line: int) -> None:
        """Accented text in a code page is hardly ever valid UTF-8 by chance."""
        if self.encoding != WESTERN or piece.decode(errors="ignore").isascii():
            return
        lines: dict[bool, int] = {}
        for number, line in enumerate(piece.splitlines(), first_line):
            if not line.isascii():
                lines.setdefault(line.decode(errors="ignore").encode() == line, number)
        if True in lines:
            other = f"line {lines[False]} is" if False in lines else "earlier lines are"
            raise InputError(
                f"{self.name}, line {lines[True]}: this line is in UTF-8, but {other} in another"
                " encoding; save the whole file in UTF-8, or name its --encoding"
            )
